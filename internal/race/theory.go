package race

import (
	"context"
	"slices"

	"sgdtui/internal/theory"
	"sgdtui/solvers"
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
		stretches[lane.Number] = lane.asMeant(lane.Stretches())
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
		lane := &f.Lanes[i]
		verdicts[i] = constants.Explain(lane.asMeant(lane.Stretches()), lane.meanPoints())
		verdicts[i].Lane = lane.Number
		if lane.Theorem != "" && lane.Settings.Method().IsFile() {
			verdicts[i].Theorem += ", if the file is right"
		}
	}
	return verdicts, nil
}

// asMeant puts the method of the lane's theorem in the place of its file, with the file's values
// for the options that the theorem leaves open.
func (l Lane) asMeant(stretches []Stretch) []Stretch {
	meant, err := solvers.Parse(l.Theorem)
	if err != nil {
		return stretches
	}
	stretches = slices.Clone(stretches)
	for i, stretch := range stretches {
		if !stretch.Settings.Method().IsFile() {
			continue
		}
		settings := meant
		for _, option := range stretch.Settings.Method().Options {
			carried, err := settings.With(option.Name, stretch.Settings.Text(option.Name))
			if err == nil && !meant.IsSet(option.Name) {
				settings = carried
			}
		}
		stretches[i].Settings = settings
	}
	return stretches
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
