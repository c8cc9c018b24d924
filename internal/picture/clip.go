package picture

import (
	"math"
	"slices"
)

func between(a, b Point, share float64) Point {
	return Point{a.X + share*(b.X-a.X), a.Y + share*(b.Y-a.Y)}
}

// clipLine is the pieces of a polyline that lie in the box. A NaN breaks it.
func (b Box) clipLine(line []Point) (pieces [][]Point) {
	kept, start := make([]Point, 0, len(line)+2), 0
	end := func() {
		if len(kept) > start {
			pieces, start = append(pieces, kept[start:len(kept):len(kept)]), len(kept)
		}
	}
	for i, to := range line {
		inside := b.holds(to)
		if i > 0 && (!inside || !b.holds(line[i-1])) {
			if enter, leave := b.crossing(line[i-1], to); enter <= leave {
				if len(kept) == start {
					kept = append(kept, between(line[i-1], to, enter))
				}
				if !inside {
					kept = append(kept, between(line[i-1], to, leave))
				}
			}
		}
		if inside {
			kept = append(kept, to)
		} else {
			end()
		}
	}
	end()
	return pieces
}

// crossing is the shares of a segment at which it enters and leaves the box, if enter ≤ leave.
func (b Box) crossing(from, to Point) (enter, leave float64) {
	leave = 1
	for _, side := range [2][4]float64{{from.X, to.X - from.X, b.Left, b.Right}, {from.Y, to.Y - from.Y, b.Top, b.Bottom}} {
		start, run, low, high := side[0], side[1], side[2], side[3]
		if run != 0 || start < low || start > high {
			first, second := (low-start)/run, (high-start)/run
			enter, leave = max(enter, min(first, second)), min(leave, max(first, second))
		}
	}
	return enter, leave
}

// clipPolygon cuts off what lies beyond each side in turn.
func (b Box) clipPolygon(outline []Point) []Point {
	if !slices.ContainsFunc(outline, func(at Point) bool { return !b.holds(at) }) {
		return outline
	}
	for _, depth := range []func(Point) float64{
		func(p Point) float64 { return p.X - b.Left }, func(p Point) float64 { return b.Right - p.X },
		func(p Point) float64 { return p.Y - b.Top }, func(p Point) float64 { return b.Bottom - p.Y },
	} {
		kept := make([]Point, 0, len(outline)+4)
		for i, from := range outline {
			to := outline[(i+1)%len(outline)]
			here, there := depth(from), depth(to)
			if here >= 0 {
				kept = append(kept, from)
			}
			if here*there < 0 {
				kept = append(kept, between(from, to, here/(here-there)))
			}
		}
		outline = kept
	}
	return outline
}

// dashes cuts polylines into dashes of one length and gaps of another.
func dashes(pieces [][]Point, on, off float64) (cut [][]Point) {
	for _, piece := range pieces {
		dash, drawing, left := []Point{piece[0]}, true, on
		for i := 1; i < len(piece); i++ {
			from, to := piece[i-1], piece[i]
			length, done := math.Hypot(to.X-from.X, to.Y-from.Y), 0.0
			for length-done > left {
				done += left
				at := between(from, to, done/length)
				if left = on; drawing {
					cut, left = append(cut, append(dash, at)), off
				}
				dash, drawing = []Point{at}, !drawing
			}
			dash, left = append(dash, to), left-(length-done)
		}
		if drawing {
			cut = append(cut, dash)
		}
	}
	return cut
}
