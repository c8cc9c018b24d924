package theory

import (
	"math"
	"sort"
)

// Verdict is what a lane's theorem says of it, since its last edit.
type Verdict struct {
	Lane               int
	Theorem, Statement string // the statement is empty where a condition fails
	Conditions         []Condition
	Given              []string // the values of their letters, such as "α = 0.1"
	Symbols            []Symbol // every one in the statement and the conditions
	Applies            bool     // there is a theorem, and every condition holds

	Quantity string
	// Measured is the mean over seeds. Bound is broken by a NaN at each edit.
	Measured, Bound   Series
	Floor             float64 // NaN if the bound has none
	Predicted, Fitted string  // rates; empty where there is none
	Rate              float64 // the slope or factor in Fitted; NaN if it has none
}

// Series is values along a race, on each of its x axes.
type Series struct{ Iteration, Epochs, Seconds, Y []float64 }

func (s *Series) add(at Point, y float64) {
	s.Iteration, s.Epochs = append(s.Iteration, at.Iteration), append(s.Epochs, at.Epochs)
	s.Seconds, s.Y = append(s.Seconds, at.Seconds), append(s.Y, y)
}

// Explain gives the verdict on a lane with these stretches, from its mean at one or more points.
func (c *Constants) Explain(stretches []Stretch, points []Point) Verdict {
	f := c.Follow(stretches)
	bounds, starts := map[quantity]*Series{}, make([]float64, len(points))
	for i, point := range points {
		before := f.claim
		value, of := f.Bound(point)
		series := bounds[f.claim.quantity]
		if series == nil {
			series = &Series{}
			bounds[f.claim.quantity] = series
		}
		if f.claim != before && len(series.Y) > 0 {
			series.add(point, math.NaN())
		}
		starts[i] = f.from
		if of != "" {
			series.add(point, value)
		}
	}

	last := f.claim
	v := Verdict{
		Theorem: last.theorem, Conditions: last.conditions, Given: last.given, Symbols: last.symbols(),
		Applies:  last.statement != "" && last.holds(),
		Quantity: last.quantity.title, Bound: *bounds[last.quantity], Floor: math.NaN(),
	}
	for _, point := range points {
		v.Measured.add(point, last.quantity.at(point))
	}
	if last.quantity == meanSquaredGradient {
		v.Measured.Y = runningMean(v.Measured.Iteration, v.Measured.Y, starts)
	}
	if v.Applies {
		v.Statement, v.Floor, v.Predicted = last.statement, last.floor, last.rate.String()
	}
	since := sort.SearchFloat64s(v.Measured.Iteration, f.from)
	v.Rate, v.Fitted = last.fit(v.Measured.Iteration[since:], v.Measured.Y[since:], c)
	return v
}

// runningMean averages the values over the iterations from each row's start up to it. A row stands
// for the iterations until the next.
func runningMean(iterations, values, starts []float64) []float64 {
	means, total := make([]float64, len(values)), 0.0
	for i := range values {
		if i == 0 || starts[i] != starts[i-1] {
			means[i], total = values[i], values[i]*(iterations[i]-starts[i])
			continue
		}
		total += values[i-1] * (iterations[i] - iterations[i-1])
		means[i] = total / (iterations[i] - starts[i])
	}
	return means
}
