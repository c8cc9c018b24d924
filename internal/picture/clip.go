package picture

import (
	"slices"
)

// clipLine is the pieces of a polyline that lie in the box. A NaN breaks it.
func (b Box) clipLine(line []Point) (pieces [][]Point) {
	kept, start := make([]Point, 0, len(line)+2), 0
	end := func() {
		if len(kept) > start {
			pieces = append(pieces, slices.Clip(kept[start:]))
			start = len(kept)
		}
	}
	for i, to := range line {
		inside := b.holds(to)
		if i > 0 && (!inside || !b.holds(line[i-1])) {
			if enter, leave := b.crossing(line[i-1], to); enter <= leave {
				if len(kept) == start {
					kept = append(kept, line[i-1].Towards(to, enter))
				}
				if !inside {
					kept = append(kept, line[i-1].Towards(to, leave))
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
	enter, leave = 0, 1
	narrow := func(start, run float64, side Span) {
		if run != 0 || start < side.Min || start > side.Max {
			first, second := (side.Min-start)/run, (side.Max-start)/run
			enter, leave = max(enter, min(first, second)), min(leave, max(first, second))
		}
	}
	narrow(from.X, to.X-from.X, b.across())
	narrow(from.Y, to.Y-from.Y, b.down())
	return enter, leave
}

// clipPolygon cuts off what lies beyond each side in turn.
func (b Box) clipPolygon(outline []Point) []Point {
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
				kept = append(kept, from.Towards(to, here/(here-there)))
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
			length, done := from.Distance(to), 0.0
			for length-done > left {
				done += left
				at := from.Towards(to, done/length)
				left = on
				if drawing {
					cut = append(cut, append(dash, at))
					left = off
				}
				dash, drawing = []Point{at}, !drawing
			}
			dash = append(dash, to)
			left -= length - done
		}
		if drawing {
			cut = append(cut, dash)
		}
	}
	return cut
}
