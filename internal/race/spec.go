// Package race runs several methods on one problem. A race is a value, [Spec]: settings plus
// timed edits. Keys, flags, files, lessons and sweeps all make that value, and [Race] runs it.
// Since the numbers depend on nothing else, replay, undo, rewind and fork are one operation.
package race

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"sgdtui/data"
	"sgdtui/network"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// FormatVersion is the version of the saved races that this program writes.
const FormatVersion = 3

// Limits on a race.
const (
	MaxLanes = 64
	MaxSeeds = 1000
)

// Spec is a race. Its keys are the command line's flags. Treat it as immutable: its methods return
// changed copies. A nil or empty field that has no fixed default takes the data set's.
type Spec struct {
	Version int `toml:"version"`
	Problem

	Seed  int64 `toml:"seed"`
	Seeds int   `toml:"seeds"`
	// At most one budget applies to each lane. With neither, the race has no end.
	Iters  *int64  `toml:"iters,omitempty"`
	Epochs float64 `toml:"epochs,omitempty"`
	// Step and Batch are for lanes that name none.
	Step  string `toml:"step,omitempty"`
	Batch int64  `toml:"batch,omitempty"`

	// LastLane is the highest lane number used so far.
	LastLane int    `toml:"last-lane,omitempty"`
	Lanes    []Lane `toml:"lane"`
	// MethodFiles is saved by Marshal, with the text of every version that the lanes use.
	MethodFiles []MethodFile `toml:"-"`

	hurried      bool // GapEpochs, if it is 0, is to be the race's own epochs
	fromVersion1 bool // what is left to defaults takes those of version 1
}

// Problem is the part of a race that all its lanes and seeds share.
type Problem struct {
	Data
	Model
	Own
	Sampling        engine.Sampling `toml:"sampling"`
	Start           []float64       `toml:"start,omitempty"` // every run's first weights
	WeightsIn       string          `toml:"weights-in,omitempty"`
	WeightsChecksum string          `toml:"weights-checksum,omitempty"`
	RecordEvery     int64           `toml:"record-every,omitempty"` // 0 is automatic
	RecordEpochs    float64         `toml:"record-epochs,omitempty"`
}

// Data says what to load.
type Data struct {
	Source      string   `toml:"data,omitempty"` // empty for a function
	Checksum    string   `toml:"checksum,omitempty"`
	ValSource   string   `toml:"val-data,omitempty"`
	ValChecksum string   `toml:"val-checksum,omitempty"`
	Samples     int      `toml:"samples,omitempty"`
	Target      string   `toml:"target,omitempty"`
	Drop        []string `toml:"drop,omitempty"`
	Categorical []string `toml:"categorical,omitempty"`
	Numeric     []string `toml:"numeric,omitempty"`
	// Types is what was guessed of each column. It binds only the file that Checksum names.
	Types         []data.Type  `toml:"column-types,omitempty"`
	Image         data.Image   `toml:"image,omitempty"`
	PercentPoints bool         `toml:"percent-points,omitempty"`
	Task          data.Task    `toml:"task"`
	Scale         data.Scaling `toml:"scale"`
	Validation    *float64     `toml:"validation,omitempty"`
	DataSeed      int64        `toml:"data-seed"`

	Test         float64 `toml:"test,omitempty"`
	TestSource   string  `toml:"test-data,omitempty"`
	TestChecksum string  `toml:"test-checksum,omitempty"`

	olderFormat int // the format version that the race was opened from, until it is prepared; 0 for today's
}

// Model says what to minimise.
type Model struct {
	Hidden     string             `toml:"hidden,omitempty"`    // "4,4", "c5x8,p2,64" or "none"
	Precision  int                `toml:"precision,omitempty"` // in bits; 0 is 64
	Activation network.Activation `toml:"activation,omitempty"`
	Loss       network.Loss       `toml:"loss,omitempty"`
	NoBias     *bool              `toml:"no-bias,omitempty"`
	L2         *float64           `toml:"l2,omitempty"`
	Penalty    solvers.Penalty    `toml:"penalty"`
	// PenalizeBias makes l2 and the penalty count the biases.
	PenalizeBias *bool `toml:"penalize-bias,omitempty"`
	NoGap        bool  `toml:"no-gap,omitempty"`
	// GapEpochs is the passes over the rows that the search for the optimum may take; 0 is patient.
	GapEpochs float64 `toml:"gap-epochs,omitempty"`
}

