package solvers_test

import (
	"fmt"
	"slices"
	"testing"

	"sgdtui/data"
	"sgdtui/network"
	"sgdtui/solvers"
)

// oneHot is a sparse set whose values are all 1.
func oneHot(rows, features int) *data.Set {
	_, set := twins(rows, features, 2, 0.2)
	set.Sparse.Value = slices.Repeat([]float64{1}, len(set.Sparse.Value))
	return set
}

// A wrapper makes the same steps go the general way, one block of gradients at a time. The first
// steps of the decay take all of the weights away by l2, and more. The runs outlast several flushes.
func TestALinearModelsKernelTakesTheGeneralSteps(t *testing.T) {
	dense, sparse := twins(50, 30, 2, 0.2)
	regression := *sparse
	regression.Classes = nil
	for name, model := range map[string]struct {
		set  *data.Set
		loss network.Loss
	}{
		"dense": {dense, network.Logistic}, "one-hot": {oneHot(50, 30), network.Logistic},
		"hinge": {sparse, network.Hinge}, "regression": {&regression, network.Squared},
		"squared hinge": {sparse, network.SquaredHinge}, "huber": {&regression, network.Huber},
		"counts": {&regression, network.Poisson},
	} {
		for variant, steps := range []string{
			"step=0.01,batch=1", "step=0.03,batch=3", "step=4,schedule=inverse,tau=1,batch=2",
		} {
			if model.loss == network.Poisson && variant == 2 {
				continue // e^z overflows at such a step
			}
			problem := must(network.New(network.Model{
				Loss: model.loss, L2: float64(variant) / 4, PenalizeBias: variant == 2,
			}, model.set))
			plain := solvers.Setup{Problem: problem, Start: problem.InitialWeights(1)}
			wrapped := solvers.Setup{Problem: spy{problem, new([]int32)}, Start: plain.Start}
			for _, method := range []string{"sgd:", "asgd:", "saga:", "sag:", "svrg:inner=300,"} {
				what, cut := fmt.Sprint(name, " ", method, steps), start(t, plain, method+steps)
				got := advance(t, start(t, plain, method+steps), 700)
				near(t, what, got, advance(t, start(t, wrapped, method+steps), 700), 1e-10)
				for range 6 {
					advance(t, cut, 101)
					cut = cut.Clone()
				}
				if !slices.Equal(advance(t, cut, 94), got) {
					t.Errorf("%s depends on how the run is cut and cloned", what)
				}
			}
		}
	}
}

func TestSDCAIgnoresHowItsRunIsCut(t *testing.T) {
	setup := setupOn(oneHot(50, 30), 0.01)
	for _, method := range []string{"sdca:batch=1", "sdca:batch=7", "sdca:batch=50"} {
		cut := start(t, setup, method)
		for range 119 {
			advance(t, cut, 1)
		}
		if !slices.Equal(advance(t, cut, 1), advance(t, start(t, setup, method), 120)) {
			t.Errorf("%s depends on how the run is cut", method)
		}
	}
}
