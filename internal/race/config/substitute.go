package config

import (
	"strings"
)

// Substitute is a file that takes the place of one of a race's method files, or of its problem file.
type Substitute struct {
	For        string // the path of the file that the race names
	Path, Text string
}

// isSubstituted takes a path as the race writes it, or the ID of one of a file's saved versions.
func (r *methodReader) isSubstituted(name string) bool {
	if r.substitute.For == "" {
		return false
	}
	name = strings.TrimSpace(name)
	if method := r.known[name]; method != nil {
		name = method.Name
		if path := pathOf(r.files, name); path != "" {
			return SamePath(r.substitute.For, path)
		}
	}
	return SamePath(r.substitute.For, PathFrom(r.folder, name))
}
