package figure

import (
	"cmp"
	"errors"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// By default a figure is as wide as the text of a one-column paper, in the size of its captions.
const (
	defaultWidth    = 5.5 * vg.Inch
	defaultFontSize = vg.Length(9)
	titleScale      = 1.2
)

// page is a figure with a place for everything. From the top: the title, the legend, the labels
// of the edits, the panels, and the notes.
type page struct {
	*figure
	pen                     pen
	size                    vg.Point
	titleLines              []string
	legendBlock, notesBlock block
	editLabels              []editLabel
	across                  int // panels in a row
	plots                   []plot
}

func (f *figure) layOut(options Options) (*page, error) {
	width := cmp.Or(options.Width, defaultWidth)
	// A slide's text grows with it.
	p := pen{cmp.Or(options.FontSize, defaultFontSize*max(1, width/(7*vg.Inch))), black}
	pg := &page{figure: f, pen: p, size: vg.Point{X: width, Y: options.Height}}
	textWidth := width - 2*pg.margin()
	pg.titleLines = p.scaled(titleScale).wrap(f.title, textWidth)
	pg.legendBlock, pg.notesBlock = newBlock(f.legend, p, textWidth), newBlock(f.notes, p.small(), textWidth)

	// Take the number of panels in a row that gives them the best shape.
	var best *page
	bestMisfit := math.Inf(1)
	for across := 1; across <= len(f.panels); across++ {
		if options.Height == 0 && across != pg.defaultAcross() {
			continue
		}
		trial := *pg
		size := trial.arrange(across)
		if misfit := math.Abs(math.Log(float64(size.X/size.Y) / 1.7)); size.X >= 6*p.em && size.Y >= 3.5*p.em && misfit < bestMisfit {
			best, bestMisfit = &trial, misfit
		}
	}
	for _, line := range pg.titleLines {
		if p.scaled(titleScale).width(line) > width {
			best = nil
		}
	}
	if best == nil || max(pg.legendBlock.size.X, pg.notesBlock.size.X) > width {
		return nil, errors.New("the figure is too small for its text and panels; make it larger, or the font smaller")
	}
	return best, nil
}

func (pg *page) margin() vg.Length { return pg.pen.em / 2 }

func (pg *page) defaultAcross() int {
	if len(pg.panels) > 3 && pg.size.X >= 40*pg.pen.em {
		return 2
	}
	return 1
}

func (pg *page) titleHeight() vg.Length {
	return vg.Length(len(pg.titleLines)) * pg.pen.scaled(titleScale).lineHeight()
}

// arrange places the panels, sets the page's height if it has none, and returns a panel's size.
func (pg *page) arrange(across int) (size vg.Point) {
	em, small := pg.pen.em, pg.pen.small()
	down := (len(pg.panels) + across - 1) / across
	between := 0.9 * em
	// The room for tick labels depends on the ticks, which depend on the room: a few rounds settle it.
	gutter, overhang, height := 4*em, em, pg.size.Y
	for range 3 {
		size.X = (pg.size.X-2*pg.margin())/vg.Length(across) - gutter - overhang
		var editRows int
		pg.editLabels, editRows = placeEditLabels(pg.edits, pg.x, small, size.X)
		above := pg.margin() + pg.titleHeight() + pg.legendBlock.size.Y + 0.5*em + vg.Length(editRows)*small.lineHeight()
		fixed := above + vg.Length(down-1)*between + 3*em + pg.notesBlock.size.Y + pg.margin()
		if size.Y = (height - fixed) / vg.Length(down); height == 0 {
			size.Y = max(size.X*vg.Length(defaultAspect(across, down)), 9*em)
			pg.size.Y = vg.Length(math.Ceil(float64(fixed + vg.Length(down)*size.Y)))
		}
		pg.across, pg.plots = across, nil
		xTicks, widest := pg.xTicks(size.X), vg.Length(0)
		for i, panel := range pg.panels {
			corner := vg.Point{
				X: pg.margin() + gutter + vg.Length(i%across)*(size.X+gutter+overhang),
				Y: pg.size.Y - above - size.Y - vg.Length(i/across)*(size.Y+between),
			}
			at := plot{
				panel: panel, x: pg.x, pen: pg.pen, box: vg.Rectangle{Min: corner, Max: corner.Add(size)}, gutter: gutter,
				xTicks: xTicks, yTicks: panel.y.ticks(int(min(size.Y/(1.9*em), 8))),
			}
			for _, t := range at.yTicks {
				widest = max(widest, small.tickWidth(t))
			}
			pg.plots = append(pg.plots, at)
		}
		gutter, overhang = widest+2.2*em, em/2
		for _, t := range xTicks {
			overhang = max(overhang, small.tickWidth(t)/2-vg.Length(1-pg.x.share(t.value))*size.X)
		}
	}
	return size
}

// defaultAspect is a panel's height over its width. Stacked panels are flatter, to fit a page.
func defaultAspect(across, down int) float64 {
	if across > 1 {
		return 0.72
	}
	return max(0.58-0.15*float64(down-1), 0.33)
}

// xTicks has as many labels as stand clear of each other.
func (pg *page) xTicks(width vg.Length) (ticks []tick) {
	for labels := 8; labels >= 3; labels-- {
		ticks = pg.x.ticks(labels)
		end, fits := vg.Length(math.Inf(-1)), true
		for _, t := range ticks {
			if t.text != "" {
				at, half := vg.Length(pg.x.share(t.value))*width, pg.pen.small().tickWidth(t)/2
				fits, end = fits && at-half >= end+1.2*pg.pen.em, at+half
			}
		}
		if fits {
			break
		}
	}
	return ticks
}

func (pg *page) draw(canvas vg.CanvasSizer) {
	c, p, small := draw.New(canvas), pg.pen, pg.pen.small()
	c.SetColor(white)
	c.Fill(c.Path())

	// Text is centred over the panels, as far as the page allows.
	axes := (pg.plots[0].box.Min.X + pg.plots[pg.across-1].box.Max.X) / 2
	start := func(width vg.Length) vg.Length { return max(min(axes-width/2, pg.size.X-pg.margin()-width), 0) }
	top, heading := pg.size.Y-pg.margin(), p.scaled(titleScale)
	for i, line := range pg.titleLines {
		heading.write(c, vg.Point{X: start(heading.width(line)), Y: top - (vg.Length(i)+0.35)*heading.lineHeight()}, left, line)
	}
	pg.legendBlock.draw(c, p, vg.Point{X: start(pg.legendBlock.size.X), Y: top - pg.titleHeight()})
	pg.notesBlock.draw(c, small.inked(grey), vg.Point{X: start(pg.notesBlock.size.X), Y: pg.margin() + pg.notesBlock.size.Y})

	for i, at := range pg.plots {
		at.drawAxes(c, i+pg.across >= len(pg.plots))
		for _, e := range pg.edits {
			x := at.place(point{x: e.x}).X
			c.StrokeLine2(p.editLine(e.ink), x, at.box.Min.Y, x, at.box.Max.Y)
		}
		at.drawCurves(c)
		if i >= pg.across {
			continue
		}
		for _, label := range pg.editLabels {
			y := at.box.Max.Y + (vg.Length(label.row)+0.6)*small.lineHeight()
			small.inked(label.ink).write(c, vg.Point{X: at.box.Min.X + label.from, Y: y}, left, label.text)
		}
	}
}
