package picture

import (
	"math"
	"testing"
)

// through is a curve with the given values at x = 0, 1, 2 and so on.
func through(values ...float64) Curve {
	return Curve{Series: sampled(len(values), func(x float64) float64 { return values[int(x)] })}
}

// Each range is its values with 1.5% of their length at both ends, widened to multiples of the least
// round number that is a 24th of that or more. A log axis does this in decades.
func TestRangesHoldWhatIsNearTheBulk(t *testing.T) {
	for name, c := range map[string]struct {
		log      bool
		curve    Curve
		min, max float64
	}{
		"plain":                   {false, through(10, 12, 15, 18, 20), 9.5, 20.5},
		"little air":              {false, through(10.16, 12, 15, 18, 19.84), 10, 20},
		"more air":                {false, through(10.14, 12, 15, 18, 19.86), 9.5, 20.5},
		"near 0":                  {false, through(4.9, 12, 15, 18, 20), 0, 20.8},
		"not near 0":              {false, through(5.1, 12, 15, 18, 20), 4.8, 20.8},
		"a spike within four":     {false, through(20, 10, 59, 10, 20), 0, 60},
		"a spike beyond four":     {false, through(20, 10, 61, 10, 20), 9.5, 20.5},
		"too few to judge":        {false, through(20, 1000, 20), 0, 1050},
		"enough to judge":         {false, through(20, 1000, 10, 10), 9.5, 20.5},
		"within three decades":    {true, through(10, 1, 1.1e-3, 1, 10), -3.2, 1.2},
		"beyond three decades":    {true, through(10, 1, 0.9e-3, 1, 10), -0.05, 1.05},
		"within the bulk's reach": {true, through(1e5, 1, 2e-5, 1, 1e5), -5, 5.5},
		"beyond the bulk's reach": {true, through(1e5, 1, 5e-6, 1, 1e5), -0.25, 5.25},
		"a plunge":                {true, through(1e10, 1, 1, 1, 1), -0.5, 10.5},
		"a finish that follows":   {true, through(1, 1, 1, 1e-2, 2e-8), -8, 0.4},
		"a finish too sudden":     {true, through(1, 1, 1, 1e-2, 5e-9), -2.1, 0.1},
	} {
		p := Panel{Y: Axis{Log: c.log}, Curves: []Curve{c.curve}}
		_, y := p.Ranges()
		if got := y.scaledSpan(); math.Abs(got.Min-c.min) > 1e-9 || math.Abs(got.Max-c.max) > 1e-9 {
			t.Errorf("%s: the range is %v, not %g to %g", name, got, c.min, c.max)
		}
	}
}

func TestALogAxisGetsALineForZerosButNotForOne(t *testing.T) {
	for want, curve := range map[bool]Curve{false: through(4, 0, 2, 1), true: through(4, 0, 2, 0)} {
		p := Panel{Y: Axis{Log: true}, Curves: []Curve{curve}}
		if _, y := p.Ranges(); y.Floor != want {
			t.Errorf("%v has the axis %+v", curve.Y, y)
		}
	}
}

// With a reach of 2 the weights are 1, 2, 3, 2 and 1 ninths.
func TestSmoothingIsATriangularMeanThatCutsNoCorner(t *testing.T) {
	spike := Curve{Series: sampled(21, func(float64) float64 { return 0 })}
	spike.Y[10] = 9
	fall := Curve{Series: sampled(21, func(x float64) float64 { return max(10-x, 0) })}
	_, _, surveys := (&Panel{Smooth: 2, Curves: []Curve{spike, fall}}).fit()
	for i := range 21 {
		// Two columns from the spike, all that the window holds rises or falls steadily.
		want := map[int]float64{9: 2, 10: 3, 11: 2}[i]
		if got := surveys[0].columns[i].first; math.Abs(got-want) > 1e-12 {
			t.Errorf("the spike has %g at %d, not %g", got, i, want)
		}
		if got := surveys[1].columns[i].first; got != fall.Y[i] {
			t.Errorf("the fall has %g at %d, not %g", got, i, fall.Y[i])
		}
	}
}
