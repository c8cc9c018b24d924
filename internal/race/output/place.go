package output

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// place is where a name leads.
type place struct {
	path    string      // with no symbolic link in it
	present fs.FileInfo // nil if no file is there yet
	stream  bool        // a pipe, a device or an open descriptor, which cannot be replaced
}

// locate follows links, also to a file that does not exist yet.
func locate(path string) (place, error) {
	present, err := os.Stat(path)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return place{}, err
	case err == nil && present.IsDir():
		return place{}, errors.New("it is a folder")
	case err == nil && !present.Mode().IsRegular():
		return place{path, present, true}, nil
	}
	for { // Stat has refused a loop of links
		folder, base := filepath.Split(path)
		if folder, err = filepath.EvalSymlinks(cmp.Or(folder, ".")); err != nil {
			return place{}, err
		}
		path = filepath.Join(folder, base)
		// /dev/stdout may lead to a file that the shell has opened to append to.
		if folder == "/dev/fd" || strings.HasPrefix(folder, "/proc/") {
			return place{path, present, true}, nil
		}
		target, notLink := os.Readlink(path)
		if notLink != nil {
			return place{path: path, present: present}, nil //nolint:nilerr // the last link has been followed
		}
		path = target
		if !filepath.IsAbs(target) {
			path = folder + string(filepath.Separator) + target
		}
	}
}

// is reports whether two places are one file, now or once it is written. Pipes and devices hold
// nothing to lose, so any number may share one.
func (p place) is(other place) bool {
	if p.present != nil || other.present != nil {
		return os.SameFile(p.present, other.present) && p.present.Mode().IsRegular()
	}
	a, b := filepath.Base(p.path), filepath.Base(other.path)
	ignoresCase := runtime.GOOS == "darwin" || runtime.GOOS == "windows"
	here, _ := os.Stat(filepath.Dir(p.path))
	there, _ := os.Stat(filepath.Dir(other.path))
	return (a == b || ignoresCase && strings.EqualFold(a, b)) && os.SameFile(here, there)
}
