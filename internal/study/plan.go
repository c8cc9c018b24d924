package study

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/naming"
	"sgdtui/internal/sweep"
	"sgdtui/solvers"
)

// MaxProblems is the most that a study may have.
const MaxProblems = 10_000

// Flags are those of a sweep, which a study's keys are.
type Flags interface {
	// Lookup reports whether a problem may set the flag, and whether one value of it is a list.
	Lookup(key string) (known, list bool)
	// Plan is the sweep that arguments such as "--l2=0.1" ask for.
	Plan(args []string) (sweep.Plan, error)
}

// Additions are what the command line adds to a study's file.
type Additions struct {
	Methods, Grid []string
	Overrides     map[string]string // values for every problem, by key
}

// Study is problems crossed with methods. [Read] it, and then open and run it, which fills in how they did.
type Study struct {
	Name     string
	Methods  []*Method // in the order of their lanes
	Problems []*Problem
	Pairs    []Pair

	path     string // of the file, or the suite's name
	files    []config.MethodFile
	folder   string
	progress func(doing string, share float64)
}

// Method is one of a study's lanes.
type Method struct {
	Number     int
	Name       string
	Settings   solvers.Settings
	Baseline   bool    // it has a say in the targets
	Work, Time Profile // by epochs, and by seconds
	Failed     int     // problems on which it diverged, or stopped with an error
	Unsuited   int     // problems that it cannot serve
}

// Problem is one sweep of a study.
type Problem struct {
	Name     string
	Folder   string         // within the study's
	Unsuited map[int]string // by lane, why a method cannot run on the problem
	Outcome  *sweep.Outcome // nil if none can

	plan  sweep.Plan
	line  int
	sweep *sweep.Sweep
}

// Read reads a study's file, or a built-in one, and finds all the faults that show without the data.
func Read(nameOrPath string, flags Flags, more Additions) (*Study, error) {
	text, err := readText(nameOrPath)
	if err != nil {
		return nil, config.Wrong(err)
	}
	s := &Study{Name: strings.TrimSuffix(filepath.Base(nameOrPath), filepath.Ext(nameOrPath)), path: nameOrPath}
	tables, err := parse(text)
	if err == nil {
		err = s.fill(tables[0], tables[1:], flags, more)
	}
	if _, inFile := errors.AsType[*config.LineError](err); inFile {
		err = fmt.Errorf("%s: %w", s.path, err)
	}
	return s, config.Wrong(err)
}

func (s *Study) fill(top table, problems []table, flags Flags, more Additions) error {
	version := top.take("version")
	if version.key != "" && !slices.Equal(version.values, []string{fmt.Sprint(FormatVersion)}) {
		return faultAt(version.line, "this sgdtui reads studies of version %d: update sgdtui", FormatVersion)
	}
	methods := top.take("methods")
	for i, t := range append([]table{top}, problems...) {
		if err := t.checkKeys(flags, i > 0); err != nil {
			return err
		}
	}
	if len(problems) == 0 {
		return faultAt(1,
			"there is no problem: start each with the line [[problem]], as sgdtui list studies convex does")
	}
	if err := s.addLanes(methods, more.Methods); err != nil {
		return err
	}
	cases, err := cross(top, problems, more.Overrides, flags)
	if err != nil {
		return err
	}
	for i, name := range caseNames(cases) {
		c := cases[i]
		plan, err := s.planOf(c.settings, flags, more.Grid)
		if err != nil {
			return faultAt(s.blame(c, err, flags, more.Grid), "%v", err)
		}
		s.Problems = append(s.Problems, &Problem{Name: name, Folder: c.folder(), plan: plan, line: c.line})
	}
	s.nameLanes()
	return nil
}

func (t table) checkKeys(flags Flags, isProblem bool) error {
	for _, e := range t.entries {
		known, list := flags.Lookup(e.key)
		dashed, _ := flags.Lookup(strings.ReplaceAll(e.key, "_", "-"))
		switch {
		case e.key == "name" && (len(e.values) != 1 || !isProblem):
			return faultAt(e.line, "a name is one text, under a [[problem]]")
		case e.key == "name":
		case e.key == "method" || e.key == "methods":
			return faultAt(e.line,
				`every problem has the same methods: list them at the top, as in methods = ["sgd", "saga"]`)
		case !known && dashed:
			return faultAt(e.line, "unknown key %q: did you mean %s?", e.key, strings.ReplaceAll(e.key, "_", "-"))
		case !known:
			return faultAt(e.line,
				"unknown key %q: the keys are the flags that describe a sweep; see sgdtui sweep --help", e.key)
		case len(e.values) == 0 && !list:
			return faultAt(e.line, "the list of %s is empty, which leaves no problem", e.key)
		}
	}
	return nil
}

