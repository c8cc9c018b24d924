package kernel

import (
	"slices"
	"testing"
)

// stepByStep takes a row through the steps after from, and reports whether a weight changed sign.
func stepByStep(row, drift, reach []float64, from int32, lambda float64) (end []float64, crossed bool) {
	end = slices.Clone(row)
	for step := int(from) + 1; step < len(reach); step++ {
		c := reach[step] - reach[step-1]
		addScaledGo(end, -c, drift)
		softThresholdGo(end, c*lambda)
	}
	for i := range row {
		crossed = crossed || row[i] != 0 && row[i]*end[i] <= 0
	}
	return end, crossed
}

func TestCatchUpEqualsTheMissedSteps(t *testing.T) {
	reach := []float64{0, 0.1, 0.15, 0.4, 0.5, 0.9, 1}
	onEveryPath(t, func(t *testing.T) {
		b, declined := newBench(0), 0
		for trial := range 3000 {
			n, lambda, from := 1+trial%10, 0.3*float64(trial/10%4), int32(b.random.IntN(len(reach)))
			w, drift, stamp := b.floats(n), b.floats(n), []int32{from}
			softThresholdGo(w, 0.1) // some weights start at zero
			start := slices.Clone(w)
			want, crossed := stepByStep(w, drift, reach, from, lambda)
			wantStamp := int32(len(reach) - 1)
			if CatchUp(w, drift, stamp, reach, lambda, []int32{0}, n) == 0 {
				if !crossed || lambda == 0 {
					t.Fatalf("declined %v with drift %v and lambda %v, though one step would do", start, drift, lambda)
				}
				want, wantStamp = start, from
				declined++
			}
			if stamp[0] != wantStamp ||
				!slices.EqualFunc(w, want, func(x, y float64) bool { return near(x, y, 8*epsilon) }) {
				t.Fatalf("got %v stamped %d, want %v stamped %d", w, stamp[0], want, wantStamp)
			}
		}
		if declined == 0 {
			t.Error("no trial crossed zero")
		}
	})
}
