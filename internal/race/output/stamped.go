package output

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// WriteStamped writes sgdtui-YYYYMMDD-HHMMSS with each of the endings, and returns the path without
// one. It never touches an existing file: while a name is taken, it tries the next second.
// If it fails, it leaves no file behind.
func WriteStamped(
	folder string, now time.Time, endings []string, fill func(ending string, w io.Writer) error,
) (stem string, err error) {
	for err = fs.ErrExist; errors.Is(err, fs.ErrExist); now = now.Add(time.Second) {
		stem = filepath.Join(folder, "sgdtui-"+now.Format("20060102-150405"))
		err = writeNew(stem, endings, fill)
	}
	return stem, err
}

func writeNew(stem string, endings []string, fill func(ending string, w io.Writer) error) (err error) {
	var ours []string
	defer func() {
		for i := 0; err != nil && i < len(ours); i++ {
			_ = os.Remove(ours[i])
		}
	}()
	for _, ending := range endings {
		if err := reserve(stem + ending); err != nil {
			return err
		}
		ours = append(ours, stem+ending)
	}
	for _, ending := range endings {
		if err := Write(stem+ending, func(w io.Writer) error { return fill(ending, w) }); err != nil {
			return err
		}
	}
	return nil
}
