package optimum

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"sgdtui/internal/kernel"
	"sgdtui/network"
	"sgdtui/solvers"
)

// objective is P for a linear model. A Tikhonov penalty is smooth, so it counts as part of l2.
type objective struct {
	design
	loss network.OutputLoss
	// Two kinds of loss have bounds of their own: ½(z − y)², and the logistic or softmax.
	quadratic, crossEntropy bool
	smooth                  smoothLoss
	l2                      float64
	penalty                 solvers.Penalty
	// l2 and the penalty count this many parameters. Any after them are free biases.
	penalised int
	// present is 1 for each class that some row has, and otherwise 0.
	present []float64
	atStart float64

	squares     func() []float64 // each input's mean square
	featureSize func() float64

	curvature []float64 // the loss's h for each row and output, as of the last linearise
}

// smoothLoss is what Newton's method minimises, on the block of rows from first on.
type smoothLoss interface {
	// evaluate sets delta to the slopes, and returns the total loss.
	evaluate(first int, delta, z []float64) float64
	curve(first int, h, z []float64)
}

// modelLoss is the model's own loss.
type modelLoss struct{ *objective }

func (o *objective) targets(first int, z []float64) []float64 {
	return o.set.Targets[first : first+len(z)/o.outputs]
}

// totalLoss adds up a few rows at a time, since a long run of equal losses rounds the same way.
func (o *objective) totalLoss(first int, z, scratch []float64) float64 {
	const rows = 16
	var total compensatedSum
	for some := range slices.Chunk(z, rows*o.outputs) {
		total.add(o.loss.Total(some, o.targets(first, some), scratch[:len(some)]))
		first += rows
	}
	return total.sum
}

func (m modelLoss) evaluate(first int, delta, z []float64) float64 {
	total := m.totalLoss(first, z, delta)
	m.loss.Slope(delta, z, m.targets(first, z))
	return total
}

func (m modelLoss) curve(first int, h, z []float64) { m.loss.Curvature(h, z, m.targets(first, z)) }

func newObjective(p *network.Problem, penalty solvers.Penalty) *objective {
	shape, set := p.Shape(), p.Set()
	o := &objective{problem: p, set: set, outputs: shape.Width, loss: p.OutputLoss(), l2: shape.L2}
	least, most := o.loss.CurvatureRange()
	o.quadratic, o.crossEntropy = least == 1 && most == 1, p.LossForm().CrossEntropy
	o.smooth = modelLoss{o}
	o.squares = sync.OnceValue(func() []float64 { return o.meanSquares(nil) })
	o.featureSize = sync.OnceValue(o.findFeatureSize)
	switch {
	case penalty.Kind == solvers.Tikhonov:
		o.l2 += penalty.Strength
	case penalty.Strength > 0 || penalty.Kind == solvers.Box:
		o.penalty = penalty
	}
	o.penalised = shape.Features * shape.Width
	if shape.PenalizeBias && (o.l2 > 0 || o.penalty.Kind == solvers.L1 || o.penalty.Kind == solvers.Box) {
		o.penalised = shape.Dim
	}
	o.present = classCounts(set)
	kernel.Sign(o.present, o.present)
	return o
}

func (o *objective) unregularised() bool { return o.l2 == 0 && o.penalty.Kind == solvers.NoPenalty }

// point is the objective at some weights.
type point struct {
	w, gradient []float64 // the gradient is that of the smooth part
	value       float64
}

func (o *objective) evaluate(w []float64) *point {
	at := &point{w: w, gradient: make([]float64, len(w))}
	at.value = o.sweep(at.gradient, w, o.smooth.evaluate) + o.regulariser(w)
	o.addRidge(at.gradient, w)
	return at
}

func (o *objective) addRidge(dst, w []float64) {
	kernel.AddScaled(dst[:o.penalised], o.l2, w[:o.penalised])
}

func (o *objective) regulariser(w []float64) float64 {
	w = w[:o.penalised]
	return o.l2/2*kernel.Dot(w, w) + o.penalty.Value(w, o.shape(o.set.Features))
}

// shape describes the weights of some features to the penalty, which then counts all that it is given.
func (o *objective) shape(features int) *solvers.Shape {
	return &solvers.Shape{Features: features, Width: o.outputs, PenalizeBias: true}
}

// linearise makes w the point of hessianTimes. It returns the Hessian's diagonal there, averaged
// over each input's outputs, and above 0.
func (o *objective) linearise(w []float64) (scales []float64) {
	k, traces := o.outputs, make([]float64, o.set.Rows())
	o.sweep(nil, w, func(first int, _, z []float64) float64 {
		h := o.curvature[first*k:][:len(z)]
		o.smooth.curve(first, h, z)
		o.loss.Traces(traces[first:][:len(z)/k], h)
		return 0
	})
	least := 1e-14
	if o.isGeneral() && !o.problem.LossForm().Kinked {
		least = 1e-4 // such a loss may be straight at every row, and is curved again not far off
	}
	kernel.AddNumber(traces, traces, least*float64(k))
	scales = make([]float64, 0, len(w))
	for _, scale := range o.meanSquares(traces) {
		scale = scale/float64(k) + o.l2
		if scale == 0 {
			scale = 1 // no row has this feature
		}
		for range k {
			scales = append(scales, scale)
		}
	}
	return scales
}

// hessianTimes sets dst to the smooth part's Hessian times v.
func (o *objective) hessianTimes(dst, v []float64) {
	o.sweep(dst, v, func(first int, delta, u []float64) float64 {
		o.loss.Times(delta, o.curvature[first*o.outputs:][:len(u)], u)
		return 0
	})
	o.addRidge(dst, v)
}

// groups calls use with the bounds of each feature's weights, if the penalty is on groups.
func (o *objective) groups(use func(from, to int)) {
	for j := 0; o.penalty.Kind == solvers.Group && j < o.set.Features; j++ {
		use(j*o.outputs, (j+1)*o.outputs)
	}
}

// subgradient is the shortest subgradient of P.
func (o *objective) subgradient(at *point) []float64 {
	s, strength := slices.Clone(at.gradient), o.penalty.Strength
	if o.penalty.Kind == solvers.NoPenalty {
		return s
	}
	for j, w := range at.w[:o.penalised] {
		switch kind := o.penalty.Kind; {
		case kind == solvers.L1 && w == 0:
			s[j] -= min(max(s[j], -strength), strength)
		case kind == solvers.L1:
			s[j] += math.Copysign(strength, w)
		case kind == solvers.Box && math.Abs(w) == strength && s[j]*w <= 0:
			s[j] = 0
		}
	}
	o.groups(func(from, to int) {
		if length := norm(at.w[from:to]); length > 0 {
			kernel.AddScaled(s[from:to], strength/length, at.w[from:to])
		} else {
			floats.Scale(1-strength/max(norm(s[from:to]), strength), s[from:to])
		}
	})
	return s
}

func norm(x []float64) float64 { return floats.Norm(x, 2) }

func largest(x []float64) float64 { return floats.Norm(x, math.Inf(1)) }
