package figure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"sgdtui/internal/format"
	"sgdtui/internal/race"
)

// entry is a line of the legend.
type entry struct {
	text   string
	sample func(c draw.Canvas, p pen, box vg.Rectangle) // nil for a remark
}

func laneEntries(table *Table) (entries []entry) {
	for _, l := range table.lanes {
		text := l.name(table.lanes)
		switch diverged := l.divergedRuns(); {
		case diverged > 0 && len(l.runs) > 1:
			text += fmt.Sprintf(" (%d of %d diverged)", diverged, len(l.runs))
		case diverged > 0:
			text += " (diverged)"
		}
		entries = append(entries, entry{text, func(c draw.Canvas, p pen, box vg.Rectangle) {
			c.StrokeLines(p.curveLine(l.ink()), across(box))
			p.marker(c, l, centre(box))
		}})
	}
	return entries
}

// methods names the lane's methods in the order that it used them.
func (l *lane) methods() string {
	var used []string
	rows := l.furthest(race.Iteration).rows
	for i := range rows {
		if len(used) == 0 || used[len(used)-1] != rows[i].method {
			used = append(used, rows[i].method)
		}
	}
	if len(used) > 3 {
		used = []string{used[0], "…", used[len(used)-1]}
	}
	return cmp.Or(strings.Join(used, " → "), fmt.Sprint("lane ", l.number))
}

// name adds to the methods what sets the lane apart from others with the same: the step or batch
// that it starts with, or else its number.
func (l *lane) name(all []*lane) string {
	name := l.methods()
	alike := slices.DeleteFunc(slices.Clone(all), func(other *lane) bool { return other == l || other.methods() != name })
	unresolved := slices.Clone(alike)
	for _, option := range []struct {
		column race.Column
		word   string
	}{{race.StepSize, "step"}, {race.BatchSize, "batch"}} {
		start := func(of *lane) string { return option.column.Format(of.runs[0].rows[0].values[option.column]) }
		differs := func(other *lane) bool { return start(other) != start(l) }
		if slices.ContainsFunc(alike, differs) {
			name += fmt.Sprintf(", %s %s", option.word, start(l))
			unresolved = slices.DeleteFunc(unresolved, differs)
		}
	}
	if len(unresolved) > 0 {
		name += fmt.Sprint(", lane ", l.number)
	}
	return name
}

// noteEntries explains the marks that the figure uses, and no others.
func (f *figure) noteEntries(table *Table) (notes []entry) {
	seeds, diverged := emptySpan(), false
	for _, l := range table.lanes {
		seeds.add(float64(len(l.runs)))
		diverged = diverged || l.divergedRuns() > 0
	}
	if seeds.high > 1 {
		number := format.Count(seeds.high)
		if seeds.low < seeds.high {
			number = format.Count(seeds.low) + " to " + number
		}
		notes = append(notes, entry{"median and quartiles of " + number + " seeds", func(c draw.Canvas, p pen, box vg.Rectangle) {
			c.SetColor(translucent(grey))
			c.Fill(box.Path())
			c.StrokeLines(p.curveLine(grey), across(box))
		}})
	}
	if bounded, visible := f.bounds(); bounded {
		text := "theoretical bound"
		if !visible {
			text += " (off the scale)"
		}
		notes = append(notes, entry{text, func(c draw.Canvas, p pen, box vg.Rectangle) { c.StrokeLines(p.boundLine(grey), across(box)) }})
	}
	if len(f.edits) > 0 {
		notes = append(notes, entry{"edit", func(c draw.Canvas, p pen, box vg.Rectangle) {
			x := centre(box).X
			c.StrokeLine2(p.editLine(grey), x, box.Min.Y, x, box.Max.Y)
		}})
	}
	if diverged {
		notes = append(notes, entry{"diverged", func(c draw.Canvas, p pen, box vg.Rectangle) { p.cross(c, grey, centre(box)) }})
	}
	if table.any(func(r *row) bool { return r.values[race.Estimated] == 1 }) {
		notes = append(notes, entry{text: "some values are estimated on a subsample"})
	}
	return notes
}

// bounds reports whether any curve has a bound, and whether each of those comes into its panel.
func (f *figure) bounds() (bounded, visible bool) {
	visible = true
	for _, p := range f.panels {
		for _, c := range p.curves {
			if len(c.bound) > 0 {
				bounded = true
				visible = visible && slices.ContainsFunc(c.bound, func(at point) bool { return p.y.holds(at.y) })
			}
		}
	}
	return bounded, visible
}

// block is entries set in rows and columns.
type block struct {
	entries []entry
	columns []vg.Length // where each starts
	size    vg.Point
}

// newBlock takes as few rows as fit the width, and fills them evenly.
func newBlock(entries []entry, p pen, width vg.Length) block {
	b := block{entries: entries}
	for rows := 1; rows <= len(entries); rows++ {
		widths := make([]vg.Length, (len(entries)+rows-1)/rows)
		for i, e := range entries {
			widths[i%len(widths)] = max(widths[i%len(widths)], e.indent(p)+p.width(e.text))
		}
		gap := 1.4 * p.em
		b.columns, b.size = nil, vg.Point{X: -gap, Y: vg.Length(rows) * p.lineHeight()}
		for _, w := range widths {
			b.columns = append(b.columns, b.size.X+gap)
			b.size.X += gap + w
		}
		if b.size.X <= width {
			break
		}
	}
	return b
}

func (e entry) indent(p pen) vg.Length {
	if e.sample == nil {
		return 0
	}
	return 2.3 * p.em
}

func (b block) draw(c draw.Canvas, p pen, topLeft vg.Point) {
	for i, e := range b.entries {
		x, y := topLeft.X+b.columns[i%len(b.columns)], topLeft.Y-(vg.Length(i/len(b.columns))+0.5)*p.lineHeight()
		if e.sample != nil {
			e.sample(c, p, vg.Rectangle{Min: vg.Point{X: x, Y: y - 0.45*p.em}, Max: vg.Point{X: x + 1.9*p.em, Y: y + 0.45*p.em}})
		}
		p.write(c, vg.Point{X: x + e.indent(p), Y: y}, left, e.text)
	}
}

func centre(box vg.Rectangle) vg.Point { return box.Min.Add(box.Max).Scale(0.5) }

func across(box vg.Rectangle) []vg.Point {
	y := centre(box).Y
	return []vg.Point{{X: box.Min.X, Y: y}, {X: box.Max.X, Y: y}}
}
