package picture

import (
	"math"
	"sort"

	"sgdtui/internal/kernel"
	"sgdtui/internal/kernel/number"
)

// column sums up the points of a series in one strip of the x axis. Its first, last, lowest and
// highest draw the same picture as all of them would, spikes included.
type column struct {
	from, to    float64 // the x of its first and last values
	first, last float64
	min, max    float64
	sum         float64
	count       int32 // of finite values
	inside      bool  // the points just outside the range are kept too, to draw towards
	broken      bool  // it holds a NaN or an infinity
}

func (c *column) mean() float64 { return c.sum / float64(c.count) }

// shows reports whether the column has a value in the x range.
func (c *column) shows() bool { return c.inside && c.count > 0 }

// strips cuts an x axis into equal parts.
type strips struct {
	Axis
	ends []float64
}

func newStrips(x Axis, count int) strips {
	s := strips{x, make([]float64, max(count, 1))}
	for i := range s.ends {
		s.ends[i] = x.At(float64(i+1) / float64(len(s.ends)))
	}
	s.ends[len(s.ends)-1] = math.Nextafter(x.Max, math.Inf(1))
	return s
}

// within is the points in the range, with a neighbour on each side.
func (s Series) within(x Axis) Series {
	from := max(sort.SearchFloat64s(s.X, x.Min)-1, 0)
	// A log axis has no place for an x of 0, which stays only if it is alone.
	for x.Log && from < len(s.X) && s.X[from] <= 0 && (from+1 < len(s.X) || s.Tip != nil) {
		from++
	}
	to := sort.Search(len(s.X), func(i int) bool { return s.X[i] > x.Max })
	if to < len(s.X) {
		return Series{X: s.X[from : to+1], Y: s.Y[from : to+1]}
	}
	return Series{s.X[from:], s.Y[from:], s.Tip}
}

// thin has a column for each strip with points in it, and one for each neighbour of the range.
// Going roughly, as for the edge of a band, it does not search for spikes.
func (s strips) thin(series Series, roughly bool) []column {
	const outside = -1
	series = series.within(s.Axis)
	columns := make([]column, 0, min(len(series.X)+1, len(s.ends)+2))
	strip, open := 0, outside // open is the strip of the last column
	take := func(xs, ys []float64) {
		for len(xs) > 0 {
			x, count, own := xs[0], 1, outside
			if x <= s.Max && (x >= s.Min || s.Log && x <= 0) {
				for x >= s.ends[strip] {
					strip++
				}
				own = strip
				count += sort.SearchFloat64s(xs[1:], s.ends[strip])
			}
			if own == outside || own != open {
				empty := column{from: x, to: x, min: math.Inf(1), max: math.Inf(-1), inside: own != outside}
				columns = append(columns, empty)
			}
			open = own
			columns[len(columns)-1].add(xs[:count], ys[:count], roughly)
			xs, ys = xs[count:], ys[count:]
		}
	}
	take(series.X, series.Y)
	if tip := series.Tip; tip != nil {
		take([]float64{tip.X}, []float64{tip.Y})
	}
	return columns
}

func (c *column) add(xs, ys []float64, roughly bool) {
	low, high, sum := c.min, c.max, ys[0]
	if len(ys) > 1 {
		sum = kernel.Sum(ys)
	}
	searched := ys
	if roughly {
		searched = []float64{ys[0], ys[len(ys)-1]}
	}
	for _, v := range searched {
		if v < low {
			low = v
		}
		if v > high {
			high = v
		}
	}
	switch {
	case number.IsFinite(sum):
		if c.count == 0 {
			c.from, c.first = xs[0], ys[0]
		}
		c.to, c.last = xs[len(ys)-1], ys[len(ys)-1]
		c.min, c.max = low, high
		c.sum += sum
		c.count += int32(len(ys))
	case len(ys) == 1:
		c.broken = c.broken || !number.IsAbsent(sum)
	default:
		for i := range ys {
			c.add(xs[i:i+1], ys[i:i+1], roughly)
		}
	}
}
