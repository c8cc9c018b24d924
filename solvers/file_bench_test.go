package solvers_test

import (
	"os"
	"testing"

	"sgdtui/network"
	"sgdtui/solvers"
)

// BenchmarkMethodFiles times an iteration of each file beside Adam in Go.
func BenchmarkMethodFiles(b *testing.B) {
	adam := must(solvers.Compile("adam.star", string(must(os.ReadFile("methods/adam.star")))))
	for _, c := range []struct {
		name, batch string
		features    int
		model       network.Model
	}{
		{"lecture", "10", 3, network.Model{Hidden: []int{4, 4}, Activation: network.Sigmoid, Loss: network.Squared}},
		{"image", "64", 784, network.Model{Hidden: []int{128}, Activation: network.ReLU, Loss: network.Logistic}},
	} {
		set, _ := twins(800, c.features, 2, 1)
		problem := must(network.New(c.model, set))
		setup := solvers.Setup{Problem: problem, Start: problem.InitialWeights(7)}
		for name, method := range map[string]string{
			"go-adam": "adam", "adam": adam.ID, "momentum": "momentum", "rmsprop": "rmsprop",
			"accelerated": "accelerated", "olbfgs": "olbfgs", "muon": "muon",
		} {
			b.Run(c.name+"/"+name, func(b *testing.B) {
				s := start(b, setup, method+":step=1e-4,batch="+c.batch)
				b.ReportAllocs()
				b.ResetTimer()
				advance(b, s, b.N)
			})
		}
	}
}
