package source

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"
	"unsafe"

	"sgdtui/data/internal/cell"
	"sgdtui/internal/kernel/hugepage"

	"github.com/ulikunitz/xz"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const blockBytes = 128 << 10

// File is a whole file in memory, inflated and in UTF-8 if it is text.
type File struct {
	Path, Name string
	Content    string
	Checksum   string // of the bytes as stored

	hasReturns bool
}

// Text is the content with every line ending in LF.
func (in *File) Text() string {
	if !in.hasReturns {
		return in.Content
	}
	return WithLineFeeds(in.Content)
}

// Sources that are no file to read.
var (
	ErrNoStdin = errors.New("it is not available here; give a file")
	ErrFolder  = errors.New("this is a folder; give a file inside it")
)

// Name is what messages call the file at a path.
func Name(path string) string {
	if path == "-" {
		return "standard input"
	}
	return cell.Tidy(filepath.Base(path))
}

// Errorf makes an error that names the file.
func (in *File) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", in.Name, fmt.Errorf(format, args...))
}

// Read reads a path, or standard input for "-". It returns as soon as the load is cancelled,
// even while a pipe has nothing to give.
func (j *Job) Read(path string) (*File, error) {
	in := &File{Path: path, Name: Name(path)}
	finished := make(chan error, 1)
	go func() { finished <- j.fill(in) }()
	select {
	case <-j.Context.Done():
		j.mu.Lock() // waits out a progress call in flight; no later one is made
		defer j.mu.Unlock()
		return nil, j.Context.Err()
	case err := <-finished:
		return in, err
	}
}

func (j *Job) fill(in *File) error {
	if in.Path == "-" {
		if j.Stdin == nil {
			return in.Errorf("%w", ErrNoStdin)
		}
		return j.decode(in, j.Stdin, 0)
	}
	file, err := os.Open(in.Path)
	if err != nil {
		return in.Errorf("%w", errors.Unwrap(err))
	}
	defer func() { _ = file.Close() }() // it was only read
	info, err := file.Stat()
	switch {
	case err != nil:
		return in.Errorf("%w", err)
	case info.IsDir():
		return in.Errorf("%w", ErrFolder)
	case info.Size() > maxBytes:
		return in.Errorf("its %d MiB pass the limit of %d MiB; use a part of it", info.Size()>>20, maxBytes>>20)
	}
	return j.decode(in, file, info.Size())
}

// storedReader counts and sums the bytes as they are stored.
type storedReader struct {
	io.Reader
	job   *Job
	count int64
	sum   uint32
	tail  [2]byte // the last bytes before any padding of zeros
}

func (r *storedReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.count += int64(n)
	r.sum = crc32.Update(r.sum, crc32.MakeTable(crc32.Castagnoli), p[:n])
	if last := bytes.TrimRight(p[:n], "\x00"); len(last) > 0 {
		for _, c := range last[max(0, len(last)-2):] {
			r.tail = [2]byte{r.tail[1], c}
		}
	}
	if cancelled := r.job.Advance(n); cancelled != nil {
		return n, cancelled
	}
	return n, err
}

