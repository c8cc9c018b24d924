package solvers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"sgdtui/internal/fastpath"
	"sgdtui/internal/sample"
	"sgdtui/solvers/internal/update"

	"sgdtui/internal/sysmem"
	"sgdtui/solvers/engine"
	"sgdtui/solvers/internal/explicit"
)

// Setup is all that a run needs besides its method.
type Setup struct {
	Problem  Problem
	Penalty  Penalty
	Sampling Sampling // for settings that name none
	Seed     uint64
	Start    []float64 // the first weights; never changed
	Budget   Budget    // how long the run will be, if that is known; automatic values may use it

	// Starts, which may be nil, gives the first weights of other seeds, so that an automatic step suits those too.
	Starts func(seed uint64) []float64
	// TrialFault, which may be nil, hears of each error that stopped a trial of an automatic step while it did well.
	TrialFault func(step float64, fault error)
}

// Solver is one run of a method. Equal setups and settings give equal bits.
// One goroutine may use it at a time.
type Solver struct {
	it    Iteration
	rule  Rule
	fault error
}

// New starts a run. Options left on auto are resolved first, which may take a short trial.
func New(ctx context.Context, setup Setup, settings Settings) (*Solver, error) {
	settings, err := Resolve(ctx, setup, settings)
	if err != nil {
		return nil, err
	}
	return newSolver(setup, settings), nil
}

func (setup Setup) check(settings Settings) error {
	if settings.method == nil || settings.method.ID == "" {
		return errors.New("the settings name no registered method: call Register, then Parse")
	}
	if setup.Problem == nil {
		return errors.New("the setup has no problem")
	}
	shape := explicit.ShapeOf(setup.Problem)
	if len(setup.Start) != shape.Dim {
		return fmt.Errorf("the start has %d weights, but the problem has %d", len(setup.Start), shape.Dim)
	}
	return cmp.Or(setup.Penalty.Check(), setup.Sampling.Check(), setup.checkSampling(settings),
		settings.method.CheckPenalty(setup.Penalty),
		settings.method.CheckProblem(setup.Problem), sysmem.Check(settings.method.Name, settings.Footprint(shape)))
}

func newSolver(setup Setup, settings Settings) *Solver {
	shape := explicit.ShapeOf(setup.Problem)
	s := &Solver{it: Iteration{
		setup: setup, shape: &shape, penalty: setup.Penalty, ctx: context.Background(),
		stream:  setup.newStream(settings, setup.Seed),
		choices: sample.NewSource(setup.Seed, sample.Choices),
		ownRows: sample.NewSource(setup.Seed, sample.OwnRows),
		grads:   setup.Problem.NewGradients(),
	}}
	s.restart(settings, slices.Clone(setup.Start))
	return s
}

func (s *Solver) restart(settings Settings, w []float64) {
	it := &s.it
	it.iterate = update.New(it.shape, fastpath.LinearOf(it.grads), it.penalty, w)
	it.ofMethod, it.ofSchedule = 0, 0
	s.adopt(settings)
	s.rule = settings.method.Start(it)
}

func (s *Solver) adopt(settings Settings) {
	s.it.settings, s.it.schedule, s.it.batch = settings, settings.Schedule(), settings.Batch(s.it.shape.Samples)
}

// Change takes new settings from the next iteration on. A new step or batch keeps the method's
// state, and a new schedule starts its count again. A new method, or a new value for one of the
// method's own options, starts afresh from the reported weights, and so does any change after a
// fault. The stream of samples goes on unless the sampling changes.
func (s *Solver) Change(ctx context.Context, settings Settings) error {
	it, setup := &s.it, s.it.setup
	setup.Start, setup.Starts = s.Weights(nil), nil
	settings, err := Resolve(ctx, setup, settings)
	if err != nil {
		return err
	}
	if settings.Sampling(setup.Sampling) != it.settings.Sampling(setup.Sampling) {
		it.stream = setup.newStream(settings, setup.Seed+uint64(it.iterations)<<32)
	}
	if settings.Reschedules(it.settings) {
		it.ofSchedule = 0
	}
	if settings.Restarts(it.settings) || s.fault != nil {
		s.restart(settings, setup.Start)
	} else {
		s.adopt(settings)
	}
	s.fault = nil
	return nil
}

// Settings are the present settings, with automatic values resolved.
func (s *Solver) Settings() Settings { return s.it.settings }

// Iterations is the number of iterations done, by this method and any before it.
func (s *Solver) Iterations() int64 { return s.it.iterations }

// Evals is the number of sample gradients charged so far.
func (s *Solver) Evals() float64 { return s.it.evals() }

// Diverged reports whether an iteration has seen the model's outputs overflow.
func (s *Solver) Diverged() bool { return s.it.diverged }

// Fault is the error with which the method itself has stopped the run; nil if it has not.
func (s *Solver) Fault() error { return s.fault }

// StepSize is the next iteration's step, or NaN for a method that searches for it.
func (s *Solver) StepSize() float64 { return s.it.Alpha() }

// PeriodOver reports whether a cosine schedule has just come down to 0, so that its next step would start over.
func (s *Solver) PeriodOver() bool {
	schedule, done := &s.it.schedule, float64(s.it.ofSchedule)
	return schedule.Kind == engine.Cosine && done > 0 && math.Mod(done, schedule.Tau) == 0
}

// BatchSize is the number of samples that the next iteration will read.
func (s *Solver) BatchSize() int {
	if r, ok := s.rule.(sizer); ok {
		return r.BatchSize(&s.it)
	}
	return s.it.batch
}

// CycleLeft is the number of iterations until the method's present cycle ends. It is 0 between
// cycles, and for a method that has none.
func (s *Solver) CycleLeft() int {
	if r, ok := s.rule.(cycler); ok {
		return r.CycleLeft()
	}
	return 0
}

// Weights returns a copy of the method's present answer, in dst if that is large enough.
func (s *Solver) Weights(dst []float64) []float64 {
	dst = slices.Grow(dst[:0], s.it.shape.Dim)[:s.it.shape.Dim]
	if r, ok := s.rule.(Reporter); ok {
		r.Report(&s.it, dst)
	} else {
		s.it.ReadW(dst)
	}
	return dst
}

// Clone returns a solver that goes on exactly as this one would.
func (s *Solver) Clone() *Solver { return &Solver{s.it.clone(), s.rule.Clone(), s.fault} }

// Inspect lends the run's rule and iteration to look, which must change neither. It can step a
// clone of the rule on an [Iteration.Rehearsal].
func (s *Solver) Inspect(ctx context.Context, look func(Rule, *Iteration)) {
	s.it.ctx = ctx
	look(s.rule, &s.it)
}

// Logged is the latest number that the method has logged under a name, if there is one.
func (s *Solver) Logged(name string) (float64, bool) {
	r, logs := s.rule.(Logger)
	if at := slices.Index(s.it.settings.method.Logs, name); logs && at >= 0 {
		return r.Logged(at)
	}
	return 0, false
}
