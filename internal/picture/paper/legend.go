package paper

import (
	"slices"

	"sgdtui/internal/picture"
)

// legendKey is one curve as a legend shows it: a stretch of its line, its marker and its name.
type legendKey struct {
	*picture.Curve
	width float64
}

// The lengths of a key's line, and of the gaps after it and after its name, in lines of text.
const keyLine, keyGap, keysApart = 1.7, 0.35, 1.1

// legend has a key for each name among the panels' curves, in rows that are about equally full.
func (p *Page) legend(panels []*picture.Panel, room float64) (rows [][]legendKey) {
	line := lineHeight * p.fontSize
	var keys []legendKey
	for _, panel := range panels {
		for i := range panel.Curves {
			c := &panel.Curves[i]
			if c.Label != "" && !slices.ContainsFunc(keys, func(k legendKey) bool { return k.Label == c.Label }) {
				keys = append(keys, legendKey{c, (keyLine+keyGap+keysApart)*line + sans.width(c.Label)*p.fontSize})
			}
		}
	}
	// Guides, which have no marker, come last.
	slices.SortStableFunc(keys, func(a, b legendKey) int { return int(min(b.Marker, 1) - min(a.Marker, 1)) })
	tooWide := func(row []legendKey) bool { return len(row) > 1 && widthOf(row)-keysApart*line > room }
	for count := 1; count <= len(keys); count++ {
		rows = slices.Collect(slices.Chunk(keys, (len(keys)+count-1)/count))
		if !slices.ContainsFunc(rows, tooWide) {
			break
		}
	}
	return rows
}

func widthOf(row []legendKey) (width float64) {
	for _, key := range row {
		width += key.width
	}
	return width
}

// drawLegend centres each row on the page, from a height down.
func (p *Page) drawLegend(rows [][]legendKey, top float64) {
	medium := p.medium()
	line := medium.Line
	for i, row := range rows {
		at := picture.Point{X: max(p.Width-widthOf(row)+keysApart*line, 0) / 2, Y: top + line*(float64(i)+0.5)}
		for _, key := range row {
			p.add(medium.Sample(key.Curve, at, keyLine*line))
			p.write(picture.Text{At: picture.Point{X: at.X + (keyLine+keyGap)*line, Y: at.Y}, Text: key.Label})
			at.X += key.width
		}
	}
}
