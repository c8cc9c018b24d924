package race

import (
	"context"
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/internal/kernel/parallel"
	"sgdtui/internal/theory/optimum"
	"sgdtui/network"
	"sgdtui/solvers"
)

// A pass over more than largePass multiply-adds is too slow to take often, so the rows between a
// run's first and last come from subsampleRows fixed rows.
const (
	largePass     = 5e8
	subsampleRows = 2000
)

// gauge is the rows on which a measurement is taken.
type gauge struct {
	meter     *solvers.Meter
	valRows   []int32
	cost      float64 // multiply-adds
	estimated bool
}

func newGauges(train, val *network.Problem) (exact, sampled gauge) {
	shape := train.Shape()
	build := func(most int) gauge {
		rows := solvers.SpreadRows(shape.Samples, most)
		g := gauge{meter: solvers.NewMeter(train, rows), estimated: len(rows) < shape.Samples}
		g.cost = float64(len(rows))*float64(shape.RowCost) + 32*float64(shape.Dim)
		if val != nil {
			g.valRows = solvers.SpreadRows(val.Set().Rows(), most)
		}
		return g
	}
	exact = build(1 << 31)
	if exact.cost <= largePass || shape.Samples <= 2*subsampleRows {
		return exact, exact
	}
	return exact, build(subsampleRows)
}

// Large reports whether rows between a run's first and last are estimated.
func (lab *Lab) Large() bool { return lab.sampled.estimated }

// Measure takes a solver's exact measurements. Iteration and Seconds are left at 0, and Gap and
// Distance apply only if the optimum is known by now.
func (lab *Lab) Measure(ctx context.Context, s *solvers.Solver) (Row, error) {
	return lab.measure(ctx, s, s.Weights(nil), lab.exact, lab.KnownOptimum())
}

func (lab *Lab) measure(ctx context.Context, s *solvers.Solver, w []float64, g gauge, best *optimum.Result) (Row, error) {
	m, err := g.meter.Measure(ctx, s)
	if err != nil {
		return Row{}, err
	}
	row := absentRow()
	row[Iteration], row[Seconds] = 0, 0
	row[Objective], row[TrainLoss], row[GradNorm] = m.Objective, m.Loss, m.GradNorm
	lab.position(&row, s)
	row[GradVariance], row[GradBias] = m.Variance, absentIfNaN(m.Bias)
	row[Nonzeros], row[Estimated] = float64(m.Nonzeros), flag(g.estimated)
	classifies := lab.Train.Set().Classes != nil
	if classifies {
		row[TrainAccuracy] = m.Accuracy
	}
	if lab.Val != nil {
		score, rows := lab.validate(w, g.valRows), float64(len(g.valRows))
		row[ValLoss] = score.Loss / rows
		if classifies {
			row[ValAccuracy] = float64(score.Correct) / rows
		}
	}
	if best != nil && !g.estimated {
		row[Gap] = max(m.Objective-best.Value, best.Precision)
	}
	if best != nil && best.Unique {
		apart := slices.Clone(w)
		kernel.AddScaled(apart, -1, best.Weights)
		row[Distance] = kernel.Dot(apart, apart)
	}
	return row, nil
}

// position fills in the columns that cost nothing.
func (lab *Lab) position(row *Row, s *solvers.Solver) {
	row[GradEvals], row[Epochs] = s.Evals(), s.Evals()/float64(lab.Samples())
	row[StepSize], row[BatchSize] = absentIfNaN(s.StepSize()), float64(s.BatchSize())
	row[Diverged] = flag(s.Diverged() || lab.hasDiverged(row[Objective]))
}

func (lab *Lab) validate(w []float64, rows []int32) (total solvers.Score) {
	shardRows := max(256, 4e6/lab.Train.Shape().RowCost)
	if len(rows) <= shardRows {
		return lab.Val.Score(w, rows)
	}
	shards := slices.Collect(slices.Chunk(rows, shardRows))
	scores := make([]solvers.Score, len(shards))
	_ = parallel.Each(len(shards), func(i int) error {
		scores[i] = lab.Val.Score(w, shards[i])
		return nil
	})
	for _, score := range scores {
		total.Loss += score.Loss
		total.Correct += score.Correct
	}
	return total
}

// IterationCost is about how many multiply-adds an iteration with these settings takes.
func (lab *Lab) IterationCost(settings solvers.Settings) float64 {
	const calls = 500
	return solvers.IterationCost(lab.Train.Shape(), lab.Problem.Penalty, settings) + calls
}

// recordingGap is the number of iterations until the next row, when since iterations have passed
// since the start or the last edit. Rows are evenly spaced on a log scale, more densely where
// measuring is cheap. Where it is dear, the gap first doubles until it is worth half a pass.
func (lab *Lab) recordingGap(iteration, since int64, iterationCost float64) int64 {
	if every := lab.Problem.RecordEvery; every > 0 {
		return every - iteration%every
	}
	density := int64(min(max(1e8/lab.sampled.cost, 8), 200))
	gap := max(1, since/density)
	if lab.sampled.cost > 5e6 {
		gap = max(gap, min(since, int64(lab.sampled.cost/iterationCost/2)))
	}
	return gap
}
