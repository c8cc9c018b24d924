// Package lesson reads guided experiments: captioned stages, each a race, a small sweep or some text.
// docs/lessons.md describes the file.
package lesson

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/race/config"
)

// Lesson is a few stages on one theme.
type Lesson struct {
	Name    string  `toml:"-"`
	Version int     `toml:"version"`
	Summary string  `toml:"summary"`
	Stages  []Stage `toml:"stage"`

	// An assignment names the file that students hand in, and may give the text that they start from.
	Submission string `toml:"submission"`
	Stub       string `toml:"stub"`

	path   string // empty for a built-in one
	folder string // where its paths start
}

const mostStages = 1000

//go:embed lessons/*.toml
var files embed.FS

// names are in teaching order.
var names = []string{
	"lecture", "generalization", "batch-vs-stochastic", "confusion", "descent", "noise-floor", "diminishing",
	"proximal", "dynamic-sampling", "aggregation", "averaging", "trade-offs", "momentum", "saddle", "beyond",
	"backpropagation", "higham", "homework-prox-sgd", "homework-svrg", "homework-saga",
}

// List gives the built-in lessons.
func List() []*Lesson {
	lessons := make([]*Lesson, len(names))
	for i, name := range names {
		var err error
		if lessons[i], err = load(name, stubOf); err != nil {
			panic(err) // the tests load every one
		}
	}
	return lessons
}

// Source is the file of a built-in lesson; nil for any other.
func (l *Lesson) Source() []byte {
	if l.path != "" {
		return nil
	}
	text, _ := files.ReadFile("lessons/" + l.Name + ".toml")
	return text
}

// Load reads a built-in lesson by its name, or else a file.
func Load(nameOrPath string) (*Lesson, error) { return load(nameOrPath, submissionOf) }

func load(nameOrPath string, submitted func(*Lesson) (string, error)) (*Lesson, error) {
	var file fs.File
	var err error
	builtIn := slices.Contains(names, nameOrPath)
	if builtIn {
		file, err = files.Open("lessons/" + nameOrPath + ".toml")
	} else {
		file, err = os.Open(nameOrPath)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, config.Wrongf("there is no lesson or file %q: choose from %s",
			nameOrPath, strings.Join(names, ", "))
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	l, err := read(file, config.FolderOf(nameOrPath), submitted)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", nameOrPath, err)
	}
	if !builtIn {
		l.path = nameOrPath
	}
	l.Name = format.PlainText(strings.TrimSuffix(filepath.Base(nameOrPath), ".toml"))
	return l, nil
}

// read asks submitted for the text of an assignment's file.
func read(r io.Reader, folder string, submitted func(*Lesson) (string, error)) (*Lesson, error) {
	l := &Lesson{Version: 1, folder: folder} // in which the key could be left out
	err := config.DecodeTOML(r, l)
	if err = cmp.Or(config.CheckVersion(l.Version), err); err != nil {
		return nil, err
	}
	if len(l.Stages) == 0 {
		return nil, errors.New("it has no [[stage]]; docs/lessons.md shows a lesson")
	}
	if len(l.Stages) > mostStages {
		return nil, fmt.Errorf("it has over %d stages", mostStages)
	}
	l.Summary = oneLine(l.Summary)
	submission, err := l.substitute(submitted)
	if err != nil {
		return nil, err
	}
	for i := range l.Stages {
		l.Stages[i].submission = submission
		if err := l.Stages[i].complete(folder, l.Version); err != nil {
			return nil, fmt.Errorf("stage %d: %w", i+1, err)
		}
	}
	return l, l.checkAssignment()
}

// Inputs lists the files that the lesson reads.
func (l *Lesson) Inputs() (paths []string) {
	for i := range l.Stages {
		paths = append(paths, l.Stages[i].Config)
		paths = append(paths, l.Stages[i].Race.Inputs()...)
	}
	return slices.DeleteFunc(append(paths, l.path), func(path string) bool { return path == "" })
}

// Slots gives a stage's lanes their places in the palette, by lane number. A method has the same
// place in every stage, and so has its second lane, and its third.
func (l *Lesson) Slots(lanes []config.Lane) map[int]int {
	type role struct {
		method string
		nth    int
	}
	places, slots := map[role]int{}, map[int]int{}
	place := func(lanes []config.Lane) {
		clear(slots)
		met := map[string]int{}
		for _, lane := range lanes {
			name := lane.Method.Method().Name
			met[name]++
			if _, placed := places[role{name, met[name]}]; !placed {
				places[role{name, met[name]}] = len(places)
			}
			slots[lane.Number] = places[role{name, met[name]}]
		}
	}
	for i := range l.Stages {
		place(l.Stages[i].Race.Lanes)
	}
	place(lanes)
	return slots
}

// Command is what opens the lesson, from the folder of its file if it has one.
func (l *Lesson) Command() string {
	name := l.Name
	if l.path != "" {
		name = format.PlainText(filepath.Base(l.path))
	}
	if strings.HasPrefix(name, "-") {
		name = "./" + name
	}
	return "sgdtui lesson " + format.ShellWord(name)
}
