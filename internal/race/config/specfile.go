package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"sgdtui/internal/format"
	"sgdtui/solvers"
)

// savedRace is a race as its file has it. Its lanes' methods are text, which can be parsed only once
// the method files are known.
type savedRace struct {
	Spec
	EscapedPaths bool          `toml:"escaped-paths,omitempty"`
	Lanes        []savedLane   `toml:"lane"`
	Versions     []fileVersion `toml:"method-file,omitempty"`
}

type savedLane struct {
	Lane
	Method string `toml:"method"`
}

// fileVersion is one text of a method file.
type fileVersion struct {
	ID   string `toml:"id"` // what the lanes call it
	Path string `toml:"path,omitempty"`
	Text string `toml:"text,multiline"`
}

// ReadFile reads a saved race. Its paths are taken from the file's own folder.
func ReadFile(path string) (Spec, error) { return Substitute{}.ReadFile(path) }

// ReadFile reads a saved race with the substitute in its place.
func (s Substitute) ReadFile(path string) (Spec, error) {
	file, err := os.Open(path)
	if err != nil {
		return Spec{}, err
	}
	defer func() { _ = file.Close() }()
	spec, err := s.Decode(file, FolderOf(path))
	if err != nil {
		return Spec{}, fmt.Errorf("%s: %w", path, err)
	}
	return spec, nil
}

// Decode reads a saved race whose relative paths start in the folder. One that
// names no version has version 1, in which the key could be left out.
func Decode(r io.Reader, folder string) (Spec, error) { return Substitute{}.Decode(r, folder) }

// Decode reads a saved race with the substitute in its place.
func (s Substitute) Decode(r io.Reader, folder string) (Spec, error) {
	saved := savedRace{Spec: Default()}
	saved.Version = 1
	err := DecodeTOML(r, &saved)
	if err = cmp.Or(CheckVersion(saved.Version), err); err != nil {
		return Spec{}, err
	}
	reader := methodReader{folder: cmp.Or(folder, "."), substitute: s}
	for _, version := range saved.Versions {
		name, _, _ := strings.Cut(version.ID, "@")
		if name == "" || name != format.PlainText(name) || strings.ContainsAny(name, ":,") {
			return Spec{}, fmt.Errorf("a method file's id cannot be %q: give a name such as mine.star", version.ID)
		}
		method, _ := solvers.Compile(name, version.Text) // its lane reports a fault
		reader.remember(version.ID, method)
		if version.Path != "" && pathOf(saved.MethodFiles, name) == "" {
			saved.MethodFiles = append(saved.MethodFiles, MethodFile{name, version.Path})
		}
	}
	if saved.EscapedPaths {
		if err := unescapePaths(saved.paths()); err != nil {
			return Spec{}, err
		}
	}
	saved.Own = saved.withOptionsApart()
	spec := saved.startingIn(folder)
	if SamePath(s.For, spec.ProblemPath()) {
		spec.File, spec.Text = s.Path, s.Text+"\n" // an empty text would be read from the disk
	}
	if spec, err = spec.withProblemRead(); err != nil {
		return Spec{}, err
	}
	reader.files = spec.MethodFiles
	for i, written := range saved.Lanes {
		lane, err := written.parse(&reader)
		if err != nil {
			// The fault is in the file, not in the call.
			return Spec{}, fmt.Errorf("lane %d: %s", cmp.Or(written.Number, i+1), err.Error())
		}
		spec.Lanes = append(spec.Lanes, lane)
	}
	spec.MethodFiles = reader.files
	if spec.IsOwn() { // no older format had problem files, so it was written by hand
		spec.Version = FormatVersion
	}
	return spec, spec.numbered().check()
}

func (l savedLane) parse(reader *methodReader) (lane Lane, err error) {
	lane = l.Lane
	if l.Method == "" {
		return lane, errors.New("it names no method")
	}
	lane.Method, err = reader.parse(l.Method)
	for i := 0; i < len(lane.Edits) && err == nil; i++ {
		if text, found := strings.CutPrefix(lane.Edits[i].Change, methodPrefix); found {
			var settings solvers.Settings
			settings, err = reader.parse(text)
			lane.Edits[i].Change = methodPrefix + settings.String()
		}
	}
	return lane, err
}

// Marshal is the race as the text of a file in the given folder. With no folder every path is absolute.
func (s Spec) Marshal(folder string) (_ []byte, err error) {
	paths := s.paths()
	for _, path := range paths {
		if *path, err = pathFor(folder, *path); err != nil {
			return nil, err
		}
	}
	escaped := escapePaths(paths)
	var versions []fileVersion
	for _, method := range s.fileVersions() {
		versions = append(versions, fileVersion{method.ID, pathOf(s.MethodFiles, method.Name), method.Source})
	}
	return toml.Marshal(struct {
		Spec
		EscapedPaths bool          `toml:"escaped-paths,omitempty"`
		Versions     []fileVersion `toml:"method-file,omitempty"`
	}{s, escaped, versions})
}

// CheckVersion refuses a file in a format that this program does not know.
func CheckVersion(version int) error {
	if version < 1 || version > FormatVersion {
		return fmt.Errorf("it has format version %d, and this sgdtui reads versions 1 to %d: update sgdtui",
			version, FormatVersion)
	}
	return nil
}
