package solvers_test

import "testing"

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
