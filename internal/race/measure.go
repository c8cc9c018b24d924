package race

import (
	"context"
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/internal/kernel/parallel"
	"sgdtui/internal/theory/optimum"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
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
		g := gauge{meter: solvers.NewMeter(train, engine.SpreadRows(shape.Samples, most)), partial: most < shape.Samples}
		if g.estimated = g.partial || mostVal < valRows; val != nil {
			g.valRows = engine.SpreadRows(valRows, mostVal)
		}
		// The loss and the variance add half to a gradient's cost, and validating takes half of one.
		g.cost = (1.5*float64(most)+0.5*float64(mostVal))*float64(shape.RowCost) + 32*float64(shape.Dim)
		if shape.Support != nil { // dense rows gain more from coming in blocks
			g.cost *= 1.5
		}
		return g
	}
	exact = build(shape.Samples, valRows)
	rows := shape.Samples
	if rows > 2*mostSampleRows && float64(rows)*float64(shape.RowCost)+32*float64(shape.Dim) > largePass {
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
func (lab *Lab) Large() bool { return lab.sampled.partial && !lab.Problem.namesRows() }

// Measure takes a solver's exact measurements. Iteration and Seconds are left at 0, and Gap and
// Distance apply only if the optimum is known by now.
func (lab *Lab) Measure(ctx context.Context, s *solvers.Solver) (Row, error) {
	return lab.measure(ctx, s, s.Weights(nil), lab.exact, lab.KnownOptimum())
}

// Losses is the least that tells how a solver is doing: its objective, and its validation loss if asked.
func (lab *Lab) Losses(ctx context.Context, s *solvers.Solver, validate bool) (Row, error) {
	objective, err := lab.exact.meter.Objective(ctx, s)
	row := absentRow()
	row[Objective] = objective
	lab.position(&row, s)
	if validate {
		row[ValLoss] = lab.score(lab.Val, s.Weights(nil), lab.exact.valRows).Loss / float64(len(lab.exact.valRows))
	}
	return row, err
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
	if row[GradBias] = absentIfNaN(m.Bias); m.HasVariance {
		row[GradVariance], row[VarianceSampled] = m.Variance, flag(m.VarianceSampled)
	}
	row[Nonzeros], row[Estimated] = float64(m.Nonzeros), flag(g.estimated)
	classifies := lab.Classifies()
	if classifies {
		row[TrainAccuracy] = m.Accuracy
	}
	if lab.Val != nil {
		score, rows := lab.score(lab.Val, w, g.valRows), float64(len(g.valRows))
		row[ValLoss] = score.Loss / rows
		if classifies {
			row[ValAccuracy] = float64(score.Correct) / rows
		}
	}
	row[TrainRMSE], row[ValRMSE] = lab.RMSE(row[TrainLoss]), lab.RMSE(row[ValLoss])
	if best != nil && !g.partial {
		row[Gap] = gapOf(m.Objective, best)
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
	lab.readLogs(row, s)
	row[Diverged] = flag(s.Diverged() || lab.hasDiverged(row[Objective]))
}

func (lab *Lab) score(on Subject, w []float64, rows []int32) (total objective.Score) {
	shardRows := max(256, 4e6/lab.Train.Shape().RowCost)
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
