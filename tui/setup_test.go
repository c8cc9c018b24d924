package tui

import "testing"

func TestSetupKeepsSavedWeightsOnlyWhileTheyFit(t *testing.T) {
	d := paused(t, "demo", "sgd:step=1")
	before := d.Frame.Lab.Reopened(d.Frame.Spec)
	before.WeightsIn = "weights.bin"
	for _, c := range []struct {
		label, value string
		kept         bool
	}{
		{"seed", "7", true}, {"activation", "tanh", true}, {"l2", "0.5", true},
		{"hidden", "9", false}, {"loss", "hinge", false}, {"bias", "none", false},
		{"data", "moons", false}, {"start", "1,2", false},
	} {
		f := &form{Fields: d.setupFields(before)}
		f.field(c.label).Value = c.value
		spec, err := typedSpec(f, before)
		must(t, err)
		equal(t, "keeping the weights with a new "+c.label, spec.WeightsIn != "", c.kept)
	}
}
