package optimum

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"

	"sgdtui/internal/kernel"
	"sgdtui/solvers"
)

// newton alternates a proximal gradient step, which finds the weights that the penalty holds still,
// with a damped Newton step on the others, solved by conjugate gradients.
type newton struct {
	*objective
	linearised     *point
	scales         []float64           // the Hessian's diagonal there
	factors        []blas64.Triangular // of its blocks, if they are worth it
	step, damping  float64
	firstResidual  float64
	free, residual []float64 // free is 1 for a weight that may move, else 0
}

// The damping is a multiple of the Hessian's diagonal. It falls after a whole step, and jumps after a failed one.
const (
	firstDamping, leastDamping, mostDamping = 1e-6, 1e-15, 1e16
	dampingFall, dampingJump                = 10, 1e3
)

const (
	mostIdle     = 4     // steps in a row without progress, after which rounding has won
	negligible   = 1e-20 // as a share of the start, below which a fall is no progress
	mostRefits   = 3     // of one step, to the kinks that it meets
	shortestStep = 1e-3  // as a share of Newton's; more damping does better than a shorter one
	armijo       = 1e-4  // the share of the promised decrease that a step must give
	// Conjugate gradients leave this share of the residual: less as the minimiser comes near.
	tightest, loosest = 1e-3, 0.1
)

// minimise returns its best point once that is enough, rounding stops progress, or the work runs out.
// enough is also told the factor by which the subgradient has shrunk.
func minimise(ctx context.Context, o *objective, at *point, enough func(at *point, shrunk float64) bool) *point {
	s := &newton{objective: o, step: 1, damping: firstDamping, scales: o.linearise(at.w), linearised: at}
	yardstick := s.scales
	best, least := at, math.Inf(1)
	s.firstResidual = weighedNorm(o.subgradient(at), yardstick)
	for idle := 0; idle < mostIdle && least > 0; idle++ {
		if enough(best, max(s.firstResidual/least, 1)) || o.exhausted(ctx) {
			break
		}
		if o.penalty.Kind != solvers.NoPenalty {
			at = s.proximalStep(at)
		}
		if at != s.linearised {
			s.scales, s.linearised = o.linearise(at.w), at
		}
		before := at
		at = s.newtonStep(ctx, at)
		if at == before && s.damping < mostDamping {
			idle-- // the step was too long, and the next will be shorter
		}
		residual := weighedNorm(o.subgradient(at), yardstick)
		lower := at.value < best.value*(1-16*epsilon) && at.value > negligible*o.atStart
		if lower || residual < least/2 && residual > negligible*s.firstResidual {
			idle = -1
		}
		if lower || residual < least {
			best, least = at, residual
		}
	}
	return best
}

// weighedNorm is the length of v with each entry divided by the root of its scale.
func weighedNorm(v, scales []float64) float64 {
	total := 0.0
	for j, x := range v {
		total += x * x / scales[j]
	}
	return math.Sqrt(total)
}

// descends allows for rounding, since the last steps lower the value by less than it can show.
func descends(from, to *point, by float64) bool {
	return to.value <= from.value-by+4*epsilon*math.Abs(from.value)
}

func (s *newton) proximalStep(at *point) *point {
	k, shape := s.outputs, s.shape(1)
	for s.step = min(2*s.step, 1); s.step > 1e-16; s.step /= 4 {
		w, moved := slices.Clone(at.w), 0.0
		for j := range s.inputs() {
			row, scale := w[j*k:(j+1)*k], s.scales[j*k]
			kernel.AddScaled(row, -s.step/scale, at.gradient[j*k:(j+1)*k])
			if j < s.set.Features || j*k < s.penalised && s.penalty.Kind != solvers.Group {
				s.penalty.Prox(row, s.step/scale, shape)
			}
			distance := floats.Distance(row, at.w[j*k:(j+1)*k], 2)
			moved += scale * distance * distance
		}
		if next := s.evaluate(w); descends(at, next, moved/s.step/4) {
			return next
		}
	}
	s.step = 1
	return at
}

