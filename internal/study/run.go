package study

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/parallel"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/output"
	"sgdtui/internal/sweep"
)

// Open loads every problem, each data file once, and finds which methods can serve it. The folder may hold this
// study or one like it, whose finished trials are used wherever they are the same. Close the study when done.
func (s *Study) Open(ctx context.Context, folder string, hooks labs.Hooks) error {
	s.folder, s.progress = folder, hooks.Tell
	if err := s.checkFolder(); err != nil {
		return err
	}
	hooks = hooks.Sharing()
	hooks.Progress = nil // problems load side by side
	var done atomic.Int64
	var failed atomic.Bool
	s.progress("loading the problems", 0)
	return parallel.Each(len(s.Problems), func(i int) error {
		if failed.Load() {
			return nil
		}
		c := s.Problems[i]
		err := s.open(ctx, c, hooks)
		s.progress("loading the problems", float64(done.Add(1))/float64(len(s.Problems)))
		if err != nil {
			failed.Store(true)
			return fmt.Errorf("%s: line %d: %s: %w", s.path, c.line, c.Name, err)
		}
		return nil
	})
}

// checkFolder refuses to overwrite files that no study wrote, or that this one reads.
func (s *Study) checkFolder() error {
	_, err := os.Stat(filepath.Join(s.folder, ProblemsFolder))
	isNew, inputs := errors.Is(err, fs.ErrNotExist), []string{s.path}
	for _, p := range s.Problems {
		inputs = append(inputs, p.plan.Race.Inputs()...)
	}
	if s.holdsAnother() {
		return config.Wrongf("%s holds a study of other problems: give another --out", s.folder)
	}
	var outputs []output.Named
	for _, name := range reportFiles {
		path := filepath.Join(s.folder, name)
		if _, err := os.Lstat(path); err != nil {
			continue
		}
		if isNew {
			return config.Wrongf("%s would be overwritten, and is not from a study: give another --out", path)
		}
		outputs = append(outputs, output.Out(path))
	}
	return output.Check(slices.Compact(slices.Sorted(slices.Values(inputs))), outputs...)
}

// holdsAnother reports whether the folder has the rows of a study which shares no problem with this one.
func (s *Study) holdsAnother() bool {
	saved, _ := ReadSaved(s.folder) // with no rows there is nothing to lose
	held := map[string]bool{}
	for _, p := range saved.Problems {
		held[p.Name], held[p.Folder] = true, true
	}
	return len(held) > 0 && !slices.ContainsFunc(s.Problems, func(p *Problem) bool {
		return held[p.Name] || held[filepath.ToSlash(p.Folder)]
	})
}

func (s *Study) open(ctx context.Context, c *Problem, hooks labs.Hooks) (err error) {
	// The plan as it was read has a lane that suits every problem, so a fault here is the problem's.
	if err := c.plan.Serves(ctx, hooks); err != nil {
		return err
	}
	var suited []*Method
	c.Unsuited = map[int]string{}
	for _, lane := range s.Methods {
		if err := s.planFor(c, lane).Serves(ctx, hooks); err != nil {
			c.Unsuited[lane.Number] = format.PlainText(err.Error())
		} else {
			suited = append(suited, lane)
		}
	}
	if suited == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	if c.sweep, err = sweep.Open(ctx, s.planFor(c, suited...), hooks); err != nil {
		return err
	}
	_, _ = c.sweep.Lab().Optimum(ctx) // waiting here keeps all the problems from being solved at once
	return ctx.Err()
}

// planFor is a problem's sweep of some lanes, which keep their numbers.
func (s *Study) planFor(p *Problem, lanes ...*Method) sweep.Plan {
	plan := p.plan
	plan.Folder, plan.Replace = filepath.Join(s.folder, p.Folder), true
	plan.Race.Lanes, plan.Race.MethodFiles, plan.Grid = nil, s.files, plan.Grid.Among(settingsOf(lanes))
	for _, lane := range lanes {
		plan.Race.Lanes = append(plan.Race.Lanes, config.Lane{Number: lane.Number, Method: lane.Settings})
	}
	return plan
}

// Close stops the study's background work.
func (s *Study) Close() {
	for _, c := range s.Problems {
		if c.sweep != nil {
			c.sweep.Close()
		}
	}
}

// Labs has a loaded problem for each of the study's data files.
func (s *Study) Labs() (loaded []*labs.Lab) {
	seen := map[string]bool{}
	for _, c := range s.Problems {
		if source := c.plan.Race.Source; c.sweep != nil && c.plan.Race.IsFile() && !seen[source] {
			loaded = append(loaded, c.sweep.Lab())
			seen[source] = true
		}
	}
	return loaded
}

// Run sets the targets that the study leaves open, does whatever trials its folder lacks, and writes its tables.
func (s *Study) Run(ctx context.Context, runner sweep.Runner) error {
	if err := os.MkdirAll(filepath.Join(s.folder, ProblemsFolder), 0o777); err != nil {
		return err
	}
	var served []*Problem
	var sweeps []*sweep.Sweep
	for _, c := range s.Problems {
		if c.sweep != nil {
			served, sweeps = append(served, c), append(sweeps, c.sweep)
		}
	}
	if err := s.setTargets(ctx, runner, served); err != nil {
		return err
	}
	outcomes, err := sweep.RunTogether(ctx, runner, sweeps, s.folder, s.progressOf("tuning"))
	if err != nil {
		return err
	}
	for i, c := range served {
		c.Outcome = outcomes[i]
	}
	s.summarize()
	return s.save()
}

// setTargets has the baselines set the target of each problem that names none. So a method that is added to
// them moves no target. Where no baseline can serve a problem, all the methods have a say.
func (s *Study) setTargets(ctx context.Context, runner sweep.Runner, served []*Problem) error {
	var aimed, pilots []*sweep.Sweep
	for _, c := range served {
		if c.plan.Reach != nil {
			continue
		}
		hasBaseline := slices.ContainsFunc(s.Methods, func(l *Method) bool {
			return l.Baseline && c.Unsuited[l.Number] == ""
		})
		pilot, err := c.sweep.Pilot(func(lane int) bool { return s.Methods[lane-1].Baseline || !hasBaseline })
		if err != nil {
			return err
		}
		aimed, pilots = append(aimed, c.sweep), append(pilots, pilot)
	}
	outcomes, err := sweep.RunTogether(ctx, runner, pilots, s.folder, s.progressOf("setting targets"))
	if err != nil {
		return err
	}
	for i, outcome := range outcomes {
		if reach, found := outcome.BestReach(); found {
			aimed[i].Aim(reach)
		}
	}
	return nil
}

func (s *Study) progressOf(purpose string) func(doing string, share float64) {
	return func(doing string, share float64) { s.progress(purpose+": "+doing, share) }
}
