package race

import (
	"context"
	"slices"

	"sgdtui/internal/theory"
)

func (lab *Lab) theoryProblem() theory.Problem {
	return theory.Problem{Train: lab.Train, Penalty: lab.Problem.Penalty, Sampling: lab.Problem.Sampling, Start: lab.typicalStart()}
}

// Constants works out what the theorems need to know of the problem, once. It waits for the
// optimum, and fails only if ctx ends.
func (lab *Lab) Constants(ctx context.Context) (*theory.Constants, error) {
	if known := lab.constants.Load(); known != nil {
		return known, nil
	}
	problem := lab.theoryProblem()
	if problem.Optimum, problem.NoOptimum = lab.Optimum(ctx); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	constants, err := problem.Constants(ctx, func(share float64) { lab.hooks.progress("finding the theorems' constants", share) })
	if err == nil {
		lab.constants.Store(constants)
	}
	return constants, err
}

// Bounds gives the theorem's bound for a row, and the name of the quantity that it bounds, which is
// empty where there is no bound. It must be shown each run's rows in order.
type Bounds func(*Record) (bound float64, of string)

// A network's estimated bounds are worth freePilot multiply-adds, and a share of the race's work.
const (
	freePilot  = 4e8
	pilotShare = 0.25
)

// Bounds returns nil where no lane of the race can have a bound, and on a network where estimating
// the constants would cost too much beside the race.
func (lab *Lab) Bounds(ctx context.Context, spec Spec) (Bounds, error) {
	problem, stretches, wanted := lab.theoryProblem(), map[int][]Stretch{}, false
	for _, lane := range spec.Lanes {
		stretches[lane.Number] = lane.Stretches()
		wanted = wanted || slices.ContainsFunc(stretches[lane.Number], func(s Stretch) bool { return problem.MayBound(s.Settings) })
	}
	affordable := lab.constants.Load() != nil || problem.PilotCost() <= freePilot+pilotShare*spec.work(lab.Train.Shape())
	if !wanted || !affordable || lab.Convex() && lab.Problem.NoGap {
		return nil, nil
	}
	constants, err := lab.Constants(ctx)
	if err != nil {
		return nil, err
	}
	type run struct {
		lane int
		seed int64
	}
	followers := map[run]*theory.Follower{}
	return func(r *Record) (float64, string) {
		f := followers[run{r.Lane, r.Seed}]
		if f == nil {
			f = constants.Follow(stretches[r.Lane])
			followers[run{r.Lane, r.Seed}] = f
		}
		return f.Bound(r.Row.point())
	}, nil
}

func (r *Row) point() theory.Point {
	return theory.Point{
		Iteration: r[Iteration], Epochs: r[Epochs], Seconds: r[Seconds],
		Objective: r[Objective], Gap: r[Gap], Distance: r[Distance],
	}
}

// Verdicts says what its theorem makes of each lane's mean over seeds. It fails only if ctx ends.
func (f *Frame) Verdicts(ctx context.Context) ([]theory.Verdict, error) {
	constants, err := f.Lab.Constants(ctx)
	if err != nil {
		return nil, err
	}
	verdicts := make([]theory.Verdict, len(f.Lanes))
	for i := range f.Lanes {
		verdicts[i] = constants.Explain(f.Lanes[i].Stretches(), f.Lanes[i].meanPoints())
		verdicts[i].Lane = f.Lanes[i].Number
	}
	return verdicts, nil
}

func (l *LaneFrame) meanPoints() []theory.Point {
	points := make([]theory.Point, 0, l.Mean.Rows.Len()+1)
	for i := range l.Mean.Rows.Len() {
		if row := l.Mean.Rows.Row(i); row[Iteration] < l.Mean.Now[Iteration] {
			points = append(points, row.point())
		}
	}
	points = append(points, l.Mean.Now.point())
	// The mean of the squares is not the square of the mean.
	for r := range l.Runs {
		run := &l.Runs[r]
		recorded, at := run.Rows[Iteration], 0
		for i := range points {
			for at+1 < len(recorded) && recorded[at+1] <= points[i].Iteration {
				at++
			}
			norm := run.Now[GradNorm]
			if len(recorded) > 0 && points[i].Iteration < run.Now[Iteration] {
				norm = run.Rows[GradNorm][at]
			}
			points[i].SquaredGradient += norm * norm / float64(len(l.Runs))
		}
	}
	return points
}
