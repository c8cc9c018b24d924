package race

import (
	"errors"
	"fmt"
	"io"
	"math"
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
		return solvers.Settings{}, specError(fmt.Errorf("unknown method %q: a method file's name ends in .star", name))
	case match == nil:
		return solvers.Settings{}, specError(unknown)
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
	for tries := 1; slices.ContainsFunc(r.files, func(f MethodFile) bool { return f.Name == name }); tries++ {
		if name = plain(filepath.Base(filepath.Dir(whole))) + "/" + base; tries > 1 {
			name = fmt.Sprint(tries, "/", name)
		}
	}
	r.files = append(r.files, MethodFile{name, path})
	return name
}

// ReadScript gives the text of a method file or a problem file.
func ReadScript(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	// The text goes into saved races, which must be UTF-8.
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxMethodBytes))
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
			s, lanes = s.Edited(lane.Number, lane.carriedTo(method)), append(lanes, lane.Number)
		}
	}
	return s, lanes
}

// StartedWith has the lanes that start with another version of the method's file start with this one.
func (s Spec) StartedWith(method *solvers.Method) Spec {
	return s.withLanes(func(l *Lane) {
		if isOtherVersion(l.Method.Method(), method) {
			l.Method = Lane{Method: l.Method}.carriedTo(method)
		}
	})
}

func isOtherVersion(a, b *solvers.Method) bool { return a.Name == b.Name && a != b }

// Cautions say what would mislead about the lane's method: a step with no effect, a log with no
// column, or work far past the budget, which is checked only between iterations.
func (f *Frame) Cautions(lane *LaneFrame) (cautions []string) {
	method := lane.Settings.Method()
	if solvers.IgnoresStep(method) {
		cautions = append(cautions, format.PlainText(method.Name)+
			` never reads s.alpha, so its step and schedule have no effect; if it has no step, put "step": None in its options`)
	}
	if names := f.Lab.unrecordedLogs(method); len(names) > 0 {
		cautions = append(cautions, fmt.Sprintf("a race has room for %d logged names, so %s's %s is not recorded",
			MostLogs, format.PlainText(method.Name), strings.Join(names, ", ")))
	}
	done, budget := lane.Position[Epochs], f.Spec.Epochs
	if method.IsFile() && budget > 0 && done > FarPastBudget*budget {
		cautions = append(cautions, fmt.Sprintf("%s overran its budget within one iteration: it has had %s epochs, not %s",
			format.PlainText(method.Name), format.Number(done), format.Number(budget)))
	}
	if lane.Done && lane.hardlyMoved() {
		cautions = append(cautions, fmt.Sprintf("%s has hardly moved at a step of %s; an automatic step is that small "+
			"where no trial goes down from the start on every seed, so give step= or a larger batch",
			format.PlainText(method.Name), format.Number(lane.Settings.Number("step"))))
	}
	return cautions
}

// hardlyMoved reports whether a tiny step has left the objective where it began.
func (l *LaneFrame) hardlyMoved() bool {
	const tiny = 1e-7
	start, now := l.Runs[0].start, l.Runs[0].Now[Objective]
	return l.Settings.Number("step") < tiny && l.Position[Iteration] > 0 && math.Abs(now-start) < tiny*math.Abs(start)
}

// carriedTo gives a method those of the lane's present options that it takes.
func (l Lane) carriedTo(method *solvers.Method) solvers.Settings {
	before, after := l.Present(), method.Defaults()
	if l.Failed && l.autoStep && before.Text("step") == l.Method.Text("step") {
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
			versions, seen[method] = append(versions, method), true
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

// FarPastBudget is the multiple of its budget from which a run is said to have overrun it.
const FarPastBudget = 1.5
