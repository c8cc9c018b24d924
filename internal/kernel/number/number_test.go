package number

import "testing"

func TestQuantilesInterpolate(t *testing.T) {
	for share, want := range map[float64]float64{0: 1, 0.25: 1.75, 0.5: 3, 0.75: 5, 1: 8} {
		if got := Quantile([]float64{1, 2, 4, 8}, share); got != want {
			t.Errorf("at %g it is %g, want %g", share, got, want)
		}
	}
}
