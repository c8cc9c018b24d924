package metrics

import (
	"fmt"
	"math"
	"testing"
)

func TestSummarizeGivesQuartilesAndCountsADivergedSeedAsWorst(t *testing.T) {
	var runs []Curve
	for _, value := range []float64{40, 10, 30, 20, 1} {
		run := Curve{Now: Row{Iteration: 2, Epochs: 2, Objective: value}}
		run.Rows.Append(&Row{Objective: value})
		runs = append(runs, run)
	}
	runs[4].Now = Row{Iteration: 1, Epochs: 1, Objective: math.NaN(), Diverged: 1}
	s := Summarize(runs)
	got := fmt.Sprint(s.Low.Rows[Objective], s.Median.Rows[Objective], s.High.Rows[Objective], s.Mean.Rows[Objective],
		s.Low.Now[Objective], s.Median.Now[Objective], s.High.Now[Objective], s.Mean.Now[Objective], s.Mean.Now[Epochs])
	if want := "[10] [20] [30] [20.2] 20 30 40 +Inf 2"; got != want {
		t.Errorf("the summary is %s, want %s", got, want)
	}
}
