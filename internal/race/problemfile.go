package race

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sgdtui/data"
	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/solvers"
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

func (o Own) name() string { return format.PlainText(filepath.Base(o.File)) }

// Title names the problem for people: its file and options, its data, or both.
func (p Problem) Title() string {
	own, source := Own{File: p.name(), Options: p.Options}.Asked(), filepath.Base(p.Source)
	switch {
	case !p.IsOwn():
		return format.PlainText(source)
	case p.IsFunction():
		return format.PlainText(own)
	}
	return format.PlainText(own + " with " + source)
}

func (o Own) compile() (*solvers.ProblemFile, error) { return solvers.CompileProblem(o.name(), o.Text) }

// ProblemOptions names the options that the problem file takes.
func (o Own) ProblemOptions() (names []string) {
	if file, err := o.compile(); err == nil {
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
	file, err := solvers.LookupProblem(o.File)
	if err != nil {
		return o, specError(err)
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
	file, err := s.compile()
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
	file, err := s.compile()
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
	return reread.withLanes(func(l *Lane) {
		present := l.Present()
		if l.autoStep && present.Text("step") == l.Method.Text("step") {
			present = present.Without("step")
		}
		*l = Lane{Number: l.Number, Method: present, WeightsOf: l.WeightsOf, Theorem: l.Theorem}
	}), true, nil
}

// checkObjective refuses the settings that the objective has no use for.
func (p Problem) checkObjective() error {
	switch {
	case slices.ContainsFunc(p.Start, func(w float64) bool { return !number.IsFinite(w) }):
		return errors.New("the start has a weight that is not a finite number")
	case len(p.Start) > 0 && p.WeightsIn != "":
		return errors.New("give start or weights-in, not both")
	case !p.IsOwn() && p.Noise != nil:
		return errors.New("--noise is for a function with no data, such as --problem rosenbrock; a model's noise is that of its rows")
	case !p.IsOwn() && (p.Options != "" || p.Text != ""):
		return errors.New("problem-options and problem-text need a problem")
	case !p.IsOwn():
		return nil
	}
	file, err := p.compile()
	if err != nil {
		return err
	}
	if _, err := file.Settle(p.Options); err != nil {
		return err
	}
	if flag := p.modelFlag(); flag != "" {
		return fmt.Errorf("--%s is for a built-in model, and %s states its own: leave it out", flag, file.Name)
	}
	if flag := p.dataFlag(); flag != "" && !file.TakesData {
		return fmt.Errorf("--%s is for data, and %s takes none, since its loss is loss(w, p): leave it out", flag, file.Name)
	}
	return nil
}

// given is whether a flag has been given.
type given struct {
	flag string
	is   bool
}

func firstGiven(flags []given) string {
	if at := slices.IndexFunc(flags, func(g given) bool { return g.is }); at >= 0 {
		return flags[at].flag
	}
	return ""
}

// modelFlag names a setting that is given and that only a model takes; empty if there is none.
func (m Model) modelFlag() string {
	return firstGiven([]given{
		{"hidden", m.Hidden != ""}, {"activation", m.Activation != ""}, {"loss", m.Loss != ""},
		{"no-bias", m.NoBias != nil}, {"penalize-bias", m.PenalizeBias != nil}, {"gap-epochs", m.GapEpochs != 0},
		{"precision", m.Precision != 0 && m.Precision != 64},
	})
}

// dataFlag is the same for the settings that only data takes.
func (d Data) dataFlag() string {
	usual := Default().Data
	return firstGiven([]given{
		{"data", d.Source != ""}, {"val-data", d.ValSource != ""}, {"target", d.Target != ""}, {"drop", len(d.Drop) > 0},
		{"categorical", len(d.Categorical) > 0}, {"numeric", len(d.Numeric) > 0}, {"percent-points", d.PercentPoints},
		{"task", cmp.Or(d.Task, usual.Task) != usual.Task}, {"scale", cmp.Or(d.Scale, usual.Scale) != usual.Scale},
		{"validation", d.Validation != nil && *d.Validation != 0}, {"image", d.Image != data.Image{}},
		{"test", d.Test != 0}, {"test-data", d.TestSource != ""},
	})
}

// File is the problem file on the training rows; nil if the objective is a model.
func (lab *Lab) File() *solvers.FileProblem {
	file, _ := lab.Train.(*solvers.FileProblem)
	return file
}

// Noise is the root of the mean of ‖ξᵢ‖² in a function with no data, and 0 for any other objective.
func (lab *Lab) Noise() float64 { return lab.noise }

// bindFile makes the problem file the lab's objective, on its rows if it has any.
func (lab *Lab) bindFile(p Problem) error {
	file, err := p.compile()
	if err != nil {
		return err
	}
	setup := solvers.ProblemSetup{Options: p.Options, Data: lab.split.Train, L2: *p.L2, Start: p.Start}
	if p.IsFunction() {
		setup.Noise, setup.DataSeed, setup.Samples = file.Noise, uint64(p.DataSeed), p.Samples
	}
	if p.Noise != nil {
		setup.Noise = *p.Noise
	}
	train, err := file.New(setup)
	if err != nil {
		return err
	}
	lab.Train, lab.noise = train, setup.Noise
	if lab.split.Val.Rows() > 0 {
		lab.Val = train.On(lab.split.Val)
	}
	if lab.split.Test.Rows() > 0 {
		lab.test = train.On(lab.split.Test)
	}
	return nil
}
