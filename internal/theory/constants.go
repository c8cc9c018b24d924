// Package theory holds the convergence theorems: a problem's constants, each theorem's conditions
// and bound, and the step that it recommends. docs/theory.md states them.
package theory

import (
	"context"
	"math"
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/internal/theory/descent"
	"sgdtui/internal/theory/optimum"
	"sgdtui/network"
	"sgdtui/solvers"
)

// Constants are what the theorems need to know of a problem. A value that is not known is NaN.
type Constants struct {
	solvers.Constants
	// One sample's gradient has a variance of at most M + MV·‖∇F‖², at every w.
	M, MV   float64
	SampleC float64 // every sample's term is this strongly convex
	Samples int

	Convex, Smooth bool
	Optimum        *optimum.Result // nil if there is none

	problem                     Problem
	howL, howC, howM, noOptimum string
}

// Problem is what the theorems speak of.
type Problem struct {
	Train    solvers.Problem
	Penalty  solvers.Penalty
	Sampling solvers.Sampling // of the methods that name none
	Start    []float64        // near which a network's constants are estimated

	Optimum   *optimum.Result
	NoOptimum error // why Optimum is nil
}

// Constants works the problem's constants out, and tells progress the share done or −1. It fails
// only if ctx ends.
func (p Problem) Constants(ctx context.Context, progress func(share float64)) (*Constants, error) {
	nan := math.NaN()
	c := &Constants{
		L: nan, LMax: nan, C: nan, M: nan, Samples: p.Train.Shape().Samples,
		Convex: p.convex(), Smooth: p.smooth(), Optimum: p.Optimum, problem: p,
	}
	if p.NoOptimum != nil {
		c.noOptimum = p.NoOptimum.Error()
	}
	if c.Convex {
		progress(-1)
		return c, c.derive(ctx)
	}
	return c, c.estimate(ctx, progress)
}

// network is nil for any other objective. Nothing is then known of its form, so no theorem applies.
func (p Problem) network() *network.Problem {
	model, _ := p.Train.(*network.Problem)
	return model
}

func (p Problem) convex() bool { return p.network() != nil && p.network().Convex() }

// smooth reports whether F is known to have an L. On a network an estimate will do.
func (p Problem) smooth() bool {
	train := p.network()
	if train == nil {
		return false
	}
	if train.Convex() {
		_, most := train.OutputLoss().CurvatureRange()
		return !math.IsInf(most, 1)
	}
	model := train.Model()
	pools := slices.ContainsFunc(train.Layers(), func(l network.Layer) bool { return l.Pool > 1 })
	return !train.LossForm().Kinked && !pools && (model.IsLinear() || model.Activation != network.ReLU)
}

// restoringL says what would make the problem smooth.
func (p Problem) restoringL() string {
	switch {
	case p.network() == nil:
		return "take a built-in model, whose form is known"
	case !p.convex():
		return "take sigmoid or tanh units, and no hinge"
	case p.network().Set().Classes == nil:
		return "take the squared or huber loss"
	}
	return "take the logistic or squared-hinge loss"
}

func (p Problem) hasFreeBias() bool {
	return p.network() != nil && !p.network().Model().NoBias && !p.Train.Shape().PenalizeBias
}

// restoringC says what would make every sample's term strongly convex.
func (p Problem) restoringC() string {
	switch {
	case !p.hasFreeBias():
		return "take --l2 above 0"
	case p.Train.Shape().L2 > 0:
		return "take --penalize-bias"
	}
	return "take --l2 above 0 and --penalize-bias"
}

// flattenedByBias reports whether only a free bias keeps l2 from making the problem strongly convex.
func (c *Constants) flattenedByBias() bool {
	return c.Convex && c.problem.hasFreeBias() && c.problem.Train.Shape().L2 > 0
}

// derive finds the constants of a linear model, which hold everywhere.
func (c *Constants) derive(ctx context.Context) error {
	p := c.problem.network()
	c.SampleC, c.howC = p.Shape().L2, "bound: l2, which holds everywhere"
	c.howL = "none: the loss's curvature has no bound"
	if form := p.LossForm(); form.Kinked {
		c.howL = "none: the " + string(form.Name) + " has a kink"
	}
	if c.problem.hasFreeBias() {
		c.SampleC, c.howC = 0, "bound: l2 leaves the bias free; "+c.problem.restoringC()
	}
	c.C = c.SampleC
	if c.Smooth {
		c.Constants, _ = p.Constants()
		c.howL = "exact: the top eigenvalue of XᵀX"
		if !p.Spectrum().Exact {
			c.howL = "bound: Lanczos on XᵀX, plus its residual"
		}
	}
	if slope := p.MostSquaredSlope(); !math.IsInf(slope, 1) {
		// A sample's gradient is its row times a slope of bounded length.
		c.M, c.howM = slope*meanSquaredRow(p), "bound: for one sample, at every w"
		return nil
	}
	if !c.Smooth {
		c.howM = "none: the loss's slope has no bound"
		return nil
	}

	if least, _ := p.OutputLoss().CurvatureRange(); least > 0 && p.Spectrum().Exact {
		c.howC = "exact: the least eigenvalue of XᵀX"
	}
	// Away from w* a sample's gradient changes by a vector whose variance is at most (Lₘ − c)/c·‖∇F‖².
	// If that is 0, the variance is the same everywhere.
	spare := 2.0
	c.MV, c.howM = 2*(c.LMax-c.C)/c.C, "bound: twice one sample's variance at w*"
	if c.LMax-c.C <= 1e-12*c.C {
		spare, c.MV, c.SampleC, c.howM = 1, 0, c.C, "exact: one sample's variance, at every w"
	}
	if c.Optimum == nil || c.MV > 0 && c.problem.Penalty.Kind != solvers.NoPenalty {
		c.howM = "unknown: it needs a minimiser of F"
		return nil
	}
	variance, err := descent.Variance(ctx, p, nil, c.Optimum.Weights, 1)
	c.M = spare * variance
	return err
}

func meanSquaredRow(p *network.Problem) float64 {
	values := p.Set().Dense
	if sparse := p.Set().Sparse; sparse != nil {
		values = sparse.Value
	}
	mean := kernel.Dot(values, values) / float64(p.Set().Rows())
	if !p.Model().NoBias {
		mean++
	}
	return mean
}

// Item is one constant, for people to read.
type Item struct {
	Name  string
	Value float64 // NaN if it is not known
	How   string  // a word for its standing, such as "exact" or "estimate", a colon, and its source
}

// Meaning says in a few words what the constant is.
func (i Item) Meaning() string { return meanings[i.Name] }

// Items lists the constants, with how each was found.
func (c *Constants) Items() []Item {
	best := Item{"P*", math.NaN(), "none: " + c.noOptimum}
	if c.Optimum != nil && c.Optimum.Stated {
		best = Item{"P*", c.Optimum.Value, "stated: the file's word, which nothing certifies"}
	} else if c.Optimum != nil {
		how := "certified: to " + above(c.Optimum.Precision) + " by " + c.Optimum.Certificate
		best = Item{"P*", c.Optimum.Value, how}
	}
	howLMax := c.howL
	if c.Convex && c.Smooth {
		howLMax = "exact: the longest row"
	}
	items := []Item{
		{"L", c.L, c.howL}, {"Lₘ", c.LMax, howLMax}, {"c", c.C, c.howC}, {"κ", c.L / c.C, "L/c"}, {"M", c.M, c.howM},
	}
	if c.MV != 0 {
		items = append(items, Item{"M_V", c.MV, "bound: 2(Lₘ − c)/c"})
	}
	return append(items, best)
}
