package solvers

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/optimize"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/engine"
)

func init() {
	Register(&Method{
		Name: "lbfgs", Family: engine.SecondOrder, Rank: 20, Cost: "n for each gradient",
		Summary: "batch quasi-Newton with a line search",
		Paper:   "Liu and Nocedal, On the limited memory BFGS method for large scale optimization (1989)",
		Equations: `d = −H·∇F(w), by the two-loop recursion over the last "memory" pairs (s, y),
    from H = (sᵀy/yᵀy)·I of the newest pair
t = a length that meets the Wolfe conditions along d, by Moré and Thuente's search from t = 1
s = t·d,  y = ∇F(w + s) − ∇F(w); the pair is kept if sᵀy is safely positive
w ← w + s
If no point is lower, the pairs are forgotten. If that fails too, w rests.`,
		Options: []Option{
			{Name: "memory", Default: "10", Summary: "curvature pairs kept", Numbers: engine.WholeNumbers(1, 1000)},
		},
		Work: Work{Vectors: func(s Settings) int { return 2 * s.Count("memory") }},
		Start: func(it *Iteration) Rule {
			return &lbfgs{
				pairs: pairs{limit: it.Settings().Count("memory")}, value: math.NaN(),
				slope: it.NewVector(), direction: it.NewVector(), trial: it.NewVector(), trialSlope: it.NewVector(),
			}
		},
	})
}

// lbfgs searches along −H·∇F for a point that meets the Wolfe conditions, by Moré and Thuente's
// method. If no point is lower it forgets H; if that fails too, it rests where it is.
type lbfgs struct {
	engine.PlainEstimate
	pairs   pairs
	value   float64   // F(w); NaN before the first iteration
	slope   []float64 // ∇F(w)
	resting bool

	direction, trial, trialSlope []float64
	search                       optimize.MoreThuente
}

const maxSearchPoints = 20

func (r *lbfgs) Step(it *Iteration) error {
	if r.resting {
		return nil
	}
	w, value, direction := it.W(), r.value, r.direction
	if math.IsNaN(value) {
		var err error
		if value, err = it.LossAndGrad(r.slope, w, it.All()); err != nil {
			return err
		}
	}

	kernel.ScaleTo(direction, -1, r.slope)
	scale := 1 / kernel.Norm(r.slope)
	if k := len(r.pairs.kept); k > 0 {
		scale = r.pairs.kept[k-1].sy / r.pairs.kept[k-1].yy
	}
	r.pairs.apply(direction, scale)

	lower, err := r.searchLine(it, value, direction)
	if err != nil {
		return err
	}
	if !(lower < value) {
		r.value, r.resting, r.pairs.kept = value, len(r.pairs.kept) == 0, nil
		return nil
	}
	kernel.Combine(direction, 1, r.trial, -1, w)
	kernel.Combine(r.slope, 1, r.trialSlope, -1, r.slope)
	r.pairs.add(direction, r.slope)
	copy(w, r.trial)
	r.value, r.slope, r.trialSlope = lower, r.trialSlope, r.slope
	return nil
}

// searchLine leaves its last point in r.trial and returns F there.
func (r *lbfgs) searchLine(it *Iteration, start float64, direction []float64) (value float64, err error) {
	descent := kernel.Dot(r.slope, direction)
	if !(descent < 0) || math.IsInf(descent, 0) {
		return start, nil
	}
	r.search = optimize.MoreThuente{DecreaseFactor: 1e-4, CurvatureFactor: 0.9}
	r.search.Init(start, descent, 1)
	length := 1.0
	for range maxSearchPoints {
		kernel.Combine(r.trial, 1, it.W(), length, direction)
		if value, err = it.Probe(r.trialSlope, r.trial, it.All()); err != nil {
			return 0, err
		}
		next, further, stuck := r.search.Iterate(value, kernel.Dot(r.trialSlope, direction))
		// A search that is stuck is no fault: its last point is used if it is lower.
		if goesOn := stuck == nil && next != optimize.MajorIteration && !math.IsNaN(further); !goesOn {
			break
		}
		length = further
	}
	return value, nil
}

func (r *lbfgs) Clone() Rule {
	c := *r
	c.pairs, c.slope, c.direction = r.pairs.clone(), slices.Clone(r.slope), slices.Clone(r.direction)
	c.trial, c.trialSlope = slices.Clone(r.trial), slices.Clone(r.trialSlope)
	return &c
}

// pairs is a limited-memory BFGS estimate H of the inverse Hessian.
type pairs struct {
	limit int
	kept  []pair // oldest first
}

// pair is a move s and the change y of the gradient along it.
type pair struct {
	s, y   []float64
	sy, yy float64
	weight float64 // scratch for apply
}

// add keeps copies of s and y unless their product is too near 0 to keep H positive definite.
func (p *pairs) add(s, y []float64) {
	sy, yy := kernel.Dot(s, y), kernel.Dot(y, y)
	const (
		leastCosine  = 1e-10  // between s and y
		leastDivisor = 1e-290 // whose reciprocal cannot overflow
	)
	if !(sy > leastCosine*kernel.Norm(s)*kernel.Norm(y)) || !(min(sy, yy) > leastDivisor) {
		return
	}
	var reused pair
	if len(p.kept) == p.limit {
		reused = p.kept[0]
		p.kept = slices.Delete(p.kept, 0, 1)
	}
	p.kept = append(p.kept, pair{s: append(reused.s[:0], s...), y: append(reused.y[:0], y...), sy: sy, yy: yy})
}

// apply replaces x by H·x, by the two-loop recursion from the first guess H = scale·I.
func (p *pairs) apply(x []float64, scale float64) {
	for i := len(p.kept) - 1; i >= 0; i-- {
		k := &p.kept[i]
		k.weight = kernel.Dot(k.s, x) / k.sy
		kernel.AddScaled(x, -k.weight, k.y)
	}
	kernel.ScaleTo(x, scale, x)
	for _, k := range p.kept {
		kernel.AddScaled(x, k.weight-kernel.Dot(k.y, x)/k.sy, k.s)
	}
}

func (p *pairs) clone() pairs {
	c := pairs{p.limit, slices.Clone(p.kept)}
	for i, k := range c.kept {
		c.kept[i].s, c.kept[i].y = slices.Clone(k.s), slices.Clone(k.y)
	}
	return c
}
