package sweep

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"sgdtui/internal/format"
	"sgdtui/internal/race/config"
	"sgdtui/internal/search"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// effortPerVariant is the size of a sweep's search for each combination of the grid's values: a
// unit for the fixed step and one for the decaying step.
const effortPerVariant = 2

// entrant is one lane's search for its best settings.
type entrant struct {
	lane      config.Lane
	grid      Grid               // the axes that vary it
	setup     solvers.Setup      // on the first seed
	variants  []solvers.Settings // still automatic in the options that follow from the step
	schedules []string           // to be tried; none if the variants keep their own
	start     float64            // the objective there
	search    *search.Search
	asked     []search.Run               // in the round under way
	losses    map[*search.Rung][]float64 // the final metric of each run, by seed
	fault     *search.Rung               // where the method stopped in every run of a round, which ends its search
}

// newEntrants gives every method the same number of runs. One that the grid varies less than another, or
// that names its schedule, spends the difference on finer steps; one with no step, on its other options.
func (s *Sweep) newEntrants(ctx context.Context) ([]*entrant, error) {
	entrants, effort := make([]*entrant, len(s.spec.Lanes)), 0
	for i, lane := range s.spec.Lanes {
		var err error
		if entrants[i], err = s.newEntrant(ctx, lane); err != nil {
			return nil, err
		}
		effort = max(effort, entrants[i].neededEffort(s.spec.Seeds))
	}
	spaces, most := make([]search.Space, len(entrants)), 0
	for i, e := range entrants {
		space := search.Space{
			Variants: len(e.variants), Schedules: max(len(e.schedules), 1), Seeds: s.spec.Seeds,
			Effort: float64(effort), Start: e.start,
		}
		space.Steps, space.Bounds = s.grid.steps(e.lane.Method)
		if e.hasStep() {
			most = max(most, space.FullRuns())
		}
		spaces[i] = space
	}
	for i, e := range entrants {
		if space := &spaces[i]; !e.hasStep() {
			e.scatter(cmp.Or(most, space.FullRuns()) / space.Seeds / len(e.variants))
			space.Variants, space.Steps = len(e.variants), []float64{1} // one rung, to hold each variant's score
		}
		e.search = search.New(spaces[i])
	}
	return entrants, nil
}

// neededEffort is the size of search that does justice to the entrant's variants.
func (e *entrant) neededEffort(seeds int) int {
	switch {
	case !e.hasStep():
		return max(effortPerVariant, len(e.variants)*seeds/search.RunsPerEffort)
	case len(e.grid.ranges()) > 0: // neighbouring points stand in for each other
		return effortPerVariant * len(e.variants) / 2
	}
	return effortPerVariant * len(e.variants)
}

// scatter replaces each variant by so many points in the entrant's ranges.
func (e *entrant) scatter(points int) {
	var variants []solvers.Settings
	for _, variant := range e.variants {
		variants = append(variants, e.grid.ranges().scatter(variant, max(points, 1))...)
	}
	e.variants = variants
}

func (s *Sweep) newEntrant(ctx context.Context, lane config.Lane) (e *entrant, err error) {
	e = &entrant{lane: lane, grid: s.grid.varying(lane.Method), losses: map[*search.Rung][]float64{}}
	if e.setup, err = setupFor(s.lab, lane, s.spec.Seed, s.budget()); err != nil {
		return nil, err
	}
	if e.start, err = startingObjective(ctx, s.lab, e.setup); err != nil {
		return nil, err
	}
	if e.variants, err = e.grid.combinations(lane.Method); err != nil {
		return nil, err
	}
	if !e.hasStep() {
		e.grid = e.grid.withOwnRanges(lane.Method)
		return e, nil
	}
	e.scatter(pointsFor(len(e.grid.ranges())))
	if lane.Method.Text("step") != engine.Theory {
		e.schedules = schedulesToTry(lane.Method, e.grid)
		return e, nil
	}
	for i, settings := range e.variants { // a theorem also names the schedule
		if e.variants[i], err = s.lab.ResolveFor(ctx, settings, s.budget()); err != nil {
			return nil, err
		}
	}
	return e, nil
}

// schedulesToTry are a fixed step, a decay to 0 and the method's own, unless the lane names a
// schedule or the grid varies one.
func schedulesToTry(settings solvers.Settings, grid Grid) []string {
	varied := slices.ContainsFunc([]string{"schedule", "tau", "power"}, grid.has)
	if !settings.Method().Has("schedule") || settings.IsSet("schedule") || varied {
		return nil
	}
	schedules := []string{string(engine.Fixed), string(engine.Cosine)}
	if own := settings.Text("schedule"); !slices.Contains(schedules, own) {
		schedules = append(schedules, own)
	}
	return schedules
}

func (e *entrant) hasStep() bool { return e.lane.Method.Method().Has("step") }

// settingsAt is what a rung stands for, with nothing left automatic.
func (e *entrant) settingsAt(ctx context.Context, r *search.Rung) (settings solvers.Settings, err error) {
	settings = e.variants[r.Ladder.Variant]
	if e.hasStep() {
		settings = withStep(settings, r.Step)
	}
	if e.schedules != nil {
		schedule := e.schedules[r.Ladder.Schedule]
		if schedule == string(engine.Cosine) {
			settings = settings.Without("tau") // so that the step reaches 0 as the budget ends
		}
		if settings, err = settings.With("schedule", schedule); err != nil {
			return settings, err
		}
	}
	if settings, err = solvers.Resolve(ctx, e.setup, settings); err != nil {
		return settings, err
	}
	return settings.Pinned("batch"), nil
}

// withStep is for a method that has a step, and a step from a search, so it cannot fail.
func withStep(settings solvers.Settings, step float64) solvers.Settings {
	settings, _ = settings.With("step", format.Exact(step))
	return settings
}

// Point is how one step size did.
type Point struct {
	Step float64
	Loss float64 // the mean final loss; +Inf if a run failed
}

// sensitivity is how each step of a ladder did, on the first so many seeds, which all of them ran on.
func (e *entrant) sensitivity(l *search.Ladder) (points []Point, seeds int) {
	seeds = math.MaxInt
	for _, r := range l.Rungs {
		seeds = min(seeds, len(e.losses[r]))
	}
	for _, r := range l.Rungs {
		points = append(points, Point{r.Step, stat.Mean(e.losses[r][:seeds], nil)})
	}
	return points, seeds
}
