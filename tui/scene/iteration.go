package scene

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"sgdtui/data"
	"sgdtui/internal/kernel"
	"sgdtui/internal/picture"
	"sgdtui/internal/race"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// A cloud has as many estimates as cloudWork multiply-adds pay for, within these limits.
const (
	cloudWork   = 3e8
	mostInCloud = 240
	fewestCloud = 8
)

// StepAhead is how far a [Step]'s picture goes along ∇F, in units of its Reach.
const StepAhead = 1.4

// Iteration is a lane's next iteration, rehearsed on a copy of its first seed.
type Iteration struct {
	Lab      *race.Lab
	Lane     int
	Number   int64 // from 1
	Settings solvers.Settings
	Trace    *solvers.Trace // with no Lines if the method has no listing, and without its Cloud

	Alpha         float64 // NaN if the method searches for it
	Batch         int
	Rows          []int32 // the lane's next batch; nil if that is every row
	Evals         float64 // its charge
	Before, After float64 // P at the iterate
	Step          *Step   // nil if the iteration fails, or its numbers are not finite
}

// Step is gradients, projected on the plane that holds ∇F and the direction across it in which the
// estimates spread most. ∇F lies along the x axis.
type Step struct {
	Gradient float64 // ‖∇F‖
	// Drawn is the estimate g. If the method has none it is the opposite of the move, as long as ∇F.
	Drawn     picture.Point
	Estimated bool
	Angle     float64 // between that and ∇F, in degrees and in all dimensions
	Cloud     []picture.Point
	Centre    picture.Point // of the cloud: ∇F, unless the estimates are plainly biased
	Shown     float64       // the plane's share of the cloud's variance

	// Noise is the root of grad_variance, and PlainNoise that of plain SGD at the same point and batch.
	Noise, PlainNoise float64
	Sampled           bool // Noise comes from a few batches
	// Reach is the picture's half height. Plain SGD's noise sets it, so that a cloud that shrinks is
	// seen to.
	Reach float64
}

// NewIteration keeps the scale of the one before, which may be nil, for as long as it fits. It
// returns nil if ctx ends or the lane has gone.
func NewIteration(ctx context.Context, frame *race.Frame, lane int, before *Iteration) *Iteration {
	solver := frame.Solver(lane)
	if solver == nil {
		return nil
	}
	lab, shape := frame.Lab, frame.Lab.Train.Shape()
	it := &Iteration{
		Lab: lab, Lane: lane, Number: solver.Iterations() + 1, Settings: solver.Settings(),
		Alpha: solver.StepSize(), Batch: solver.BatchSize(), Rows: nextRows(ctx, solver),
	}
	ahead := solver.Clone()
	if ahead.Run(ctx, solvers.Iterations(it.Number)) != nil {
		return nil
	}
	it.Evals = ahead.Evals() - solver.Evals()
	work := it.Evals*float64(shape.RowCost) + 200*float64(shape.Dim) + float64(engine.Footprint(shape, it.Settings))
	trace, err := solvers.TraceNext(ctx, solver, int(min(max(cloudWork/work, fewestCloud), mostInCloud)))
	if errors.Is(err, solvers.ErrNoListing) {
		w := solver.Weights(nil)
		trace, err = &solvers.Trace{K: it.Number, W: w, At: w, Next: ahead.Weights(nil)}, nil
	}
	if err != nil {
		return nil
	}
	if it.Trace = trace; trace.Next != nil {
		it.Before, it.After = objectiveAt(lab, trace.W, nil), objectiveAt(lab, trace.Next, nil)
		it.Step = it.newStep(ctx, solver)
	}
	if trace.Cloud = nil; ctx.Err() != nil {
		return nil
	}
	if before != nil && before.Lab == lab && before.Step != nil && it.Step != nil {
		if kept := before.Step.Reach; it.Step.Reach <= 1.1*kept && it.Step.Reach > 0.6*kept {
			it.Step.Reach = kept
		}
	}
	return it
}

// objectiveAt is P, with the mean loss over the given rows, or over all if they are nil.
func objectiveAt(lab *race.Lab, w []float64, rows []int32) float64 {
	return smoothAt(lab, w, rows) + lab.Problem.Penalty.Value(w, new(lab.Train.Shape()))
}

// smoothAt is the same without the penalty.
func smoothAt(lab *race.Lab, w []float64, rows []int32) float64 {
	shape := lab.Train.Shape()
	if rows == nil {
		rows = solvers.SpreadRows(shape.Samples, shape.Samples)
	}
	return lab.Train.Score(w, rows).Loss/float64(len(rows)) + shape.Ridge(w)
}

func length(v []float64) float64 { return math.Sqrt(kernel.Dot(v, v)) }

