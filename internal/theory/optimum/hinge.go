package optimum

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"sgdtui/internal/kernel"
)

// multipliers turn the hinge, max over 0 ≤ a ≤ 1 of a·(1 − yz), into a smooth loss by charging a
// for leaving its last value. That is the method of multipliers; their limit solves the dual problem.
type multipliers struct {
	*objective
	values    []float64 // for each row and output
	stiffness float64
}

func (m *multipliers) sign(row, output int) float64 {
	if class := int(m.set.Targets[row]); m.outputs == 1 && class == 1 || m.outputs > 1 && class == output {
		return 1
	}
	return -1
}

func (m *multipliers) next(at int, slack float64) float64 {
	return min(max(m.values[at]+m.stiffness*slack, 0), 1)
}

func (m *multipliers) smoothed(row int, z, bend []float64) (loss float64) {
	for c := range z {
		y, at := m.sign(row, c), row*len(z)+c
		slack := 1 - y*z[c]
		a := m.next(at, slack)
		// The constant ½ keeps the total positive, as comparisons of relative size need.
		loss += a*slack + (1-(a-m.values[at])*(a-m.values[at]))/(2*m.stiffness)
		if z[c], bend[c] = -a*y, 0; a > 0 && a < 1 {
			bend[c] = m.stiffness
		}
	}
	return loss
}

// update moves the multipliers on from w. It returns P(w), and the dual value, which no P is below.
func (m *multipliers) update(w []float64) (primal, dual float64) {
	hinges, slope := make([]float64, len(m.values)), make([]float64, len(w))
	m.sweep(slope, w, func(from int, z []float64) {
		for i := range z {
			at := from*m.outputs + i
			y := m.sign(at/m.outputs, at%m.outputs)
			slack := 1 - y*z[i]
			hinges[at], m.values[at] = max(slack, 0), m.next(at, slack)
			z[i] = -m.values[at] * y
		}
	})
	best := floats.ScaleTo(make([]float64, len(w)), -1/m.l2, slope)
	m.penalty.Prox(best, 1/m.l2, m.shape())
	n := float64(m.set.Rows())
	return floats.SumCompensated(hinges)/n + m.regulariser(w), floats.SumCompensated(m.values)/n + kernel.Dot(slope, best) + m.regulariser(best)
}

func solveHinge(ctx context.Context, o *objective) (*Result, error) {
	if o.l2 == 0 {
		return nil, errNoMinimiser
	}
	m := &multipliers{o, make([]float64, o.set.Rows()*o.outputs), 1}
	o.loss, o.atZero = m.smoothed, float64(o.outputs)
	result := &Result{Value: math.Inf(1), Precision: math.Inf(1), Unique: true, Certificate: "a duality gap"}
	w, floor := make([]float64, o.dim()), 0.0
	for idle := 0; idle < 8 && result.Precision > 4*epsilon*result.Value || result.Weights == nil; idle++ {
		wanted := 1e-4 * min(result.Precision, 1)
		w = minimise(ctx, o, o.evaluate(w), func(at *point) bool { return o.simpleBound(at, o.l2).gap <= wanted }).w
		primal, dual := m.update(w)
		if primal < result.Value || result.Weights == nil {
			result.Value, result.Weights = primal, slices.Clone(w)
		}
		floor = max(floor, dual)
		if result.Value-floor < 0.9*result.Precision {
			idle = -1
		}
		if result.Precision = max(result.Value-floor, 0); o.exhausted(ctx) {
			break
		}
		m.stiffness = min(3*m.stiffness, 1e5)
	}
	return result, nil
}
