package step

import (
	"fmt"
	"math"
	"slices"

	"sgdtui/internal/format"
	"sgdtui/internal/picture"
	"sgdtui/themes"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/look"
	"sgdtui/tui/view/styled"
)

// MemoryTerms are the symbols in the pictures of a corrected gradient.
var MemoryTerms = styled.Define(
	"g", "the estimate that the step follows: 1, less 2, plus 3",
	"∇F", "the true gradient, from all rows",
	"anchor", "the weights at which SVRG last took every row's gradient",
	"table", "SAGA's last gradient of each row",
	"age", "iterations since then",
	"dots", "where 1 and g would end with other batches",
	"plane", "that of 1 and ∇F; the other arrows are projected on it")

// link is one of the three arrows whose sum is g.
type link struct {
	name   string
	color  themes.Color
	weight float64
	side   float64 // of the chain on which its name stands
}

// links makes the first thick, since the second often lies along it.
func links(t *themes.Theme) [3]link {
	return [3]link{{"1", t.Classes[2], 1.8, -1}, {"−2", t.Classes[0], 1, 1}, {"+3", t.Classes[1], 1.1, 1}}
}

// HeadToTail draws the estimate as a chain of three arrows.
func HeadToTail(l *look.Look, m *scene.Memory) *picture.Panel {
	stops := m.Stops()
	p := chain(l, m, slices.Concat(stops[:], m.Bulk(m.FreshCloud)))
	p.Title = "Head to tail"
	p.Note = l.Lane(m.Lane).Name + " · iteration " + format.Count(m.Number) + " · dots: other batches"
	return p
}

// ChainsEnd is the last arrow of [HeadToTail], among the estimates of other batches.
func ChainsEnd(l *look.Look, m *scene.Memory) *picture.Panel {
	stops := m.Stops()
	p := chain(l, m, append(m.Bulk(m.Cloud), stops[0], stops[2], stops[3]))
	p.Title, p.Note = "Close up", "dots: g of others"
	return p
}

const (
	chainAspect = 2.2
	// shortestNamed is the share of the picture's height under which an arrow has no room for a name.
	shortestNamed = 1.0 / 12
)

// chain draws the arrows on ranges that hold the given points.
func chain(l *look.Look, m *scene.Memory, held []picture.Point) *picture.Panel {
	t, color, stops := l.Theme, l.Lane(m.Lane).Color, m.Stops()
	p := &picture.Panel{Bare: true, EqualScales: true}
	p.X.Span, p.Y.Span = scene.Around(held, chainAspect)
	areApart := func(a, b picture.Point) bool { return a.Distance(b) > shortestNamed*p.Y.Length() }
	beside := func(at picture.Point, text string, color themes.Color, onLeft bool) {
		label := picture.Label{At: at, Text: text, Color: color, Bold: true, Right: 1.5, Up: 0.6}
		if onLeft {
			label.Align, label.Right = picture.Right, -1.5
		}
		p.Add(label)
	}
	if areApart(m.G.Point, m.True.Point) {
		beside(m.G.Point, "g", color, m.G.X < m.True.X)
		beside(m.True.Point, "∇F", t.Text, m.G.X >= m.True.X)
	} else {
		beside(m.G.Point, "g, ∇F", t.Text, true)
	}
	p.Add(picture.Points{Points: m.FreshCloud, Color: links(t)[0].color, Opacity: 0.45, Size: 0.9},
		picture.Points{Points: m.Cloud, Color: color, Opacity: 0.5, Size: 0.9},
		picture.Path{Points: []picture.Point{{}, m.True.Point}, Color: t.Text, Stroke: picture.Dashed, Weight: 0.7})
	for i, link := range links(t) {
		p.Add(picture.Path{Points: stops[i : i+2], Color: link.color, Arrow: true, Weight: link.weight})
		if from, to := stops[i], stops[i+1]; areApart(from, to) {
			p.Add(picture.Label{
				At: visibleMiddle(from, to, p.X.Span), Text: link.name, Color: link.color, Bold: true,
				Align: picture.Middle, Up: link.side * math.Copysign(1, stops[2].Y),
			})
		}
	}
	p.Add(picture.Marker(stops[0], '+', t.Text, 1),
		picture.Marker(m.True.Point, '◆', t.Text, 0.9),
		picture.Marker(m.G.Point, '●', color, 0.9))
	return p
}

