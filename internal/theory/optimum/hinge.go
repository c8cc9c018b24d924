package optimum

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"sgdtui/internal/kernel"
	"sgdtui/network"
	"sgdtui/solvers"
)

// multipliers turn the hinge, max over 0 ≤ a ≤ 1 of a·(1 − yz), into a smooth loss by charging a
// for leaving its last value. That is the method of multipliers; their limit solves the dual problem.
type multipliers struct {
	*objective
	values    []float64 // for each row and output
	stiffness float64
}

// each visits the outputs of a block with their places among the multipliers, and their y.
func (m *multipliers) each(first int, z []float64, visit func(i, at int, y float64)) {
	for row, target := range m.targets(first, z) {
		for c := range m.outputs {
			i := row*m.outputs + c
			visit(i, first*m.outputs+i, network.Side(target, c, m.outputs))
		}
	}
}

func (m *multipliers) next(at int, slack float64) float64 {
	return min(max(m.values[at]+m.stiffness*slack, 0), 1)
}

func (m *multipliers) evaluate(first int, delta, z []float64) float64 {
	var total compensatedSum
	m.each(first, z, func(i, at int, y float64) {
		slack := 1 - y*z[i]
		a := m.next(at, slack)
		// The constant ½ keeps the total positive, as comparisons of relative size need.
		total.add(a*slack + (1-(a-m.values[at])*(a-m.values[at]))/(2*m.stiffness))
		delta[i] = -a * y
	})
	return total.sum
}

func (m *multipliers) curve(first int, h, z []float64) {
	m.each(first, z, func(i, at int, y float64) {
		a := m.next(at, 1-y*z[i])
		h[i] = 0
		if a > 0 && a < 1 {
			h[i] = m.stiffness
		}
	})
}

// update moves the multipliers on from w, and returns P(w).
func (m *multipliers) update(w []float64) float64 {
	return m.regulariser(w) + m.sweep(nil, w, func(first int, scratch, z []float64) float64 {
		m.each(first, z, func(i, at int, y float64) { m.values[at] = m.next(at, 1-y*z[i]) })
		return m.totalLoss(first, z, scratch)
	})
}

// dual is a value that no P is below: the least, over all parameters, of P with the hinge's a fixed.
func (m *multipliers) dual() float64 {
	a := m.curvature // which the next Newton step sets anew
	copy(a, m.values)
	for c := range m.dim() - m.penalised {
		m.balance(a, c)
	}
	slope := make([]float64, m.dim())
	mean := m.sweep(slope, make([]float64, m.dim()), func(first int, delta, z []float64) float64 {
		m.each(first, z, func(i, at int, y float64) { delta[i] = -a[at] * y })
		return floats.SumCompensated(a[first*m.outputs:][:len(z)])
	})
	slope, strength := slope[:m.penalised], m.penalty.Strength
	switch {
	case m.l2 > 0:
		best := floats.ScaleTo(make([]float64, len(slope)), -1/m.l2, slope)
		m.penalty.Prox(best, 1/m.l2, m.shape(m.set.Features))
		return mean + kernel.Dot(slope, best) + m.regulariser(best)
	case m.penalty.Kind == solvers.Box:
		return mean - strength*floats.Norm(slope, 1)
	}
	// The least is −∞ unless the penalty outweighs the slope, so a shrinks until it does.
	return mean * strength / max(strength, largest(slope), m.longestGroup(slope))
}

// balance makes Σ a·y zero for one output, or else its free bias would take the dual value to −∞.
// It first moves the a that lie inside (0, 1): their rows are on the margin, so that costs nothing.
func (m *multipliers) balance(a []float64, output int) {
	rewrite := func(f func(a, y float64) float64) (positive, negative, inside float64) {
		var sides [2]compensatedSum
		for row, target := range m.set.Targets {
			at, y := row*m.outputs+output, network.Side(target, output, m.outputs)
			a[at] = f(a[at], y)
			sides[int(1-y)/2].add(a[at])
			inside += a[at] * (1 - a[at])
		}
		return sides[0].sum, sides[1].sum, inside
	}
	positive, negative, inside := rewrite(func(a, _ float64) float64 { return a })
	if inside > 0 {
		move := min(max((positive-negative)/inside, -1), 1)
		positive, negative, _ = rewrite(func(a, y float64) float64 { return a - move*y*a*(1-a) })
	}
	rewrite(func(a, y float64) float64 {
		if y*(positive-negative) > 0 {
			return a * min(positive, negative) / max(positive, negative)
		}
		return a
	})
}

// A soft start keeps the first rounds easy, and stiffer ones converge faster, until rounding spoils them.
const firstStiffness, stiffening, mostStiffness = 0.5, 3, 1e5

func solveHinge(ctx context.Context, o *objective) *Result {
	const (
		mostIdleRounds = 8
		progress       = 0.9  // the share of the gap that a round may leave, and not be idle
		innerGap       = 1e-4 // of a round's own problem, as a share of the gap so far
	)
	m := &multipliers{o, make([]float64, len(o.curvature)), firstStiffness}
	o.smooth, o.atStart = m, float64(o.outputs)
	result := &Result{Value: math.Inf(1), Precision: math.Inf(1), Certificate: "a duality gap"}
	result.Unique = o.convexity() > 0
	w, floor := make([]float64, o.dim()), 0.0
	for idle := 0; idle < mostIdleRounds && result.Precision > 4*epsilon*result.Value || result.Weights == nil; idle++ {
		wanted := innerGap * min(result.Precision, 1)
		w = minimise(ctx, o, o.evaluate(w), func(at *point, _ float64) bool { return o.likelyGap(at) <= wanted }).w
		if primal := m.update(w); primal < result.Value || result.Weights == nil {
			result.Value, result.Weights = primal, w
		}
		floor = max(floor, m.dual())
		if result.Value-floor < progress*result.Precision {
			idle = -1
		}
		result.Precision = max(result.Value-floor, 0)
		o.noteGap(result.Precision)
		if o.exhausted(ctx) {
			break
		}
		m.stiffness = min(stiffening*m.stiffness, mostStiffness)
	}
	return result
}
