package sweep

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/search"
	"sgdtui/solvers"
)

// round is trials that can all run at once.
type round struct {
	name   string
	trials []Trial
}

// Runner is a place where trials run: [Local] or a [Cluster].
type Runner interface {
	// complete returns nil once the sweep's folder holds a result for every trial of the round.
	complete(ctx context.Context, s *Sweep, r round) error
}

// Local runs trials on this machine's cores.
type Local struct{}

func (Local) complete(ctx context.Context, s *Sweep, r round) error {
	missing, err := s.folder.missing(r.trials)
	if err != nil || len(missing) == 0 {
		return err
	}
	var done atomic.Int64
	done.Store(int64(len(r.trials) - len(missing)))
	report := func(done int64) { s.progress(r.name, float64(done)/float64(len(r.trials))) }
	report(done.Load())
	return s.runAll(ctx, s.folder, missing, func() { report(done.Add(1)) })
}

// Run does whatever trials the folder still lacks, ranks the methods and writes the sweep's files.
func (s *Sweep) Run(ctx context.Context, runner Runner) (*Outcome, error) {
	if s.earlier != nil {
		return s.reopen(ctx)
	}
	entrants, err := s.newEntrants(ctx)
	if err != nil {
		return nil, err
	}
	var results []Result
	for {
		tried, err := s.tune(ctx, runner, entrants)
		if err != nil {
			return nil, err
		}
		if len(tried) == 0 {
			break
		}
		results = append(results, tried...)
	}
	standings, err := s.judge(ctx, runner, entrants)
	if err != nil {
		return nil, err
	}
	outcome, err := s.outcome(ctx, standings, results)
	if err != nil {
		return nil, err
	}
	return outcome, s.save(outcome)
}

// tune does the next round of every entrant's search. It has no results once they are all over.
func (s *Sweep) tune(ctx context.Context, runner Runner, entrants []*entrant) ([]Result, error) {
	var next round
	runs := make([][]search.Run, len(entrants))
	for i, e := range entrants {
		if e.fault != nil {
			continue
		}
		wanted := e.search.Next()
		runs[i], next.name = wanted.Runs, cmp.Or(next.name, wanted.Name)
		for _, run := range runs[i] {
			settings, err := e.settingsAt(ctx, run.Rung)
			if err != nil {
				return nil, err
			}
			stage := Tuning
			if run.Scout {
				stage = Scouting
			}
			next.trials = append(next.trials, s.trialOf(stage, e, settings, run.Seed))
		}
	}
	if next.trials == nil {
		return nil, nil
	}
	results, err := s.resultsOf(ctx, runner, next)
	if err != nil {
		return nil, err
	}
	left := results
	for i, e := range entrants {
		own := left[:len(runs[i])]
		left = left[len(own):]
		for j, run := range runs[i] {
			run.Record(s.score(ctx, own[j], e.start))
			e.losses[run.Rung] = append(e.losses[run.Rung], own[j].loss(s.metric))
		}
		if len(own) > 0 && !slices.ContainsFunc(own, func(r Result) bool { return r.Fault == "" }) {
			e.fault = runs[i][len(own)/2].Rung
		}
	}
	return results, ctx.Err()
}

// judge runs each method's best settings on the fresh seeds.
func (s *Sweep) judge(ctx context.Context, runner Runner, entrants []*entrant) ([]Standing, error) {
	var trials []Trial
	standings := make([]Standing, len(entrants))
	for i, e := range entrants {
		best, standing := e.fault, Standing{Lane: e.lane.Number, asked: e.lane.Method, Tried: e.search.Tried()}
		if best == nil {
			if best = e.search.Best(); e.hasStep() {
				standing.OnEdge = best.OnEdge()
				standing.Sensitivity, standing.SensitivitySeeds = e.sensitivity(best.Ladder)
			}
			if standing.IgnoresStep = allAlike(standing.Sensitivity); standing.IgnoresStep {
				standing.OnEdge, standing.Sensitivity = false, nil
			}
		}
		var err error
		if standing.Settings, err = e.settingsAt(ctx, best); err != nil {
			return nil, err
		}
		if e.fault == nil {
			standing.Chosen = s.grid.describe(standing.Settings, e.schedules != nil)
		}
		for seed := range s.spec.Seeds {
			trials = append(trials, s.trialOf(Judging, e, standing.Settings, seed))
		}
		standings[i] = standing
	}
	results, err := s.resultsOf(ctx, runner, round{"judging on fresh seeds", trials})
	if err != nil {
		return nil, err
	}
	for i := range standings {
		standings[i].results = results[i*s.spec.Seeds:][:s.spec.Seeds]
	}
	return standings, nil
}

// allAlike reports whether steps decades apart all ended on the very same loss.
func allAlike(points []Point) bool {
	return len(points) > 2 && points[len(points)-1].Step > 100*points[0].Step && number.IsFinite(points[0].Loss) &&
		!slices.ContainsFunc(points, func(p Point) bool { return p.Loss != points[0].Loss })
}

func (s *Sweep) firstSeed(stage Stage) int64 {
	if stage == Judging {
		return s.spec.Seed + int64(s.spec.Seeds)
	}
	return s.spec.Seed
}

func (s *Sweep) trialOf(stage Stage, e *entrant, settings solvers.Settings, seed int) Trial {
	return Trial{stage, e.lane.Number, settings.String(), s.firstSeed(stage) + int64(seed), stage == Tuning && s.reach != nil}
}

// resultsOf has the runner complete the round.
func (s *Sweep) resultsOf(ctx context.Context, runner Runner, r round) ([]Result, error) {
	if err := runner.complete(ctx, s, r); err != nil {
		return nil, err
	}
	results := make([]Result, len(r.trials))
	for i, trial := range r.trials {
		results[i] = s.folder.results[trial]
	}
	return results, nil
}
