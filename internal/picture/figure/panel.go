package figure

import (
	"math"
	"slices"

	"sgdtui/internal/kernel/number"
)

// panel is one column of the table, for every lane.
type panel struct {
	y      axis
	curves []curve
}

func newPanel(table *Table, x axis, y quantity, log bool) *panel {
	p := &panel{y: axis{quantity: y, log: log}}
	for _, l := range table.lanes {
		c := newCurve(l, x.column, y)
		for _, line := range []*[]point{&c.median, &c.low, &c.high, &c.bound} {
			*line = slices.DeleteFunc(*line, func(at point) bool { return !x.shows(at.x) })
		}
		p.curves = append(p.curves, c)
	}
	if p.extent().isEmpty() { // nothing is above 0
		p.y.log = false
	}
	for _, c := range p.curves {
		p.y.floor = p.y.floor || p.y.log && slices.ContainsFunc(slices.Concat(c.median, c.low), func(at point) bool { return at.y <= 0 })
	}
	p.y = p.y.spanning(p.withBounds(p.extent()), 0.05)
	return p
}

// extent is the range that the curves need. A lane that blows up leaves by the top instead of
// flattening the others.
func (p *panel) extent() span {
	s := emptySpan()
	for _, c := range p.curves {
		ceiling := p.ceiling(c)
		for _, at := range slices.Concat(c.median, c.low, c.high) {
			if p.y.shows(at.y) {
				s.add(min(at.y, ceiling))
			}
		}
	}
	return s
}

// ceiling is the highest value of a curve that may stretch the axis.
func (p *panel) ceiling(c curve) float64 {
	first := slices.IndexFunc(c.median, func(at point) bool { return at.y > 0 && number.IsFinite(at.y) })
	if p.y.kind != cost || first < 0 {
		return math.Inf(1)
	}
	// The run's own first row counts too: a log x axis hides it, and the next may be far up already.
	start := c.median[first].y
	if v := c.lane.runs[0].rows[0].values[p.y.column]; v > 0 {
		start = min(start, v)
	}
	tolerated, shown := 20.0, 1.5
	if p.y.log {
		tolerated, shown = 1e4, 10
	}
	blowsUp := slices.ContainsFunc(slices.Concat(c.median, c.high), func(at point) bool { return at.y > tolerated*start })
	if blowsUp || 2*c.lane.divergedRuns() >= len(c.lane.runs) {
		return shown * start
	}
	return math.Inf(1)
}

// withBounds makes room for the bounds, which may be loose, without squeezing the curves into less
// than half of the panel.
func (p *panel) withBounds(s span) span {
	if s.isEmpty() {
		return s
	}
	limit := 2*s.high - s.low
	if p.y.log {
		limit = s.high * max(s.high/s.low, 100)
	}
	for _, c := range p.curves {
		for _, at := range c.bound {
			if at.y > s.high && at.y <= limit {
				s.high = at.y
			}
		}
	}
	return s
}
