package figure

import (
	"fmt"
	"math"
	"strings"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race"
)

// kind is how a quantity behaves, which decides how it is drawn.
type kind int

const (
	cost    kind = iota // lower is better, and a diverging run takes it to infinity
	share               // from 0 to 1, higher is better
	setting             // holds its value until the next row
	count
)

// quantity is a column that can go on an axis.
type quantity struct {
	column race.Column
	label  string
	kind   kind
}

var xQuantities = []quantity{
	{race.Iteration, "Iterations", count},
	{race.Epochs, "Epochs", count},
	{race.Seconds, "Seconds", count},
	{race.GradEvals, "Gradient evaluations", count},
}

var yQuantities = []quantity{
	{race.Gap, "Optimality gap", cost},
	{race.TrainLoss, "Training loss", cost},
	{race.Objective, "Objective", cost},
	{race.ValLoss, "Validation loss", cost},
	{race.TrainAccuracy, "Training accuracy", share},
	{race.ValAccuracy, "Validation accuracy", share},
	{race.StepSize, "Step size", setting},
	{race.BatchSize, "Batch size", setting},
	{race.GradNorm, "Gradient norm", cost},
	{race.GradVariance, "Gradient variance", cost},
	{race.GradBias, "Gradient bias", cost},
	{race.Distance, "Squared distance to w*", cost},
	{race.Nonzeros, "Non-zero weights", count},
}

func (q quantity) logByDefault() bool { return q.kind == cost || q.kind == setting }

// afterDivergence is what a diverged seed counts as: the worst, where the quantity has a worst.
func (q quantity) afterDivergence() float64 {
	switch q.kind {
	case cost:
		return math.Inf(1)
	case share:
		return math.Inf(-1)
	default:
		return number.Absent()
	}
}

func lookUp(name, role string, among []quantity) (quantity, error) {
	for _, q := range among {
		if q.column.String() == name {
			return q, nil
		}
	}
	return quantity{}, fmt.Errorf("unknown %s %q; choose from %s", role, name, names(among))
}

func names(quantities []quantity) string {
	var list []string
	for _, q := range quantities {
		list = append(list, q.column.String())
	}
	return strings.Join(list, ", ")
}

// filled is those of the quantities that the table has values for.
func (t *Table) filled(quantities []quantity) (kept []quantity) {
	for _, q := range quantities {
		if t.has(q.column) {
			kept = append(kept, q)
		}
	}
	return kept
}
