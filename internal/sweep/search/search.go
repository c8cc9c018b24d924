// Package search finds the best step, and the best of the settings that go with it. It runs nothing:
// round by round it says which runs it wants, and is told how they went. What it asks for depends
// on those answers alone, never on an automatic step, and the number of runs on nothing but its effort.
package search

import (
	"cmp"
	"math"
	"slices"
)

// The number of settings in each round, for each unit of effort.
const (
	surveyed  = 12
	explored  = 5
	refined   = 3
	contested = 3
	polished  = 2
	finalists = 2
	scouted   = 18
)

const (
	// The least distance, in octaves, between the first two contestants from a ladder, and finalists.
	contestGap, finalGap = 0.4, 0.2
	// beyondEdge is how many octaves past a ladder's end a round may look.
	beyondEdge = 4
)

// Space is what a search chooses from, and what it knows beforehand.
type Space struct {
	Variants, Schedules, Seeds int
	// Steps, if not nil, are the only ones to try. Each gets every seed.
	Steps []float64
	// Effort sizes the search for other steps. It is at least the number of variants.
	Effort int
	Start  float64 // the loss before any iteration, on the first seed; needed unless steps are given
	// Floor, if not nil, gives the least loss that there is. It is first called when several seeds
	// are compared, so it may be worked out while the early rounds run.
	Floor func() float64
}

// Search is one method's search.
type Search struct {
	space   Space
	ladders []*Ladder
	scouts  []*Ladder // one for each variant
}

