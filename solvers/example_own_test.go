package solvers_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"slices"

	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// An objective of your own: the robust line through some points, one of which is far off.
func ExampleFuncs() {
	xs, ys := []float64{0, 1, 2, 3, 4, 5, 6}, []float64{1, 3, 5, 70, 9, 11, 13}
	problem, err := solvers.Funcs{
		Samples: len(xs), Dim: 2,
		Sample: func(gradient, w []float64, i int) float64 {
			miss := w[0]*xs[i] + w[1] - ys[i]
			loss := math.Hypot(0.1, miss) // a smooth |miss|
			gradient[0], gradient[1] = miss/loss*xs[i], miss/loss
			return loss
		},
	}.Problem()
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	settings, _ := solvers.Parse("saga:batch=1,step=0.002")
	solver, err := solvers.New(ctx, solvers.Setup{Problem: problem, Start: []float64{0, 0}}, settings)
	if err != nil {
		log.Fatal(err)
	}
	if err := solver.Run(ctx, solvers.Epochs(2000, len(xs))); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", solver.Weights(nil))
	// Output: [2.0 1.0]
}

// signSGD moves each weight by the step, against the sign of its derivative.
type signSGD struct {
	engine.PlainEstimate // its gradient estimate is SGD's, so a Meter can give its variance
	g                    []float64
}

func (r *signSGD) Step(it *solvers.Iteration) error {
	w := it.W()
	if err := it.Grad(r.g, w, it.Sample(it.BatchSize())); err != nil {
		return err
	}
	for j, slope := range r.g {
		w[j] -= math.Copysign(it.Alpha(), slope)
	}
	return nil
}

func (r *signSGD) Clone() solvers.Rule { return &signSGD{g: slices.Clone(r.g)} }

func init() {
	solvers.Register(&solvers.Method{
		Name: "sign", Summary: "SGD along the gradient's signs",
		Options: engine.BatchOptions(engine.Inverse),
		Start:   func(it *solvers.Iteration) solvers.Rule { return &signSGD{g: it.NewVector()} },
	})
}

// A method of your own, registered above, gets an automatic step and is billed like any other.
func ExampleRegister() {
	problem, _ := solvers.Funcs{Samples: 100, Dim: 1, Sample: func(gradient, w []float64, i int) float64 {
		gradient[0] = w[0] - 3 - float64(i%5-2)/10
		return gradient[0] * gradient[0] / 2
	}}.Problem()
	ctx := context.Background()
	settings, _ := solvers.Parse("sign:batch=5")
	solver, err := solvers.New(ctx, solvers.Setup{Problem: problem, Start: []float64{0}}, settings)
	if err != nil {
		log.Fatal(err)
	}
	if err := solver.Run(ctx, solvers.Iterations(20_000)); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f after %g sample gradients\n", solver.Weights(nil), solver.Evals())
	// Output: [3.0] after 100000 sample gradients
}
