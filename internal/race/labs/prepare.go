package labs

import (
	"context"
	"reflect"

	"sgdtui/data"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/weights"
)

// Prepare loads a race's problem, and returns the race with every automatic value resolved.
// Close the lab when done with it.
func Prepare(ctx context.Context, spec config.Spec, hooks Hooks) (*Lab, config.Spec, error) {
	return PrepareFrom(ctx, nil, spec, hooks)
}

// PrepareFrom is [Prepare] that reuses what it can of an earlier lab, which may be nil, and may return that lab.
func PrepareFrom(ctx context.Context, earlier *Lab, spec config.Spec, hooks Hooks) (*Lab, config.Spec, error) {
	spec, err := spec.BeforeLoading()
	if err != nil {
		return nil, spec, err
	}
	lab := earlier
	if earlier == nil || spec.OlderFormat() != 0 || !reflect.DeepEqual(earlier.Problem, spec.Problem) {
		if lab, spec, err = newLab(ctx, earlier, spec, hooks); err != nil {
			return nil, spec, err
		}
	}
	if spec, err = lab.resolveLanes(ctx, spec); err != nil {
		if lab != earlier {
			lab.Close()
		}
		return nil, spec, err
	}
	spec.Version = config.FormatVersion // all that an older one implied is now written out
	return lab, spec, nil
}

// newLab loads the problem, and returns the race with that settled.
func newLab(ctx context.Context, earlier *Lab, asked config.Spec, hooks Hooks) (_ *Lab, spec config.Spec, err error) {
	lab := &Lab{hooks: hooks}
	if asked.WeightsIn != "" {
		if lab.starts, err = weights.Open(asked.WeightsIn); err != nil {
			return nil, asked, err
		}
		defer lab.starts.Close()
	}
	revision := revisionFor(asked, lab.starts)
	if lab.split, err = splitFor(ctx, earlier, asked, hooks, revision); err != nil {
		return nil, asked, err
	}
	lab.Report = lab.split.Report
	spec = asked.AfterLoading(lab.split, revision)
	if err := lab.bind(spec.Problem); err != nil {
		return nil, asked, err
	}
	spec = spec.WithGapEpochs(lab.Samples(), lab.Convex())
	lab.Problem = spec.Problem
	if err := lab.checkMemory(spec); err != nil { // before the start is measured, which can take long
		return nil, asked, err
	}
	if err := lab.readStarts(); err != nil {
		return nil, asked, err
	}
	spec.WeightsChecksum = lab.Problem.WeightsChecksum
	lab.exact, lab.sampled = newGauges(lab.Train, lab.Val)
	if err := lab.findCeiling(ctx); err != nil {
		return nil, asked, err
	}
	lab.notes = lab.migrationNotes(asked, revision)
	lab.optimum = startSearch(lab)
	return lab, spec, nil
}

// splitFor gives the race's rows: none for a function, the earlier lab's if they are the same, or else a load's.
func splitFor(ctx context.Context, earlier *Lab, spec config.Spec, hooks Hooks, revision int) (*data.Split, error) {
	switch {
	case spec.IsFunction():
		return &data.Split{Report: data.Report{Name: spec.Title()}}, nil
	case earlier != nil && spec.OlderFormat() == 0 && reflect.DeepEqual(earlier.Problem.Data, spec.Data) &&
		earlier.Problem.TargetNeeds() == spec.TargetNeeds():
		return earlier.split, nil
	}
	return load(ctx, spec, hooks, revision)
}

// Reopened leaves the race's l2 and penalize-bias to be chosen again where they have this lab's
// defaults. Call it before changing the data, the network or the penalty.
func (lab *Lab) Reopened(spec config.Spec) config.Spec {
	if spec.L2 != nil && *spec.L2 == lab.Problem.DefaultL2(lab.Samples()) {
		spec.L2 = nil
	}
	if spec.PenalizeBias != nil && *spec.PenalizeBias == lab.Problem.DefaultPenalizeBias() {
		spec.PenalizeBias = nil
	}
	return spec
}
