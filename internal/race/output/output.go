// Package output writes every file that sgdtui makes: whole or not at all, through symbolic links,
// and with the group that the folder gives. [Check] keeps outputs off inputs and off each other.
package output

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// File is an output being written. Until Commit its bytes go to a draft in the same folder, so
// that a file which has the name already stays as it is. A pipe or device is written directly.
type File struct {
	name       string // as the user gave it
	place      place
	file       *os.File // nil once closed
	repeatable bool     // it can be made again, so no draft of it is ever left behind
}

// Create starts a file. Follow it with a deferred Discard.
func Create(path string) (_ *File, err error) {
	f := &File{name: path}
	if f.place, err = locate(path); err != nil {
		return nil, f.failed(err)
	}
	if f.place.stream {
		f.file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		return f, f.failed(err)
	}
	old, mode := f.place.present, fs.FileMode(0o666)
	if old != nil {
		// Renaming needs only the folder's leave, and would replace a file that is read-only.
		probe, err := os.OpenFile(f.place.path, os.O_WRONLY, 0)
		if err != nil {
			return nil, f.failed(err)
		}
		_ = probe.Close() // nothing was written
		mode = old.Mode().Perm()
	}
	folder, base := filepath.Split(f.place.path)
	draft := fmt.Sprintf("%s%.40s.%08x.partial", folder, base, rand.Uint32())
	if f.file, err = os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err != nil {
		return nil, f.failed(err)
	}
	if old != nil {
		// Whoever could use the old file can use the new one, where the file system allows it.
		copyOwner(f.file, old)
		_ = f.file.Chmod(mode)
	}
	return f, nil
}

// failed words an error with the user's name for the file, and not the draft's.
func (f *File) failed(err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("%s cannot be written: %w", f.name, err)
}

// Write implements [io.Writer].
func (f *File) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	return n, f.failed(err)
}

// Commit gives the file its name, in one step. If only that step fails, as it does on Windows while
// a spreadsheet has the old file open, the draft stays and the error names it.
func (f *File) Commit() error { return f.commitAs(f.place.path) }

func (f *File) commitAs(path string) error {
	file := f.file
	f.file = nil
	if f.place.stream {
		return f.failed(file.Close())
	}
	if err := cmp.Or(file.Sync(), file.Close()); err != nil {
		_ = os.Remove(file.Name())
		return f.failed(err)
	}
	err := errors.Unwrap(os.Rename(file.Name(), path)) // without the names
	if err != nil && f.repeatable {
		_ = os.Remove(file.Name())
	} else if err != nil {
		err = fmt.Errorf("%w; what it should hold is in %s", err, file.Name())
	}
	return f.failed(err)
}

// CommitUnfinished keeps the output of work that was cut short, and returns where. It takes its
// own name if no file has that, and otherwise one beside it, such as race.interrupted.csv.
func (f *File) CommitUnfinished() (path string, err error) {
	if f.place.stream {
		return f.name, f.Commit()
	}
	ending := filepath.Ext(f.place.path)
	stem := strings.TrimSuffix(f.place.path, ending) + ".interrupted"
	for tries, path := 1, f.place.path; ; tries++ {
		switch err := reserve(path); {
		case errors.Is(err, fs.ErrExist) && tries == 1:
			path = stem + ending
		case errors.Is(err, fs.ErrExist):
			path = fmt.Sprintf("%s-%d%s", stem, tries, ending)
		case err != nil:
			return "", f.failed(err)
		default:
			if err = f.commitAs(path); err != nil {
				_ = os.Remove(path)
			}
			return path, err
		}
	}
}

// reserve takes a name that no file has.
func reserve(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	return file.Close()
}

// Discard drops the draft. After a commit it does nothing.
func (f *File) Discard() {
	if f.file == nil {
		return
	}
	_ = f.file.Close() // its bytes are not wanted
	if !f.place.stream {
		_ = os.Remove(f.file.Name())
	}
	f.file = nil
}

// WriteBytes makes a file of the text.
func WriteBytes(path string, text []byte) error { return Write(path, Bytes(text)) }

// Bytes fills a file with the text.
func Bytes(text []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	}
}

// Write makes a file of what fill writes, unless fill fails.
func Write(path string, fill func(io.Writer) error) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	defer f.Discard()
	f.repeatable = true
	if err := fill(f); err != nil {
		return err
	}
	return f.Commit()
}