// visibleMiddle is half way along the part of a line that lies within a range of x.
func visibleMiddle(from, to picture.Point, x picture.Span) picture.Point {
	if from.X == to.X {
		return from.Towards(to, 0.5)
	}
	middle := (x.Clamp(from.X) + x.Clamp(to.X)) / 2
	return from.Towards(to, picture.Span{Min: from.X, Max: to.X}.Share(middle))
}

// ChainLegend names the arrows, with their lengths in all dimensions.
func ChainLegend(l *look.Look, m *scene.Memory, width int) (lines []styled.Line) {
	t := l.Theme
	words := [3]string{"the batch's gradient here", "the same rows', at the anchor", "the full gradient at the anchor"}
	if !m.Anchored {
		words[1], words[2] = "the same rows', in the table", "the mean of the table"
		if m.Lab.Train.Shape().L2 > 0 {
			words[2] += ", with l2"
		}
	}
	lengths := [3]float64{m.Fresh.Length, m.Old.Length, m.Mean.Length}
	for i, link := range links(t) {
		lines = append(lines, styled.Line{
			styled.Strong(fmt.Sprintf("%2s ", link.name), link.color),
			styled.Ink(fmt.Sprintf("%-32s", words[i]), t.Text),
			styled.Ink(format.Number(lengths[i]), link.color),
		})
	}
	own, plain := "misses ∇F by "+format.Number(m.Error), format.Number(m.PlainError)
	misses := styled.FirstFitting(width-3, own+"; plain SGD would by "+plain, own+", SGD by "+plain)
	return append(lines, styled.Line{styled.Strong("=g ", l.Lane(m.Lane).Color), styled.Ink(misses, t.Text)})
}

// Anchor says how old SVRG's is, and what it takes to keep.
func Anchor(t *themes.Theme, m *scene.Memory) []styled.Line {
	age := fmt.Sprintf("  age %s of %s", format.Count(m.Age), format.Count(m.Cycle))
	return []styled.Line{
		{styled.Strong("Anchor", t.Text), styled.Ink(age, t.Dim)},
		{styled.Ink("needs two vectors: "+bytesText(m.Bytes), t.Dim)},
	}
}

// bytesText is in powers of 1,000.
func bytesText(bytes int64) string {
	size, unit := float64(bytes), 0
	for ; size >= 999.5 && unit < 4; unit++ {
		size /= 1000
	}
	return format.Number(size) + " " + []string{"bytes", "kB", "MB", "GB", "TB"}[unit]
}

// Ages is a histogram of the ages of the entries in SAGA's table.
func Ages(t *themes.Theme, m *scene.Memory, width int) *picture.Panel {
	p := &picture.Panel{Title: "Table", Note: bytesText(m.Bytes) + ", " + format.Counted(m.Lab.Samples(), "row")}
	if m.Ages == nil {
		p.Bare, p.X.Max, p.Y.Max = true, 2, 2
		p.Add(picture.Centred(1, 1, "its ages are not known", t.Dim))
		return p
	}
	const binWidth, fewestBins, mostBins = 3, 4, 24
	bins := min(max(width/binWidth, fewestBins), mostBins)
	step := math.Ceil(picture.RoundUp(float64(slices.Max(m.Ages)+1) / float64(bins)))
	counts, total := make([]float64, bins), 0.0
	for _, age := range m.Ages {
		counts[int(float64(age)/step)]++
		total += float64(age)
	}
	p.X.Max, p.X.Label, p.Y.Max = step*float64(bins), "age", picture.RoundUp(slices.Max(counts))
	for i, count := range counts {
		if count > 0 {
			x := picture.Span{Min: step * float64(i), Max: step * (float64(i) + 0.9)}
			bar := picture.Rectangle(x, picture.Span{Max: count})
			p.Add(picture.Region{Points: bar, Color: links(t)[1].color, Opacity: 0.8})
		}
	}
	mean := "mean age " + format.Short(total/float64(len(m.Ages)))
	p.Add(picture.Label{At: picture.Point{X: p.X.Max, Y: p.Y.Max}, Text: mean, Color: t.Text, Align: picture.Right})
	return p
}
