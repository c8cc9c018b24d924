package solvers

import (
	"math"
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/engine"
)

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

var memoryOption = Option{Name: "memory", Default: "10", Summary: "curvature pairs kept", Numbers: engine.WholeNumbers(1, 1000)}

func pairVectors(s Settings) int { return 2 * s.Count("memory") }

// add keeps copies of s and y unless their product is too near 0 to keep H positive definite.
func (p *pairs) add(s, y []float64) {
	sy, yy := kernel.Dot(s, y), kernel.Dot(y, y)
	if !(sy > 1e-10*norm(s)*norm(y)) || !(yy > 1e-290) || !(sy > 1e-290) {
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

func norm(x []float64) float64 { return math.Sqrt(kernel.Dot(x, x)) }
