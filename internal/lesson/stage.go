package lesson

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/race/config"

	"github.com/pelletier/go-toml/v2"
)

// Stage is one experiment, with its captions and how to show it, or else a page of text.
type Stage struct {
	Title string `toml:"title"`
	Text  string `toml:"text"`
	Watch string `toml:"watch"`
	Ask   string `toml:"ask"`
	Try   string `toml:"try"`

	Claim
	// Tried are the conclusions of edits that the stage suggests. On a race that has been changed,
	// the first that holds takes the place of the stage's own.
	Tried   []Claim           `toml:"tried"`
	Measure map[string]string `toml:"measure"` // formulas by name

	Display
	Speed     float64 `toml:"speed"`
	EqualWork bool    `toml:"equal-work"`

	// The race is in a file of its own, or written out. Race is what either gives.
	Config  string         `toml:"config"`
	Written map[string]any `toml:"race"`
	Race    config.Spec    `toml:"-"`
	Sweep   *Sweep         `toml:"sweep"`

	submission config.Substitute // the file that an assignment marks; zero in any other lesson
}

// Claim is a conclusion, with a formula in each pair of braces. It stands if all its conditions hold.
type Claim struct {
	Happened string   `toml:"happened"`
	Holds    []string `toml:"holds"`
}

func oneLine(text string) string { return strings.Join(strings.Fields(format.PlainText(text)), " ") }

func (s *Stage) complete(folder string, version int) (err error) {
	for _, text := range []*string{&s.Title, &s.Watch, &s.Ask, &s.Try, &s.Happened} {
		*text = oneLine(*text)
	}
	for i := range s.Tried {
		s.Tried[i].Happened = oneLine(s.Tried[i].Happened)
	}
	if s.Text != "" {
		s.Holds = nil // there is no run to hold them to
		return s.completeText()
	}
	if version == 1 {
		if s.Holds != nil || s.Measure != nil || s.Tried != nil {
			return errors.New("holds, measure and tried need version = 2 at the top of the file")
		}
		s.Happened = strings.NewReplacer("{", "{{", "}", "}}").Replace(s.Happened)
	}
	if s.Config != "" {
		s.Config = config.PathFrom(folder, s.Config)
	}
	if s.Race, err = s.readRace(folder, version); err != nil {
		return err
	}
	if !(s.Speed == 0 || s.Speed >= 1) {
		return fmt.Errorf("speed cannot be %v: it takes ticks a second from 1 up", s.Speed)
	}
	if err := cmp.Or(s.checkDisplay(), s.Race.Check(), s.Sweep.check(s.Race)); err != nil {
		return err
	}
	return s.checkConclusion()
}

func (s *Stage) completeText() error {
	if s.Config != "" || s.Written != nil || s.Sweep != nil || s.Happened != "" || s.Tried != nil {
		return errors.New("a stage with text has no race, sweep or conclusion; give the text a stage of its own")
	}
	lines := strings.Split(strings.ReplaceAll(s.Text, "\t", "    "), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(format.PlainText(line), " ")
	}
	s.Text = strings.Join(lines, "\n")
	return nil
}

// Paragraph is a part of a stage's text. A listing keeps its lines, and prose is wrapped.
type Paragraph struct {
	Text    string
	Listing bool
}

// Paragraphs cuts the stage's text at its blank lines. One whose first line is indented is a listing.
func (s *Stage) Paragraphs() (paragraphs []Paragraph) {
	for text := range strings.SplitSeq(s.Text, "\n\n") {
		text = strings.Trim(text, "\n")
		if strings.HasPrefix(text, "  ") {
			paragraphs = append(paragraphs, Paragraph{text, true})
		} else if text != "" {
			paragraphs = append(paragraphs, Paragraph{Text: oneLine(text)})
		}
	}
	return paragraphs
}

// mayHaveLane gives the benefit of the doubt to a race that leaves its lanes to the data set.
func (s *Stage) mayHaveLane(number int) bool {
	last := s.Race.LastLane
	for _, lane := range s.Race.Lanes {
		last = max(last, lane.Number)
	}
	// Lanes that have no number get the next ones when the race opens.
	return len(s.Race.Lanes) == 0 || number > 0 && number <= last+len(s.Race.Lanes)
}

func (s *Stage) readRace(folder string, version int) (config.Spec, error) {
	switch {
	case s.Config != "" && s.Written != nil:
		return config.Spec{}, errors.New("give config or [stage.race], not both")
	case s.Config != "":
		spec, err := s.submission.ReadFile(s.Config)
		return spec.WithBudget(), err
	}
	// A race that is written out has the lesson's version, unless it was pasted in with its own.
	written := map[string]any{"version": version}
	maps.Copy(written, s.Written)
	text, err := toml.Marshal(written)
	if err != nil {
		return config.Spec{}, err
	}
	spec, err := s.submission.Decode(bytes.NewReader(text), folder)
	if fault, ok := errors.AsType[*config.LineError](err); ok {
		err = fmt.Errorf("in its race: %s", fault.Cause) // the line is not the file's
	}
	return spec.WithBudget(), err
}

func oneOf(key, value string, choices []string) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("%s cannot be %q: choose from %s", key, value, strings.Join(choices, ", "))
}
