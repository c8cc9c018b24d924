package source

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"unicode/utf8"
	"unsafe"

	"sgdtui/data/internal/cell"
	"sgdtui/internal/kernel/hugepage"

	"github.com/ulikunitz/xz"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// File is a whole file in memory, inflated and in UTF-8 if it is text.
type File struct {
	Path, Name string
	Content    string
	Checksum   string // of the bytes as stored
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
	last := bytes.TrimRight(p[:n], "\x00")
	for _, c := range last[max(0, len(last)-len(r.tail)):] {
		r.tail = [2]byte{r.tail[1], c}
	}
	return n, cmp.Or(r.job.Advance(n), err)
}

// decode reads source to its end. Its size is 0 when it is not known.
func (j *Job) decode(in *File, source io.Reader, size int64) error {
	j.Stage(0.3, cmp.Or(size, freeInflation))
	stored := &storedReader{Reader: source, job: j}
	buffered := bufio.NewReaderSize(stored, ChunkBytes)
	text, compression, err := inflate(buffered)
	first, _ := buffered.Peek(min(1, buffered.Buffered()))
	if compression != "" || !utf8.Valid(first) { // the decoder would copy a plain ASCII file twice for nothing
		text = transform.NewReader(text, unicode.BOMOverride(transform.Nop))
	}
	content := bytes.NewBuffer(hugepage.Make[byte](int(size) + bytes.MinRead)[:0]) // a plain file never outgrows it
	for err == nil {
		_, err = io.CopyN(content, text, ChunkBytes)
		if limit := InflationLimit(stored.count); int64(content.Len()) > limit {
			return in.Errorf("stopped reading after %d MiB; the limit is %d MiB, or %d times the size of "+
				"a compressed file, so unpack it or use a part", limit>>20, maxBytes>>20, maxInflation)
		}
	}
	// The xz library takes a file cut off between two of its parts for a whole one.
	if errors.Is(err, io.EOF) && compression == "xz" && string(stored.tail[:]) != "YZ" {
		err = io.ErrUnexpectedEOF
	}
	switch {
	case j.Context.Err() != nil:
		return j.Context.Err()
	case errors.Is(err, io.EOF):
		in.Content = unsafe.String(unsafe.SliceData(content.Bytes()), content.Len()) // nothing writes to it again
		in.Checksum = fmt.Sprintf("crc32c:%08x:%d", stored.sum, stored.count)
		return nil
	case compression == "":
		return in.Errorf("%w", err)
	}
	// The file may be sound: the libraries also refuse padding, and some of xz's filters.
	return in.Errorf("cannot read the %s data (%w); unpack it with %[1]s -d, "+
		"and if that fails too, copy or download it again", compression, err)
}

// inflate undoes the compression that the first bytes show, and names it.
func inflate(r *bufio.Reader) (inflated io.Reader, compression string, err error) {
	head, err := r.Peek(10)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return r, "", err
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		inflated, err = gzip.NewReader(r)
		return inflated, "gzip", err
	case bytes.HasPrefix(head, []byte("\xfd7zXZ\x00")):
		inflated, err = xz.NewReader(r)
		return inflated, "xz", err
	case bytes.HasPrefix(head, []byte("BZh")) && bytes.HasSuffix(head, []byte("1AY&SY")):
		return bzip2.NewReader(r), "bzip2", nil
	}
	return r, "", nil
}
