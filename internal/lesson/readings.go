package lesson

import (
	"context"
	"fmt"
	"math"
	"slices"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/lesson/formula"
	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/theory"
	"sgdtui/internal/theory/descent"
)

// readings are what formulas can read of a race. What the race lacks is a curve with no points.
type readings struct {
	ctx   context.Context
	frame *race.Frame
	x     metrics.Column
	mean  bool // over the seeds, as the theory view draws; otherwise their median

	verdicts []theory.Verdict
}

// derived are a lane's quantities that are not columns. Each gets the lane's place in the frame.
var derived = map[string]func(r *readings, at int) formula.Curve{
	"bound":         func(r *readings, at int) formula.Curve { return r.along(r.verdict(at).Bound) },
	"of_bound":      (*readings).shareOfBound,
	"noise_floor":   func(r *readings, at int) formula.Curve { return formula.Number(r.verdict(at).Floor) },
	"fitted":        func(r *readings, at int) formula.Curve { return formula.Number(r.verdict(at).Rate) },
	"gradient_term": termOf(func(t descent.Terms) float64 { return t.Gradient }),
	"variance_term": termOf(func(t descent.Terms) float64 { return t.Variance }),
	"wrong_zeros":   (*readings).wrongZeros,
	"delta":         (*readings).deltas,
	"weights":       (*readings).weights,
	"edited":        (*readings).lastEdit,
}

func (r *readings) read(name string, lane int) (formula.Curve, error) {
	at := r.place(lane)
	switch {
	case name == "n":
		return formula.Number(float64(r.frame.Lab.Samples())), nil
	case name == "parameters":
		return formula.Number(float64(r.frame.Lab.Train.Shape().Dim)), nil
	case at < 0:
		return formula.Curve{}, nil
	}
	if column, isColumn := metrics.Named(name); isColumn {
		return r.column(at, column), nil
	}
	if derive := derived[name]; derive != nil {
		return derive(r, at), nil
	}
	settings := r.frame.Lanes[at].Settings
	if !settings.Method().Has(name) {
		return formula.Number(math.NaN()), nil
	}
	return formula.Number(settings.Number(name)), nil
}

// place is −1 for a lane that the frame lacks.
func (r *readings) place(lane int) int {
	return slices.IndexFunc(r.frame.Lanes, func(l race.LaneFrame) bool { return l.Number == lane })
}

func (r *readings) parting(lane, reference int, tolerance float64) (string, error) {
	a, b := r.place(lane), r.place(reference)
	if a < 0 || b < 0 {
		return fmt.Sprintf("It compares lanes %d and %d, and the race lacks one", lane, reference), nil
	}
	parting, err := r.frame.FindParting(r.ctx, r.frame.Lanes[a].Lane, r.frame.Lanes[b].Lane, tolerance)
	if parting == nil {
		return "", err
	}
	names, how := r.frame.LaneNames(), "are not finite"
	if number.IsFinite(parting.Share) {
		how = "differ by " + format.Digits(100*parting.Share, 2) + "% of their length"
	}
	const sentence = "%s parts from %s at iteration %d, where the weights %s"
	return fmt.Sprintf(sentence, names[a], names[b], parting.Iteration, how), nil
}

// weights are the first seed's, against their place from 1.
func (r *readings) weights(at int) (curve formula.Curve) {
	for j, w := range r.frame.Lanes[at].Runs[0].Weights {
		addPoint(&curve, float64(j+1), w)
	}
	return curve
}

// lastEdit is the x at which the lane was last edited, or 0.
func (r *readings) lastEdit(at int) formula.Curve {
	lane := &r.frame.Lanes[at]
	iteration := config.StretchAt(lane.Stretches(), lane.Iteration()).From
	along := formula.Curve{X: lane.Median.Rows[metrics.Iteration], Y: lane.Median.Rows[r.x]}
	return formula.Number(along.At(float64(iteration)))
}

func (r *readings) column(at int, y metrics.Column) (curve formula.Curve) {
	summary := &r.frame.Lanes[at].Median
	if r.mean {
		summary = &r.frame.Lanes[at].Mean
	}
	for i, value := range summary.Rows[y] {
		if summary.Rows[metrics.Iteration][i] < summary.Now[metrics.Iteration] {
			addPoint(&curve, summary.Rows[r.x][i], value)
		}
	}
	addPoint(&curve, summary.Now[r.x], summary.Now[y])
	return curve
}

func addPoint(curve *formula.Curve, x, y float64) {
	if !number.IsAbsent(y) {
		curve.X, curve.Y = append(curve.X, x), append(curve.Y, y)
	}
}

func (r *readings) verdict(at int) (none theory.Verdict) {
	if r.verdicts == nil {
		r.verdicts, _ = r.frame.Verdicts(r.ctx)
	}
	if r.verdicts == nil {
		return none // Conclude reports the context's error
	}
	return r.verdicts[at]
}

func (r *readings) axisOf(s theory.Series) []float64 {
	return [][]float64{s.Iteration, s.Epochs, s.Seconds}[r.x]
}

// along leaves out the gaps that edits make in a bound.
func (r *readings) along(s theory.Series) (curve formula.Curve) {
	for i, x := range r.axisOf(s) {
		if number.IsFinite(s.Y[i]) {
			addPoint(&curve, x, s.Y[i])
		}
	}
	return curve
}

// shareOfBound is the mean over its bound. A bound may start at the mean itself, to rounding.
func (r *readings) shareOfBound(at int) formula.Curve {
	v := r.verdict(at)
	shares, measured := r.along(v.Bound), formula.Curve{X: r.axisOf(v.Measured), Y: v.Measured.Y}
	for i, x := range shares.X {
		shares.Y[i] = number.Round(measured.At(x)/shares.Y[i], 12)
	}
	return shares
}

// wrongZeros counts the first seed's weights that are 0 where the optimum's are not, or the reverse.
func (r *readings) wrongZeros(at int) formula.Curve {
	if r.frame.Optimum == nil || r.frame.Optimum.Weights == nil {
		return formula.Curve{}
	}
	count := 0.0
	for j, w := range r.frame.Lanes[at].Runs[0].Weights {
		if (w == 0) != (r.frame.Optimum.Weights[j] == 0) {
			count++
		}
	}
	return formula.Number(count)
}

// deltas is the size of δ against the layer, at the first seed's weights.
func (r *readings) deltas(at int) (curve formula.Curve) {
	for l, size := range r.frame.Lab.Deltas(r.ctx, r.frame.Lanes[at].Runs[0].Weights) {
		addPoint(&curve, float64(l+1), size)
	}
	return curve
}

// termOf measures a part of a plain step's expected decrease, at the first seed's start and where it stands.
func termOf(part func(descent.Terms) float64) func(*readings, int) formula.Curve {
	return func(r *readings, at int) (curve formula.Curve) {
		lane := &r.frame.Lanes[at]
		measure := func(w []float64, row metrics.Row) {
			sampling := lane.Settings.Sampling(r.frame.Spec.Sampling)
			point, err := descent.At(r.ctx, r.frame.Lab.Train, w, int(row[metrics.BatchSize]), sampling)
			if err != nil {
				return // Conclude reports the context's error
			}
			if terms, err := point.Terms(r.ctx, row[metrics.StepSize]); err == nil {
				addPoint(&curve, row[r.x], part(terms))
			}
		}
		run := &lane.Runs[0]
		if len(lane.Trail) > 0 && run.Rows.Len() > 0 {
			measure(lane.Trail[0].Weights, run.Rows.Row(0))
		}
		measure(run.Weights, run.Now)
		return curve
	}
}
