// Package search finds the best step, and the best of the settings that go with it. Automatic steps,
// the dashboard's tuning and sweeps all use it, and differ in the effort that they can afford.
//
// It is a grid search on a log scale, from coarse to fine, in which only the best steps get more seeds.
// It runs nothing: round by round it says which runs it wants, and is told how they went.
package search

import (
	"cmp"
	"math"
	"slices"
)

// ScoutShare is the share of a full run that a scout runs for.
const ScoutShare = 1.0 / 16

// RunsPerEffort is about how many full runs a unit of effort takes, on three seeds.
const RunsPerEffort = 40

// Space is what a search chooses from, and what it knows beforehand.
type Space struct {
	Variants, Schedules, Seeds int
	// Steps, if not nil, are the only ones to try. Each gets every seed.
	Steps []float64
	// Bounds, if not nil, are the least and the greatest step that a search may try.
	Bounds []float64
	// Effort is the budget of a search for other steps.
	Effort float64
	Guess  float64 // where the scouts set out; 0 if nothing is known
	Start  float64 // the objective before any iteration, on the first seed
}

// stage is one kind of round.
type stage struct {
	name   string
	choose func(s *Search, st stage) []*Rung
	count  float64 // of steps, for each unit of effort
	fewest int     // of steps, whatever the effort
	seeds  int     // the most that they run on
	grain  float64 // the octaves between the closest steps
	// repeats has it go on for as long as it chooses any steps, as when the best lies on an edge.
	repeats bool
}

// fewSeeds are enough to close in on the best step. Only the finalists get any more.
const fewSeeds = 3

const (
	mostRepeats = 16       // of a stage, which ends a search that would go off the edge for ever
	usualGuess  = 1.0 / 64 // where the scouts set out if nothing is known
	finestGrain = 1e-3     // closer steps would be equal once they are rounded
)

// In octaves. With more effort the steps come closer together, and reach no further.
const (
	scoutsApart = 2
	scoutsReach = 64
	surveySteps = 13 // an octave apart at their centre
	surveyThins = 50 // the step i places out lies a further i³/surveyThins away
)

var stages = []stage{
	{name: "scouting", choose: (*Search).scout, count: 16, fewest: 7, seeds: 1, repeats: true},
	{name: "surveying", choose: (*Search).survey, count: 13, fewest: 3, seeds: 1, repeats: true},
	{name: "exploring", choose: (*Search).refine, count: 4, seeds: 1, grain: 1},
	{name: "refining", choose: (*Search).refine, count: 3, seeds: 1, grain: 0.5},
	{name: "comparing", choose: (*Search).promote, count: 3, fewest: 1, seeds: fewSeeds, grain: 1, repeats: true},
	{name: "polishing", choose: (*Search).refine, count: 1.5, seeds: fewSeeds, grain: 0.25},
	{name: "polishing again", choose: (*Search).refine, count: 1, seeds: fewSeeds, grain: 0.125},
	{name: "choosing on all seeds", choose: (*Search).promote, count: 2, fewest: 1, seeds: math.MaxInt, grain: 0.25,
		repeats: true},
}

// FullRuns is how many runs of full length the search makes, if no round has to go on.
func (space Space) FullRuns() int {
	if space.Steps != nil {
		return space.Variants * space.Schedules * len(space.Steps) * space.Seeds
	}
	runs, before := 0, 0
	for _, st := range stages[1:] {
		count, seeds := max(int(st.count*space.Effort), st.fewest), min(st.seeds, space.Seeds)
		runs += count * seeds
		if st.repeats { // it promotes steps that have had the seeds of the stage before
			runs -= count * before
		}
		before = seeds
	}
	return runs
}

// Search is one method's search.
type Search struct {
	space   Space
	ladders []*Ladder
	scouts  []*Ladder // one for each variant
	stage   int       // the next
	repeats int       // of that stage, so far
	seeds   int       // those on which the leading steps have run
}

// New searches the steps of each variant under each schedule.
func New(space Space) *Search {
	s := &Search{space: space, seeds: 1}
	guess := math.Round(math.Log2(cmp.Or(space.Guess, usualGuess)))
	if space.Bounds != nil {
		guess = math.Round((math.Log2(space.Bounds[0]) + math.Log2(space.Bounds[1])) / 2)
	}
	for variant := range space.Variants {
		s.scouts = append(s.scouts, &Ladder{Variant: variant, centre: guess, bounds: space.Bounds})
		for schedule := range space.Schedules {
			l := &Ladder{Variant: variant, Schedule: schedule, bounds: space.Bounds}
			for _, step := range space.Steps {
				l.insert(math.Log2(step), step)
			}
			s.ladders = append(s.ladders, l)
		}
	}
	return s
}

// Run is a run that the search wants made.
type Run struct {
	*Rung
	Seed int // counted from 0
	// Scout says that it lasts for ScoutShare of a full run. Its score is then the objective at its end,
	// and it fails only if that is not finite.
	Scout bool
}

// Record says how the run went. A round's runs must be recorded in their order.
func (r Run) Record(score Score) { r.runs = append(r.runs, score) }

// Round is runs that can all be made at once.
type Round struct {
	Name string
	Runs []Run
	Done float64 // the share of the search that comes before it
}

// Next is the next round, which has no runs once the search is over. All earlier runs must have been recorded.
func (s *Search) Next() Round {
	if s.space.Steps != nil {
		s.seeds = s.space.Seeds
		return Round{Name: "trying the grid", Runs: runsOf(s.rungs(0), s.seeds, false)}
	}
	for s.stage < len(stages) {
		at := s.stage
		st := stages[at]
		rungs := st.choose(s, st)
		s.repeats++
		if !st.repeats || len(rungs) == 0 || s.repeats > mostRepeats {
			s.stage, s.repeats = at+1, 0
		}
		s.seeds = min(st.seeds, s.space.Seeds)
		if runs := runsOf(rungs, s.seeds, at == 0); runs != nil {
			return Round{st.name, runs, float64(at) / float64(len(stages))}
		}
	}
	return Round{Done: 1}
}