// Lane is one method with its settings and the edits made to them.
type Lane struct {
	Number int              `toml:"number"`
	Method solvers.Settings `toml:"method"`
	// Reached is how many iterations the lane had done when the race was saved.
	Reached *int64 `toml:"reached,omitempty"`
	// Failed says that the method's own error ended the lane there, so a replay tries one iteration more.
	Failed bool `toml:"failed,omitempty"`
	// WeightsOf picks this lane's start from a weights file that holds several; 0 means Number.
	WeightsOf int `toml:"weights-of,omitempty"`
	// Theorem is the built-in method that the lane's file is meant to be, and whose bound it gets.
	Theorem string `toml:"theorem,omitempty"`
	Edits   []Edit `toml:"edit,omitempty"`

	autoStep bool // the step of Method was found, not given
}

// Edit changes a lane once it has done Iteration iterations.
type Edit struct {
	Iteration int64 `toml:"iteration"`
	// Change is options, as in "step=0.5,batch=20", or a new method, as in "method=saga:step=1".
	Change string `toml:"change"`
}

// Default is the lecture's race.
func Default() Spec {
	const seed = 5000
	return Spec{
		Version: FormatVersion, Seed: seed, Seeds: 1,
		Source: "demo", Task: data.TaskAuto, Scale: data.ScaleAuto, DataSeed: seed,
		Sampling: solvers.Uniform,
	}
}

// SpecError is a fault in what was asked for, as opposed to one in a file or the machine.
type SpecError struct{ Err error }

func (e *SpecError) Error() string { return e.Err.Error() }
func (e *SpecError) Unwrap() error { return e.Err }

func specError(err error) error {
	if err == nil {
		return nil
	}
	return &SpecError{err}
}

// Check finds the faults that show without the data.
func (s Spec) Check() error { return specError(s.withPreset().check()) }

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
	if _, err := s.withDefaults(plain); err != nil {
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
	settings, last := l.Method, int64(0)
	err := suits(settings)
	for _, edit := range l.Edits {
		if err != nil {
			break
		}
		if edit.Iteration < last {
			return fmt.Errorf("the edit at iteration %d is out of order", edit.Iteration)
		}
		if settings, err = applyChange(settings, edit.Change); err == nil {
			last, err = edit.Iteration, suits(settings)
		}
	}
	return err
}

// withDefaults gives the race's step and batch to settings that name none.
func (s Spec) withDefaults(settings solvers.Settings) (_ solvers.Settings, err error) {
	if s.Step != "" && settings.Method().Has("step") && !settings.IsSet("step") {
		if settings, err = settings.With("step", s.Step); err != nil {
			return settings, err
		}
	}
	if s.Batch != 0 && settings.Method().Has("batch") && !settings.IsSet("batch") {
		return settings.With("batch", strconv.FormatInt(s.Batch, 10))
	}
	return settings, nil
}

// numbered gives a number to each lane that has none.
func (s Spec) numbered() Spec {
	s.Lanes = slices.Clone(s.Lanes)
	for _, lane := range s.Lanes {
		s.LastLane = max(s.LastLane, lane.Number)
	}
	for i := range s.Lanes {
		if s.Lanes[i].Number == 0 {
			s.LastLane++
			s.Lanes[i].Number = s.LastLane
		}
	}
	return s
}

// WithMethods replaces the lanes by one for each of the settings, numbered from 1.
func (s Spec) WithMethods(methods ...solvers.Settings) Spec {
	s.Lanes, s.LastLane = nil, 0
	for _, method := range methods {
		s.Lanes = append(s.Lanes, Lane{Method: method})
	}
	return s.numbered()
}
