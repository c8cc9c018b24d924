package config

import (
	"errors"
	"path/filepath"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/solvers/problems"
)

// Own is a problem file, which takes the place of the model. Its zero value is none.
type Own struct {
	File    string `toml:"problem,omitempty"` // a built-in one's name, or a path that ends in .star
	Options string `toml:"problem-options,omitempty"`
	// Text is what runs, whatever becomes of the file.
	Text string `toml:"problem-text,multiline,omitempty"`
	// Noise is that of a function with no data; nil takes the file's.
	Noise *float64 `toml:"noise,omitempty"`
}

// IsOwn reports whether the objective is a problem file.
func (o Own) IsOwn() bool { return o.File != "" }

// IsFunction reports whether the objective is a problem file with no data.
func (p Problem) IsFunction() bool { return p.IsOwn() && p.Source == "" }

// ProblemPath is where the problem file was read; empty for a built-in one, or none.
func (o Own) ProblemPath() string {
	if !namesFile.MatchString(o.File) {
		return ""
	}
	return o.File
}

// Asked is the problem file with its options, as --problem takes them.
func (o Own) Asked() string { return strings.TrimSuffix(o.File+":"+o.Options, ":") }

// FileName is the problem file's name without its folder, as plain text.
func (o Own) FileName() string { return format.PlainText(filepath.Base(o.File)) }

// Title names the problem for people: its file and options, its data, or both.
func (p Problem) Title() string {
	own, source := Own{File: p.FileName(), Options: p.Options}.Asked(), filepath.Base(p.Source)
	switch {
	case !p.IsOwn():
		return format.PlainText(source)
	case p.IsFunction():
		return format.PlainText(own)
	}
	return format.PlainText(own + " with " + source)
}

// Compile compiles the problem file's text.
func (o Own) Compile() (*problems.File, error) {
	return problems.Compile(o.FileName(), o.Text)
}

// ProblemOptions names the options that the problem file takes.
func (o Own) ProblemOptions() (names []string) {
	if file, err := o.Compile(); err == nil {
		for _, option := range file.Options {
			names = append(names, option.Name)
		}
	}
	return names
}

// withOptionsApart moves any options from behind the file's name to their own place.
func (o Own) withOptionsApart() Own {
	file, options, _ := strings.Cut(o.File, ":")
	if match := namesFile.FindStringSubmatch(o.File); match != nil {
		file, options = match[1], match[2]
	}
	o.File, o.Options = strings.TrimSpace(file), strings.Trim(o.Options+","+strings.TrimSpace(options), ",")
	return o
}

// read takes the text from the disk, or from the built-in files.
func (o Own) read() (_ Own, err error) {
	if path := o.ProblemPath(); path != "" {
		o.Text, err = ReadScript(path)
		return o, err
	}
	file, err := problems.Lookup(o.File)
	if err != nil {
		return o, Wrong(err)
	}
	o.File, o.Text = file.Name, file.Source
	return o, nil
}

// WithProblem has the race minimise "FILE.star:key=value" or a built-in problem file or, if that is
// empty, a model. It drops the settings that only what it minimised before has a use for.
func (s Spec) WithProblem(text string) (_ Spec, err error) {
	before := s.Own
	s.Own = Own{File: text, Noise: before.Noise}.withOptionsApart()
	if s.IsOwn() != before.IsOwn() {
		s.Model = Model{Penalty: s.Penalty, NoGap: s.NoGap}
	}
	if s.File != before.File {
		s.Noise, s.Start, s.WeightsIn, s.WeightsChecksum = nil, nil, "", ""
	}
	if !s.IsOwn() {
		return s.withRows(true), nil
	}
	if s.Own, err = s.read(); err != nil {
		return s, err
	}
	file, err := s.Compile()
	if err != nil {
		return s, err
	}
	return s.withRows(file.TakesData), nil
}

// withRows drops the race's data, or gives it the default set if it has none.
func (s Spec) withRows(wanted bool) Spec {
	if has := s.Source != ""; has == wanted {
		return s
	}
	seed := s.DataSeed
	s.Data = Default().Data
	s.DataSeed = seed
	if !wanted {
		s.Source = ""
	}
	return s
}

// withProblemRead completes a race from a file, which may name a problem file without its text.
func (s Spec) withProblemRead() (_ Spec, err error) {
	if !s.IsOwn() {
		return s, nil
	}
	if s.Text == "" {
		if s.Own, err = s.read(); err != nil {
			return s, errors.New(err.Error()) // the fault is in the file, not in the call
		}
	}
	file, err := s.Compile()
	if err == nil && !file.TakesData && s.Source == Default().Source {
		s.Source = ""
	}
	return s, err
}

// WithProblemReread restarts the race on its problem file as it is on disk, and has the steps that were
// automatic found again. If the text is the same, or there is an error, nothing changes.
func (s Spec) WithProblemReread() (_ Spec, changed bool, err error) {
	reread, err := s.WithProblem(s.Asked())
	if err != nil || reread.Text == s.Text {
		return s, false, err
	}
	return reread.WithLanes(func(l *Lane) {
		present := l.Present()
		if l.AutoStep && present.Text("step") == l.Method.Text("step") {
			present = present.Without("step")
		}
		*l = Lane{Number: l.Number, Method: present, WeightsOf: l.WeightsOf, Theorem: l.Theorem}
	}), true, nil
}