// runsOf lists the runs that the rungs lack on so many seeds.
func runsOf(rungs []*Rung, seeds int, scout bool) (runs []Run) {
	for _, r := range rungs {
		for seed := len(r.runs); seed < seeds; seed++ {
			runs = append(runs, Run{r, seed, scout})
		}
	}
	return runs
}

// count is part i of a stage's steps, when they are split as evenly as can be.
func (s *Search) count(st stage, parts, i int) int {
	return max((int(st.count*s.space.Effort)+i)/parts, st.fewest)
}

// scout tries steps a factor of 4 apart, to learn their scale.
func (s *Search) scout(st stage) (added []*Rung) {
	for i, l := range s.scouts {
		centre, count := l.centre, s.count(st, len(s.scouts), i)
		if l.Rungs != nil {
			foot, found := l.foot(s.space.Start)
			if found {
				continue
			}
			centre = foot.octave
		}
		apart := min(scoutsApart, scoutsReach/float64(count))
		added = append(added, l.spread(centre, count, func(i float64) float64 { return i * apart })...)
	}
	return added
}

// survey makes full runs round the scouts' foot. Its steps are a factor of 2 apart there, since on
// badly scaled data no others may learn. They thin out to a factor of 1,000 either way, since a long
// run may want a much smaller step than a scout, and SAG a much larger one.
func (s *Search) survey(st stage) (added []*Rung) {
	around := func(l *Ladder, centre float64, count int) []*Rung {
		unit := min(1, surveySteps/float64(count))
		offset := func(i float64) float64 { return unit * math.Round(i+i*i*i*unit*unit/surveyThins) }
		return l.spread(centre, count, offset)
	}
	if s.repeats > 0 {
		if best := s.Best(); best.OnEdge() {
			return around(best.Ladder, best.octave, st.fewest)
		}
		return nil
	}
	for i, l := range s.ladders {
		foot, _ := s.scouts[l.Variant].foot(s.space.Start)
		l.centre = foot.octave
		added = append(added, around(l, l.centre, s.count(st, len(s.ladders), i))...)
	}
	return added
}

// refine halves the gaps beside the best steps. Once those are a grain wide it goes on to the next
// best, and when all are, to a finer grain.
func (s *Search) refine(st stage) (added []*Rung) {
	count := s.count(st, 1, 0)
	ranked := s.ranked(s.seeds)
	for grain := st.grain; grain > finestGrain; grain /= 2 {
		for _, r := range ranked {
			for _, octave := range r.beside(grain) {
				if len(added) < count {
					added = append(added, r.Ladder.add(octave)...)
				}
			}
		}
	}
	return added
}

// promote picks the best steps, for more seeds. If they all fail there, it goes on to the next best.
func (s *Search) promote(st stage) []*Rung {
	ranked := s.ranked(s.seeds)
	if s.repeats > 0 {
		if !ranked[0].failed() {
			return nil
		}
		ranked = slices.DeleteFunc(s.ranked(1), func(r *Rung) bool { return r.failed() || len(r.runs) == s.seeds })
	}
	// Near a cliff the first seeds may have been lucky, so steps a grain apart come before closer ones.
	var apart, near []*Rung
	for _, r := range ranked {
		beside := func(other *Rung) bool {
			return other.Ladder == r.Ladder && math.Abs(other.octave-r.octave) < st.grain
		}
		if slices.ContainsFunc(apart, beside) {
			near = append(near, r)
		} else {
			apart = append(apart, r)
		}
	}
	return append(apart, near...)[:min(s.count(st, 1, 0), len(ranked))]
}

// rungs lists those that have run on at least so many seeds.
func (s *Search) rungs(seeds int) (rungs []*Rung) {
	for _, l := range s.ladders {
		for _, r := range l.Rungs {
			if len(r.runs) >= seeds {
				rungs = append(rungs, r)
			}
		}
	}
	return rungs
}

// ranked lists the rungs that have run on so many seeds, best first. Of equals the first is the nearest
// to its ladder's centre, so that a flat ladder is not widened; but of failures it is the smallest.
func (s *Search) ranked(seeds int) []*Rung {
	rungs, tallies := s.rungs(seeds), map[*Rung]tally{}
	for _, r := range rungs {
		tallies[r] = tallyOf(r.runs[:seeds])
	}
	offCentre := func(r *Rung) float64 { return math.Abs(r.octave - r.Ladder.centre) }
	slices.SortStableFunc(rungs, func(a, b *Rung) int {
		if tallies[a].failed == seeds && tallies[b].failed == seeds {
			return cmp.Compare(a.Step, b.Step)
		}
		return cmp.Or(tallies[a].compare(tallies[b]), cmp.Compare(offCentre(a), offCentre(b)))
	})
	return rungs
}

// Best is the setting that has done best so far.
func (s *Search) Best() *Rung { return s.ranked(s.seeds)[0] }

// Cliff is the least step that failed on any seed, above one that did not; +Inf if there is none.
func (s *Search) Cliff() float64 {
	passed := false
	for _, r := range s.Best().Ladder.Rungs {
		if r.failed() && passed {
			return r.Step
		}
		passed = passed || !r.failed()
	}
	return math.Inf(1)
}

// Tried is the number of settings that have had a full run.
func (s *Search) Tried() int { return len(s.rungs(1)) }
