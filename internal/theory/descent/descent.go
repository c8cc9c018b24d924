// Package descent measures what a step of plain SGD is expected to gain. With g a batch's gradient,
//
//	F(w) − E F(w − αg) = [F(w) − F(w − α∇F)] − [E F(w − αg) − F(w − α∇F)].
//
// The first bracket is the gradient term, and the second the variance term. Where F is L-smooth the
// descent lemma bounds them, by α(1 − αL/2)‖∇F‖² from below and by α²L·E‖g − ∇F‖²/2 from above.
package descent

import (
	"context"
	"fmt"
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/solvers"
)

// Batches is how many batches the expectation is taken over.
const Batches = 64

// Terms are the two parts of a step's expected decrease.
type Terms struct{ Gradient, Variance float64 }

// Decrease is F(w) − E F(w − αg).
func (t Terms) Decrease() float64 { return t.Gradient - t.Variance }

// Point is some weights, with their gradient and the errors of some batches' gradients.
type Point struct {
	meter       *solvers.Meter
	w, gradient []float64
	value       float64
	errors      [][]float64 // g − ∇F
	weight      float64     // of each of those in the expectation
}

// At draws batches of the given size at w, with replacement, and by importance if that is the
// sampling. It fails only if ctx ends.
func At(ctx context.Context, p solvers.Problem, w []float64, batch int, sampling solvers.Sampling) (*Point, error) {
	shape, point := p.Shape(), &Point{meter: solvers.NewMeter(p, nil), w: w, gradient: make([]float64, len(w))}
	var err error
	point.value, err = point.meter.Gradient(ctx, point.gradient, w)
	if err != nil || batch >= shape.Samples {
		return point, err
	}
	if !sampling.Replaces() {
		sampling = solvers.Uniform
	}
	// Nearby points get the same batches, so that a curve through them is smooth.
	run, err := startSGD(ctx, solvers.Setup{Problem: p, Sampling: sampling, Start: w}, batch)
	if err != nil {
		return nil, err
	}
	squares := 0.0
	run.Inspect(ctx, func(_ solvers.Rule, it *solvers.Iteration) {
		it = it.Rehearsal(0)
		for range Batches {
			g := it.NewVector()
			_ = it.Grad(g, w, it.Sample(batch)) // only a pass over the whole set can fail
			kernel.AddScaled(g, -1, point.gradient)
			point.errors, squares = append(point.errors, g), squares+kernel.Dot(g, g)
		}
	})
	// The exact variance corrects a draw that happens to be too mild or too wild.
	measured, err := point.meter.Measure(ctx, run)
	if squares > 0 {
		point.weight = measured.Variance / squares
	}
	return point, err
}

func startSGD(ctx context.Context, setup solvers.Setup, batch int) (*solvers.Solver, error) {
	settings, err := solvers.Parse(fmt.Sprint("sgd:step=1,batch=", batch))
	if err != nil {
		return nil, err
	}
	return solvers.New(ctx, setup, settings)
}

// Variance is E‖g − ∇F‖² at w, exactly, for a uniform batch of at least 1. It is seen on the rows, or on
// all if they are nil. It fails only if ctx ends.
func Variance(ctx context.Context, p solvers.Problem, rows []int32, w []float64, batch int) (float64, error) {
	plain, err := startSGD(ctx, solvers.Setup{Problem: p, Start: w}, batch)
	if err != nil {
		return 0, err
	}
	measured, err := solvers.NewMeter(p, rows).Measure(ctx, plain)
	return measured.Variance, err
}

// Terms measures a step of size alpha. It fails only if ctx ends.
func (p *Point) Terms(ctx context.Context, alpha float64) (Terms, error) {
	aim, slope, landed := slices.Clone(p.w), make([]float64, len(p.w)), make([]float64, len(p.w))
	kernel.AddScaled(aim, -alpha, p.gradient)
	best, err := p.meter.Gradient(ctx, slope, aim)
	if err != nil {
		return Terms{}, err
	}
	terms := Terms{Gradient: p.value - best}
	for _, e := range p.errors {
		kernel.Combine(landed, 1, aim, -alpha, e)
		value, err := p.meter.Value(ctx, landed)
		if err != nil {
			return Terms{}, err
		}
		// The part that is linear in e has the mean 0, but over a few batches it would drown the rest.
		terms.Variance += p.weight * (value - best + alpha*kernel.Dot(slope, e))
	}
	return terms, nil
}
