package figure

import (
	"iter"
	"slices"

	"gonum.org/v1/plot/vg"
)

// thinningWidth is less than half the width of a curve, so thinning does not show.
const thinningWidth vg.Length = 0.4

// thin keeps the first, lowest, highest and last point of each upright strip, which draws the same
// picture as all of them, spikes included.
func thin(line []vg.Point, strip vg.Length) (kept []vg.Point) {
	for first := 0; first < len(line); {
		lowest, highest, last := first, first, first
		for last+1 < len(line) && line[last+1].X < line[first].X+strip {
			last++
			if line[last].Y < line[lowest].Y {
				lowest = last
			}
			if line[last].Y > line[highest].Y {
				highest = last
			}
		}
		for _, i := range slices.Compact([]int{first, min(lowest, highest), max(lowest, highest), last}) {
			kept = append(kept, line[i])
		}
		first = last + 1
	}
	return kept
}

// stretches yields the bounds of each longest range of indices below n for which holds is true.
func stretches(n int, holds func(int) bool) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		from := 0
		for i := range n + 1 {
			if i < n && holds(i) {
				continue
			}
			if from < i && !yield(from, i) {
				return
			}
			from = i + 1
		}
	}
}
