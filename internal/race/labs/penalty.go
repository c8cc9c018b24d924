package labs

import (
	"context"
	"math"
	"slices"

	"sgdtui/internal/kernel/number"
	"sgdtui/solvers"
	"sgdtui/solvers/objective"
)

// PenaltyFor gives a kind of penalty a strength at which it visibly acts on this data without
// flattening the model: a share of the gradient's largest entry at the start, which for l1 on a
// linear model is the strength that zeroes every weight.
func (lab *Lab) PenaltyFor(ctx context.Context, kind objective.PenaltyKind) (solvers.Penalty, error) {
	if kind == solvers.NoPenalty {
		return solvers.Penalty{}, nil
	}
	w := lab.typicalStart()
	gradient := make([]float64, len(w))
	if _, err := lab.sampled.meter.Gradient(ctx, gradient, w); err != nil {
		return solvers.Penalty{}, err
	}
	steepest := max(slices.Max(gradient), -slices.Min(gradient))
	const (
		linearShare  = 0.1
		networkShare = 0.002 // a network's useful gradients are far smaller than those of its start
		usualBox     = 4     // where the curvature is not known
		lastResort   = 1e-3  // where the start has no gradient
	)
	share := linearShare
	if len(lab.Layers()) > 1 {
		share = networkShare
	}
	strength := share * steepest
	if kind == solvers.Box {
		strength = usualBox
		if c, ok := objective.ConstantsOf(lab.Train); ok && c.L > 0 {
			strength = 2 * steepest / c.L // two gradient steps
		}
	}
	if !(strength > 0) || math.IsInf(strength, 0) {
		strength = lastResort
	}
	return solvers.Penalty{Kind: kind, Strength: number.Round(strength, 1)}, nil
}
