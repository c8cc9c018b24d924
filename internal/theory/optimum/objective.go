package optimum

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"sgdtui/internal/kernel"
	"sgdtui/network"
	"sgdtui/solvers"
)

// objective is P for a linear model. A Tikhonov penalty is smooth, so it counts as part of l2.
type objective struct {
	design
	problem *network.Problem
	loss    rowLoss
	coupled bool // the softmax: a row's Hessian is diag(bend) − bend·bendᵀ, not diag(bend)
	l2      float64
	penalty solvers.Penalty
	atZero  float64
}

// rowLoss returns one row's loss. It turns the outputs z into the loss's slope, and fills in bend.
type rowLoss func(row int, z, bend []float64) float64

func newObjective(p *network.Problem, penalty solvers.Penalty) *objective {
	model, targets := p.Model(), p.Set().Targets
	o := &objective{design: design{set: p.Set(), outputs: p.Shape().Width, biased: !model.NoBias}, problem: p, l2: model.L2}
	switch {
	case penalty.Kind == solvers.Tikhonov:
		o.l2 += penalty.Strength
	case penalty.Strength > 0 || penalty.Kind == solvers.Box:
		o.penalty = penalty
	}
	switch {
	case model.Loss == network.Squared:
		o.loss = func(row int, z, bend []float64) float64 {
			z[0], bend[0] = z[0]-targets[row], 1
			return z[0] * z[0] / 2
		}
	case o.outputs == 1:
		o.loss = func(row int, z, bend []float64) float64 { return logistic(2*targets[row]-1, z, bend) }
	default:
		o.loss = func(row int, z, bend []float64) float64 { return softmax(int(targets[row]), z, bend) }
		o.coupled = model.Loss == network.Logistic
	}
	return o
}

func logistic(y float64, z, bend []float64) float64 {
	margin := y * z[0]
	tail := math.Exp(-math.Abs(margin))
	wrong := 1 / (1 + tail)
	if margin > 0 {
		wrong *= tail
	}
	z[0], bend[0] = -y*wrong, tail/((1+tail)*(1+tail))
	return math.Log1p(tail) + max(-margin, 0)
}

func softmax(class int, z, bend []float64) float64 {
	top := floats.MaxIdx(z)
	behind := z[top] - z[class]
	floats.AddConst(-z[top], z)
	kernel.Exp(bend, z)
	bend[top] = 0
	rest := floats.Sum(bend)
	bend[top] = 1
	floats.Scale(1/(1+rest), bend)
	copy(z, bend)
	z[class] = 0
	z[class] = -floats.Sum(z) // keeps its digits where the class is all but certain
	return behind + math.Log1p(rest)
}

// point is the objective at some weights.
type point struct {
	w, gradient []float64 // the gradient is that of the smooth part
	bend        []float64 // for each row and output
	value       float64
}

func (o *objective) evaluate(w []float64) *point {
	n, k := o.set.Rows(), o.outputs
	at := &point{w: w, gradient: make([]float64, len(w)), bend: make([]float64, n*k)}
	losses := make([]float64, n)
	o.sweep(at.gradient, w, func(from int, z []float64) {
		for i := from; len(z) > 0; i, z = i+1, z[k:] {
			losses[i] = o.loss(i, z[:k], at.bend[i*k:(i+1)*k])
		}
	})
	kernel.AddScaled(at.gradient, o.l2, w)
	at.value = floats.SumCompensated(losses)/float64(n) + o.regulariser(w)
	return at
}

func (o *objective) regulariser(w []float64) float64 {
	return o.l2/2*kernel.Dot(w, w) + o.penalty.Value(w, o.shape())
}

func (o *objective) shape() *solvers.Shape {
	return &solvers.Shape{Features: o.set.Features, Width: o.outputs}
}

// hessianTimes sets dst to the smooth part's Hessian times v.
func (o *objective) hessianTimes(dst []float64, at *point, v []float64) {
	k := o.outputs
	o.sweep(dst, v, func(from int, u []float64) {
		bend := at.bend[from*k:][:len(u)]
		for i := 0; o.coupled && i < len(u); i += k {
			floats.AddConst(-kernel.Dot(bend[i:i+k], u[i:i+k]), u[i:i+k])
		}
		floats.Mul(u, bend)
	})
	kernel.AddScaled(dst, o.l2, v)
}

// scales is the Hessian's diagonal, averaged over the outputs: one number above 0 for each input.
func (o *objective) scales(at *point) []float64 {
	k := o.outputs
	scales := o.meanSquares(func(row int) float64 {
		bend := at.bend[row*k : (row+1)*k]
		total := floats.Sum(bend)
		if o.coupled {
			total -= kernel.Dot(bend, bend)
		}
		return total/float64(k) + 1e-14
	})
	for j := range scales {
		if scales[j] += o.l2; scales[j] == 0 {
			scales[j] = 1 // no row has this feature
		}
	}
	return scales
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
	for j, w := range at.w {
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
