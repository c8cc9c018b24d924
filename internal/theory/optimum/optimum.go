// Package optimum finds the least value of a convex objective, with a certificate. It shares no
// loss or iteration with the methods that it judges.
package optimum

import (
	"context"
	"errors"
	"math"

	"sgdtui/network"
	"sgdtui/solvers"
)

// Result is a certified minimum.
type Result struct {
	Value       float64   // P*
	Precision   float64   // above 0: the true minimum lies within this of Value
	Weights     []float64 // a point where P is Value
	Unique      bool      // P is strongly convex, so it has no other minimiser
	Certificate string    // how Precision is known, in a few words
}

const (
	epsilon = 0x1p-52
	// coarsest is the worst precision, as a share of the objective at 0, that is worth a gap chart.
	coarsest = 1e-6
)

var (
	errNoMinimiser = errors.New("no minimiser can be certified without weight decay; give --l2 a value above 0")
	errOutOfWork   = errors.New("the optimum takes too long to certify; a larger --l2 makes it quicker, and --no-gap skips it")
)

// Solve minimises the problem plus the penalty. An error other than the context's says, in a few
// words for users, why there is no certified optimum. Equal inputs give equal bits.
func Solve(ctx context.Context, p *network.Problem, penalty solvers.Penalty) (*Result, error) {
	if !p.Convex() {
		return nil, errors.New("the problem is not convex")
	}
	o, solve := newObjective(p, penalty), solveSmooth
	if p.Model().Loss == network.Hinge {
		solve = solveHinge
	}
	result, err := solve(ctx, o)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, err
	}
	// Summing the objective rounds by a few units in its last place.
	result.Precision += 4*epsilon*result.Value + 1e-30*o.atZero + math.SmallestNonzeroFloat64
	switch {
	case result.Precision <= coarsest*o.atZero || o.atZero == 0:
		return result, nil
	case o.l2 == 0:
		return nil, errNoMinimiser
	}
	return nil, errOutOfWork
}

func solveSmooth(ctx context.Context, o *objective) (*Result, error) {
	at := o.evaluate(make([]float64, o.dim()))
	o.atZero = at.value
	firmness := o.l2
	if o.set.Classes == nil {
		firmness += o.problem.Spectrum().Smallest
	}
	// Where passes are cheap, going on to the last digit also pins the minimiser down.
	wanted := epsilon / 4
	if o.passCost() < 1e6 {
		wanted = 0
	}
	at = minimise(ctx, o, at, func(at *point) bool { return o.simpleBound(at, firmness).gap <= wanted*at.value })
	best := o.simpleBound(at, firmness)
	if firmness == 0 && o.penalty.Kind == solvers.NoPenalty && ctx.Err() == nil {
		best = best.or(o.curvatureBound(at))
	}
	return &Result{Value: at.value, Precision: best.gap, Weights: at.w, Unique: firmness > 0, Certificate: best.how}, nil
}
