package study

import (
	"bytes"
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
	"sgdtui/internal/race/sheet"
	"sgdtui/internal/sweep"
)

// Session is a study with its problems loaded and its folder claimed.
type Session struct {
	*Study
	folder   string
	contests []Contest
	progress func(doing string, share float64)
}

// Contest is how one problem went.
type Contest struct {
	Problem
	// Unsuited says, by lane, why a method cannot run on the problem.
	Unsuited map[int]string
	Outcome  *sweep.Outcome // nil if none can

	sweep *sweep.Sweep
}

// Open loads every problem, each data file once, and finds which methods can serve it. The folder may hold this
// study or one like it, whose finished trials are used wherever they are the same. Close the session when done.
func (s *Study) Open(ctx context.Context, folder string, hooks labs.Hooks) (*Session, error) {
	if err := s.checkFolder(folder); err != nil {
		return nil, err
	}
	session := &Session{Study: s, folder: folder, contests: make([]Contest, len(s.Problems)), progress: hooks.Tell}
	hooks = hooks.Sharing()
	hooks.Progress = nil // problems load side by side
	var done atomic.Int64
	var failed atomic.Bool
	session.progress("loading the problems", 0)
	err := parallel.Each(len(s.Problems), func(i int) error {
		if failed.Load() {
			return nil
		}
		c := &session.contests[i]
		c.Problem, c.Unsuited = s.Problems[i], map[int]string{}
		err := session.open(ctx, c, hooks)
		session.progress("loading the problems", float64(done.Add(1))/float64(len(s.Problems)))
		if err != nil {
			failed.Store(true)
			return fmt.Errorf("%s: line %d: %s: %w", s.path, c.line, c.Name, err)
		}
		return nil
	})
	if err != nil {
		session.Close()
		return nil, err
	}
	return session, nil
}

// checkFolder refuses to overwrite files that no study wrote, or that this one reads.
func (s *Study) checkFolder(folder string) error {
	_, err := os.Stat(filepath.Join(folder, ProblemsFolder))
	isNew, inputs := errors.Is(err, fs.ErrNotExist), []string{s.path}
	for _, p := range s.Problems {
		inputs = append(inputs, p.plan.Race.Inputs()...)
	}
	if s.isUnlike(filepath.Join(folder, RowsFile)) {
		return &config.SpecError{Err: fmt.Errorf("%s holds a study of other problems: give another --out", folder)}
	}
	var outputs []output.Named
	for _, name := range reportFiles {
		path := filepath.Join(folder, name)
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

// isUnlike reports whether a file of rows is that of a study which shares no problem with this one.
func (s *Study) isUnlike(path string) bool {
	text, _ := os.ReadFile(path) // with no rows there is nothing to lose
	held := map[string]bool{}
	_ = sheet.Read(bytes.NewReader(text), []string{"problem", "folder"}, func(row *sheet.Row) error {
		held[row.Text("problem")], held[row.Text("folder")] = true, true
		return nil
	})
	return len(held) > 0 && !slices.ContainsFunc(s.Problems, func(p Problem) bool {
		return held[p.Name] || held[filepath.ToSlash(p.Folder)]
	})
}

func (s *Session) open(ctx context.Context, c *Contest, hooks labs.Hooks) (err error) {
	// The plan as it was read has a lane that suits every problem, so a fault here is the problem's.
	if err := c.plan.Serves(ctx, hooks); err != nil {
		return err
	}
	var suited []Lane
	for _, lane := range s.Lanes {
		if err := s.planFor(c.Problem, lane).Serves(ctx, hooks); err != nil {
			c.Unsuited[lane.Number] = format.PlainText(err.Error())
		} else {
			suited = append(suited, lane)
		}
	}
	if suited == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	if c.sweep, err = sweep.Open(ctx, s.planFor(c.Problem, suited...), hooks); err != nil {
		return err
	}
	_, _ = c.sweep.Lab().Optimum(ctx) // waiting here keeps all the problems from being solved at once
	return ctx.Err()
}

// planFor is a problem's sweep of some lanes, which keep their numbers.
func (s *Session) planFor(p Problem, lanes ...Lane) sweep.Plan {
	plan := p.plan
	plan.Folder, plan.Replace = filepath.Join(s.folder, p.Folder), true
	plan.Race.Lanes, plan.Race.MethodFiles, plan.Grid = nil, s.files, plan.Grid.Among(settingsOf(lanes))
	for _, lane := range lanes {
		plan.Race.Lanes = append(plan.Race.Lanes, config.Lane{Number: lane.Number, Method: lane.Settings})
	}
	return plan
}

// Close stops the session's background work.
func (s *Session) Close() {
	for _, c := range s.contests {
		if c.sweep != nil {
			c.sweep.Close()
		}
	}
}

// Labs has a loaded problem for each of the study's data files.
func (s *Session) Labs() (loaded []*labs.Lab) {
	seen := map[string]bool{}
	for _, c := range s.contests {
		if source := c.plan.Race.Source; c.sweep != nil && c.plan.Race.IsFile() && !seen[source] {
			loaded = append(loaded, c.sweep.Lab())
			seen[source] = true
		}
	}
	return loaded
}

// Run sets the targets that the study leaves open, does whatever trials its folder lacks, and writes its tables.
func (s *Session) Run(ctx context.Context, runner sweep.Runner) (*Result, error) {
	if err := os.MkdirAll(filepath.Join(s.folder, ProblemsFolder), 0o777); err != nil {
		return nil, err
	}
	if err := s.setTargets(ctx, runner); err != nil {
		return nil, err
	}
	var served []*Contest
	var sweeps []*sweep.Sweep
	for i := range s.contests {
		if c := &s.contests[i]; c.sweep != nil {
			served, sweeps = append(served, c), append(sweeps, c.sweep)
		}
	}
	outcomes, err := s.series(ctx, runner, "tuning", sweeps)
	if err != nil {
		return nil, err
	}
	for i, c := range served {
		c.Outcome = outcomes[i]
	}
	result := summarize(s.Study, s.contests)
	return result, result.save(s.folder)
}

// setTargets has the baselines set the target of each problem that names none. So a method that is added to
// them moves no target. Where no baseline can serve a problem, all the methods have a say.
func (s *Session) setTargets(ctx context.Context, runner sweep.Runner) error {
	var aimed, pilots []*sweep.Sweep
	for _, c := range s.contests {
		if c.sweep == nil || c.plan.Reach != nil {
			continue
		}
		hasBaseline := slices.ContainsFunc(s.Lanes, func(l Lane) bool {
			return l.Baseline && c.Unsuited[l.Number] == ""
		})
		pilot, err := c.sweep.Pilot(func(lane int) bool { return s.Lanes[lane-1].Baseline || !hasBaseline })
		if err != nil {
			return err
		}
		aimed, pilots = append(aimed, c.sweep), append(pilots, pilot)
	}
	outcomes, err := s.series(ctx, runner, "setting targets", pilots)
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

func (s *Session) series(
	ctx context.Context, runner sweep.Runner, purpose string, sweeps []*sweep.Sweep,
) ([]*sweep.Outcome, error) {
	progress := func(doing string, share float64) { s.progress(purpose+": "+doing, share) }
	return sweep.Series{Sweeps: sweeps, Folder: s.folder, Progress: progress}.Run(ctx, runner)
}
