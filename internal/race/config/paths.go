package config

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"sgdtui/data"
)

// paths points at the race's files.
func (s *Spec) paths() []*string {
	var paths []*string
	if s.IsFile() {
		paths = append(paths, &s.Source)
	}
	if s.ValSource != "" && s.ValSource != "-" {
		paths = append(paths, &s.ValSource)
	}
	if s.TestSource != "" {
		paths = append(paths, &s.TestSource)
	}
	if s.ProblemPath() != "" {
		paths = append(paths, &s.File)
	}
	if s.WeightsIn != "" {
		paths = append(paths, &s.WeightsIn)
	}
	s.MethodFiles = slices.Clone(s.MethodFiles)
	for i := range s.MethodFiles {
		paths = append(paths, &s.MethodFiles[i].Path)
	}
	return paths
}

// Inputs lists the files that the race reads, with "-" for standard input.
func (s Spec) Inputs() []string {
	var inputs []string
	if !s.IsFunction() {
		inputs = data.Files(data.Options{Source: s.Source, ValSource: s.ValSource, TestSource: s.TestSource})
	}
	for _, path := range s.paths() {
		inputs = append(inputs, *path)
	}
	if s.Source == "-" || s.ValSource == "-" {
		inputs = append(inputs, "-")
	}
	return inputs
}

// asFile keeps a file that is named like a built-in set a file.
func asFile(path string) string {
	if !(Data{Source: path}).IsFile() {
		return "./" + path
	}
	return path
}

// FolderOf is the folder from which the paths in a file start.
func FolderOf(file string) string {
	folder, _ := filepath.Split(file) // Dir would cancel a link against a following ".."
	return cmp.Or(folder, ".")
}

// PathFrom is a path that was written in a file of the given folder.
func PathFrom(folder, path string) string {
	path = filepath.FromSlash(path)
	if filepath.IsAbs(path) {
		return path
	}
	followed := tidy(cmp.Or(folder, ".") + string(filepath.Separator) + path)
	if _, err := os.Stat(followed); err != nil {
		return asFile(filepath.Join(folder, path)) // version 1 took ".." back through a link
	}
	return asFile(followed)
}

// tidy cleans a path without changing where it leads: ".." after a link goes on from the link's
// target. Links after the last ".." stay as they are.
func tidy(path string) string {
	const separator = string(filepath.Separator)
	up := strings.LastIndex(filepath.FromSlash(path), separator+".."+separator)
	if up >= 0 {
		if above, err := filepath.EvalSymlinks(path[:up+3]); err == nil {
			return filepath.Join(above, path[up+3:])
		}
	}
	return filepath.Clean(path)
}

func absolute(path string) (string, error) {
	if filepath.IsAbs(path) {
		return tidy(path), nil
	}
	if filepath.VolumeName(path) != "" || path != "" && os.IsPathSeparator(path[0]) {
		return filepath.Abs(path) // half of a Windows root
	}
	here, err := os.Getwd()
	return tidy(here + string(filepath.Separator) + path), err
}

// pathFor is how a file in the folder names a path. One that was relative, or lies inside the
// folder, is written from there, so that it survives a move of both together. With no folder it is
// absolute.
func pathFor(folder, path string) (string, error) {
	whole, err := absolute(path)
	if err != nil || folder == "" {
		return whole, err
	}
	base, err := absolute(folder + string(filepath.Separator))
	if err != nil {
		return "", err
	}
	if inside, err := filepath.Rel(base, whole); err == nil && filepath.IsLocal(inside) {
		return asFile(filepath.ToSlash(inside)), nil
	}
	if filepath.IsAbs(path) {
		return whole, nil
	}
	// The way out of the folder starts from where it really is.
	target := filepath.Join(withoutLinks(filepath.Dir(whole)), filepath.Base(whole))
	if outside, err := filepath.Rel(withoutLinks(base), target); err == nil {
		return asFile(filepath.ToSlash(outside)), nil
	}
	return whole, nil
}

func withoutLinks(folder string) string {
	if followed, err := filepath.EvalSymlinks(folder); err == nil {
		return followed
	}
	return folder
}

// escapePaths percent-encodes all the paths if one is not UTF-8, which TOML cannot hold.
func escapePaths(paths []*string) (escaped bool) {
	if !slices.ContainsFunc(paths, func(path *string) bool { return !utf8.ValidString(*path) }) {
		return false
	}
	for _, path := range paths {
		*path = strings.ReplaceAll(url.PathEscape(*path), "%2F", "/")
	}
	return true
}

func unescapePaths(paths []*string) (err error) {
	for _, path := range paths {
		if *path, err = url.PathUnescape(*path); err != nil {
			return fmt.Errorf("it has escaped-paths set, and a path has an %w", err)
		}
	}
	return nil
}

// startingIn reads the race's relative paths as starting in the given folder.
func (s Spec) startingIn(folder string) Spec {
	for _, path := range s.paths() {
		*path = PathFrom(folder, *path)
	}
	return s
}

// SamePath reports whether two paths, neither of them empty, lead to one place. No file need be there.
func SamePath(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	a, _ = absolute(a)
	b, _ = absolute(b)
	return a == b
}
