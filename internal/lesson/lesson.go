// Package lesson reads guided experiments: captioned stages, each a saved race or a small sweep.
// docs/formats.md describes the file.
package lesson

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"sgdtui/internal/format"
	"sgdtui/internal/race"
)

// Lesson is a few stages on one theme.
type Lesson struct {
	Name    string  `toml:"-"`
	Version int     `toml:"version"`
	Summary string  `toml:"summary"`
	Stages  []Stage `toml:"stage"`
}

// Stage is one experiment, with its captions and how to show it.
type Stage struct {
	Title    string `toml:"title"`
	Watch    string `toml:"watch"`
	Try      string `toml:"try"`
	Happened string `toml:"happened"` // shown once the race has ended

	View      string  `toml:"view"`
	Column    string  `toml:"column"`
	X         string  `toml:"x"`
	LogX      bool    `toml:"log-x"`
	Speed     float64 `toml:"speed"`
	EqualWork bool    `toml:"equal-work"`

	// The race is in a file of its own, or written out. Race is what either gives.
	Config  string         `toml:"config"`
	Written map[string]any `toml:"race"`
	Race    race.Spec      `toml:"-"`
	Sweep   *Sweep         `toml:"sweep"`
}

// Views are the dashboard's views, in order, as a stage names them.
var Views = []string{"overview", "lanes", "model", "theory"}

//go:embed lessons/*.toml
var files embed.FS

// names are in teaching order.
var names = []string{
	"lecture", "batch-vs-stochastic", "confusion", "noise-floor", "diminishing", "proximal",
	"dynamic-sampling", "aggregation", "averaging", "trade-offs", "beyond", "higham",
}

// List gives the built-in lessons.
func List() []*Lesson {
	lessons := make([]*Lesson, len(names))
	for i, name := range names {
		var err error
		if lessons[i], err = Load(name); err != nil {
			panic(err) // the tests load every one
		}
	}
	return lessons
}

// Load reads a built-in lesson by its name, or else a file.
func Load(nameOrPath string) (*Lesson, error) {
	var file fs.File
	var err error
	if slices.Contains(names, nameOrPath) {
		file, err = files.Open("lessons/" + nameOrPath + ".toml")
	} else if file, err = os.Open(nameOrPath); errors.Is(err, fs.ErrNotExist) {
		return nil, &race.SpecError{Err: fmt.Errorf("there is no lesson or file %q: choose from %s", nameOrPath, strings.Join(names, ", "))}
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	l, err := read(file, race.FolderOf(nameOrPath))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", nameOrPath, err)
	}
	l.Name = format.PlainText(strings.TrimSuffix(filepath.Base(nameOrPath), ".toml"))
	return l, nil
}

func read(r io.Reader, folder string) (*Lesson, error) {
	l := &Lesson{Version: 1} // in which the key could be left out
	err := race.DecodeTOML(r, l)
	if err = cmp.Or(race.CheckVersion(l.Version), err); err != nil {
		return nil, err
	}
	if len(l.Stages) == 0 {
		return nil, errors.New("it has no [[stage]]; docs/formats.md shows a lesson")
	}
	for i := range l.Stages {
		if err := l.Stages[i].complete(folder, l.Version); err != nil {
			return nil, fmt.Errorf("stage %d: %w", i+1, err)
		}
	}
	return l, nil
}

func (s *Stage) complete(folder string, version int) (err error) {
	for _, text := range []*string{&s.Title, &s.Watch, &s.Try, &s.Happened} {
		*text = strings.Join(strings.Fields(format.PlainText(*text)), " ")
	}
	if s.Race, err = s.readRace(folder, version); err != nil {
		return err
	}
	s.Race = s.Race.WithBudget()
	if !(s.Speed == 0 || s.Speed >= 1) {
		return fmt.Errorf("speed cannot be %v: it takes ticks a second from 1 up", s.Speed)
	}
	var columns []string
	for c := race.StepSize; c <= race.Nonzeros; c++ {
		columns = append(columns, c.String())
	}
	return cmp.Or(
		oneOf("view", s.View, Views), oneOf("column", s.Column, columns), oneOf("x", s.X, []string{"iteration", "epochs", "seconds"}),
		s.Race.Check(), s.Sweep.check(s.Race))
}

func (s *Stage) readRace(folder string, version int) (race.Spec, error) {
	switch {
	case s.Config != "" && s.Written != nil:
		return race.Spec{}, errors.New("give config or [stage.race], not both")
	case s.Config != "":
		return race.ReadFile(race.PathFrom(folder, s.Config))
	}
	// A race that is written out has the lesson's version, unless it was pasted in with its own.
	written := map[string]any{"version": version}
	maps.Copy(written, s.Written)
	text, err := toml.Marshal(written)
	if err != nil {
		return race.Spec{}, err
	}
	spec, err := race.Decode(bytes.NewReader(text), folder)
	if fault, ok := errors.AsType[*race.LineError](err); ok {
		err = fmt.Errorf("in its race: %s", fault.Cause) // the line is not the file's
	}
	return spec, err
}

func oneOf(key, value string, choices []string) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("%s cannot be %q: choose from %s", key, value, strings.Join(choices, ", "))
}
