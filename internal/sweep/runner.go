package sweep

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"sgdtui/internal/kernel/parallel"
	"sgdtui/internal/sysmem"
	"sgdtui/solvers"
)

// round is trials that can all run at once, of one sweep or of several.
type round struct {
	name     string
	parts    []part
	home     *folder // where a cluster keeps its batches and logs
	progress func(doing string, share float64)
}

// part is the trials of one sweep, each as its folder knows it and only once.
type part struct {
	bench
	folder *folder
	trials []Trial
}

func countTrials(parts []part) (count int) {
	for _, p := range parts {
		count += len(p.trials)
	}
	return count
}

// missing is the trials that have no result, even after a fresh look at the folders.
func (r round) missing() (parts []part, err error) {
	for _, p := range r.parts {
		if p.trials, err = p.folder.missing(p.trials); err != nil {
			return nil, err
		}
		if len(p.trials) > 0 {
			parts = append(parts, p)
		}
	}
	return parts, nil
}

// Runner is a place where trials run: [Local] or a [Cluster].
type Runner interface {
	// complete returns nil once the folders hold a result for every trial of the round.
	complete(ctx context.Context, r round) error
}

// Local runs trials on this machine's cores.
type Local struct{}

func (Local) complete(ctx context.Context, r round) error {
	missing, err := r.missing()
	if err != nil || len(missing) == 0 {
		return err
	}
	var done atomic.Int64
	all := countTrials(r.parts)
	done.Store(int64(all - countTrials(missing)))
	report := func(done int64) { r.progress(r.name, float64(done)/float64(all)) }
	report(done.Load())
	return runParts(ctx, missing, func() { report(done.Add(1)) })
}

// runParts runs trials on every core, and stores their results as they come. Finished, which any goroutine
// may call, hears of each.
func runParts(ctx context.Context, parts []part, finished func()) error {
	type job struct {
		*part
		trial Trial
	}
	var jobs []job
	for i := range parts {
		for _, trial := range parts[i].trials {
			jobs = append(jobs, job{&parts[i], trial})
		}
	}
	room, err := roomFor(parts)
	if err != nil {
		return err
	}
	return collect(ctx, func(ctx context.Context, keep func(*folder, Result)) error {
		return parallel.Each(len(jobs), func(i int) error {
			room <- struct{}{}
			defer func() { <-room }()
			if err := ctx.Err(); err != nil {
				return err
			}
			result, err := jobs[i].run(ctx, jobs[i].trial)
			if err == nil {
				keep(jobs[i].folder, result)
				finished()
			}
			return err
		})
	})
}

// roomFor has a place for each trial that may run at once: one a core, or as many as fit in memory.
func roomFor(parts []part) (chan struct{}, error) {
	largest := int64(0)
	for _, p := range parts {
		for _, trial := range p.trials {
			settings, err := solvers.Parse(trial.Settings)
			if err != nil {
				return nil, err
			}
			largest = max(largest, settings.Footprint(p.lab.Train.Shape()))
		}
	}
	for places := parallel.Workers(); ; places /= 2 {
		if err := sysmem.Check("one trial", largest*int64(places)); err == nil || places == 1 {
			return make(chan struct{}, places), err
		}
	}
}

// RunTogether is [Sweep.Run] for sweeps that share their rounds, so that a cluster gets one array for all of them,
// whose batches and logs go in the home folder. Every sweep's trials are those that it would make alone.
func RunTogether(
	ctx context.Context, runner Runner, sweeps []*Sweep, home string, progress func(doing string, share float64),
) ([]*Outcome, error) {
	courses := make([]*course, len(sweeps))
	for i, s := range sweeps {
		entrants, err := s.newEntrants(ctx)
		if err != nil {
			return nil, err
		}
		courses[i] = &course{Sweep: s, entrants: entrants}
	}
	for active := slices.Clone(courses); len(active) > 0; {
		next := round{home: newFolder(home, ""), progress: progress}
		for _, c := range active {
			name, err := c.ask(ctx)
			if err != nil {
				return nil, err
			}
			next.parts, next.name = append(next.parts, c.part()), cmp.Or(next.name, name)
		}
		if err := runner.complete(ctx, next); err != nil {
			return nil, err
		}
		for _, c := range active {
			if err := c.tell(ctx); err != nil {
				return nil, err
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		active = slices.DeleteFunc(active, func(c *course) bool { return c.standings != nil })
	}
	outcomes := make([]*Outcome, len(courses))
	return outcomes, parallel.Each(len(courses), func(i int) (err error) {
		c := courses[i]
		if outcomes[i], err = c.outcome(ctx, c.standings, c.results); err != nil {
			return err
		}
		return c.save(outcomes[i])
	})
}

// Run does whatever trials the folder still lacks, ranks the methods and writes the sweep's files.
func (s *Sweep) Run(ctx context.Context, runner Runner) (*Outcome, error) {
	if s.earlier != nil {
		return s.reopen(ctx)
	}
	outcomes, err := RunTogether(ctx, runner, []*Sweep{s}, s.folder.path, s.progress)
	if err != nil {
		return nil, err
	}
	return outcomes[0], nil
}
