package paper

import (
	"cmp"
	"errors"
	"math"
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

	Width, Height, FontSize float64
}

// FontSizeFor is the size of a paper's captions, which on a slide grows with the width.
func FontSizeFor(width float64) float64 { return 8 * max(1, width/(7*Inch)) }

// Page lays the figure out, with the number of panels in a row that gives them the best shape.
func (f Figure) Page() (*Page, error) {
	width := cmp.Or(f.Width, 5.5*Inch)
	p := newPage(cmp.Or(f.Theme, themes.Print()), cmp.Or(f.FontSize, FontSizeFor(width)))
	line, count := lineHeight*p.fontSize, len(f.Panels)
	p.title, p.Width, p.Height = f.Title, width, f.Height
	room := width - line
	title, titleFits := wrap(strings.Fields(printable(f.Title)), " ", sansBold, room/p.fontSize)
	notes, notesFit := wrap(f.Notes, " · ", sans, room/p.fontSize)
	top, bottom := line/2+1.2*line*float64(len(title)), line/2+line*float64(len(notes))

	across := 1
	if p.Height == 0 {
		if count > 3 && width >= 45*p.fontSize {
			across = 2
		}
		down := float64((count + across - 1) / across)
		p.Height = math.Ceil(top + bottom + down*max(room/float64(across)*max(0.68-0.14*(down-1)/float64(across), 0.4), 12*line))
	}
	size := func(across int) (w, h float64) {
		return (room + line) / float64(across), (p.Height - top - bottom) / float64((count+across-1)/across)
	}
	misfit := func(across int) float64 { w, h := size(across); return math.Abs(math.Log(w / h / 1.6)) }
	for trial := 1; trial <= count && f.Height != 0; trial++ {
		if misfit(trial) < misfit(across) {
			across = trial
		}
	}
	w, h := size(across)
	if w < 9*line || h < 6.5*line || !titleFits || !notesFit {
		return nil, errors.New("the figure is too small for its text and panels; make it larger, or the font smaller")
	}

	for i, text := range title {
		p.write(picture.Text{At: picture.Point{X: width / 2, Y: line * (1 + 1.2*float64(i))}, Align: picture.Middle, Text: text, Bold: true})
	}
	for i, panel := range f.Panels {
		left, above := line/2+w*float64(i%across), top+h*float64(i/across)
		p.draw(panel, picture.Box{Left: left, Top: above, Right: left + w - line, Bottom: above + h - line/4})
	}
	for i, text := range notes {
		p.write(picture.Text{At: picture.Point{X: line / 2, Y: p.Height - bottom + line*(float64(i)+0.5)}, Text: text, Color: p.theme.Dim})
	}
	return p, nil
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
