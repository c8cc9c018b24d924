package hugepage

import (
	"slices"
	"testing"
)

func TestArraysAreAsAskedAndLargeOnesStartAPage(t *testing.T) {
	const page = pageBytes / 8
	for _, n := range []int{0, 1, page/4 - 1, page / 4, page, page + 1, 2*page - 1} {
		rounded := Make[float64](n)
		for _, x := range [][]float64{rounded, MakeExactly[float64](n)} {
			if len(x) != n || cap(x) != n || slices.ContainsFunc(x, func(v float64) bool { return v != 0 }) {
				t.Errorf("asked for %d zeros, got %d entries and room for %d", n, len(x), cap(x))
			}
		}
		if n >= page/4 && toFirstPage(rounded) != 0 {
			t.Errorf("%d entries start %d before a page", n, toFirstPage(rounded))
		}
	}
}
