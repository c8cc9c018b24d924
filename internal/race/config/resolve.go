package config

import (
	"cmp"
	"slices"

	"sgdtui/data"
	"sgdtui/network"
	"sgdtui/solvers"
)

// Settings are resolved in one pass, which labs.Prepare makes: BeforeLoading, the load, AfterLoading, and last
// the lanes' automatic values. Each step only fills in what is still open.

// BeforeLoading fills in all that is decided without the data, and finds the faults that show by then.
func (s Spec) BeforeLoading() (Spec, error) {
	s = s.withPreset()
	if err := s.check(); err != nil || s.IsOwn() {
		return s, Wrong(err)
	}
	_, err := s.Network()
	return s, Wrong(err)
}

// AfterLoading fills in all that depends on the rows, which were read by the given [data.Revision], or 0 for today's.
func (s Spec) AfterLoading(split *data.Split, revision int) Spec {
	if !s.IsFunction() {
		s.Data = s.settled(split, revision)
	}
	if s.Version == 1 {
		s.Target = cmp.Or(s.Target, split.Report.TargetKey)
	}
	if s.IsOwn() {
		s.L2 = cmp.Or(s.L2, new(0.0))
		return s
	}
	loss, rows := network.Logistic, split.Train.Rows()
	if split.Train.Classes == nil {
		loss = network.Squared
	}
	l2, penalizeBias := s.DefaultL2(rows), s.DefaultPenalizeBias()
	if s.Version == 1 {
		l2, penalizeBias = s.preset().l2For(rows), true
	}
	s.Loss = cmp.Or(s.Loss, s.preset().loss, loss)
	s.L2 = cmp.Or(s.L2, &l2)
	s.PenalizeBias = cmp.Or(s.PenalizeBias, &penalizeBias)
	return s
}

// withPreset fills in all that the data set decides before it is read.
func (s Spec) withPreset() Spec {
	p := s.preset()
	if s.Validation == nil {
		s.Validation = new(0.2)
		if p.allTrain {
			s.Validation = new(0.0)
		}
	}
	// A set's own steps suit its own model and batch, and no other.
	ownSteps := s.Step == "" && s.Batch == 0 && s.Hidden == "" && s.Activation == "" && s.Loss == "" && s.L2 == nil
	if s.IsOwn() {
		ownSteps = false
	} else {
		s.Hidden, s.Activation = cmp.Or(s.Hidden, p.hidden), cmp.Or(s.Activation, p.activation)
		s.NoBias = cmp.Or(s.NoBias, &p.noBias)
	}
	s.Batch = cmp.Or(s.Batch, p.batch)
	if len(s.Start) == 0 {
		s.Start = nil
	}
	if len(s.Lanes) > 0 {
		return s.numbered()
	}
	names := p.lanes
	if names == nil || slices.ContainsFunc(names, s.refusesPenalty) {
		names = lectureLanes
	}
	var lanes []solvers.Settings
	for _, name := range names {
		settings, _ := solvers.Parse(name)
		if !ownSteps {
			settings = settings.Without("step")
		}
		lanes = append(lanes, settings)
	}
	return s.WithMethods(lanes...)
}

func (s Spec) refusesPenalty(lane string) bool {
	settings, _ := solvers.Parse(lane)
	return settings.Method().CheckPenalty(s.Penalty) != nil
}

// settled writes out all that a load decided, so that no later rule can change it.
func (d Data) settled(split *data.Split, revision int) Data {
	r := split.Report
	d.Task, d.Types = r.Task, r.Types
	d.Checksum, d.ValChecksum, d.TestChecksum = r.Checksum, r.ValChecksum, r.TestChecksum
	if d.Scale == data.ScaleAuto || d.Scale == "" {
		// A table with no categories yet keeps the scaling that they would get.
		d.Scale = r.Scale
		if split.Encoding.Kind == data.KindTable && revision == 0 && d.Image.Size() == 0 {
			d.Scale = data.StandardNumbers
		}
	}
	lists := map[data.Option]*[]string{data.OptionDrop: &d.Drop, data.OptionNumeric: &d.Numeric}
	for _, setting := range r.Restored {
		if list := lists[setting.Option]; list != nil && !slices.Contains(*list, setting.Column) {
			*list = append(slices.Clip(*list), setting.Column)
		}
	}
	for _, list := range []*[]string{&d.Drop, &d.Numeric, &d.Categorical} {
		if len(*list) == 0 {
			*list = nil
		}
	}
	d.PercentPoints = split.Encoding.PercentPoints
	return d
}
