package solvers

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"sgdtui/internal/kernel"
)

// Setup is all that a run needs besides its method.
type Setup struct {
	Problem  Problem
	Penalty  Penalty
	Sampling Sampling
	Seed     uint64
	Start    []float64 // the first weights; never changed
	Budget   Budget    // how long the run will be, if that is known; automatic values may use it
}

// Solver is one run of a method. Equal setups and settings give equal bits.
// One goroutine may use it at a time.
type Solver struct {
	problem  Problem
	shape    *Shape
	penalty  Penalty
	settings Settings
	schedule Schedule
	batch    int // at most the number of samples

	rule    rule
	iterate updater
	sampler sampler
	choices rand.PCG // for every random choice but samples
	soon    []int32  // rows that will be drawn shortly; nil when prefetching does not pay

	iterations int64
	done       int64 // iterations of this method
	clock      int64 // iterations of this schedule
	evals      float64
	diverged   bool

	grads   Gradients
	allRows []int32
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
	shape := setup.Problem.Shape()
	if len(setup.Start) != shape.Dim {
		return fmt.Errorf("the start has %d weights, but the problem has %d", len(setup.Start), shape.Dim)
	}
	if err := setup.Sampling.Check(); err != nil {
		return err
	}
	if err := settings.method.CheckPenalty(setup.Penalty); err != nil {
		return err
	}
	return CheckMemory(settings.method.Name, Footprint(shape, settings))
}

func newSolver(setup Setup, settings Settings) *Solver {
	shape := setup.Problem.Shape()
	s := &Solver{
		problem: setup.Problem, shape: &shape, penalty: setup.Penalty,
		sampler: newSampler(setup.Sampling, shape.Samples, setup.Seed),
		choices: newStream(setup.Seed, choiceStream),
		grads:   setup.Problem.NewGradients(),
	}
	s.restart(settings, slices.Clone(setup.Start))
	return s
}

func (s *Solver) restart(settings Settings, w []float64) {
	s.penalty.confine(w)
	s.iterate = updater{shape: s.shape, penalty: s.penalty, w: w}
	s.done, s.clock = 0, 0
	s.adopt(settings)
	s.rule = settings.method.start(s)
}

func (s *Solver) adopt(settings Settings) {
	s.settings, s.schedule, s.batch = settings, settings.Schedule(), settings.Batch(s.shape.Samples)
}

// Change takes new settings from the next iteration on. A new step or batch keeps the method's
// state, and a new schedule starts its count again. A new method, or a new value for one of the
// method's own options, starts afresh from the reported weights. The stream of samples goes on.
func (s *Solver) Change(ctx context.Context, settings Settings) error {
	w := s.Weights(nil)
	settings, err := Resolve(ctx, Setup{Problem: s.problem, Penalty: s.penalty, Sampling: s.sampler.kind, Start: w}, settings)
	if err != nil {
		return err
	}
	if Restarts(s.settings, settings) {
		s.restart(settings, w)
		return nil
	}
	if Reschedules(s.settings, settings) {
		s.clock = 0
	}
	s.adopt(settings)
	return nil
}

// Restarts reports whether changing from one of the settings to the other starts the method afresh.
func Restarts(before, after Settings) bool {
	return before.method != after.method || slices.ContainsFunc(after.method.Options, func(o Option) bool {
		return !o.IsCommon() && before.Text(o.Name) != after.Text(o.Name)
	})
}

// Reschedules reports whether that change starts the schedule's count again.
func Reschedules(before, after Settings) bool {
	return Restarts(before, after) || slices.ContainsFunc(scheduleKeys, func(key string) bool { return before.Text(key) != after.Text(key) })
}

// Step does one iteration. Passes over the whole set stop when ctx ends; that is the only error,
// and it leaves the solver as it was.
func (s *Solver) Step(ctx context.Context) error {
	if err := s.rule.step(ctx, s, s.schedule.At(s.clock+1)); err != nil {
		return err
	}
	s.iterations++
	s.done++
	s.clock++
	return nil
}

// Settings are the present settings, with automatic values resolved.
func (s *Solver) Settings() Settings { return s.settings }

// Evals is the number of sample gradients charged so far.
func (s *Solver) Evals() float64 { return s.evals }

// Diverged reports whether an iteration has seen the model's outputs overflow.
func (s *Solver) Diverged() bool { return s.diverged }

