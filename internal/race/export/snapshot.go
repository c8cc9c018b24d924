package export

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"sgdtui/internal/race"
)

// Snapshot writes the rows to a new CSV file in the folder, and the race to a TOML file beside it.
// It returns their path without its ending.
func Snapshot(folder string, now time.Time, spec race.Spec, records []race.Record, bounds Bounds) (stem string, err error) {
	settings, err := spec.Marshal(folder)
	if err != nil {
		return "", err
	}
	return WriteStamped(folder, now, []string{".csv", ".toml"}, func(ending string, w io.Writer) error {
		if ending == ".csv" {
			return NewCSV(w, bounds).Write(records)
		}
		_, err := w.Write(settings)
		return err
	})
}

// WriteStamped writes sgdtui-YYYYMMDD-HHMMSS with each of the endings, and returns the path without
// one. It never touches an existing file: while a name is taken, it tries the next second.
// If it fails, it leaves no file behind.
func WriteStamped(folder string, now time.Time, endings []string, write func(ending string, w io.Writer) error) (stem string, err error) {
	for err = fs.ErrExist; errors.Is(err, fs.ErrExist); now = now.Add(time.Second) {
		stem = filepath.Join(folder, "sgdtui-"+now.Format("20060102-150405"))
		err = writeNew(stem, endings, write)
	}
	return stem, err
}

func writeNew(stem string, endings []string, write func(ending string, w io.Writer) error) (err error) {
	var files []*os.File
	defer func() {
		for _, file := range files {
			err = cmp.Or(err, file.Close())
		}
		for i := 0; err != nil && i < len(files); i++ {
			_ = os.Remove(files[i].Name())
		}
	}()
	for _, ending := range endings {
		file, err := os.OpenFile(stem+ending, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return err
		}
		files = append(files, file)
	}
	for i, file := range files {
		if err := write(endings[i], file); err != nil {
			return err
		}
	}
	return nil
}
