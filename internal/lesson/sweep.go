package lesson

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"sgdtui/data"
	"sgdtui/internal/format"
	"sgdtui/internal/race"
	"sgdtui/solvers"
)

// Sweep repeats a stage's race with one thing varied, and measures each lane's work to a target gap.
type Sweep struct {
	Vary   string    `toml:"vary"` // samples, l2, target, or an option of the data set
	Values []float64 `toml:"values"`
	Target float64   `toml:"target"`
	Label  string    `toml:"label"` // of the x axis
}

// Chart is a sweep's result.
type Chart struct {
	XLabel, YLabel string
	Lines          []Line
}

// Line is a lane's median number of sample gradients at each value. It is infinite where the
// budget ran out first.
type Line struct {
	Name string
	X, Y []float64
}

const mostValues = 64

func (s *Sweep) check(spec race.Spec) error {
	if s == nil {
		return nil
	}
	choices := []string{"samples", "l2", "target"}
	builtin, _ := data.LookupBuiltin(spec.Source)
	for _, option := range builtin.Options {
		choices = append(choices, option.Name)
	}
	switch {
	case len(s.Values) < 2 || len(s.Values) > mostValues || !slices.IsSorted(s.Values) || !(s.Values[0] > 0) || math.IsInf(slices.Max(s.Values), 0):
		return fmt.Errorf("a sweep takes 2 to %d values above 0, in rising order", mostValues)
	case s.Vary != "target" && !(s.Target > 0):
		return errors.New("a sweep needs a target: the gap to reach, above 0")
	}
	return oneOf("vary", cmp.Or(s.Vary, "nothing"), choices)
}

func (s *Sweep) at(spec race.Spec, value float64) (_ race.Spec, target float64) {
	switch s.Vary {
	case "target":
		return spec, value
	case "samples":
		spec.Samples = int(value)
	case "l2":
		spec.L2 = &value
	default:
		name, options, _ := strings.Cut(spec.Source, ":")
		spec.Source = name + ":" + strings.TrimPrefix(options+","+s.Vary+"="+solvers.FormatNumber(value), ",")
	}
	return spec, s.Target
}

// RunSweep runs the stage's sweep. progress hears the share done.
func (s *Stage) RunSweep(ctx context.Context, progress func(share float64)) (*Chart, error) {
	sweep := s.Sweep
	chart := &Chart{XLabel: cmp.Or(sweep.Label, sweep.Vary), YLabel: "Sample gradients to reach a gap of " + format.Number(sweep.Target)}
	if sweep.Vary == "target" {
		chart.YLabel = "Sample gradients to reach the gap"
	}
	for i, value := range sweep.Values {
		progress(float64(i) / float64(len(sweep.Values)))
		spec, target := sweep.at(s.Race, value)
		lanes, work, err := workToReach(ctx, spec, target)
		if err != nil {
			return nil, err
		}
		for l, lane := range lanes {
			if i == 0 {
				chart.Lines = append(chart.Lines, Line{Name: lane.Method.Method().Name, X: sweep.Values})
			}
			chart.Lines[l].Y = append(chart.Lines[l].Y, work[l])
		}
	}
	return chart, nil
}

func workToReach(ctx context.Context, spec race.Spec, target float64) (lanes []race.Lane, medians []float64, err error) {
	lab, spec, err := race.Prepare(ctx, spec, race.Hooks{})
	if err != nil {
		return nil, nil, err
	}
	defer lab.Close()
	if _, err := lab.Optimum(ctx); err != nil {
		return nil, nil, fmt.Errorf("a sweep measures the gap, and there is none: %w", err)
	}
	for _, lane := range spec.Lanes {
		work := make([]float64, spec.Seeds)
		for i := range work {
			if work[i], err = firstReach(ctx, lab, spec, lane, spec.Seed+int64(i), target); err != nil {
				return nil, nil, err
			}
		}
		slices.Sort(work)
		medians = append(medians, work[len(work)/2])
	}
	return spec.Lanes, medians, nil
}

// firstReach looks at the gap each time the work has grown by a twentieth.
func firstReach(ctx context.Context, lab *race.Lab, spec race.Spec, lane race.Lane, seed int64, target float64) (float64, error) {
	setup, err := lab.Setup(lane, seed)
	if err != nil {
		return 0, err
	}
	solver, err := solvers.New(ctx, setup, lane.Method)
	for budget := spec.Budget(lab.Samples()); err == nil; {
		row, failed := lab.Measure(ctx, solver)
		if failed != nil || row[race.Gap] <= target {
			return solver.Evals(), failed
		}
		if solver.Reached(budget) {
			break
		}
		next := solvers.Budget{Iterations: budget.Iterations, Evals: math.Nextafter(1.05*solver.Evals(), math.Inf(1))}
		err = solver.Run(ctx, budget.And(next))
	}
	return math.Inf(1), err
}
