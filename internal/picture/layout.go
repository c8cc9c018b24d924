package picture

import (
	"math"
	"slices"
)

// The shares of a panel's width that the margin may give to the curves' labels, and to the x axis's name.
const widestLabels, widestXName = 0.3, 0.2

// margin is the room on the right for the curves' markers and labels. Labels too long or too many
// for it go to the legend.
func (p *painter) margin() (width float64, legend []Key) {
	widest := 0.0
	for i := range p.panel.Curves {
		c := &p.panel.Curves[i]
		if c.Marker == 0 || p.panel.Keyed {
			continue
		}
		width = 2 * p.space()
		if !p.panel.Unnamed && c.Label != "" {
			widest = max(widest, p.Width(c.Label))
			legend = append(legend, Key{string(c.Marker), c.Label, c.Color})
		}
	}
	if p.inPrint() {
		widest, width = boldWidth*widest, 1.5*width
	}
	p.named = widest > 0 && widest <= widestLabels*p.box.Width() && float64(len(legend)+3)*p.Line <= p.box.Height()
	if !p.named {
		return width, legend
	}
	// Among pixels the x axis's name shares a row with the ticks, and a wide panel has room after the last.
	if name := p.Width(p.X.Label) + 4*p.Cell; p.inPixels() && p.X.Label != "" && name <= widestXName*p.box.Width() {
		return max(width+widest, name), nil
	}
	return width + widest, nil
}

// layOut places the plot and its scales, and chooses the ticks.
func (p *painter) layOut() (xTicks, yTicks []float64, fits bool) {
	margin, legend := p.margin()
	top := p.heading(slices.Concat(p.panel.Keys, legend))
	plot := &p.Plot
	*plot = Box{p.box.Left, top, p.box.Right - margin, p.box.Bottom}
	if !p.panel.Bare {
		plot.Bottom -= p.xAxisLines() * p.Line
		if p.inPrint() { // the last tick's label stands out
			plot.Right = min(plot.Right, p.box.Right-p.Line)
		}
		if plot.Height() < p.Line {
			return nil, nil, false
		}
		yTicks = p.scaleY()
		plot.Left += p.gutter(yTicks) + p.space()
	}
	if plot.Width() < p.space() || plot.Height() < p.Line {
		return nil, nil, false
	}
	if p.panel.EqualScales {
		p.keepAspect()
	}
	if p.panel.Bare || p.panel.EqualScales {
		p.down = newScale(p.Y, plot.Bottom, plot.Top, plot.Bottom+farOff)
		yTicks = p.Y.Ticks(min(len(yTicks), p.mostYTicks()))
	}
	p.across = newScale(p.X, plot.Left, plot.Right, plot.Left)
	return p.X.Ticks(p.mostXTicks()), yTicks, true
}

// xAxisLines is the room under the plot.
func (p *painter) xAxisLines() float64 {
	switch {
	case p.Coarse:
		return 2
	case p.inPixels():
		return 1
	case p.X.Label != "":
		return 2.4
	}
	return 1.3
}

// gutter is the room for the y axis's labels. It is as wide as most labels, so that stacked plots line up.
func (p *painter) gutter(ticks []float64) float64 {
	width := 5 * p.space()
	if p.inPrint() {
		width = p.Width("10⁻¹⁰")
	}
	for _, label := range p.Y.tickLabels(ticks, p.inPrint()) {
		width = max(width, p.Width(label))
	}
	return width
}

// keepAspect narrows or lowers the plot until both axes have one scale.
func (p *painter) keepAspect() {
	plot := &p.Plot
	ratio := p.X.Length() / p.Y.Length()
	if spare := plot.Width() - ratio*plot.Height(); spare > 0 {
		side := p.onGrid(min(spare, plot.Width()-p.space())/2, p.Cell)
		plot.Left, plot.Right = plot.Left+side, plot.Right-side
	} else {
		plot.Bottom -= p.onGrid(min(plot.Height()-plot.Width()/ratio, plot.Height()-p.Line), p.Line)
	}
}

// mostXTicks keeps their labels apart on a narrow plot, and grows slowly on a wide one.
func (p *painter) mostXTicks() int {
	letters, fewest := p.Plot.Width()/p.space(), 2.0
	if p.panel.Keyed { // a small printed panel has no cursor to read it by
		fewest = 4
	}
	return int(min(max(letters/7, fewest), 5+letters/24))
}

// mostYTicks leaves a row between their labels, except on a very low plot, and grows slowly on a tall one.
func (p *painter) mostYTicks() int {
	rows := p.Plot.Height() / p.Line
	return int(max(min((rows+1)/2, 4+rows/6), min(rows, 3)))
}

// scaleY chooses the y axis's ticks and scale.
func (p *painter) scaleY() []float64 {
	top, bottom, zero := p.Plot.Top, p.Plot.Bottom, p.Plot.Bottom+farOff
	p.Y.Floor = p.Y.Floor && p.Plot.Height() > 2*p.Line
	if p.Y.Floor {
		bottom, zero = bottom-p.Line, bottom-p.Line/2
	}
	if !p.inPrint() && !p.panel.EqualScales && !p.panel.hasField() {
		if s, found := p.Y.onRows(math.Round((bottom-top)/p.Line), p.mostYTicks()); found {
			p.down = newScale(p.Y, bottom-s.rise*p.Line, bottom-(s.rise+s.height)*p.Line, zero)
			return s.ticks
		}
	}
	p.down = newScale(p.Y, bottom, top, zero)
	return p.Y.Ticks(p.mostYTicks())
}
