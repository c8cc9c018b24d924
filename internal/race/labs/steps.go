package labs

import (
	"context"
	"fmt"
	"slices"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/parallel"
	"sgdtui/internal/race/config"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// Resolve replaces "auto" and "theory" by numbers. They depend on the problem and the method
// alone, so that a lane keeps its step from seed to seed.
func (lab *Lab) Resolve(ctx context.Context, settings solvers.Settings) (solvers.Settings, error) {
	return lab.ResolveFor(ctx, settings, solvers.Endless())
}

// ResolveFor is Resolve for a run whose length is known, on which a step or period may depend.
func (lab *Lab) ResolveFor(
	ctx context.Context, settings solvers.Settings, budget solvers.Budget,
) (_ solvers.Settings, err error) {
	if !needsResolving(settings) {
		return settings, nil
	}
	type question struct {
		settings string
		budget   solvers.Budget
	}
	asked := question{settings.String(), budget}
	if found, ok := lab.resolved.Load(asked); ok {
		return found.(solvers.Settings), nil
	}
	lab.hooks.Tell("choosing steps", -1)
	if settings.Text("step") == engine.Theory {
		constants, err := lab.Constants(ctx)
		if err != nil {
			return settings, err
		}
		if settings, err = constants.Recommend(settings); err != nil {
			return settings, config.Wrong(err)
		}
	}
	setup := lab.setup(lab.typicalStart(), 0)
	setup.Budget, setup.TrialFault = budget, lab.noteTrialFault(settings.Method().ID)
	if settings, err = solvers.Resolve(ctx, setup, settings); err != nil {
		return settings, err
	}
	lab.resolved.Store(asked, settings)
	return settings, nil
}

// noteTrialFault tells of the first error that stopped one of a method's trials while it did well.
func (lab *Lab) noteTrialFault(method string) func(float64, error) {
	return func(step float64, fault error) {
		note := fmt.Sprintf("a trial of step=%s stopped while the step was being chosen: %s",
			format.Number(step), fault)
		lab.trialFaults.LoadOrStore(method, format.PlainText(note))
	}
}

func (lab *Lab) trialNotes() (notes []string) {
	for _, note := range lab.trialFaults.Range {
		notes = append(notes, note.(string))
	}
	slices.Sort(notes)
	return notes
}

func needsResolving(settings solvers.Settings) bool {
	return slices.ContainsFunc(settings.Method().Options, func(o solvers.Option) bool {
		return settings.Text(o.Name) == engine.Auto || settings.Text(o.Name) == engine.Theory
	})
}

// resolveLanes resolves every lane and edit, and refuses a race that cannot fit in memory.
func (lab *Lab) resolveLanes(ctx context.Context, spec config.Spec) (config.Spec, error) {
	if err := lab.checkMemory(spec); err != nil {
		return spec, err
	}
	spec.Lanes = slices.Clone(spec.Lanes)
	return spec, parallel.Each(len(spec.Lanes), func(i int) error { return lab.resolveLane(ctx, spec, &spec.Lanes[i]) })
}

func (lab *Lab) resolveLane(ctx context.Context, spec config.Spec, lane *config.Lane) (err error) {
	resolve := func(settings solvers.Settings, from int64) (solvers.Settings, error) {
		budget := spec.Budget(lab.Samples())
		if spec.Version == 1 { // its periods did not depend on the budget
			budget = solvers.Endless()
		} else if spec.Iters != nil {
			budget.Iterations = max(budget.Iterations-from, 1)
		}
		settings, err := spec.WithStepAndBatch(settings)
		if err != nil {
			return settings, config.Wrong(err)
		}
		if settings, err = lab.ResolveFor(ctx, settings, budget); err != nil {
			return settings, err
		}
		return settings.Pinned("batch"), nil
	}
	if defaulted, err := spec.WithStepAndBatch(lane.Method); err == nil && defaulted.Text("step") == engine.Auto {
		lane.AutoStep = true
	}
	if lane.Method, err = resolve(lane.Method, 0); err != nil {
		return err
	}
	before, edits := lane.Method, make([]config.Edit, 0, len(lane.Edits))
	for _, edit := range lane.Edits {
		after, err := config.ApplyChange(before, edit.Change)
		if err == nil {
			after, err = resolve(after, edit.Iteration)
		}
		if err != nil {
			return fmt.Errorf("lane %d, iteration %d: %w", lane.Number, edit.Iteration, err)
		}
		if change := config.ChangeBetween(before, after); change != "" {
			edits = append(edits, config.Edit{Iteration: edit.Iteration, Change: change})
		}
		before = after
	}
	lane.Edits = edits
	return nil
}