func (s *newton) newtonStep(ctx context.Context, at *point) *point {
	s.findFree(at.w)
	s.residual = s.subgradient(at)
	floats.Mul(s.residual, s.free)
	slope := slices.Clone(s.residual)
	floats.Scale(-1, s.residual)
	size := weighedNorm(slope, s.scales)
	goal := size * min(max(math.Sqrt(size/s.firstResidual), tightest), loosest)
	goal = max(goal, min(size/2, 0.2*epsilon*math.Sqrt(at.value))) // any less is the gradient's rounding

	if _, exact := s.smooth.(modelLoss); exact && s.penalty.Kind != solvers.NoPenalty {
		// Far from the minimiser the free weights will change, so a short, cheap step does as well.
		s.damping = max(s.damping, size/s.firstResidual)
	}
	s.factorise(at)
	direction := make([]float64, len(at.w))
	s.refine(ctx, at, direction, goal)
	// Weights that the step takes to a kink stop there, and the others make up for it.
	for range mostRefits {
		if s.penalty.Kind == solvers.NoPenalty || !s.stopAtKinks(at, direction) {
			break
		}
		s.refine(ctx, at, direction, goal)
	}
	for length := 1.0; length > shortestStep && ctx.Err() == nil; length /= 3 {
		w := slices.Clone(at.w)
		kernel.AddScaled(w, length, direction)
		s.project(w, at.w)
		if next := s.evaluate(w); descends(at, next, max(0, -armijo*length*kernel.Dot(slope, direction))) {
			s.damping = max(s.damping/dampingFall/(length*length), leastDamping)
			return next
		}
	}
	s.damping = max(s.damping*dampingJump, 1.0/dampingJump)
	return at
}

func (s *newton) findFree(w []float64) {
	s.free = slices.Repeat([]float64{1}, len(w))
	for j, v := range w[:s.penalised] {
		onWall := s.penalty.Kind == solvers.Box && math.Abs(v) == s.penalty.Strength
		if onWall || s.penalty.Kind == solvers.L1 && v == 0 {
			s.free[j] = 0
		}
	}
	s.groups(func(from, to int) {
		if norm(w[from:to]) == 0 {
			clear(s.free[from:to])
		}
	})
}

// project stops weights at the first kink of the penalty on their way from before.
func (s *newton) project(w, before []float64) {
	for j, v := range w[:s.penalised] {
		if s.penalty.Kind == solvers.L1 && v*before[j] <= 0 {
			w[j] = 0
		}
	}
	if s.penalty.Kind == solvers.Box {
		s.penalty.Prox(w[:s.penalised], 0, s.shape(s.set.Features))
	}
	s.groups(func(from, to int) {
		if kernel.Dot(w[from:to], before[from:to]) <= 0 {
			clear(w[from:to])
		}
	})
}

// stopAtKinks shortens the moves that pass a kink and fixes them. It reports whether there were any.
func (s *newton) stopAtKinks(at *point, direction []float64) bool {
	reached := floats.AddTo(make([]float64, len(direction)), at.w, direction)
	cut, stopped := slices.Clone(reached), false
	s.project(cut, at.w)
	for j := range cut {
		cut[j] -= reached[j]
		if cut[j] != 0 && s.free[j] == 1 {
			s.free[j], stopped = 0, true
			direction[j] += cut[j] * (1 + 1e-9) // a little further, so that rounding cannot leave it short
		} else {
			cut[j] = 0
		}
	}
	if stopped {
		s.times(reached, at, cut)
		floats.Sub(s.residual, reached)
		floats.Mul(s.residual, s.free)
	}
	return stopped
}

// times sets dst to the damped Hessian of P times v, on the free weights.
func (s *newton) times(dst []float64, at *point, v []float64) {
	s.hessianTimes(dst, v)
	s.pinShift(dst, v, s.scales[len(v)-1])
	s.groups(func(from, to int) {
		if w := at.w[from:to]; norm(w) > 0 {
			curvature := s.penalty.Strength / norm(w)
			kernel.AddScaled(dst[from:to], curvature, v[from:to])
			kernel.AddScaled(dst[from:to], -curvature*kernel.Dot(w, v[from:to])/kernel.Dot(w, w), w)
		}
	})
	for j := range dst {
		dst[j] = s.free[j] * (dst[j] + s.damping*s.scales[j]*v[j])
	}
}

// refine improves x by preconditioned conjugate gradients, until the residual is as small as goal.
func (s *newton) refine(ctx context.Context, at *point, x []float64, goal float64) {
	search, product, before := make([]float64, len(x)), make([]float64, len(x)), math.Inf(1)
	// In exact arithmetic len(x) products would do. Rounding can take several times as many.
	const spare, perWeight, most = 50, 10, 1000
	for range min(spare+perWeight*len(x), most) {
		kernel.Divide(product, s.residual, s.scales)
		if kernel.Dot(product, s.residual) <= goal*goal || s.exhausted(ctx) {
			return
		}
		s.precondition(product, s.residual)
		squared := kernel.Dot(product, s.residual)
		kernel.Combine(search, 1, product, squared/before, search)
		before = squared
		s.times(product, at, search)
		curvature := kernel.Dot(search, product)
		if !(curvature > 0) {
			return
		}
		kernel.AddScaled(x, before/curvature, search)
		kernel.AddScaled(s.residual, -before/curvature, product)
	}
}
