package scene

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"sgdtui/data"
	"sgdtui/internal/kernel"
	"sgdtui/internal/picture"
	"sgdtui/internal/theory/descent"
	"sgdtui/solvers"
)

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

// StepAhead is how far a [Step]'s picture goes along ∇F, in units of its Reach.
const StepAhead = 1.4

func (it *Iteration) newStep(ctx context.Context, solver *solvers.Solver) *Step {
	trace, meter := it.Trace, solvers.NewMeter(it.Lab.Train, nil)
	gradient, drawn := make([]float64, len(trace.W)), trace.G
	if _, err := meter.Gradient(ctx, gradient, trace.At); err != nil {
		return nil
	}
	s := &Step{Gradient: kernel.Norm(gradient), Estimated: drawn != nil}
	if s.Estimated {
		own, err := meter.Measure(ctx, solver)
		plain, plainErr := descent.Variance(ctx, it.Lab.Train, nil, trace.At, max(it.Batch, 1))
		if err != nil || plainErr != nil {
			return nil
		}
		s.PlainNoise = math.Sqrt(plain)
		if own.HasVariance {
			s.Noise, s.Sampled = math.Sqrt(own.Variance), own.VarianceSampled
		}
	} else {
		drawn = unit(difference(trace.W, trace.Next))
		kernel.ScaleTo(drawn, s.Gradient, drawn)
	}
	s.project(ctx, gradient, drawn, trace.Cloud)
	s.Reach = s.reach(len(gradient))
	if !(s.Reach+kernel.Norm(drawn) < largest) {
		return nil
	}
	return s
}

// reach holds ∇F with the noise round it, and the middle of the estimates.
func (s *Step) reach(dim int) float64 {
	// The fewer the dimensions, the more of the noise lies in the plane.
	noise := (1.3 + 2/float64(dim+1)) * max(s.Noise, s.PlainNoise)
	middle := s.Centre // and not the draw, which may be a stray
	if s.Noise == 0 {
		middle = s.Drawn
	}
	forGradient := (1.15*s.Gradient + noise) / StepAhead
	forMiddle := 1.25 * max(math.Abs(middle.Y), -middle.X, middle.X/StepAhead)
	return cmp.Or(max(noise, forGradient, forMiddle), 1)
}

// plainBias is how many standard errors from ∇F the mean of the estimates must lie to count as biased.
const plainBias = 3.5

func (s *Step) project(ctx context.Context, gradient, drawn []float64, others [][]float64) {
	along := unit(gradient)
	if kernel.Norm(along) == 0 {
		along[0] = 1
	}
	// sideways is what is left of v − ∇F across ∇F. Subtracting first keeps a tiny cloud's digits.
	sideways := func(v []float64) []float64 {
		rest := difference(v, gradient)
		removeAlong(rest, along)
		return rest
	}
	across := unit(sideways(drawn))
	place := func(v []float64) picture.Point {
		return picture.Point{X: kernel.Dot(v, along), Y: kernel.Dot(sideways(v), across)}
	}
	s.Angle = math.Atan2(kernel.Norm(sideways(drawn)), kernel.Dot(drawn, along)) * 180 / math.Pi
	s.Drawn, s.Centre, s.Shown = place(drawn), picture.Point{X: s.Gradient}, 1
	if !(s.Noise > 0 && len(others) > 1) {
		return
	}

	count, mean := float64(len(others)), make([]float64, len(gradient))
	rests := &data.Set{Features: len(gradient), Targets: make([]float64, len(others))}
	for _, g := range others {
		rests.Dense = append(rests.Dense, sideways(g)...)
		kernel.AddScaled(mean, 1/count, g)
	}
	across = newCloud(rests).principal(ctx, 1)[0]
	s.Drawn = place(drawn)
	centre := gradient
	if floats.Distance(mean, gradient, 2) > plainBias*s.Noise/math.Sqrt(count) {
		centre, s.Centre = mean, place(mean)
	}
	seen, all, miss := 0.0, 0.0, make([]float64, len(gradient))
	for _, g := range others {
		at := place(g)
		s.Cloud = append(s.Cloud, at)
		kernel.Subtract(miss, g, centre)
		seen += at.Distance(s.Centre) * at.Distance(s.Centre)
		all += kernel.Dot(miss, miss)
	}
	if all > 0 {
		s.Shown = min(seen/all, 1)
	}
}
