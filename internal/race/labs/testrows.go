package labs

import (
	"math"
	"slices"

	"sgdtui/internal/sample"
)

// TestScore is how some weights do on the test rows. It is no column of a [metrics.Row], so that nothing
// which watches a run, or chooses among runs, can see it.
type TestScore struct {
	Loss     float64 `toml:"loss"`
	Accuracy float64 `toml:"accuracy"` // NaN if there are no classes
}

// TestRows is their number.
func (lab *Lab) TestRows() int { return lab.split.Test.Rows() }

// tested is the latest score, which a run's table and its last sentence both ask for.
type tested struct {
	weights []float64
	score   TestScore
}

// Test scores weights, which must not change afterwards, on the test rows. It is nil if there are none.
func (lab *Lab) Test(w []float64) *TestScore {
	if lab.test == nil {
		return nil
	}
	if last := lab.lastTested.Load(); last != nil && slices.Equal(last.weights, w) {
		return new(last.score)
	}
	rows := lab.TestRows()
	score := lab.score(lab.test, w, sample.Spread(rows, rows))
	mean := &TestScore{Loss: score.Loss / float64(rows), Accuracy: math.NaN()}
	if lab.Classifies() {
		mean.Accuracy = float64(score.Correct) / float64(rows)
	}
	lab.lastTested.Store(&tested{w, *mean})
	return mean
}
