package modelfile

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"sgdtui/internal/format"
	"sgdtui/network"
)

// Score says how well the predictions meet the rows' targets, as [data.Encoding.ReadLabelled] gives them, beside
// the best constant answer. It is empty if no row has a label that the model could have given.
func (m *Model) Score(targets []float64, p *network.Prediction) string {
	if m.Encoding.Target.Classes == nil {
		return m.scoreAmounts(targets, p)
	}
	sizes, commonest := make([]int, len(m.Encoding.Target.Classes)), 0
	var labelled, right, unknown int
	for i, y := range targets {
		if math.IsNaN(y) {
			continue
		}
		labelled++
		class := int(y)
		if class < 0 {
			unknown++
			continue
		}
		if class == p.Classes[i] {
			right++
		}
		sizes[class]++
		commonest = max(commonest, sizes[class])
	}
	if labelled == unknown {
		return ""
	}
	share := func(rows int) string { return format.Percent(float64(rows) / float64(labelled)) }
	score := fmt.Sprintf("accuracy %s on %s; the commonest class is %s of them",
		share(right), format.Counted(labelled, "labelled row"), share(commonest))
	if unknown > 0 {
		score += fmt.Sprintf(", and %s of a class that training lacked", share(unknown))
	}
	return score
}

func (m *Model) scoreAmounts(targets []float64, p *network.Prediction) string {
	var labels []float64
	squares := 0.0
	for i, y := range targets {
		if !math.IsNaN(y) {
			miss := m.Encoding.Target.Value(p.Values[i]) - y
			labels = append(labels, y)
			squares += miss * miss
		}
	}
	if labels == nil {
		return ""
	}
	return fmt.Sprintf("root mean squared error %s on %s; their own mean would give %s",
		format.Digits(math.Sqrt(squares/float64(len(labels))), 4), format.Counted(len(labels), "labelled row"),
		format.Digits(stat.PopStdDev(labels, nil), 4))
}
