package metrics

import (
	"math"
	"slices"
	"testing"
)

func TestThinningKeepsSpikesEventsAndTheNewestRows(t *testing.T) {
	var h History
	for i := range MaxRows - 1 {
		h.Append(&Row{Iteration: float64(i), Objective: 1})
	}
	h[Objective][1234], h[Objective][4321], h[ValLoss][5555] = 9, 0.1, math.NaN()
	thin := h.Thinned(MaxRows, func(iteration int64) bool { return iteration == 777 })
	for _, iteration := range []float64{0, 777, 1234, 4321, 5555, 9000, MaxRows - 2} {
		if !slices.Contains(thin[Iteration], iteration) {
			t.Errorf("row %g is gone", iteration)
		}
	}
	if thin.Len() > MaxRows/2 || !slices.IsSorted(thin[Iteration]) {
		t.Errorf("%d rows are left", thin.Len())
	}
}
