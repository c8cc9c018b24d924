package solvers_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"sgdtui/data"
	"sgdtui/network"
	"sgdtui/solvers"
)

// Large batches stamp the weights that they read, and small ones do not. Each must be able to
// follow the other.
func TestLazyStepsSurviveAChangeOfBatch(t *testing.T) {
	dense, sparse := twins(80, 20_000, 2, 10.0/20_000)
	eager := start(t, setupOn(dense, 0.01), "saga:step=0.5,batch=1")
	lazy := start(t, setupOn(sparse, 0.01), "saga:step=0.5,batch=1")
	for _, edit := range []string{"batch=40", "batch=2", "batch=40"} {
		advance(t, eager, 10)
		advance(t, lazy, 10)
		changed := must(lazy.Settings().Apply(edit))
		if eager.Change(t.Context(), changed) != nil || lazy.Change(t.Context(), changed) != nil {
			t.Fatal("cannot change to ", edit)
		}
		near(t, edit, advance(t, lazy, 10), advance(t, eager, 10), 1e-9)
	}
}

// The sparse run is also cut into other calls, measured and replaced by its clone. A third run, left
// alone, must end on its very bits.
func TestLazyStepsSurviveAnyEdits(t *testing.T) {
	methods := []string{
		"sgd", "sgd-ds", "asgd:start=3", "saga", "sag", "svrg:inner=9", "svrg:inner=9,option=b",
		"svrg:inner=9,option=c", "dynamic:growth=1.1", "sarah", "coordinate",
	}
	edits := []string{
		"step=0.02", "step=0.3", "step=1.9", "batch=1", "batch=3", "batch=35", "batch=60", "schedule=inverse",
		"sampling=shuffle",
	}
	penalties := []string{"none", "l1=0.004", "tikhonov=0.2", "group=0.004"}
	for seed := range uint64(48) {
		random := rand.New(rand.NewPCG(seed, 1))
		dense, sparse := twins(60, 1500, 2+int(seed%3/2), 4.0/1500)
		var setups [3]solvers.Setup
		var runs [3]*solvers.Solver
		for i, set := range []*data.Set{dense, sparse, sparse} {
			problem := must(network.New(network.Model{
				Loss: network.Logistic, L2: 0.3 * float64(seed/12%2), PenalizeBias: seed >= 24,
			}, set))
			setups[i] = solvers.Setup{
				Problem: problem, Penalty: must(solvers.ParsePenalty(penalties[seed%4])),
				Start: problem.InitialWeights(7),
			}
			runs[i] = start(t, setups[i], "saga:step=0.1,batch=1")
		}
		for range 20 {
			next, err := runs[0].Settings().Apply(edits[random.IntN(len(edits))])
			if random.IntN(4) == 0 {
				next, err = must(solvers.Parse(methods[random.IntN(len(methods))])).Apply("step=0.1")
			}
			if err != nil || next.Method().CheckPenalty(setups[0].Penalty) != nil {
				continue
			}
			for _, s := range runs {
				if err := s.Change(t.Context(), next); err != nil {
					t.Fatal(err)
				}
			}
			first, rest := random.IntN(6), random.IntN(8)
			advance(t, runs[1], first)
			measure(t, setups[1], runs[1])
			runs[1] = runs[1].Clone()
			got := advance(t, runs[1], rest)
			near(t, fmt.Sprint("seed ", seed, " at ", next), got, advance(t, runs[0], first+rest), 1e-9)
			if !slices.Equal(got, advance(t, runs[2], first+rest)) || t.Failed() {
				t.Fatalf("seed %d parts at %s", seed, next)
			}
		}
	}
}
