package scene

import (
	"cmp"
	"context"
	"math"
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/picture"
	"sgdtui/internal/race"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/sample"
	"sgdtui/solvers"
	"sgdtui/solvers/objective"
)

// Limits on what a proximal step's pictures hold.
const (
	mostOnGraph    = 400
	modelPoints    = 80
	proximalWork   = 1e8 // multiply-adds for the contours
	finestProximal = 30
	proximalAspect = 1.5 // the plane is so many times as wide as high
	// The plane holds the path only if that is at most so many times as large as the step.
	longestPath = 6
)

// Proximal is a lane's next step in its two parts: from W to V by the gradient, and from there to
// U = prox(V).
type Proximal struct {
	Lab     *labs.Lab
	Lane    int
	Number  int64 // of the iteration, from 1
	Alpha   float64
	W, V, U []float64 // nil if the iteration takes no proximal step, or its numbers are not finite

	// Chosen is the weight that is worked out. It lies across the plane, and Other lies up it, unless
	// there is only one.
	Chosen, Other int
	picture.Grid
	Trail   []picture.Point
	Optimum *picture.Point // nil if it is not known
	Heights []float64      // of F, as in a [Plane], with the rest of the weights at W

	// Model is the local quadratic model along the chosen weight, from its value at W. Total adds the
	// penalty, from its value at 0, and so is least at U.
	Model, Total []picture.Point
	// Graph is what the operator makes of each weight, the chosen one first. Under the group penalty
	// it has the lengths of their groups, with the weights' signs.
	Graph []picture.Point
}

// NewProximal rehearses the step. pick counts through the penalised weights, and round again. It
// returns nil if ctx ends or the lane has gone.
func NewProximal(ctx context.Context, frame *race.Frame, lane *race.LaneFrame, pick int) *Proximal {
	solver := frame.Solver(lane.Number)
	if solver == nil {
		return nil
	}
	p := &Proximal{Lab: frame.Lab, Lane: lane.Number, Number: solver.Iterations() + 1}
	trace, err := solvers.TraceNext(ctx, solver, 0)
	if ctx.Err() != nil {
		return nil
	}
	shape, visited := p.Lab.Train.Shape(), healthyPoints(*lane)
	order := p.penalised(optimumOf(frame), visited)
	if err != nil || trace.V == nil || len(order) == 0 || !(trace.ProxStep > 0) ||
		!(kernel.Norm(trace.V)+kernel.Norm(trace.At) < 1e100) {
		return p
	}
	p.Alpha, p.W, p.V, p.U = trace.ProxStep, trace.At, trace.V, slices.Clone(trace.V)
	p.Lab.Problem.Penalty.Prox(p.U, p.Alpha, &shape)
	p.Chosen, p.Other = order[number.Wrap(pick, len(order))], order[len(order)-1]
	if p.Other == p.Chosen {
		p.Other = (p.Chosen + 1) % shape.Dim
	}
	p.Graph = []picture.Point{p.onGraph(p.Chosen)}
	for _, at := range sample.Spread(len(order), mostOnGraph) {
		p.Graph = append(p.Graph, p.onGraph(order[at]))
	}
	p.model()
	if shape.Dim > 1 {
		p.fitRanges(optimumOf(frame), visited)
		p.survey(ctx)
	}
	return p
}

// penalised lists the weights on which the operator acts. Those that it changes most in the end come
// first: the largest at the optimum for a box, and otherwise the least, that start furthest from 0.
func (p *Proximal) penalised(best []float64, visited [][]float64) (order []int) {
	shape, kind := p.Lab.Train.Shape(), p.Lab.Problem.Penalty.Kind
	for j := range shape.Dim {
		if kind == objective.Group && j < shape.Head() || kind != objective.Group && !shape.IsFree(j) {
			order = append(order, j)
		}
	}
	if best == nil || len(visited) == 0 {
		return order
	}
	start := visited[0]
	slices.SortStableFunc(order, func(i, j int) int {
		return cmp.Or(cmp.Compare(math.Abs(best[i]), math.Abs(best[j])),
			cmp.Compare(math.Abs(start[j]), math.Abs(start[i])))
	})
	if kind == objective.Box {
		slices.Reverse(order)
	}
	return order
}

// Place is where weights lie on the plane.
func (p *Proximal) Place(w []float64) picture.Point {
	return picture.Point{X: w[p.Chosen], Y: w[p.Other]}
}

func (p *Proximal) onGraph(j int) picture.Point {
	if p.Lab.Problem.Penalty.Kind != objective.Group {
		return picture.Point{X: p.V[j], Y: p.U[j]}
	}
	width := p.Lab.Train.Shape().Width
	length := func(w []float64) float64 { return math.Copysign(kernel.Norm(w[j-j%width:][:width]), p.V[j]) }
	return picture.Point{X: length(p.V), Y: length(p.U)}
}

func (p *Proximal) model() {
	penalty, shape := p.Lab.Problem.Penalty, p.Lab.Train.Shape()
	w, v, u := p.W[p.Chosen], p.V[p.Chosen], p.U[p.Chosen]
	span, xs := picture.SpanOf(w, v, u), []float64{w, v, u}
	span = span.Padded(cmp.Or(1.2*span.Length(), math.Abs(w), 1))
	for i := range modelPoints + 1 {
		xs = append(xs, span.At(float64(i)/modelPoints))
	}
	if span.Holds(0) { // the corner
		xs = append(xs, 0)
	}
	slices.Sort(xs)
	moved := slices.Clone(p.U)
	penaltyAt := func(x float64) float64 {
		moved[p.Chosen] = x
		return penalty.Value(moved, &shape)
	}
	base := penaltyAt(0)
	for _, x := range slices.Compact(xs) {
		model := ((x-v)*(x-v) - (w-v)*(w-v)) / (2 * p.Alpha)
		p.Model = append(p.Model, picture.Point{X: x, Y: model})
		if penalty.Kind != objective.Box || math.Abs(x) <= penalty.Strength {
			p.Total = append(p.Total, picture.Point{X: x, Y: model + penaltyAt(x) - base})
		}
	}
}

// fitRanges holds the step and, if that leaves the step large enough to see, the path that led to it.
func (p *Proximal) fitRanges(best []float64, visited [][]float64) {
	step := []picture.Point{p.Place(p.W), p.Place(p.V), p.Place(p.U)}
	for _, w := range visited {
		p.Trail = append(p.Trail, p.Place(w))
	}
	whole := slices.Concat(step, p.Trail)
	if best != nil {
		p.Optimum = new(p.Place(best))
		whole = append(whole, *p.Optimum)
	}
	p.X, p.Y = Around(whole, proximalAspect)
	if x, y := Around(step, proximalAspect); x.Length() < p.X.Length()/longestPath {
		p.X, p.Y = x.Resized(2*x.Length()), y.Resized(2*y.Length())
	}
}

func (p *Proximal) survey(ctx context.Context) {
	side := int(math.Sqrt(proximalWork / (passCost(p.Lab) + 4*float64(len(p.W)))))
	if side < coarsestGrid {
		return
	}
	p.Grid = squareGrid(p.X, p.Y, min(side, finestProximal))
	w, rows := slices.Clone(p.W), rowsFor(p.Lab)
	p.Heights = heightsOver(ctx, p.Grid, func(at picture.Point) float64 {
		w[p.Chosen], w[p.Other] = at.X, at.Y
		return smoothAt(p.Lab, w, rows)
	})
	evenHeights(p.Heights)
}
