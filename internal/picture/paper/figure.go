package paper

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"sgdtui/internal/picture"
	"sgdtui/themes"
)

// Figure is panels with a title above and notes below, for a paper or a slide.
// By default it is as wide as the text of a one-column paper, and as tall as suits its panels.
type Figure struct {
	Title  string
	Panels []*picture.Panel // with the colours of the theme
	Notes  []string
	Theme  *themes.Theme // by default themes.Print

	// Shared gives the panels one legend, and names an axis only once for those in line with it.
	Shared bool
	Across int // panels in a row; 0 chooses

	Width, Height, FontSize float64
}

// FontSizeFor is the size of a paper's captions, which on a slide grows with the width.
func FontSizeFor(width float64) float64 { return 8 * max(1, width/(7*Inch)) }

const trendNote = "bold lines are the trends of the faint ones"

// Lengths in lines of text.
const (
	titleHeight = 1.2 // of each of its lines
	xNameHeight = 1.1
	// The least panel that can be read.
	narrowestPanel, lowestPanel = 9, 6.5
)

// bestAspect is how many times as wide as high a panel looks best.
const bestAspect = 1.6

// Page lays the figure out, with the number of panels in a row that gives them the best shape.
func (f Figure) Page() (*Page, error) {
	width := cmp.Or(f.Width, 5.5*Inch)
	p := newPage(cmp.Or(f.Theme, themes.Print()), cmp.Or(f.FontSize, FontSizeFor(width)))
	line := lineHeight * p.fontSize
	p.title, p.captioned, p.Width, p.Height = f.Title, true, width, f.Height
	room := width - line
	if slices.ContainsFunc(f.Panels, (*picture.Panel).HasTrend) {
		f.Notes = append(slices.Clip(f.Notes), trendNote)
	}
	title, titleFits := wrap(strings.Fields(printable(f.Title)), " ", sansBold, room/p.fontSize)
	notes, notesFit := wrap(f.Notes, " · ", sans, room/p.fontSize)
	top, bottom := line/2+titleHeight*line*float64(len(title)), line/2+line*float64(len(notes))
	body := picture.Box{Left: line / 2, Top: top, Right: width + line/2}
	if f.Shared {
		legend := p.legend(f.Panels, room)
		p.drawLegend(legend, top)
		body.Top += line * (float64(len(legend)) + 0.6)
		body.Right -= line / 2
		bottom += xNameHeight * line
		if f.sharesY() {
			body.Left += line
		}
	}
	across, height := f.arrange(body.Width(), f.Height-body.Top-bottom, line)
	p.Height = cmp.Or(f.Height, math.Ceil(body.Top+height+bottom))
	body.Bottom = p.Height - bottom
	w, h := body.Width()/float64(across), body.Height()/float64((len(f.Panels)+across-1)/across)
	if w < narrowestPanel*line || h < lowestPanel*line || !titleFits || !notesFit {
		return nil, errors.New("the figure is too small for its text and panels; make it larger, or the font smaller")
	}

	for i, text := range title {
		at := picture.Point{X: width / 2, Y: line * (1 + titleHeight*float64(i))}
		p.write(picture.Text{At: at, Align: picture.Middle, Text: text, Bold: true})
	}
	for i, panel := range f.Panels {
		left, above := body.Left+w*float64(i%across), body.Top+h*float64(i/across)
		box := picture.Box{Left: left, Top: above, Right: left + w - line, Bottom: above + h - line/4}
		if f.Shared {
			f.drawShared(p, i, across, box)
		} else {
			p.draw(panel, box)
		}
	}
	for i, text := range notes {
		y := p.Height - line*(float64(len(notes)-i))
		p.write(picture.Text{At: picture.Point{X: line / 2, Y: y}, Text: text, Color: p.theme.Dim})
	}
	return p, nil
}

// arrange chooses the panels in a row and, unless the figure's height is given, the height of all the rows.
func (f Figure) arrange(width, height, line float64) (across int, _ float64) {
	count := len(f.Panels)
	rows := func(across int) float64 { return float64((count + across - 1) / across) }
	switch {
	case f.Height != 0:
		misfit := func(across int) float64 {
			return math.Abs(math.Log(width / float64(across) / (height / rows(across)) / bestAspect))
		}
		across = 1
		for trial := 2; trial <= count; trial++ {
			if misfit(trial) < misfit(across) {
				across = trial
			}
		}
		return cmp.Or(f.Across, across), height
	case f.Shared:
		across = min(max(int(width/(11.5*line)), 1), count)
		if rows(max(across-1, 1)) == rows(across) { // the same rows, with fewer gaps
			across = max(across-1, 1)
		}
		across = cmp.Or(f.Across, across)
		shape := 0.56 // rows of panels must leave room on the page
		if count == 1 {
			shape = 0.72
		}
		return across, rows(across) * max(shape*width/float64(across), 10*line)
	case count > 3 && width >= 45*line/lineHeight:
		across = 2
	default:
		across = 1
	}
	shape := max(0.68-0.14*(rows(across)-1)/float64(across), 0.4)
	return across, rows(across) * max((width-line)/float64(across)*shape, 12*line)
}

func (f Figure) sharesY() bool {
	return !slices.ContainsFunc(f.Panels, func(p *picture.Panel) bool { return p.Y.Label != f.Panels[0].Y.Label })
}

// drawShared names a panel's x axis if none lies below it, and its y axis unless the one on its left has that name.
func (f Figure) drawShared(p *Page, at, across int, box picture.Box) {
	line, panel := lineHeight*p.fontSize, *f.Panels[at]
	name := panel.Y.Label
	panel.Keyed, panel.Y.Label = true, ""
	box.Right += line
	if at+across < len(f.Panels) {
		panel.X.Label = ""
	} else {
		box.Bottom += xNameHeight * line
	}
	if !f.sharesY() {
		box.Left += line
	}
	p.draw(&panel, box)
	if plot := p.Drawings[at].Plot; at%across == 0 || !f.sharesY() {
		middle := picture.Point{X: box.Left - 0.6*line, Y: (plot.Top + plot.Bottom) / 2}
		p.write(picture.Text{At: middle, Align: picture.Middle, Text: name, Color: p.theme.Dim, Upright: true})
	}
}

// wrap joins phrases into lines of a width in units of the font's size, and reports whether all fit.
// A phrase too long for a line is broken between its words.
func wrap(phrases []string, gap string, face *typeface, width float64) (lines []string, fit bool) {
	fit = true
	for _, phrase := range phrases {
		switch last, words := len(lines)-1, strings.Fields(phrase); {
		case last >= 0 && face.width(lines[last]+gap+phrase) <= width:
			lines[last] += gap + phrase
		case face.width(phrase) > width && len(words) > 1:
			broken, fits := wrap(words, " ", face, width)
			lines, fit = append(lines, broken...), fit && fits
		default:
			lines, fit = append(lines, phrase), fit && face.width(phrase) <= width
		}
	}
	return lines, fit
}