// New searches the steps of each variant under each schedule.
func New(space Space) *Search {
	s := &Search{space: space}
	for variant := range space.Variants {
		s.scouts = append(s.scouts, &Ladder{Variant: variant})
		for schedule := range space.Schedules {
			l := &Ladder{Variant: variant, Schedule: schedule}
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
}

// Record says how the run went. A rung's runs must be recorded in the order of their seeds.
func (r Run) Record(curve Curve) { r.runs = append(r.runs, curve) }

// Round is a stage of the search, whose runs can all be made at once.
type Round struct {
	Name   string
	Short  bool // its runs last for ScoutShare of the budget, under the first schedule
	seeds  int  // the most that its settings run on
	choose func(*Search) []*Rung
}

// fewSeeds are enough to close in on the best step. Only the finalists get any more.
const fewSeeds = 3

// Rounds are the stages in order. Only settings that did well on the first seeds get the others.
func Rounds() []Round {
	return []Round{
		{"scouting", true, 1, (*Search).scout},
		{"surveying", false, 1, (*Search).survey},
		{"exploring", false, 1, (*Search).explore},
		{"refining", false, 1, func(s *Search) []*Rung { return s.closeIn(1, refined*s.space.Effort) }},
		{"comparing", false, fewSeeds, func(s *Search) []*Rung { return s.distinctBest(1, contested*s.space.Effort, contestGap) }},
		{"polishing", false, fewSeeds, func(s *Search) []*Rung { return s.closeIn(s.few(), polished*s.space.Effort) }},
		{"polishing again", false, fewSeeds, func(s *Search) []*Rung { return s.closeIn(s.few(), polished*s.space.Effort/2) }},
		{"choosing on all seeds", false, math.MaxInt, func(s *Search) []*Rung { return s.distinctBest(s.few(), finalists*s.space.Effort, finalGap) }},
	}
}

func (s *Search) few() int { return min(s.space.Seeds, fewSeeds) }

// Plan lists the runs of a round. All those of earlier rounds must have been recorded.
func (s *Search) Plan(round Round) (runs []Run) {
	rungs, seeds := s.rungs(0), s.space.Seeds
	if s.space.Steps == nil {
		rungs, seeds = round.choose(s), min(seeds, round.seeds)
	} else if round.Short {
		return nil
	}
	for _, r := range rungs {
		for seed := len(r.runs); seed < seeds; seed++ {
			runs = append(runs, Run{r, seed})
		}
	}
	return runs
}

// share is part i of a total that is split as evenly as can be.
func share(total, parts, i int) int { return (total + i) / parts }

func (s *Search) scout() (added []*Rung) {
	for i, l := range s.scouts {
		l.addScouts(share(scouted*max(s.space.Effort, 2), len(s.scouts), i))
		added = append(added, l.rungs...)
	}
	return added
}

func (s *Search) survey() (added []*Rung) {
	for i, l := range s.ladders {
		low, high := s.scouts[l.Variant].window(s.space.Start)
		count := share(surveyed*s.space.Effort, len(s.ladders), i)
		spacing := (high - low) / float64(count)
		added = append(added, l.fill(low-spacing, high, count)...)
	}
	return added
}

// rungs lists those that have run on at least so many seeds.
func (s *Search) rungs(seeds int) (rungs []*Rung) {
	for _, l := range s.ladders {
		for _, r := range l.rungs {
			if len(r.runs) >= seeds {
				rungs = append(rungs, r)
			}
		}
	}
	return rungs
}

// ranked lists the rungs that have run on so many seeds, best first. Of equals the first is the
// nearest to its ladder's middle, so that a flat ladder is not widened; but where every run
// diverged it is the smallest.
func (s *Search) ranked(seeds int) []*Rung {
	rungs, scores := s.rungs(seeds), map[*Rung]score{}
	floor := 0.0
	if seeds > 1 && s.space.Floor != nil {
		floor = s.space.Floor()
	}
	for _, r := range rungs {
		scores[r] = scoreOf(r.runs[:seeds], floor, s.space.Start)
	}
	slices.SortStableFunc(rungs, func(a, b *Rung) int {
		if order := scores[a].compare(scores[b]); order != 0 || scores[a].diverged == seeds {
			return cmp.Or(order, cmp.Compare(a.Step, b.Step))
		}
		return cmp.Compare(a.offCentre(), b.offCentre())
	})
	return rungs
}

// distinctBest picks the best on the first seeds. Those may have been lucky beside a cliff, so each
// further pick from a ladder keeps further from the others, while there are such.
func (s *Search) distinctBest(seeds, count int, leastGap float64) []*Rung {
	var distinct, alike []*Rung
	taken := map[*Ladder][]*Rung{}
	for _, r := range s.ranked(seeds) {
		gap := leastGap * float64(len(taken[r.ladder]))
		if len(distinct) == count || slices.ContainsFunc(taken[r.ladder], func(t *Rung) bool { return math.Abs(t.octave-r.octave) < gap }) {
			alike = append(alike, r)
		} else {
			distinct, taken[r.ladder] = append(distinct, r), append(taken[r.ladder], r)
		}
	}
	return append(distinct, alike...)[:count]
}

// opening is the stretch of a ladder from a rung to its neighbour.
type opening struct {
	from   *Rung
	to     float64
	weight float64
	steps  int // to be added in it
}

// explore looks round the best rungs of every ladder, the better ladders first. A narrow dip may lie
// between two rungs that show nothing of it.
func (s *Search) explore() []*Rung {
	order, seen := map[*Ladder]int{}, map[*Ladder]int{}
	return s.addBeside(1, explored*s.space.Effort, func(r *Rung, _ int) float64 {
		if seen[r.ladder]++; order[r.ladder] == 0 {
			order[r.ladder] = len(order) + 1
		}
		return 1 / float64(order[r.ladder]*seen[r.ladder])
	})
}

// closeIn adds steps beside the few rungs that did best on so many seeds.
func (s *Search) closeIn(seeds, count int) []*Rung {
	return s.addBeside(seeds, count, func(_ *Rung, place int) float64 { return math.Pow(float64(place+1), -1.5) })
}

// addBeside shares out new steps among the openings, by their widths and the promise of their
// better ends. It asks for the promise of each rung in turn, best first.
func (s *Search) addBeside(seeds, count int, promise func(r *Rung, place int) float64) (added []*Rung) {
	var openings []*opening
	passed := map[*Rung]bool{}
	for place, r := range s.ranked(seeds) {
		passed[r] = true
		weight := promise(r, place)
		for _, way := range []int{-1, 1} {
			next, to := r.neighbour(way, seeds)
			if next == nil && r.OnEdge() { // there is nothing to find beyond an end that the ladder rises to
				next, _ = r.neighbour(-way, seeds)
			}
			if !passed[next] {
				openings = append(openings, &opening{from: r, to: to, weight: weight * math.Abs(to-r.octave)})
			}
		}
	}
	// Only the heaviest can get any.
	slices.SortStableFunc(openings, func(a, b *opening) int { return cmp.Compare(b.weight, a.weight) })
	openings = openings[:min(count, len(openings))]
	for range count {
		slices.MaxFunc(openings, func(a, b *opening) int {
			return cmp.Compare(a.weight/float64(a.steps+1), b.weight/float64(b.steps+1))
		}).steps++
	}
	for _, o := range openings {
		added = append(added, o.from.ladder.fill(o.from.octave, o.to, o.steps)...)
	}
	return added
}

// neighbour is the next rung down (−1) or up (1) that has run on so many seeds, and its octave.
// If there is none, the octave says how far it is worth looking.
func (r *Rung) neighbour(way, seeds int) (*Rung, float64) {
	rungs := r.ladder.rungs
	first := slices.Index(rungs, r) + way
	if first < 0 || first == len(rungs) {
		return nil, r.octave + float64(way*beyondEdge)
	}
	for at := first; at >= 0 && at < len(rungs); at += way {
		if len(rungs[at].runs) >= seeds {
			return rungs[at], rungs[at].octave
		}
	}
	if way < 0 && slices.ContainsFunc(r.runs, func(run Curve) bool { return run == nil }) {
		return nil, r.octave - beyondEdge
	}
	return nil, r.octave + float64(way)
}

// Best is the setting that did best on all the seeds, once every round has been recorded.
func (s *Search) Best() *Rung { return s.ranked(s.space.Seeds)[0] }

// Tried is the number of settings that have had a full run.
func (s *Search) Tried() int { return len(s.rungs(1)) }
