package lesson

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"sgdtui/internal/kernel/parallel"
	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
)

// Mark is how one hand-in did at one stage.
type Mark struct {
	File     string
	Stage    int // from 1
	Passed   bool
	Reason   string // why it did not
	Measures map[string]float64
}

// mostMarkers bounds memory, since each marker holds every stage's data.
const mostMarkers = 8

// Mark puts each file in the submission's place, and runs the stages that have conditions. A file has
// so much time for each. The marks are in the order of the files. An error is the lesson's own, or ctx's.
func (l *Lesson) Mark(ctx context.Context, paths []string, limit time.Duration, hooks labs.Hooks) ([][]Mark, error) {
	marks := make([][]Mark, len(paths))
	var taken, done atomic.Int64
	err := parallel.Each(min(parallel.Workers(), mostMarkers, len(paths)), func(int) error {
		m := &marker{Lesson: l, limit: limit, hooks: labs.Hooks{Stdin: hooks.Stdin}, races: map[int]*race.Race{}}
		defer m.close()
		if err := m.runReferences(ctx); err != nil {
			return err
		}
		for i := taken.Add(1) - 1; i < int64(len(paths)) && ctx.Err() == nil; i = taken.Add(1) - 1 {
			marks[i] = m.mark(ctx, paths[i])
			hooks.Tell("marking", float64(done.Add(1))/float64(len(paths)))
		}
		return ctx.Err()
	})
	return marks, err
}

// marker marks one file after another. It keeps each stage's race, so that the data, the optimum and
// the lesson's own lanes are worked out once, and on no student's time.
type marker struct {
	*Lesson
	limit time.Duration
	hooks labs.Hooks
	races map[int]*race.Race // by the stage's place; none for a sweep, or where the hand-in is the problem
}

func (m *marker) close() {
	for _, r := range m.races {
		r.Close()
	}
}

func (m *marker) runReferences(ctx context.Context) error {
	for i := range m.Stages {
		stage := &m.Stages[i]
		if len(stage.Holds) == 0 || stage.Sweep != nil || stage.isSubmission(stage.Race.ProblemPath()) {
			continue
		}
		m.races[i] = race.New(m.hooks)
		if err := stage.runReferences(ctx, m.races[i]); err != nil {
			return fmt.Errorf("stage %d: %w", i+1, err)
		}
	}
	return nil
}

func (s *Stage) runReferences(ctx context.Context, r *race.Race) error {
	if err := s.Open(ctx, r); err != nil {
		return err
	}
	frame, err := r.Finish(ctx)
	if err != nil {
		return err
	}
	for i := range frame.Lanes {
		if lane := &frame.Lanes[i]; lane.Fault != nil && !s.runsSubmission(frame.Spec, lane.Lane) {
			return lane.Fault
		}
	}
	return nil
}

func (m *marker) mark(ctx context.Context, path string) (marks []Mark) {
	text, unfit := readHandIn(path)
	for i, stage := range m.Stages {
		if len(stage.Holds) == 0 {
			continue
		}
		conclusion, err := Conclusion{}, unfit
		if unfit == nil {
			stage.submission.Path, stage.submission.Text = path, text
			conclusion, err = m.try(ctx, &stage, m.races[i])
		}
		if errors.Is(err, context.DeadlineExceeded) {
			err = fmt.Errorf("it was stopped after %v; look for a loop that does too much in each iteration", m.limit)
			unfit = fmt.Errorf("it was not run, since stage %d ran out of time", i+1)
		}
		if err != nil {
			conclusion = Conclusion{reason: oneLine(err.Error())}
		}
		marks = append(marks, Mark{path, i + 1, conclusion.Holds, conclusion.reason, conclusion.measures})
	}
	return marks
}

func readHandIn(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // reading a pipe might never end
		return "", errors.New("it is not an ordinary file")
	}
	return config.ReadScript(path)
}

// try runs a stage with a hand-in, on the race that is kept for it if there is one.
func (m *marker) try(ctx context.Context, stage *Stage, r *race.Race) (_ Conclusion, err error) {
	ctx, cancel := context.WithTimeout(ctx, m.limit)
	defer cancel()
	if stage.Race, err = stage.readRace(m.folder, m.Version); err != nil {
		return Conclusion{}, err
	}
	switch {
	case stage.Sweep != nil:
		chart, err := stage.RunSweep(ctx, m.hooks, func(float64) {})
		if err != nil {
			return Conclusion{}, err
		}
		return chart.Conclusion, nil
	case r == nil:
		r = race.New(m.hooks)
		defer r.Close()
		err = stage.Open(ctx, r)
	default:
		err = r.Become(ctx, stage.withHandIn(r.Spec()))
	}
	if err != nil {
		return Conclusion{}, err
	}
	frame, err := r.Finish(ctx)
	if err = errors.Join(err, ctx.Err()); err != nil { // a file's lane may take a cancelling for its own error
		return Conclusion{}, err
	}
	return stage.conclude(ctx, frame, change{})
}

// withHandIn restarts the lanes of a finished race that run the stage's submission, and leaves the rest.
func (s *Stage) withHandIn(finished config.Spec) config.Spec {
	finished.Lanes, finished.MethodFiles = slices.Clone(finished.Lanes), s.Race.MethodFiles
	for i, lane := range s.Race.Lanes {
		if s.runsSubmission(s.Race, lane) {
			lane.Number, lane.Reached, lane.Failed = finished.Lanes[i].Number, nil, false
			finished.Lanes[i] = lane
		}
	}
	return finished
}
