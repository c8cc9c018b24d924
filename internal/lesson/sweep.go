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
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/kernel/parallel"
	"sgdtui/internal/lesson/formula"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/metrics"
	"sgdtui/solvers"
)

// Sweep repeats a stage's race with one thing varied.
type Sweep struct {
	Vary   string    `toml:"vary"` // samples, rows, l2, target, or an option of the data set or of the lanes
	Values []float64 `toml:"values"`
	Target float64   `toml:"target"` // the gap at which a run stops
	Label  string    `toml:"label"`  // of the x axis
	// Show is what is charted: Work, Iterations, or columns as they stand when a run stops.
	Show []string `toml:"show"`
}

// What it takes to reach a sweep's target. Both are infinite where the budget ran out first.
const (
	Work       = "work" // in sample gradients
	Iterations = "iterations"
)

// Chart is a sweep's result.
type Chart struct {
	Data  string
	Notes []string // on the data
	Seeds int
	Lanes []config.Lane // as they were at the first value
	// Curves has, for each quantity that is shown, each lane's median against the sweep's values.
	Curves     map[string][]formula.Curve
	Shown      []string
	Conclusion Conclusion
}

const mostValues = 64

func (s *Sweep) shown() []string {
	if len(s.Show) == 0 {
		return []string{Work}
	}
	return s.Show
}

func countsToTarget(quantity string) bool { return quantity == Work || quantity == Iterations }

func (s *Sweep) check(spec config.Spec) error {
	if s == nil {
		return nil
	}
	s.Label = oneLine(cmp.Or(s.Label, s.Vary))
	rising := len(s.Values) >= 2 && slices.IsSorted(s.Values) && s.Values[0] > 0
	switch {
	case !rising || len(s.Values) > mostValues || math.IsInf(slices.Max(s.Values), 0):
		return fmt.Errorf("a sweep takes 2 to %d values above 0, in rising order", mostValues)
	case s.Vary != "target" && !(s.Target > 0) && slices.ContainsFunc(s.shown(), countsToTarget):
		return errors.New("a sweep needs a target: the gap to reach, above 0")
	case s.Vary == "rows" && float64(spec.Samples) <= slices.Max(s.Values):
		return errors.New("a sweep over rows needs samples above its last value: the rest validate")
	case len(s.Show) > 4:
		return errors.New("a sweep shows at most four quantities")
	}
	err := oneOf("vary", cmp.Or(s.Vary, "nothing"), variables(spec))
	quantities := append([]string{Work, Iterations}, columnNames(metrics.StepSize)...)
	for _, quantity := range s.Show {
		err = cmp.Or(err, oneOf("show", cmp.Or(quantity, "nothing"), quantities))
	}
	for i := 0; i < len(s.Values) && err == nil; i++ {
		_, _, err = s.at(spec, s.Values[i])
	}
	return err
}

// variables are what a sweep may vary in a race.
func variables(spec config.Spec) []string {
	names := slices.Concat([]string{"samples", "rows", "l2", "target"}, dataOptions(spec), spec.ProblemOptions())
	if spec.IsFunction() {
		names = append(names, "noise")
	}
	for _, lane := range spec.Lanes {
		for _, option := range lane.Method.Method().Options {
			_, err := lane.Method.With(option.Name, "?")
			isFreeText := err == nil
			if !isFreeText && !slices.Contains(names, option.Name) {
				names = append(names, option.Name)
			}
		}
	}
	return names
}

func dataOptions(spec config.Spec) (names []string) {
	builtin, _ := data.LookupBuiltin(spec.Source)
	for _, option := range builtin.Options {
		names = append(names, option.Name)
	}
	return names
}

func (s *Sweep) at(spec config.Spec, value float64) (_ config.Spec, target float64, err error) {
	switch {
	case s.Vary == "target":
		return spec, value, nil
	case s.Vary == "samples":
		spec.Samples = int(value)
	case s.Vary == "rows":
		spec.Validation = new(1 - value/float64(spec.Samples))
	case s.Vary == "l2":
		spec.L2 = &value
	case slices.Contains(spec.ProblemOptions(), s.Vary):
		spec.Options = strings.TrimPrefix(spec.Options+","+s.Vary+"="+format.Exact(value), ",")
	case s.Vary == "noise" && spec.IsFunction():
		spec.Noise = &value
	case slices.Contains(dataOptions(spec), s.Vary):
		name, options, _ := strings.Cut(spec.Source, ":")
		spec.Source = name + ":" + strings.TrimPrefix(options+","+s.Vary+"="+format.Exact(value), ",")
	default:
		spec.Lanes = slices.Clone(spec.Lanes)
		for i := 0; i < len(spec.Lanes) && err == nil; i++ {
			if lane := &spec.Lanes[i]; lane.Method.Method().Has(s.Vary) {
				lane.Method, err = lane.Method.With(s.Vary, format.Exact(value))
			}
		}
	}
	return spec, s.Target, err
}