// decode reads source to its end. Its size is 0 when it is not known.
func (j *Job) decode(in *File, source io.Reader, size int64) error {
	if size > 0 {
		j.Stage(0.3, size)
	} else {
		j.Stage(0.3, freeInflation)
	}
	stored := &storedReader{Reader: source, job: j}
	buffered := bufio.NewReaderSize(stored, blockBytes)
	text, compression, err := inflate(buffered)
	// The decoder copies every byte twice, and has nothing to do in a plain file that starts in ASCII.
	if first, _ := buffered.Peek(min(1, buffered.Buffered())); compression != "" || !utf8.Valid(first) {
		text = transform.NewReader(text, unicode.BOMOverride(transform.Nop))
	}
	content := blocks{last: hugepage.Make[byte](int(size) + 1)[:0]} // with room to find the end
	for err == nil {
		err = content.readFrom(text)
		if limit := InflationLimit(stored.count); content.size > limit {
			return in.Errorf("stopped reading after %d MiB; the limit is %d MiB, or %d times the size of a compressed file, so unpack it or use a part",
				limit>>20, maxBytes>>20, maxInflation)
		}
		if cancelled := j.Context.Err(); cancelled != nil {
			return cancelled
		}
	}
	// The xz library takes a file cut off between two of its parts for a whole one.
	if errors.Is(err, io.EOF) && compression == "xz" && string(stored.tail[:]) != "YZ" {
		err = io.ErrUnexpectedEOF
	}
	switch {
	case errors.Is(err, io.EOF):
		in.Content, in.hasReturns = content.text(), content.hasReturns
		in.Checksum = fmt.Sprintf("crc32c:%08x:%d", stored.sum, stored.count)
		return nil
	case compression == "", errors.Is(err, errPadded):
		return in.Errorf("%w", err)
	case compression == "xz" && strings.Contains(err.Error(), "unsupported filter"):
		return in.Errorf("the xz data uses a filter, such as BCJ or delta, that is not read here; unpack it with unxz")
	case compression == "bzip2" && strings.Contains(err.Error(), "continuation file"):
		return in.Errorf("other bytes follow the bzip2 data, which is whole; unpack it with bunzip2")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return in.Errorf("the %s data is truncated; copy or download the file again", compression)
	}
	return in.Errorf("the %s data is damaged (%w); copy or download the file again", compression, err)
}

// inflate undoes the compression that the first bytes show, and names it.
func inflate(r *bufio.Reader) (inflated io.Reader, compression string, err error) {
	head, err := r.Peek(10)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return r, "", err
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		first, err := gzip.NewReader(r)
		return gzipMembers{first, r}, "gzip", err
	case bytes.HasPrefix(head, []byte("\xfd7zXZ\x00")):
		inflated, err = xz.NewReader(r)
		return inflated, "xz", err
	case bytes.HasPrefix(head, []byte("BZh")) && bytes.HasSuffix(head, []byte("1AY&SY")):
		return bzip2.NewReader(r), "bzip2", nil
	}
	return r, "", nil
}

var errPadded = errors.New("other bytes follow the gzip data, which is whole; unpack it with gunzip")

// gzipMembers reads one member after another, to tell padding after the last from damage.
type gzipMembers struct {
	member *gzip.Reader
	rest   *bufio.Reader
}

func (g gzipMembers) Read(p []byte) (int, error) {
	g.member.Multistream(false)
	n, err := g.member.Read(p)
	if !errors.Is(err, io.EOF) {
		return n, err
	}
	if next, _ := g.rest.Peek(1); len(next) > 0 && next[0] != 0x1f {
		return n, errPadded
	}
	return n, g.member.Reset(g.rest)
}

// Head gives the first n bytes of a file, inflated, or "" if it has fewer. It leaves a pipe unread.
func Head(path string, n int) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }() // it was only read
	inflated, _, err := inflate(bufio.NewReader(file))
	if err != nil {
		return ""
	}
	head := make([]byte, n)
	if _, err := io.ReadFull(inflated, head); err != nil {
		return ""
	}
	return string(head)
}

// blocks gathers text of unknown length without copying it as it grows. Text that fits the first
// block, as a plain file does, is never copied at all.
type blocks struct {
	full []string
	last []byte
	size int64

	hasReturns bool // found while the bytes are still in the cache
}

// readFrom reads once, at most blockBytes.
func (b *blocks) readFrom(r io.Reader) error {
	if len(b.last) == cap(b.last) {
		b.full, b.last = append(b.full, frozen(b.last)), hugepage.Make[byte](max(blockBytes, int(b.size/4)))[:0]
	}
	n, err := r.Read(b.last[len(b.last):min(cap(b.last), len(b.last)+blockBytes)])
	b.last, b.size = b.last[:len(b.last)+n], b.size+int64(n)
	b.hasReturns = b.hasReturns || bytes.IndexByte(b.last[len(b.last)-n:], '\r') >= 0
	return err
}

func (b *blocks) text() string { return strings.Join(append(b.full, frozen(b.last)), "") }

// frozen takes over bytes that will never be written again.
func frozen(block []byte) string { return unsafe.String(unsafe.SliceData(block), len(block)) }
