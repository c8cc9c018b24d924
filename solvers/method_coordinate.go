package solvers

import (
	"math"
	"slices"

	"sgdtui/internal/sample"
	"sgdtui/solvers/engine"
	"sgdtui/solvers/objective"
)

func init() {
	Register(&Method{
		Name: "coordinate", Family: engine.WholeSet, Rank: 30, Prox: true, Cost: "n·block/d on a linear model, else n",
		Summary: "moves a random block of coordinates by their exact derivatives",
		Paper:   "Nesterov, Efficiency of coordinate descent methods on huge-scale optimization problems (2012)",
		Equations: `J = "block" coordinates, drawn uniformly without replacement
wⱼ ← prox(wⱼ − (α/Lⱼ)·∂ⱼF(w)) for each j in J, all from the same w
Lⱼ is the Lipschitz constant of ∂ⱼF on a linear model, and otherwise 1.
Under the group penalty a group is one coordinate.`,
		Options: engine.StepOptions(engine.Fixed, Option{
			Name: "block", Default: engine.Auto, Words: []string{engine.Auto},
			Numbers: engine.WholeNumbers(1, engine.MaxCount),
			Summary: "coordinates moved at once; auto is 1 on a linear model, else half of them",
		}),
		Start: newCoordinate,
		Work:  Work{Columns: func(s Settings) float64 { return s.Number("block") }},
		Tuning: Tuning{
			// The step multiplies 1/Lⱼ, which is safe for one move. Moves made together need a trial.
			SafeStep: func(_ Smoothness, s Settings) float64 {
				if s.Text("block") == engine.Auto || s.Count("block") == 1 {
					return 1
				}
				return math.NaN()
			},
			Complete: func(p Facts, s Settings) Settings {
				if s.Text("block") == engine.Auto && !p.IsLinear() {
					return s.OrNumber("block", float64((p.Dim+1)/2)) // the whole gradient is paid for anyway
				}
				return s.OrNumber("block", 1)
			},
		},
	})
}

// coordinate moves each of a uniformly random subset of coordinates by
// wⱼ ← prox(wⱼ − (α/Lⱼ)·∂ⱼF), where Lⱼ is 1 unless the problem knows it.
//
// Moving one weight of a group can never free the group from 0, so under the group penalty a
// group counts as one coordinate.
type coordinate struct {
	columns objective.Columns // nil unless the model is linear
	groups  int               // the first units are groups; the rest are single coordinates
	units   []int32
	block   int
	next    []float64 // holds nothing between iterations
}

func newCoordinate(it *Iteration) Rule {
	r, shape := &coordinate{next: it.NewVector()}, it.Shape()
	if linear, ok := it.setup.Problem.(objective.Columnar); ok {
		r.columns = linear.NewColumns(it.W())
	}
	if it.Penalty().Kind == Group {
		r.groups = shape.Features
	}
	r.units = sample.Sequence(shape.Dim - r.groups*(shape.Width-1))
	r.block = min(it.Settings().Count("block"), len(r.units))
	return r
}

func (r *coordinate) span(unit int32, width int) (from, to int) {
	if int(unit) < r.groups {
		return int(unit) * width, int(unit+1) * width
	}
	from = int(unit) + r.groups*(width-1)
	return from, from + 1
}

func (r *coordinate) Step(it *Iteration) error {
	alpha := it.Alpha()
	w, next, shape, penalty := it.W(), r.next, it.Shape(), it.Penalty()
	if r.columns == nil {
		if err := it.Grad(next, w, it.All()); err != nil {
			return err
		}
	}
	for i := range r.block {
		unit := sample.WithoutReplacement(it.choices.Uint64(), r.units, i)
		from, to := r.span(unit, shape.Width)
		l2, penalized := 0.0, !shape.IsFree(from)
		if penalized {
			l2 = shape.L2
		}
		step := r.stepFor(from, alpha, l2)
		for j := from; j < to; j++ {
			if r.columns != nil {
				next[j] = r.partial(it, j) + l2*w[j]
			}
			next[j] = w[j] - step*next[j]
		}
		if penalized && (penalty.Kind != Group || int(unit) < r.groups) {
			penalty.ProxBlock(next[from:to], step)
		}
	}
	for _, unit := range r.units[:r.block] {
		from, to := r.span(unit, shape.Width)
		for j := from; j < to; j++ {
			if r.columns != nil && next[j] != w[j] {
				r.columns.Move(j, next[j]-w[j])
			}
			w[j] = next[j]
		}
	}
	return nil
}

// partial is the derivative of the mean loss in coordinate j, without l2. It is charged n/d.
func (r *coordinate) partial(it *Iteration, j int) float64 {
	partial, finite := r.columns.Partial(j)
	it.partials++
	it.diverged = it.diverged || !finite
	return partial
}

func (r *coordinate) stepFor(j int, alpha, l2 float64) float64 {
	if r.columns != nil {
		if smoothness, known := r.columns.Smoothness(j); known && smoothness+l2 > 0 {
			return alpha / (smoothness + l2)
		}
	}
	return alpha
}

func (r *coordinate) Estimate(*Iteration) (Estimate, bool) {
	return Estimate{Spread: func(m Moments) (variance, bias float64) {
		return (float64(len(r.units))/float64(r.block) - 1) * m.SquaredGradient, math.NaN()
	}}, true
}

func (r *coordinate) Clone() Rule {
	c := *r
	c.units, c.next = slices.Clone(r.units), slices.Clone(r.next)
	if r.columns != nil {
		c.columns = r.columns.Clone()
	}
	return &c
}
