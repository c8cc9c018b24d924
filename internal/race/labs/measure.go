package labs

import (
	"context"
	"math"
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/kernel/parallel"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/sample"
	"sgdtui/internal/theory/optimum"
	"sgdtui/solvers"
	"sgdtui/solvers/objective"
)

// A pass over more than largePass multiply-adds is too slow to take often, so the rows between a
// run's first and last come from a fixed subsample: as many rows as samplePass pays for, within
// limits. Validation rows are also subsampled where they far outnumber the training rows.
const (
	largePass       = 5e8
	samplePass      = 2e8
	leastSampleRows = 500
	mostSampleRows  = 2000
	costPerWeight   = 32 // of the passes over the weights alone
)

// gauge is the rows on which a measurement is taken.
type gauge struct {
	meter     *solvers.Meter
	valRows   []int32
	cost      float64 // multiply-adds
	partial   bool    // it leaves training rows out, and so gives no gap
	estimated bool    // it leaves any rows out
}

func newGauges(train, val Subject) (exact, sampled gauge) {
	shape, valRows := train.Shape(), 0
	if val != nil {
		valRows = val.Set().Rows()
	}
	build := func(most, mostVal int) gauge {
		g := gauge{meter: solvers.NewMeter(train, sample.Spread(shape.Samples, most)), partial: most < shape.Samples}
		g.estimated = g.partial || mostVal < valRows
		if val != nil {
			g.valRows = sample.Spread(valRows, mostVal)
		}
		// The loss and the variance add half to a gradient's cost, and validating takes half of one.
		g.cost = (1.5*float64(most)+0.5*float64(mostVal))*float64(shape.RowCost) + costPerWeight*float64(shape.Dim)
		if shape.Support != nil { // dense rows gain more from coming in blocks
			g.cost *= 1.5
		}
		return g
	}
	exact = build(shape.Samples, valRows)
	rows := shape.Samples
	if rows > 2*mostSampleRows && float64(rows)*float64(shape.RowCost)+costPerWeight*float64(shape.Dim) > largePass {
		rows = min(max(samplePass/shape.RowCost, leastSampleRows), mostSampleRows)
		return exact, build(rows, min(rows, valRows))
	}
	if enough := max(rows, 2*mostSampleRows); valRows > 2*enough {
		return exact, build(rows, enough)
	}
	return exact, exact
}

// Large reports whether rows between a run's first and last are estimated from some of the
// training rows, and so have no gap.
func (lab *Lab) Large() bool { return lab.sampled.partial && !lab.Problem.NamesRows() }

// EstimatesStart reports whether a run's first row is estimated too. On a large network the pass
// would hold up the start for as long as an epoch, to tell of weights that are only random.
func (lab *Lab) EstimatesStart() bool { return lab.Large() && len(lab.Layers()) > 1 }

// Objective is the exact objective at w.
func (lab *Lab) Objective(ctx context.Context, w []float64) (float64, error) {
	value, err := lab.exact.meter.Value(ctx, w)
	return value + lab.Problem.Penalty.Value(w, new(lab.Train.Shape())), err
}

// Measure takes a solver's exact measurements. Iteration and Seconds are left at 0, and Gap and
// Distance apply only if the optimum is known by now.
func (lab *Lab) Measure(ctx context.Context, s *solvers.Solver) (metrics.Row, error) {
	return lab.MeasureAt(ctx, s, s.Weights(nil), true, lab.KnownOptimum())
}

// Losses is the least that tells how a solver is doing: its objective, and its validation loss if asked.
func (lab *Lab) Losses(ctx context.Context, s *solvers.Solver, validate bool) (metrics.Row, error) {
	objective, err := lab.exact.meter.Objective(ctx, s)
	row := metrics.AbsentRow()
	row[metrics.Objective] = objective
	lab.Position(&row, s)
	if validate {
		lab.validate(&row, s.Weights(nil), lab.exact.valRows)
	}
	return row, err
}

