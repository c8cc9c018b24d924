package charts

import (
	"testing"

	"sgdtui/internal/race/metrics"
)

func TestTheNumberOfRowsFollowsFromTheWorkAtTheEnd(t *testing.T) {
	var start, end row
	end.values[metrics.GradEvals], end.values[metrics.Epochs] = 500, 2.5
	if got := (&recordedLane{runs: [][]row{{start, end}}}).samples(); got != 200 {
		t.Errorf("got %g", got)
	}
}
