package solvers_test

import (
	"context"
	"fmt"
	"log"

	"sgdtui/data"
	"sgdtui/network"
	"sgdtui/solvers"
)

// SAGA's variance vanishes as it converges, and SGD's does not.
func Example() {
	ctx := context.Background()
	split, err := data.Load(ctx, data.Options{Source: "logistic", Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	problem, err := network.New(network.Model{Loss: network.Logistic, L2: 0.01}, split.Train)
	if err != nil {
		log.Fatal(err)
	}
	setup := solvers.Setup{Problem: problem, Seed: 1, Start: problem.InitialWeights(1)}
	meter := solvers.NewMeter(problem, nil)

	for _, method := range []string{"sgd:batch=5", "saga:batch=5"} {
		settings, err := solvers.Parse(method)
		if err != nil {
			log.Fatal(err)
		}
		solver, err := solvers.New(ctx, setup, settings)
		if err != nil {
			log.Fatal(err)
		}
		if err := solver.Run(ctx, solvers.Iterations(20_000)); err != nil {
			log.Fatal(err)
		}
		m, _ := meter.Measure(ctx, solver) // it fails only if ctx ends
		fmt.Printf("%s: objective %.3f, variance %.3f\n", method, m.Objective, m.Variance)
	}
	// Output:
	// sgd:batch=5: objective 0.432, variance 0.214
	// saga:batch=5: objective 0.432, variance 0.000
}

func ExampleParse() {
	settings, err := solvers.Parse("sgd:step=0.5,schedule=inverse,tau=10")
	if err != nil {
		log.Fatal(err)
	}
	schedule := settings.Schedule()
	fmt.Println(schedule.At(1), schedule.At(11))
	// Output: 0.5 0.25
}