// addLanes makes the file's methods the baselines or, if it has none, those of the command line.
func (s *Study) addLanes(listed entry, added []string) error {
	var spec config.Spec
	for i, text := range slices.Concat(listed.values, added) {
		line := 0
		if i < len(listed.values) {
			text, line = s.starPath(text), listed.line
		}
		var settings solvers.Settings
		var err error
		spec, settings, err = spec.ParseMethod(text)
		if err == nil && settings.Method().IsFile() {
			_, err = solvers.Compile(settings.Method().Name, settings.Method().Source)
		}
		if err != nil {
			return faultAt(line, "%v", err)
		}
		if slices.ContainsFunc(s.Methods, func(l *Method) bool { return l.Settings.String() == settings.String() }) {
			continue
		}
		baseline := line > 0 || listed.values == nil
		s.Methods = append(s.Methods, &Method{Number: len(s.Methods) + 1, Settings: settings, Baseline: baseline})
	}
	if len(s.Methods) == 0 || len(s.Methods) > config.MaxLanes {
		return faultAt(max(listed.line, 1),
			`a study takes 1 to %d methods: give methods = ["sgd", "saga"] at the top, or -m`, config.MaxLanes)
	}
	s.files = spec.MethodFiles
	return nil
}

// nameLanes leaves out of a name the step, and any option that some problem's grid varies.
func (s *Study) nameLanes() {
	var identities []naming.Identity
	for _, lane := range s.Methods {
		open := []string{"step"}
		for _, p := range s.Problems {
			open = append(open, p.plan.Grid.Keys(lane.Settings)...)
		}
		identities = append(identities, naming.IdentityOf(lane.Number, lane.Settings, open...))
	}
	names := naming.Names(identities)
	for i, name := range names {
		s.Methods[i].Name = name
		if bare := strings.Replace(name, ".star", "", 1); !slices.Contains(names, bare) { // as a paper would call it
			s.Methods[i].Name = bare
		}
	}
}

// starPath takes the path in a text such as "mine.star:beta=0.9" from the study's folder.
func (s *Study) starPath(text string) string {
	if file, options, found := strings.Cut(text, ".star"); found {
		return config.PathFrom(config.FolderOf(s.path), file+".star") + options
	}
	return text
}

// planOf is a problem's sweep with no lanes yet.
func (s *Study) planOf(settings []entry, flags Flags, moreGrid []string) (sweep.Plan, error) {
	args := []string{"--method=sgd"}
	for _, e := range settings {
		for _, value := range e.values {
			if e.key == "reach" && value == "auto" { // the baselines set it, whatever the top of the file says
				continue
			}
			value, err := s.withPath(e.key, value)
			if err != nil {
				return sweep.Plan{}, err
			}
			args = append(args, "--"+e.key+"="+value)
		}
	}
	plan, err := flags.Plan(args)
	if err != nil {
		return plan, err
	}
	added, err := sweep.ParseGrid(moreGrid)
	plan.Grid = plan.Grid.With(added)
	return plan, cmp.Or(err, plan.Check(), plan.Grid.Check(settingsOf(s.Methods)))
}

// withPath takes a value that names a file from the study's folder, and makes sure that the file is there.
func (s *Study) withPath(key, value string) (string, error) {
	isFile := slices.Contains([]string{"val-data", "test-data", "weights-in", "config"}, key)
	switch {
	case key == "problem":
		return s.starPath(value), nil
	case !isFile && (key != "data" || !config.Data{Source: value}.IsFile()):
		return value, nil
	}
	path := config.PathFrom(config.FolderOf(s.path), value)
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("there is no file %s for %s; paths start in the study's folder",
			format.ShellWord(path), key)
	}
	return path, nil
}

// blame is the line of the first setting with which a problem has its fault.
func (s *Study) blame(c crossed, fault error, flags Flags, moreGrid []string) int {
	for count := range len(c.settings) + 1 {
		_, err := s.planOf(c.settings[:count], flags, moreGrid)
		switch {
		case err == nil || err.Error() != fault.Error():
		case count == 0:
			return 0
		default:
			return c.settings[count-1].line
		}
	}
	return c.line
}

func settingsOf(lanes []*Method) (settings []solvers.Settings) {
	for _, lane := range lanes {
		settings = append(settings, lane.Settings)
	}
	return settings
}
