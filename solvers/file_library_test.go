package solvers_test

import (
	"testing"

	"sgdtui/network"
	"sgdtui/solvers"
)

func TestTheLibrarysFastMethodsReachTheMinimiser(t *testing.T) {
	setup, best := ridge(t, "10")
	for _, method := range []string{
		"sarah", "page", "lsvrg", "katyusha", "katyusha:batch=1", "fista", "newton", "newton:sample=0.2,growth=1",
	} {
		near(t, method, runEpochs(t, start(t, setup, method), 400), best, 1e-6)
	}
}

func TestAccelerationPaysWhenIllConditioned(t *testing.T) {
	setup, _ := ridge(t, "1000")
	objective := func(method string, epochs float64) float64 {
		s := start(t, setup, method)
		runEpochs(t, s, epochs)
		return measure(t, setup, s).Objective
	}
	least := objective("newton", 400)
	for fast, slow := range map[string]string{"katyusha": "svrg", "fista": "gd"} {
		if ahead, behind := objective(fast, 200)-least, objective(slow, 200)-least; !(ahead < behind/10) {
			t.Errorf("%s has a gap of %g, and %s of %g", fast, ahead, slow, behind)
		}
	}
}

func TestAcceleratedDoesNotWorsenWithTime(t *testing.T) {
	setup, best := ridge(t, "10")
	least := must(solvers.NewMeter(setup.Problem, nil).Gradient(t.Context(), make([]float64, len(best)), best))
	s := start(t, setup, "accelerated")
	gapFrom := func(epochs float64) (mean float64) {
		for i := range 40 {
			runEpochs(t, s, epochs+float64(i))
			mean += (measure(t, setup, s).Objective - least) / 40
		}
		return mean
	}
	if early, late := gapFrom(20), gapFrom(3000); !(late < early) {
		t.Errorf("the gap has grown from %g to %g", early, late)
	}
}

func TestNewtonNeverClimbs(t *testing.T) {
	set, _ := twins(90, 4, 2, 1)
	for _, model := range []network.Model{
		{Loss: network.Hinge, L2: 0.05}, {Loss: network.Hinge}, {Loss: network.Logistic},
		{Hidden: []int{5}, Activation: network.ReLU, Loss: network.Logistic},
		{Hidden: []int{3, 3}, Activation: network.Sigmoid, Loss: network.Squared},
	} {
		problem := must(network.New(model, set))
		setup := solvers.Setup{Problem: problem, Start: problem.InitialWeights(1)}
		s := start(t, setup, "newton:sample=30")
		first := measure(t, setup, s).Objective
		last := first
		for range 40 {
			advance(t, s, 1)
			now := measure(t, setup, s).Objective
			if !(now <= last+1e-15) || s.Diverged() {
				t.Fatalf("on %+v the objective goes from %g to %g", model, last, now)
			}
			last = now
		}
		if !(last < 0.8*first) {
			t.Errorf("on %+v the objective goes only from %g to %g", model, first, last)
		}
	}
}
