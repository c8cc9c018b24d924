package scene

import (
	"math"
	"testing"

	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
)

func TestTheLandscapeLeavesAFreeBiasOutOfL2(t *testing.T) {
	spec := config.Default()
	spec.Source, spec.Samples = "logistic:features=2", 40
	spec.L2, spec.PenalizeBias, spec.NoGap = new(0.5), new(false), true
	lab, _, err := labs.Prepare(t.Context(), spec, labs.Hooks{})
	if err != nil {
		t.Fatal(err)
	}
	defer lab.Close()
	const bias = 3
	want := 0.0
	for _, class := range lab.Train.Set().Targets {
		want += math.Log1p(math.Exp((1-2*class)*bias)) / float64(lab.Samples())
	}
	var point Landscape // its spans are empty, so every height is the origin's
	point.survey(t.Context(), lab, []float64{0, 0, bias}, [][]float64{{1, 0, 0}, {0, 1, 0}})
	if got := point.Heights[0]; math.Abs(got-want) > 1e-12 {
		t.Errorf("the height is %g, want %g", got, want)
	}
}
