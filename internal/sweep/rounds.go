package sweep

import (
	"context"
	"slices"

	"sgdtui/solvers"
)

// course is a sweep under way. Round by round it asks for trials and is told their results: first those
// of the entrants' searches, and last those that judge the winners.
type course struct {
	*Sweep
	entrants  []*entrant
	asked     []Trial    // in the round under way
	results   []Result   // of the searches
	standings []Standing // nil until the searches are over
}

// ask chooses the next round's trials, and names the round.
func (c *course) ask(ctx context.Context) (name string, err error) {
	c.asked = nil
	for _, e := range c.entrants {
		e.asked = nil
		if e.fault != nil {
			continue
		}
		wanted := e.search.Next()
		e.asked = wanted.Runs
		if len(e.asked) > 0 && (name == "" || e.hasStep()) {
			name = wanted.Name
		}
		for _, run := range e.asked {
			settings, err := e.settingsAt(ctx, run.Rung)
			if err != nil {
				return "", err
			}
			stage := Tuning
			if run.Scout {
				stage = Scouting
			}
			c.asked = append(c.asked, c.trialOf(stage, e, settings, run.Seed))
		}
	}
	if c.asked != nil {
		return name, nil
	}
	for _, e := range c.entrants {
		standing, err := e.standing(ctx)
		if err != nil {
			return "", err
		}
		c.standings = append(c.standings, standing)
		for seed := range c.spec.Seeds {
			c.asked = append(c.asked, c.trialOf(Judging, e, standing.Settings, seed))
		}
	}
	return "judging on fresh seeds", nil
}

// part is the round's trials as the folder knows them.
func (c *course) part() part {
	p, seen := part{bench: c.bench, folder: c.folder}, map[Trial]bool{}
	for _, trial := range c.asked {
		trial = c.asStored(trial)
		if !seen[trial] {
			p.trials = append(p.trials, trial)
			seen[trial] = true
		}
	}
	return p
}

// asStored leaves out a trial's lane, unless that decides its starting weights. So a method keeps its
// results when others come before it.
func (b bench) asStored(trial Trial) Trial {
	if b.spec.WeightsIn == "" {
		trial.Lane = 0
	}
	return trial
}

// tell takes the round's results from the folder. It fails if one refutes a problem file's least value,
// since every choice would then be wrong.
func (c *course) tell(ctx context.Context) error {
	results := make([]Result, len(c.asked))
	for i, trial := range c.asked {
		results[i] = c.folder.results[c.asStored(trial)]
		results[i].Trial = trial
		if err := c.lab.CheckLeast(results[i].Objective); err != nil {
			return err
		}
	}
	if c.standings != nil {
		for i := range c.standings {
			c.standings[i].results = results[i*c.spec.Seeds:][:c.spec.Seeds]
		}
		return nil
	}
	c.results = append(c.results, results...)
	for _, e := range c.entrants {
		own := results[:len(e.asked)]
		results = results[len(own):]
		for j, run := range e.asked {
			run.Record(c.score(ctx, own[j], e.start))
			e.losses[run.Rung] = append(e.losses[run.Rung], own[j].loss(c.metric))
		}
		if len(own) > 0 && !slices.ContainsFunc(own, func(r Result) bool { return r.Fault == "" }) {
			e.fault = e.asked[len(own)/2].Rung
		}
	}
	return nil
}

// standing is what the entrant's search has chosen.
func (e *entrant) standing(ctx context.Context) (s Standing, err error) {
	s = Standing{Lane: e.lane.Number, asked: e.lane.Method, Tried: e.search.Tried()}
	best := e.fault
	if best == nil {
		best = e.search.Best()
	}
	s.Settings, err = e.settingsAt(ctx, best)
	if err != nil || e.fault != nil {
		return s, err
	}
	s.Chosen, s.Edges = e.grid.describe(s.Settings, e.schedules != nil), e.grid.edges(s.Settings, e.variants)
	if !e.hasStep() || solvers.IgnoresStep(s.Settings.Method()) {
		return s, nil
	}
	s.Sensitivity, s.SensitivitySeeds = e.sensitivity(best.Ladder)
	if best.OnEdge() {
		s.Edges = slices.Insert(s.Edges, 0, "step")
	}
	return s, nil
}

func (s *Sweep) firstSeed(stage Stage) int64 {
	if stage == Judging {
		return s.spec.Seed + int64(s.spec.Seeds)
	}
	return s.spec.Seed
}

func (s *Sweep) trialOf(stage Stage, e *entrant, settings solvers.Settings, seed int) Trial {
	timed := stage == Tuning && s.reach != nil
	return Trial{stage, e.lane.Number, settings.String(), s.firstSeed(stage) + int64(seed), timed}
}
