package cli

import (
	"io"
	"sync"
)

// rereadable lets any number of loads each read a stream from its start, in turn or side by side.
func rereadable(in io.Reader) func() io.Reader {
	kept := &keptStream{in: in}
	return func() io.Reader { return &rereader{keptStream: kept} }
}

// keptStream keeps all that has been read of a stream.
type keptStream struct {
	mu   sync.Mutex
	in   io.Reader
	seen []byte
}

type rereader struct {
	*keptStream
	offset int
}

func (r *rereader) Read(p []byte) (n int, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.offset < len(r.seen) {
		n = copy(p, r.seen[r.offset:])
	} else {
		n, err = r.in.Read(p)
		r.seen = append(r.seen, p[:n]...)
	}
	r.offset += n
	return n, err
}
