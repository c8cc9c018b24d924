package config

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sgdtui/internal/format"
	"sgdtui/solvers"
)

// MethodFile says where a user's method was read. Each path has a name of its own, which all the
// versions of its text share.
type MethodFile struct{ Name, Path string }

// pathOf is empty if none of the files has the name.
func pathOf(files []MethodFile, name string) string {
	for _, file := range files {
		if file.Name == name {
			return file.Path
		}
	}
	return ""
}

// maxMethodBytes is far past what Compile takes, which then says so.
const maxMethodBytes = 1 << 20

var namesFile = regexp.MustCompile(`(?is)^\s*(.*?\.star)\s*(?::(.*))?$`)

// ParseMethod reads settings such as "svrg:option=b", or "FILE.star:beta=0.9" with the file from disk.
// The race that it returns knows where the file is. A file that can be read but does not load is no
// error here: its lane stops at its first iteration with the cause, and the others go on.
func (s Spec) ParseMethod(text string) (Spec, solvers.Settings, error) {
	reader := methodReader{files: slices.Clip(s.MethodFiles)}
	settings, err := reader.parse(text)
	s.MethodFiles = reader.files
	return s, settings, err
}

// methodReader parses the methods of one race.
type methodReader struct {
	folder string // where relative paths start
	files  []MethodFile
	// known has the methods compiled so far, by the path or saved ID that stands for each.
	known      map[string]*solvers.Method
	substitute Substitute
}

func (r *methodReader) parse(text string) (solvers.Settings, error) {
	name, options, _ := strings.Cut(text, ":")
	if r.isSubstituted(name) {
		return r.compile(r.substitute.Path, r.substitute.Text, name, options)
	}
	if method := r.known[strings.TrimSpace(name)]; method != nil {
		return method.Defaults().Apply(options)
	}
	_, unknown := solvers.Lookup(strings.TrimSpace(name))
	match := namesFile.FindStringSubmatch(text)
	switch {
	case unknown == nil:
		return solvers.Parse(text)
	case match == nil && strings.ContainsAny(name, `./\`):
		return solvers.Settings{}, Wrongf("unknown method %q: a method file's name ends in .star", name)
	case match == nil:
		return solvers.Settings{}, Wrong(unknown)
	}
	path := match[1]
	if r.folder != "" {
		path = PathFrom(r.folder, path)
	}
	source, err := ReadScript(path)
	if err != nil {
		return solvers.Settings{}, err
	}
	return r.compile(path, source, match[1], match[2])
}

// compile gives the options to the method of a file, which the race calls by the key.
func (r *methodReader) compile(path, source, key, options string) (solvers.Settings, error) {
	method, fault := solvers.Compile(r.nameFor(path), source)
	r.remember(key, method)
	settings, err := method.Defaults().Apply(options)
	if err != nil && fault != nil { // what it takes is not known, and is the lesser matter
		return method.Defaults(), nil //nolint:nilerr // the lane reports the fault
	}
	return settings, err
}

func (r *methodReader) remember(key string, method *solvers.Method) {
	if r.known == nil {
		r.known = map[string]*solvers.Method{}
	}
	r.known[key] = method
}

// nameFor is the file's own name or, where another file has that, the name with its folder.
func (r *methodReader) nameFor(path string) string {
	whole, _ := absolute(path)
	for _, file := range r.files {
		if other, _ := absolute(file.Path); other == whole {
			return file.Name
		}
	}
	// These marks would end the name in a lane's settings.
	plain := func(text string) string {
		return strings.TrimSpace(strings.NewReplacer(":", "-", ",", "-", "@", "-").Replace(format.PlainText(text)))
	}
	base := plain(filepath.Base(whole))
	name := base
	for tries := 1; pathOf(r.files, name) != ""; tries++ {
		name = plain(filepath.Base(filepath.Dir(whole))) + "/" + base
		if tries > 1 {
			name = fmt.Sprint(tries, "/", name)
		}
	}
	r.files = append(r.files, MethodFile{name, path})
	return name
}

// NamesScript reports whether a text names a method file or a problem file, with or without options.
func NamesScript(text string) bool { return namesFile.MatchString(text) }

// ReadScript gives the text of a method file or a problem file.
func ReadScript(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	// The text goes into saved races, which must be UTF-8.
	decoded := transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	text, err := io.ReadAll(io.LimitReader(decoded, maxMethodBytes))
	return string(text), err
}

// Watched lists the paths of the race's problem file and method files.
func (s Spec) Watched() (paths []string) {
	if path := s.ProblemPath(); path != "" {
		paths = append(paths, path)
	}
	for _, file := range s.MethodFiles {
		paths = append(paths, file.Path)
	}
	return paths
}

// Reread compiles a method file as it is on disk. If it does not load, the method is a stand-in.
func (s Spec) Reread(path string) (*solvers.Method, error) {
	at := slices.IndexFunc(s.MethodFiles, func(f MethodFile) bool { return f.Path == path })
	if at < 0 {
		return nil, errors.New(path + " is not a method of this race")
	}
	source, err := ReadScript(path)
	if err != nil {
		return nil, err
	}
	return solvers.Compile(s.MethodFiles[at].Name, source)
}

// Reloaded is Updated with a method file as it is on disk. If the file does not load, the error says
// why and nothing changes.
func (s Spec) Reloaded(path string) (_ Spec, lanes []int, err error) {
	method, err := s.Reread(path)
	if err != nil {
		return s, nil, err
	}
	s, lanes = s.Updated(method)
	return s, lanes, nil
}

// Updated gives an edit to each lane that is running another version of the method's file. It goes on
// from its weights with the options that this version still takes. It returns the numbers of those lanes.
func (s Spec) Updated(method *solvers.Method) (_ Spec, lanes []int) {
	for _, lane := range s.Lanes {
		if isOtherVersion(lane.Present().Method(), method) {
			s = s.Edited(lane.Number, lane.carriedTo(method))
			lanes = append(lanes, lane.Number)
		}
	}
	return s, lanes
}

// StartedWith has the lanes that start with another version of the method's file start with this one.
func (s Spec) StartedWith(method *solvers.Method) Spec {
	return s.WithLanes(func(l *Lane) {
		if isOtherVersion(l.Method.Method(), method) {
			l.Method = Lane{Method: l.Method}.carriedTo(method)
		}
	})
}

func isOtherVersion(a, b *solvers.Method) bool { return a.Name == b.Name && a != b }

// carriedTo gives a method those of the lane's present options that it takes.
func (l Lane) carriedTo(method *solvers.Method) solvers.Settings {
	before, after := l.Present(), method.Defaults()
	if l.Failed && l.AutoStep && before.Text("step") == l.Method.Text("step") {
		before = before.Without("step") // the search for it met the error too
	}
	for _, option := range before.Method().Options {
		if carried, err := after.With(option.Name, before.Text(option.Name)); err == nil && before.IsSet(option.Name) {
			after = carried
		}
	}
	return after
}

// fileVersions lists every version of a method file that the lanes have run or will run.
func (s Spec) fileVersions() (versions []*solvers.Method) {
	seen := map[*solvers.Method]bool{}
	note := func(settings solvers.Settings) {
		if method := settings.Method(); method != nil && method.IsFile() && !seen[method] {
			versions = append(versions, method)
			seen[method] = true
		}
	}
	for _, lane := range s.Lanes {
		note(lane.Method)
		for _, edit := range lane.Edits {
			if text, found := strings.CutPrefix(edit.Change, methodPrefix); found {
				settings, _ := solvers.Parse(text)
				note(settings)
			}
		}
	}
	return versions
}
