package view

import (
	"context"
	"fmt"
	"math"
	"slices"

	"sgdtui/internal/format"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race/metrics"
	"sgdtui/themes"
	"sgdtui/tui/scene"
)

// MemoryPage shows how SVRG and SAGA correct a batch's gradient, and what they keep to do it.
const MemoryPage Page = 45

func init() {
	register(page{
		Page: MemoryPage, name: "memory", title: "Memory", draw: (*drawing).memoryPage,
		studies: memoryStudies, terms: (*drawing).memoryTerms, rows: always(22),
		offered: func(s *State) bool { return s.laneThat(scene.Remembers) != nil },
	})
}

func memoryStudies(s *State) []Study {
	frame, lane := s.Frame, s.laneThat(scene.Remembers)
	return []Study{newStudy("memory", [2]any{frame.Lab, lane.Number}, func(ctx context.Context) *scene.Memory {
		return scene.NewMemory(ctx, frame, lane)
	})}
}

func (d *drawing) memoryTerms() []term {
	return termsOf(
		"g", "the estimate that the step follows: 1, less 2, plus 3", "∇F", "the true gradient, from all rows",
		"anchor", "the weights at which SVRG last took every row's gradient", "table",
		"SAGA's last gradient of each row",
		"age", "iterations since then", "dots", "where 1 and g would end with other batches",
		"plane", "that of 1 and ∇F; the other arrows are projected on it")
}

func (d *drawing) memoryPage(body canvas.Area) {
	m := studied[scene.Memory](d.State, "memory")
	if m == nil || d.laneIndex(m.Lane) < 0 {
		d.notice(body, "Rehearsing the next iteration…")
		return
	}
	if !m.Finite {
		d.notice(body, "There is no estimate to draw: its numbers are not finite.")
		return
	}
	main, side := body.SplitLeft(body.Width()*62/100, 2)
	upper, lower := side.SplitTop(side.Height() / 2)
	stops := m.Stops()
	d.panel(main, func(area canvas.Area) {
		p := d.headToTail(m, slices.Concat(stops[:], m.Bulk(m.FreshCloud)))
		p.Title, p.Note = "Head to tail", d.lanes[d.laneIndex(m.Lane)].Name+" · iteration "+format.Count(m.Number)
		p.Note += " · dots: other batches"
		d.plot(beneath(area, d.memoryLines(m, area.Width())), p)
	})
	d.panel(upper, func(area canvas.Area) {
		p := d.headToTail(m, append(m.Bulk(m.Cloud), stops[0], stops[2], stops[3]))
		p.Title, p.Note = "Close up", "dots: g of others"
		d.plot(area, p)
	})
	d.panel(lower, func(area canvas.Area) {
		if m.Anchored {
			d.anchor(area, m)
		} else {
			d.plot(area, d.ages(m, area.Width()))
		}
	})
}

// partColors are those of the three arrows. Each is numbered too.
func (d *drawing) partColors() [3]themes.Color {
	return [3]themes.Color{d.Theme.Classes[2], d.Theme.Classes[0], d.Theme.Classes[1]}
}

// headToTail draws the chain of arrows, on ranges that hold the given points.
func (d *drawing) headToTail(m *scene.Memory, held []picture.Point) *picture.Panel {
	const aspect = 2.2
	t, color, stops := d.Theme, d.lanes[d.laneIndex(m.Lane)].Color, m.Stops()
	x, y := scene.Around(held, aspect)
	p := &picture.Panel{X: axisOf(x, ""), Y: axisOf(y, ""), Bare: true, EqualScales: true}
	shows := func(from, to picture.Point) bool { return math.Hypot(to.X-from.X, to.Y-from.Y) > (y.Max-y.Min)/12 }
	var names []picture.Shape
	name := func(at picture.Point, text string, color themes.Color, lines float64) {
		names = append(names, picture.Label{At: at, Text: text, Color: color, Bold: true, Align: picture.Middle,
			Offset: picture.Point{Y: lines}})
	}
	beside := func(at picture.Point, text string, color themes.Color, onLeft bool) {
		label := picture.Label{At: at, Text: text, Color: color, Bold: true, Offset: picture.Point{X: 1.5, Y: 0.6}}
		if onLeft {
			label.Align, label.Offset.X = picture.Right, -1.5
		}
		names = append(names, label)
	}
	if shows(m.G.Point, m.True.Point) {
		beside(m.G.Point, "g", color, m.G.X < m.True.X)
		beside(m.True.Point, "∇F", t.Text, m.G.X >= m.True.X)
	} else {
		beside(m.G.Point, "g, ∇F", t.Text, true)
	}
	p.Shapes = []picture.Shape{
		picture.Points{Points: m.FreshCloud, Color: d.partColors()[0], Opacity: 0.45, Size: 0.9},
		picture.Points{Points: m.Cloud, Color: color, Opacity: 0.5, Size: 0.9},
	}
	p.Shapes = append(p.Shapes, picture.Path{Points: []picture.Point{{}, m.True.Point}, Color: t.Text,
		Stroke: picture.Dashed, Weight: 0.7})
	for i, tint := range d.partColors() {
		// The second arrow often lies along the first, which must show from under it.
		p.Shapes = append(p.Shapes, picture.Path{Points: stops[i : i+2], Color: tint, Arrow: true,
			Weight: []float64{1.8, 1, 1.1}[i]})
		if from, to := stops[i], stops[i+1]; shows(from, to) {
			name(visibleMiddle(from, to, x), []string{"1", "−2", "+3"}[i], tint,
				[]float64{-1, 1, 1}[i]*math.Copysign(1, stops[2].Y))
		}
	}
	p.Shapes = append(p.Shapes,
		picture.Points{Points: stops[:1], Marker: '+', Color: t.Text},
		picture.Points{Points: []picture.Point{m.True.Point}, Marker: '◆', Color: t.Text, Size: 0.9},
		picture.Points{Points: stops[3:], Marker: '●', Color: color, Size: 0.9})
	p.Shapes = append(p.Shapes, names...)
	return p
}