func (it *Iteration) newStep(ctx context.Context, solver *solvers.Solver) *Step {
	trace, meter := it.Trace, solvers.NewMeter(it.Lab.Train, nil)
	gradient, drawn := make([]float64, len(trace.W)), trace.G
	if _, err := meter.Gradient(ctx, gradient, trace.At); err != nil {
		return nil
	}
	s := &Step{Gradient: length(gradient), Estimated: drawn != nil}
	if s.Estimated {
		s.Noise, s.Sampled = noiseOf(ctx, meter, solver)
		s.PlainNoise = it.plainNoise(ctx, meter)
	} else {
		drawn = make([]float64, len(gradient))
		if kernel.Subtract(drawn, trace.W, trace.Next); length(drawn) > 0 {
			kernel.ScaleTo(drawn, s.Gradient/length(drawn), drawn)
		}
	}
	s.project(ctx, gradient, drawn, trace.Cloud)
	// The fewer the dimensions, the more of the noise lies in the plane.
	margin := (1.3 + 2/float64(len(gradient)+1)) * max(s.Noise, s.PlainNoise)
	middle := s.Centre // and not the draw, which may be a stray
	if s.Noise == 0 {
		middle = s.Drawn
	}
	s.Reach = cmp.Or(max(margin, (1.15*s.Gradient+margin)/StepAhead, 1.25*max(math.Abs(middle.Y), -middle.X, middle.X/StepAhead)), 1)
	if !(s.Reach+length(drawn) < 1e150) {
		return nil
	}
	return s
}

func noiseOf(ctx context.Context, meter *solvers.Meter, solver *solvers.Solver) (noise float64, sampled bool) {
	if m, err := meter.Measure(ctx, solver); err == nil && m.HasVariance {
		return math.Sqrt(m.Variance), m.VarianceSampled
	}
	return 0, false
}

func (it *Iteration) plainNoise(ctx context.Context, meter *solvers.Meter) float64 {
	settings, _ := solvers.Parse(fmt.Sprint("sgd:step=1,batch=", max(it.Batch, 1)))
	plain, err := solvers.New(ctx, solvers.Setup{Problem: it.Lab.Train, Sampling: solvers.Uniform, Start: it.Trace.At}, settings)
	if err != nil {
		return 0
	}
	noise, _ := noiseOf(ctx, meter, plain)
	return noise
}

func (s *Step) project(ctx context.Context, gradient, drawn []float64, others [][]float64) {
	along := make([]float64, len(gradient))
	if along[0] = 1; s.Gradient > 0 {
		kernel.ScaleTo(along, 1/s.Gradient, gradient)
	}
	// sideways is what is left of v − ∇F across ∇F. Subtracting first keeps a tiny cloud's digits.
	sideways := func(v []float64) []float64 {
		rest := slices.Clone(v)
		kernel.AddScaled(rest, -1, gradient)
		kernel.AddScaled(rest, -kernel.Dot(rest, along), along)
		return rest
	}
	across := sideways(drawn)
	s.Angle = math.Atan2(length(across), kernel.Dot(drawn, along)) * 180 / math.Pi
	if s.Noise > 0 && len(others) > 1 {
		rests := &data.Set{Features: len(gradient), Targets: make([]float64, len(others))}
		for _, g := range others {
			rests.Dense = append(rests.Dense, sideways(g)...)
		}
		across = newCloud(rests).principal(ctx, 1)[0]
	} else if others = nil; length(across) > 0 {
		kernel.ScaleTo(across, 1/length(across), across)
	}
	place := func(v []float64) picture.Point {
		return picture.Point{X: kernel.Dot(v, along), Y: kernel.Dot(sideways(v), across)}
	}
	s.Drawn, s.Centre, s.Shown = place(drawn), picture.Point{X: s.Gradient}, 1
	centre, miss, count := gradient, make([]float64, len(gradient)), float64(len(others))
	for _, g := range others {
		kernel.AddScaled(miss, 1/count, g)
	}
	mean := slices.Clone(miss)
	// The mean of unbiased estimates strays by about Noise/√count.
	if kernel.Subtract(miss, mean, gradient); others != nil && length(miss) > 3.5*s.Noise/math.Sqrt(count) {
		centre, s.Centre = mean, place(mean)
	}
	seen, all := 0.0, 0.0
	for _, g := range others {
		at := place(g)
		kernel.Subtract(miss, g, centre)
		x, y := at.X-s.Centre.X, at.Y-s.Centre.Y
		s.Cloud, seen, all = append(s.Cloud, at), seen+x*x+y*y, all+kernel.Dot(miss, miss)
	}
	if all > 0 {
		s.Shown = min(seen/all, 1)
	}
}

// NextRows is the batch that the lane's first seed will draw next; nil if it takes every row.
func NextRows(ctx context.Context, frame *race.Frame, lane int) []int32 {
	if solver := frame.Solver(lane); solver != nil {
		return nextRows(ctx, solver)
	}
	return nil
}

func nextRows(ctx context.Context, solver *solvers.Solver) (rows []int32) {
	solver.Inspect(ctx, func(_ solvers.Rule, it *solvers.Iteration) {
		if size := solver.BatchSize(); it.Settings().Method().Has("batch") && size < it.Shape().Samples {
			rows = slices.Clone(it.Rehearsal(0).Sample(size))
		}
	})
	return rows
}
