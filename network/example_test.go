package network_test

import (
	"context"
	"fmt"
	"log"

	"sgdtui/data"
	"sgdtui/network"
	"sgdtui/solvers"
)

// A 2-2-1 ReLU network that computes exclusive or, with its weights set by hand.
func Example() {
	set := &data.Set{
		Features: 2, Dense: []float64{0, 0, 0, 1, 1, 0, 1, 1},
		Targets: []float64{0, 1, 1, 0},
	}
	problem, err := network.New(network.Model{Hidden: []int{2}, Activation: network.ReLU, Loss: network.Squared}, set)
	if err != nil {
		log.Fatal(err)
	}
	w := make([]float64, problem.Shape().Dim)
	hidden, output := problem.Layers()[0], problem.Layers()[1]
	for unit := 1; unit <= 2; unit++ {
		w[hidden.Index(unit, 1)], w[hidden.Index(unit, 2)] = 1, 1
	}
	w[hidden.Index(2, 0)] = -1 // input 0 is the bias
	w[output.Index(1, 1)], w[output.Index(1, 2)] = 1, -2

	rows := []int32{0, 1, 2, 3}
	fmt.Println(problem.Outputs(w, rows), problem.Score(w, rows).Loss)
	// Output: [0 1 1 0] 0
}

// A small convolutional network learns to tell four shapes apart, and then names some that it has not seen.
func Example_convolution() {
	ctx := context.Background()
	split, err := data.Load(ctx, data.Options{Source: "shapes", Validation: 0.2})
	if err != nil {
		log.Fatal(err)
	}
	model := network.Model{
		ImageLayers: []network.ImageLayer{{Side: 5, Filters: 8}, {Side: 2}, {Side: 3, Filters: 8}, {Side: 8}},
		Image:       data.Image{Height: 16, Width: 16, Channels: 1},
		Activation:  network.ReLU, Loss: network.Logistic, Float32: true,
	}
	problem, err := network.New(model, split.Train)
	if err != nil {
		log.Fatal(err)
	}
	adam, err := solvers.Parse("adam:step=0.01,batch=20")
	if err != nil {
		log.Fatal(err)
	}
	solver, err := solvers.New(ctx, solvers.Setup{Problem: problem, Start: problem.InitialWeights(1)}, adam)
	if err != nil {
		log.Fatal(err)
	}
	if err := solver.Run(ctx, solvers.Iterations(400)); err != nil {
		log.Fatal(err)
	}

	prediction, err := model.Predict(solver.Weights(nil), len(split.Train.Classes), split.Val)
	if err != nil {
		log.Fatal(err)
	}
	right := 0
	for i, class := range prediction.Classes {
		if class == int(split.Val.Targets[i]) {
			right++
		}
	}
	fmt.Println("over 90% are right:", right > split.Val.Rows()*9/10)
	// Output: over 90% are right: true
}
