package picture

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func TestSmoothingIsTheCentredMeanOverThirtyDecades(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var s Series
	for i := range 700 {
		s.X, s.Y = append(s.X, float64(i)), append(s.Y, math.Exp(-float64(i)/10)*(1+random.Float64()))
	}
	s.Y[300] = math.Inf(1)
	for _, radius := range []int{1, 7, 16, 40, 300} {
		for _, from := range []int{0, 123} {
			got := new(smoother).smooth(s, excerpt{Series{X: s.X[from:], Y: s.Y[from:]}, from}, radius)
			for i, y := range got.Y {
				at := from + i
				reach := min(radius, at/4)
				want := stat.Mean(s.Y[at-reach:min(at+reach+1, len(s.Y))], nil)
				if math.IsInf(want, 0) || math.IsNaN(want) {
					want = s.Y[at]
				}
				if y != want && !(math.Abs(y/want-1) < 1e-13) {
					t.Fatalf("radius %d: value %d is %g, want %g", radius, at, y, want)
				}
			}
		}
	}
}
