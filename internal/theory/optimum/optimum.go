// Package optimum finds the least value of a convex objective, with a certificate. It shares no
// iteration with the methods that it judges.
package optimum

import (
	"context"
	"errors"
	"math"
	"slices"

	"sgdtui/network"
	"sgdtui/solvers"
)

// Result is a minimum, which is certified unless it is Stated.
type Result struct {
	Value     float64   // P*
	Precision float64   // above 0: the true minimum lies within this of Value
	Weights   []float64 // a point where P is Value
	// Unique says that P is known to have no other minimiser. The free biases of a softmax can all
	// shift together, and those of the hinge may lie anywhere in a stretch.
	Unique      bool
	Certificate string // how Precision is known, in a few words
	// Stated says that Value is a problem file's word. Precision is then only rounding, and Weights is nil.
	Stated bool
}

const (
	epsilon = 0x1p-52
	// coarsest is the worst precision, as a share of the objective at the start, that is worth a gap chart.
	coarsest = 1e-6
	// coarsestOfMinimum is the same as a share of the minimum, and roundingOnly is as fine as one can count on.
	coarsestOfMinimum, roundingOnly = 1e-3, 1e-12
	// hugeSquare is a mean square of the data from which rounding, and not flatness, is to blame for a failure.
	hugeSquare = 1e10
	// cheapPass is the multiply-adds below which going on to the last digit costs nothing, and pins the minimiser down.
	cheapPass = 1e6
)

var (
	errNoMinimiser = errors.New("no minimiser can be certified without weight decay; give --l2 a value above 0")
	errRounding    = errors.New("rounding hides the optimum, since the data's numbers are so large; " +
		"take --scale standard")
	errStalled = errors.New("the optimum cannot be certified, since the problem is so flat; take a larger --l2")
)

// Solve is [SolveWithin] for a caller that can wait.
func Solve(ctx context.Context, p *network.Problem, penalty solvers.Penalty) (*Result, error) {
	return SolveWithin(ctx, p, penalty, Budget{})
}

// SolveWithin minimises the problem plus the penalty. An error other than the context's says, in a
// few words for users, why there is no certified optimum. Equal inputs give equal bits.
func SolveWithin(ctx context.Context, p *network.Problem, penalty solvers.Penalty, budget Budget) (*Result, error) {
	if !p.Convex() {
		return nil, errors.New("the problem is not convex")
	}
	o, solve := newObjective(p, penalty), solveSmooth
	if p.Model().Loss == network.Hinge {
		solve = solveHinge
		if o.unregularised() {
			return nil, errNoMinimiser
		}
	}
	if err := o.allot(budget); err != nil {
		return nil, err
	}
	result := solve(ctx, o)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	result.Precision += o.rounding(result)
	switch {
	case o.worthCharting(result):
		return result, nil
	case !(max(slices.Max(o.squares()), o.atStart) < hugeSquare):
		return nil, errRounding
	case o.exhausted(ctx):
		return nil, ErrOverBudget
	case o.unregularised():
		return nil, errNoMinimiser
	}
	return nil, errStalled
}

// worthCharting reports whether the precision is small beside both the start and the minimum, as
// it must be for a gap to mean anything. A minimum of 0 can only be matched to rounding.
func (o *objective) worthCharting(r *Result) bool {
	enough := max(min(coarsest*o.atStart, coarsestOfMinimum*r.Value), roundingOnly*min(o.atStart, 1))
	return r.Precision <= enough || o.atStart == 0
}

// rounding is the error in evaluating P: a few units in the last place of the sum, and the effect
// of the outputs' own errors, which are large where large terms cancel but average out over rows.
func (o *objective) rounding(r *Result) float64 {
	terms := 0.0
	for j, w := range r.Weights {
		if w != impossibleBias {
			terms += w * w * o.squares()[j/o.outputs]
		}
	}
	outputError, slope := epsilon*math.Sqrt(terms), 1.0
	if _, most := o.loss.CurvatureRange(); !math.IsInf(most, 1) {
		slope = math.Sqrt(2 * most * r.Value)
	} else if !o.problem.LossForm().Kinked {
		o.linearise(r.Weights)
		slope = math.Sqrt(2 * largest(o.curvature) * r.Value)
	}
	ofOutputs := outputError * (outputError + 4*slope/math.Sqrt(float64(o.set.Rows())))
	return 4*epsilon*r.Value + ofOutputs + 1e-30*o.atStart + math.SmallestNonzeroFloat64
}

func solveSmooth(ctx context.Context, o *objective) *Result {
	at := o.evaluate(o.start())
	o.atStart = at.value
	wanted := epsilon / 4
	if o.passCost() < cheapPass {
		wanted = 0
	}
	needed := o.shrinkageNeeded(at)
	at = minimise(ctx, o, at, func(at *point, shrunk float64) bool {
		gap := o.likelyGap(at)
		o.noteGap(gap)
		if gap > coarsest*o.atStart && !o.worthFactorising() {
			o.giveUpIfBehind(math.Log(shrunk) / math.Log(needed))
		}
		return gap <= wanted*at.value
	})
	best := o.slopeBound(at, nil)
	if o.likelyGap(at) <= coarsest*o.atStart {
		best = o.slopeBound(at, o.biasReaches(at))
	}
	if best.gap > roundingOnly*at.value && o.penalty.Kind == solvers.NoPenalty && !o.abandoned {
		best = best.or(o.curvatureBound(ctx, at))
	}
	unique := o.convexity() > 0 || o.l2 > 0 && o.biasesArePinned(at)
	return &Result{Value: at.value, Precision: best.gap, Weights: at.w, Unique: unique, Certificate: best.how}
}