// RunSweep runs the stage's sweep, and judges it. progress hears the share done.
func (s *Stage) RunSweep(ctx context.Context, hooks labs.Hooks, progress func(share float64)) (_ *Chart, err error) {
	chart := &Chart{Seeds: s.Race.Seeds, Shown: s.Sweep.shown(), Curves: map[string][]formula.Curve{}}
	for i, value := range s.Sweep.Values {
		progress(float64(i) / float64(len(s.Sweep.Values)))
		if err := s.measureAt(ctx, hooks, value, chart); err != nil {
			return nil, err
		}
	}
	scope := &formula.Scope{Named: s.Measure, Read: chart.read}
	if chart.Conclusion, err = s.judge(scope, false); err != nil {
		return nil, err
	}
	return chart, nil
}

func (c *Chart) read(name string, number int) (formula.Curve, error) {
	if at := slices.IndexFunc(c.Lanes, func(l config.Lane) bool { return l.Number == number }); at >= 0 {
		return c.Curves[name][at], nil
	}
	return formula.Curve{}, nil
}

// measureAt adds a point to each of the chart's curves.
func (s *Stage) measureAt(ctx context.Context, hooks labs.Hooks, value float64, chart *Chart) error {
	spec, target, err := s.Sweep.at(s.Race, value)
	if err != nil {
		return err
	}
	lab, spec, err := labs.Prepare(ctx, spec, hooks)
	if err != nil {
		return err
	}
	defer lab.Close()
	if _, err := lab.Optimum(ctx); err != nil && target > 0 {
		return fmt.Errorf("a sweep's target is a gap, and there is none: %w", err)
	}
	if chart.Lanes == nil {
		chart.Data, chart.Notes, chart.Lanes = lab.Report.Name, lab.Remarks(), spec.Lanes
		for _, quantity := range chart.Shown {
			chart.Curves[quantity] = make([]formula.Curve, len(spec.Lanes))
		}
	}
	for l, lane := range spec.Lanes {
		ends := make([]metrics.Row, spec.Seeds)
		err := parallel.Each(len(ends), func(i int) error {
			setup, err := lab.Setup(lane, spec.Seed+int64(i))
			if err != nil {
				return err
			}
			c := targetRun{lab: lab, target: target}
			if c.solver, err = solvers.New(ctx, setup, lane.Method); err != nil {
				return err
			}
			ends[i], err = c.run(ctx, spec.Budget(lab.Samples()))
			return err
		})
		if err != nil {
			return err
		}
		for quantity, curves := range chart.Curves {
			addPoint(&curves[l], value, median(ends, quantity, target))
		}
	}
	return nil
}

func median(ends []metrics.Row, quantity string, target float64) float64 {
	column, _ := metrics.Named(quantity)
	switch quantity {
	case Work:
		column = metrics.GradEvals
	case Iterations:
		column = metrics.Iteration
	}
	values := make([]float64, len(ends))
	for i, row := range ends {
		values[i] = row[column]
		if row[metrics.Diverged] == 1 || countsToTarget(quantity) && !(row[metrics.Gap] <= target) {
			values[i] = math.Inf(1)
		}
	}
	return number.Median(values)
}

// A run's gap is looked at each time that its work has grown by a share. The last such stretch is then
// run again, with so many looks.
const (
	lookShare  = 0.05
	closeLooks = 25
)

// targetRun is one run towards a target.
type targetRun struct {
	lab            *labs.Lab
	target         float64         // 0 for none
	solver, before *solvers.Solver // before is a copy from the look before the last, or nil
}

// run gives the row at the target, or else at the end of the budget.
func (c *targetRun) run(ctx context.Context, budget solvers.Budget) (metrics.Row, error) {
	if !(c.target > 0) {
		return c.watch(ctx, budget, func(float64) float64 { return budget.Evals })
	}
	row, err := c.watch(ctx, budget, func(work float64) float64 { return (1 + lookShare) * work })
	if err != nil || c.before == nil || !c.arrived(row) {
		return row, err
	}
	stride, arrival := (c.solver.Evals()-c.before.Evals())/closeLooks, solvers.Iterations(c.solver.Iterations())
	c.solver = c.before
	return c.watch(ctx, arrival, func(work float64) float64 { return work + stride })
}

func (c *targetRun) arrived(row metrics.Row) bool {
	return c.target > 0 && row[metrics.Gap] <= c.target
}

// watch looks at the gap after each amount of work that next gives.
func (c *targetRun) watch(ctx context.Context, budget solvers.Budget, next func(float64) float64) (metrics.Row, error) {
	for {
		row, err := c.lab.Measure(ctx, c.solver)
		row[metrics.Iteration] = float64(c.solver.Iterations())
		if err != nil || c.arrived(row) || c.solver.Reached(budget) {
			return row, cmp.Or(err, c.solver.Fault())
		}
		c.before = c.solver.Clone()
		to := budget
		to.Evals = min(to.Evals, math.Nextafter(next(c.solver.Evals()), math.Inf(1)))
		if err := c.solver.Advance(ctx, to); err != nil {
			return row, err
		}
	}
}
