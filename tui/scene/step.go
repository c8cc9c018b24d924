package scene

import (
	"cmp"
	"context"
	"math"
	"slices"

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
		plain, plainErr := descent.Variance(ctx, it.Lab.Train, trace.At, max(it.Batch, 1))
		if err != nil || plainErr != nil {
			return nil
		}
		if s.PlainNoise = math.Sqrt(plain); own.HasVariance {
			s.Noise, s.Sampled = math.Sqrt(own.Variance), own.VarianceSampled
		}
	} else {
		drawn = make([]float64, len(gradient))
		if kernel.Subtract(drawn, trace.W, trace.Next); kernel.Norm(drawn) > 0 {
			kernel.ScaleTo(drawn, s.Gradient/kernel.Norm(drawn), drawn)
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
	if !(s.Reach+kernel.Norm(drawn) < 1e150) {
		return nil
	}
	return s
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
	s.Angle = math.Atan2(kernel.Norm(across), kernel.Dot(drawn, along)) * 180 / math.Pi
	if s.Noise > 0 && len(others) > 1 {
		rests := &data.Set{Features: len(gradient), Targets: make([]float64, len(others))}
		for _, g := range others {
			rests.Dense = append(rests.Dense, sideways(g)...)
		}
		across = newCloud(rests).principal(ctx, 1)[0]
	} else if others = nil; kernel.Norm(across) > 0 {
		kernel.ScaleTo(across, 1/kernel.Norm(across), across)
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
	if kernel.Subtract(miss, mean, gradient); others != nil && kernel.Norm(miss) > 3.5*s.Noise/math.Sqrt(count) {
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
