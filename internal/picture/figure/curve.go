package figure

import (
	"math"
	"slices"
	"sort"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race"
)

type point struct{ x, y float64 }

// curve is a lane's values in one panel. They may be absent or not finite.
type curve struct {
	lane              *lane
	median, low, high []point // low and high are the quartiles, and nil with one seed
	bound             []point // nil if there is none
}

func newCurve(l *lane, x race.Column, y quantity) curve {
	c := curve{lane: l}
	values := make([]float64, 0, len(l.runs))
	for _, at := range l.grid(x) {
		values = values[:0]
		reached := 0
		for _, r := range l.runs {
			v, reaches := r.valueAt(x, at, y)
			if reaches {
				reached++
			}
			if !number.IsAbsent(v) {
				values = append(values, v)
			}
		}
		// Past this point the curve would show only the seeds that were slow.
		if 2*reached < len(l.runs) {
			break
		}
		slices.Sort(values)
		c.median = append(c.median, point{at, quantile(values, 0.5)})
		if len(l.runs) > 1 {
			c.low, c.high = append(c.low, point{at, quantile(values, 0.25)}), append(c.high, point{at, quantile(values, 0.75)})
		}
	}
	c.bound = l.meanBound(x, y.column)
	return c
}

// grid is where the lane's seeds are compared: at the rows of the furthest, and at the end of each.
func (l *lane) grid(x race.Column) (xs []float64) {
	rows := l.furthest(x).rows
	for i := range rows {
		xs = append(xs, rows[i].values[x])
	}
	for _, r := range l.runs {
		xs = append(xs, r.last().values[x])
	}
	slices.Sort(xs)
	return slices.Compact(xs)
}

// rowAt is the index of the last row that is not past at, or -1.
func (r *run) rowAt(x race.Column, at float64) int {
	return sort.Search(len(r.rows), func(i int) bool { return r.rows[i].values[x] > at }) - 1
}

// valueAt reads between the rows, since seeds need not share their x. A diverged run reaches any x.
func (r *run) valueAt(x race.Column, at float64, y quantity) (value float64, reaches bool) {
	i := r.rowAt(x, at)
	if i < 0 {
		return number.Absent(), true
	}
	from := point{r.rows[i].values[x], r.rows[i].values[y.column]}
	isLast := i == len(r.rows)-1
	switch {
	case isLast && r.diverged() && (at > from.x || !number.IsFinite(from.y)):
		return y.afterDivergence(), true
	case isLast && at > from.x:
		return number.Absent(), false
	case math.IsNaN(from.y) && !number.IsAbsent(from.y):
		return y.afterDivergence(), true
	case at == from.x || y.kind == setting:
		return from.y, true
	}
	to := point{r.rows[i+1].values[x], r.rows[i+1].values[y.column]}
	if !number.IsFinite(from.y) || !number.IsFinite(to.y) {
		return from.y, true
	}
	part := (at - from.x) / (to.x - from.x)
	if y.kind == cost && from.y > 0 && to.y > 0 { // costs change by factors
		return math.Exp((1-part)*math.Log(from.y) + part*math.Log(to.y)), true
	}
	return (1-part)*from.y + part*to.y, true
}

// quantile interpolates between sorted values, of which some may be infinite.
func quantile(sorted []float64, p float64) float64 {
	if len(sorted) == 0 {
		return number.Absent()
	}
	place, part := math.Modf(p * float64(len(sorted)-1))
	below := sorted[int(place)]
	if part == 0 || below == sorted[int(place)+1] {
		return below
	}
	return (1-part)*below + part*sorted[int(place)+1]
}

// meanBound averages the seeds' bounds on a column, because the theorems bound expectations.
func (l *lane) meanBound(x, of race.Column) (bound []point) {
	rows, found := l.furthest(x).rows, false
	for i := range rows {
		sum, seeds := 0.0, 0.0
		for _, r := range l.runs {
			iteration := rows[i].values[race.Iteration]
			if j := r.rowAt(race.Iteration, iteration); j >= 0 {
				if same := &r.rows[j]; same.values[race.Iteration] == iteration && same.boundOf == of.String() && number.IsFinite(same.bound) {
					sum, seeds, found = sum+same.bound, seeds+1, true
				}
			}
		}
		bound = append(bound, point{rows[i].values[x], sum / seeds}) // NaN breaks the line
	}
	if !found {
		return nil
	}
	return bound
}