// Estimates reports whether a measurement that need not be exact leaves some rows out.
func (lab *Lab) Estimates() bool { return lab.sampled.estimated }

// MeasureAt measures a solver whose reported weights are w against an optimum, which may be nil.
func (lab *Lab) MeasureAt(
	ctx context.Context, s *solvers.Solver, w []float64, exact bool, best *optimum.Result,
) (metrics.Row, error) {
	g := lab.sampled
	if exact {
		g = lab.exact
	}
	m, err := g.meter.Measure(ctx, s)
	if err != nil {
		return metrics.Row{}, err
	}
	row := metrics.AbsentRow()
	row[metrics.Iteration], row[metrics.Seconds] = 0, 0
	row[metrics.Objective], row[metrics.TrainLoss], row[metrics.GradNorm] = m.Objective, m.Loss, m.GradNorm
	lab.Position(&row, s)
	row[metrics.GradBias] = absentIfNaN(m.Bias)
	if m.HasVariance {
		row[metrics.GradVariance], row[metrics.VarianceSampled] = m.Variance, metrics.Flag(m.VarianceSampled)
	}
	row[metrics.Nonzeros], row[metrics.Estimated] = float64(m.Nonzeros), metrics.Flag(g.estimated)
	if lab.Classifies() {
		row[metrics.TrainAccuracy] = m.Accuracy
	}
	if lab.Val != nil {
		lab.validate(&row, w, g.valRows)
	}
	row[metrics.TrainRMSE], row[metrics.ValRMSE] = lab.RMSE(row[metrics.TrainLoss]), lab.RMSE(row[metrics.ValLoss])
	if best != nil && !g.partial {
		row[metrics.Gap] = gapOf(m.Objective, best)
	}
	if best != nil && best.Unique {
		apart := slices.Clone(w)
		kernel.AddScaled(apart, -1, best.Weights)
		row[metrics.Distance] = kernel.Dot(apart, apart)
	}
	return row, nil
}

// Position fills in the columns that cost nothing.
func (lab *Lab) Position(row *metrics.Row, s *solvers.Solver) {
	row[metrics.GradEvals], row[metrics.Epochs] = s.Evals(), s.Evals()/float64(lab.Samples())
	row[metrics.StepSize], row[metrics.BatchSize] = absentIfNaN(s.StepSize()), float64(s.BatchSize())
	lab.readLogs(row, s)
	row[metrics.Diverged] = metrics.Flag(s.Diverged() || lab.hasDiverged(row[metrics.Objective]))
}

func (lab *Lab) score(on Subject, w []float64, rows []int32) (total objective.Score) {
	// A shard is worth a core. Its size follows from the problem alone, so the sum is the same on any machine.
	const leastRows, shardWork = 256, 4e6
	shardRows := max(leastRows, shardWork/lab.Train.Shape().RowCost)
	if len(rows) <= shardRows {
		return on.Score(w, rows)
	}
	shards := slices.Collect(slices.Chunk(rows, shardRows))
	scores := make([]objective.Score, len(shards))
	_ = parallel.Each(len(shards), func(i int) error {
		scores[i] = on.Score(w, shards[i])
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
	return settings.IterationCost(lab.Train.Shape(), lab.Problem.Penalty) + calls
}

// RecordingCost is about how many multiply-adds a recorded row takes.
func (lab *Lab) RecordingCost() float64 { return lab.sampled.cost }

// absentIfNaN is for values that use NaN to say that they do not apply.
func absentIfNaN(x float64) float64 {
	if math.IsNaN(x) {
		return number.Absent()
	}
	return x
}

// validate fills in the scores on some validation rows.
func (lab *Lab) validate(row *metrics.Row, w []float64, rows []int32) {
	score, count := lab.score(lab.Val, w, rows), float64(len(rows))
	row[metrics.ValLoss] = score.Loss / count
	if lab.Classifies() {
		row[metrics.ValAccuracy] = float64(score.Correct) / count
	}
}