// StepSize is the next iteration's step, or NaN for a method that searches for it.
func (s *Solver) StepSize() float64 { return s.schedule.At(s.clock + 1) }

// sizer is a rule that chooses its own batch size.
type sizer interface{ batchSize(s *Solver) int }

// BatchSize is the number of samples that the next iteration will read.
func (s *Solver) BatchSize() int {
	if r, ok := s.rule.(sizer); ok {
		return r.batchSize(s)
	}
	return s.batch
}

// cycler is a rule that works in cycles.
type cycler interface{ cycleLeft() int }

// CycleLeft is the number of iterations until the method's present cycle ends. It is 0 between
// cycles, and for a method that has none.
func (s *Solver) CycleLeft() int {
	if r, ok := s.rule.(cycler); ok {
		return r.cycleLeft()
	}
	return 0
}

// reporter is a rule whose answer is not its iterate.
type reporter interface {
	report(s *Solver, dst []float64)
}

// Weights returns a copy of the method's present answer, in dst if that is large enough.
func (s *Solver) Weights(dst []float64) []float64 {
	dst = slices.Grow(dst[:0], s.shape.Dim)[:s.shape.Dim]
	if r, ok := s.rule.(reporter); ok {
		r.report(s, dst)
	} else {
		s.iterate.read(dst)
	}
	return dst
}

// Clone returns a solver that goes on exactly as this one would.
func (s *Solver) Clone() *Solver {
	c := *s
	c.rule, c.iterate, c.sampler = s.rule.clone(), s.iterate.clone(), s.sampler.clone()
	c.grads, c.soon = s.problem.NewGradients(), nil
	return &c
}

// draw returns the next batch of b rows. A batch of the whole set takes nothing from the stream.
func (s *Solver) draw(b int) []int32 {
	if b >= s.shape.Samples {
		s.soon = nil
		return s.all()
	}
	rows, soon := s.sampler.next(b)
	if s.shape.Uncached {
		if s.soon = soon[:min(len(soon), s.shape.Block)]; b > 1 {
			s.grads.Prefetch(s.soon)
		}
	}
	return rows
}

func (s *Solver) all() []int32 {
	if s.allRows == nil {
		s.allRows = sequence(s.shape.Samples)
	}
	return s.allRows
}

// eval takes the gradients of one block, and notes an overflow.
func (s *Solver) eval(w Vector, rows []int32) {
	if !s.grads.Eval(w, rows) {
		s.diverged = true
	}
	// A lone row's hint costs least here, while the processor waits for the loss's slope.
	if len(s.soon) == 1 {
		s.grads.Prefetch(s.soon)
		s.soon = nil
	}
}

// eachBlock evaluates the rows at w block by block, and calls use after each.
// Only a pass over the whole set can be cancelled: a drawn batch has moved the stream.
func (s *Solver) eachBlock(ctx context.Context, w Vector, rows []int32, use func()) error {
	diverged := s.diverged
	for from := 0; from < len(rows); from += s.shape.Block {
		if from > 0 && len(rows) == s.shape.Samples && ctx.Err() != nil {
			s.diverged = diverged
			return ctx.Err()
		}
		s.eval(w, rows[from:min(from+s.shape.Block, len(rows))])
		use()
	}
	return nil
}

// gradient sets dst to the mean of ∇ℓᵢ(w) over the rows, plus l2·w. It calls also, if that is
// not nil, after each block.
func (s *Solver) gradient(ctx context.Context, dst, w []float64, rows []int32, also func()) error {
	if s.shape.L2 == 0 {
		clear(dst)
	} else {
		kernel.ScaleTo(dst, s.shape.L2, w)
	}
	return s.eachBlock(ctx, Plain(w), rows, func() {
		s.grads.AddTo(Plain(dst), 1/float64(len(rows)))
		if also != nil {
			also()
		}
	})
}

// batchGradient draws a batch, charges for it and returns gₖ at w, in the solver's spare vector.
func (s *Solver) batchGradient(ctx context.Context, w []float64) ([]float64, error) {
	g := s.iterate.spare()
	if err := s.gradient(ctx, g, w, s.draw(s.batch), nil); err != nil {
		return nil, err
	}
	s.evals += float64(s.batch)
	return g, nil
}

func (s *Solver) newVector() []float64 { return make([]float64, s.shape.Dim) }