// visibleMiddle is half way along the part of a line that lies within a range of x.
func visibleMiddle(from, to picture.Point, x scene.Span) picture.Point {
	share := 0.5
	if from.X != to.X {
		within := func(v float64) float64 { return min(max(v, x.Min), x.Max) }
		share = ((within(from.X)+within(to.X))/2 - from.X) / (to.X - from.X)
	}
	return picture.Point{X: from.X + share*(to.X-from.X), Y: from.Y + share*(to.Y-from.Y)}
}

// memoryLines names the arrows, with their lengths in all dimensions.
func (d *drawing) memoryLines(m *scene.Memory, width int) (lines []textLine) {
	t, words := d.Theme, [3]string{"the batch's gradient here", "the same rows', at the anchor",
		"the full gradient at the anchor"}
	if !m.Anchored {
		words[1], words[2] = "the same rows', in the table", "the mean of the table"
		if m.Lab.Train.Shape().L2 > 0 {
			words[2] += ", with l2"
		}
	}
	for i, arrow := range []scene.Arrow{m.Fresh, m.Old, m.Mean} {
		lines = append(lines, textLine{
			{[]string{" 1 ", "−2 ", "+3 "}[i], canvas.Strong(d.partColors()[i])},
			{fmt.Sprintf("%-32s", words[i]), canvas.Ink(t.Text)},
			{format.Number(arrow.Length), canvas.Ink(d.partColors()[i])},
		})
	}
	own, plain := format.Number(m.Error), format.Number(m.PlainError)
	misses := firstFitting(width-3, "misses ∇F by "+own+"; plain SGD would by "+plain,
		"misses ∇F by "+own+", SGD by "+plain)
	return append(lines, textLine{{"=g ", canvas.Strong(d.lanes[d.laneIndex(m.Lane)].Color)},
		{misses, canvas.Ink(t.Text)}})
}

// bytesText is in powers of 1,000.
func bytesText(bytes int64) string {
	size, unit := float64(bytes), 0
	for ; size >= 999.5 && unit < 4; unit++ {
		size /= 1000
	}
	return format.Number(size) + " " + []string{"bytes", "kB", "MB", "GB", "TB"}[unit]
}

// anchor says how old SVRG's is, over the variance that grows with that.
func (d *drawing) anchor(area canvas.Area, m *scene.Memory) {
	rest := d.heading(area, "Anchor", fmt.Sprintf("age %s of %s", format.Count(m.Age), format.Count(m.Cycle)))
	rest.Text(0, 0, "needs two vectors: "+bytesText(m.Bytes), canvas.Ink(d.Theme.Dim))
	_, rest = rest.SplitTop(1)
	at := d.laneIndex(m.Lane)
	d.plotRace(rest, quiet(d.chart(metrics.GradVariance, d.lanes[at:at+1])))
}

// ages is a histogram of the ages of the table's entries.
func (d *drawing) ages(m *scene.Memory, width int) *picture.Panel {
	p := &picture.Panel{Title: "Table", Note: bytesText(m.Bytes) + ", " + format.Counted(m.Lab.Samples(), "row")}
	if m.Ages == nil {
		p.Bare, p.X, p.Y = true, Axis{Max: 2}, Axis{Max: 2}
		p.Shapes = []picture.Shape{picture.Label{At: picture.Point{X: 1, Y: 1}, Text: "its ages are not known",
			Color: d.Theme.Dim, Align: picture.Middle}}
		return p
	}
	bins := min(max(width/3, 4), 24)
	step := math.Ceil(picture.RoundUp(float64(slices.Max(m.Ages)+1) / float64(bins)))
	counts, mean := make([]float64, bins), 0.0
	for _, age := range m.Ages {
		counts[int(float64(age)/step)]++
		mean += float64(age)
	}
	p.X, p.Y = Axis{Max: step * float64(bins), Label: "age"}, Axis{Max: picture.RoundUp(slices.Max(counts))}
	for i, count := range counts {
		if count > 0 {
			bar := picture.Rectangle(picture.Point{X: step * float64(i)},
				picture.Point{X: step * (float64(i) + 0.9), Y: count}, d.partColors()[1])
			bar.Opacity = 0.8
			p.Shapes = append(p.Shapes, bar)
		}
	}
	text := "mean age " + format.Short(mean/float64(len(m.Ages)))
	p.Shapes = append(p.Shapes, picture.Label{At: picture.Point{X: p.X.Max, Y: p.Y.Max}, Text: text,
		Color: d.Theme.Text, Align: picture.Right})
	return p
}
