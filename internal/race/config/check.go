package config

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"sgdtui/data"
	"sgdtui/internal/kernel/number"
	"sgdtui/solvers"
)

// SpecError is a fault in what was asked for, as opposed to one in a file or the machine.
type SpecError struct{ Err error }

func (e *SpecError) Error() string { return e.Err.Error() }
func (e *SpecError) Unwrap() error { return e.Err }

// Wrong makes a [SpecError] of an error, which may be nil.
func Wrong(err error) error {
	if err == nil {
		return nil
	}
	return &SpecError{err}
}

// Wrongf formats a [SpecError].
func Wrongf(format string, args ...any) error { return &SpecError{fmt.Errorf(format, args...)} }

// Check finds the faults that show without the data.
func (s Spec) Check() error {
	_, err := s.BeforeLoading()
	return err
}

func (s Spec) check() error {
	switch {
	case s.Source == "" && !s.IsOwn():
		return errors.New("data is empty: name a built-in set or a file")
	case s.Seed < 0 || s.DataSeed < 0 || s.Seed > math.MaxInt64-MaxSeeds:
		return errors.New("a seed is a whole number from 0 to 9e18")
	case s.Seeds < 1 || s.Seeds > MaxSeeds:
		return fmt.Errorf("seeds cannot be %d: it takes 1 to %d", s.Seeds, MaxSeeds)
	case s.Iters != nil && s.Epochs != 0:
		return errors.New("give a budget in iters or in epochs, not both")
	case s.Iters != nil && *s.Iters < 0, !(s.Epochs >= 0), math.IsInf(s.Epochs, 0):
		return errors.New("a budget in iters or epochs is a number from 0 up")
	case s.RecordEvery < 0:
		return fmt.Errorf("record-every cannot be %d: it takes a whole number from 1 up", s.RecordEvery)
	case !(s.RecordEpochs >= 0), math.IsInf(s.RecordEpochs, 0):
		return fmt.Errorf("record-epochs cannot be %v: it takes a number above 0", s.RecordEpochs)
	case !(s.GapEpochs >= 0), math.IsInf(s.GapEpochs, 0):
		return fmt.Errorf("gap-epochs cannot be %v: it takes a number from 0 up", s.GapEpochs)
	case s.RecordEvery > 0 && s.RecordEpochs > 0:
		return errors.New("give record-every or record-epochs, not both")
	case len(s.Lanes) > MaxLanes:
		return fmt.Errorf("%d lanes are too many: the limit is %d", len(s.Lanes), MaxLanes)
	}
	if err := s.checkObjective(); err != nil {
		return err
	}
	plain, _ := solvers.Parse("sgd")
	if _, err := s.WithStepAndBatch(plain); err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "sgd: "))
	}
	for i, lane := range s.Lanes {
		if lane.Number < 1 || slices.ContainsFunc(s.Lanes[:i], func(l Lane) bool { return l.Number == lane.Number }) {
			return fmt.Errorf("lane numbers count from 1 and differ, but one is %d", lane.Number)
		}
		if err := lane.check(s.Problem); err != nil {
			return fmt.Errorf("lane %d: %w", lane.Number, err)
		}
	}
	return s.Sampling.Check()
}

func (l Lane) check(p Problem) error {
	if l.Method.Method() == nil {
		return errors.New("it names no method")
	}
	if l.Reached != nil && *l.Reached < 0 {
		return errors.New("reached is a number of iterations, from 0 up")
	}
	if _, err := solvers.Parse(l.Theorem); err != nil && l.Theorem != "" {
		return fmt.Errorf("theorem: %w", err)
	}
	suits := func(s solvers.Settings) error {
		return cmp.Or(s.Method().CheckPenalty(p.Penalty), s.Method().CheckSampling(s.Sampling(p.Sampling)))
	}
	if err := suits(l.Method); err != nil {
		return err
	}
	settings, last := l.Method, int64(0)
	for _, edit := range l.Edits {
		if edit.Iteration < last {
			return fmt.Errorf("the edit at iteration %d is out of order", edit.Iteration)
		}
		changed, err := ApplyChange(settings, edit.Change)
		if err != nil {
			return err
		}
		if err := suits(changed); err != nil {
			return err
		}
		settings, last = changed, edit.Iteration
	}
	return nil
}

// checkObjective refuses the settings that the objective has no use for.
func (p Problem) checkObjective() error {
	switch {
	case slices.ContainsFunc(p.Start, func(w float64) bool { return !number.IsFinite(w) }):
		return errors.New("the start has a weight that is not a finite number")
	case len(p.Start) > 0 && p.WeightsIn != "":
		return errors.New("give start or weights-in, not both")
	case !p.IsOwn() && p.Noise != nil:
		return errors.New("--noise is for a function with no data, such as --problem rosenbrock; " +
			"a model's noise is that of its rows")
	case !p.IsOwn() && (p.Options != "" || p.Text != ""):
		return errors.New("problem-options and problem-text need a problem")
	case !p.IsOwn():
		return nil
	}
	file, err := p.Compile()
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
		return fmt.Errorf("--%s is for data, and %s takes none, since its loss is loss(w, p): leave it out",
			flag, file.Name)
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
		{"data", d.Source != ""}, {"val-data", d.ValSource != ""},
		{"target", d.Target != ""}, {"drop", len(d.Drop) > 0},
		{"categorical", len(d.Categorical) > 0}, {"numeric", len(d.Numeric) > 0}, {"percent-points", d.PercentPoints},
		{"task", cmp.Or(d.Task, usual.Task) != usual.Task}, {"scale", cmp.Or(d.Scale, usual.Scale) != usual.Scale},
		{"validation", d.Validation != nil && *d.Validation != 0}, {"image", d.Image != data.Image{}},
		{"test", d.Test != 0}, {"test-data", d.TestSource != ""},
	})
}
