package race

import (
	"context"

	"sgdtui/internal/race/metrics"
	"sgdtui/internal/theory"
)

// Verdicts says what its theorem makes of each lane's mean over seeds. It fails only if ctx ends.
func (f *Frame) Verdicts(ctx context.Context) ([]theory.Verdict, error) {
	constants, err := f.Lab.Constants(ctx)
	if err != nil {
		return nil, err
	}
	verdicts := make([]theory.Verdict, len(f.Lanes))
	for i := range f.Lanes {
		lane := &f.Lanes[i]
		verdicts[i] = constants.Explain(lane.AsMeant(lane.Stretches()), lane.meanPoints())
		verdicts[i].Lane = lane.Number
		if lane.Theorem != "" && lane.Settings.Method().IsFile() {
			verdicts[i].Theorem += ", if the file is right"
		}
	}
	return verdicts, nil
}

func (l *LaneFrame) meanPoints() []theory.Point {
	points := make([]theory.Point, 0, l.Mean.Rows.Len()+1)
	for i := range l.Mean.Rows.Len() {
		if row := l.Mean.Rows.Row(i); row[metrics.Iteration] < l.Mean.Now[metrics.Iteration] {
			points = append(points, row.Point())
		}
	}
	points = append(points, l.Mean.Now.Point())
	// The mean of the squares is not the square of the mean.
	for r := range l.Runs {
		run := &l.Runs[r]
		recorded, at := run.Rows[metrics.Iteration], 0
		for i := range points {
			for at+1 < len(recorded) && recorded[at+1] <= points[i].Iteration {
				at++
			}
			norm := run.Now[metrics.GradNorm]
			if len(recorded) > 0 && points[i].Iteration < run.Now[metrics.Iteration] {
				norm = run.Rows[metrics.GradNorm][at]
			}
			points[i].SquaredGradient += norm * norm / float64(len(l.Runs))
		}
	}
	return points
}
