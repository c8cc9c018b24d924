package paper

import (
	"bytes"
	"io"
	"strconv"

	"codeberg.org/go-pdf/fpdf"

	"sgdtui/internal/picture"
	"sgdtui/themes"
)

func (p *Page) writePDF(w io.Writer) error {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: p.Width, Ht: p.Height}})
	doc.SetTitle(printable(p.title), true)
	doc.SetCreator("sgdtui", false)
	doc.AddPage()
	doc.SetLineJoinStyle("round")
	doc.SetLineCapStyle("round")
	use := func(color themes.Color, opacity float64) {
		r, g, b := p.ink(color).Channels()
		doc.SetDrawColor(r, g, b)
		doc.SetFillColor(r, g, b)
		doc.SetTextColor(r, g, b)
		doc.SetAlpha(opacity, "Normal")
	}
	trace := func(points []picture.Point) {
		doc.MoveTo(points[0].X, points[0].Y)
		for _, at := range points[min(1, len(points)-1):] {
			doc.LineTo(at.X, at.Y)
		}
	}
	use(p.theme.Paper, 1)
	doc.Rect(0, 0, p.Width, p.Height, "F")
	embedded := map[*typeface]bool{}
	for i, op := range p.ops {
		switch op := op.(type) {
		case picture.Line:
			use(op.Color, op.Opacity)
			doc.SetLineWidth(op.Width)
			for _, piece := range op.Pieces {
				trace(piece)
			}
			doc.DrawPath("D")
		case picture.Area:
			use(op.Color, op.Opacity)
			trace(op.Outline)
			doc.DrawPath("F")
		case picture.Shading:
			use(0, 1)
			name, options := strconv.Itoa(i), fpdf.ImageOptions{ImageType: "png"}
			doc.RegisterImageOptionsReader(name, options, bytes.NewReader(p.sampled(op)))
			doc.ImageOptions(name, op.Box.Left, op.Box.Top, op.Box.Width(), op.Box.Height(), false, options, 0, "")
		case picture.Text:
			use(op.Color, 1)
			if op.Upright {
				doc.TransformBegin()
				doc.TransformRotate(90, op.At.X, op.At.Y)
			}
			for _, word := range p.set(op) {
				if !embedded[word.face] {
					// fpdf writes to the font's bytes as it takes the subset to embed.
					doc.AddUTF8FontFromBytes(word.face.name, "", bytes.Clone(word.face.file))
					embedded[word.face] = true
				}
				doc.SetFont(word.face.name, "", p.fontSize)
				doc.Text(word.x, op.At.Y+baseline*p.fontSize, word.text)
			}
			if op.Upright {
				doc.TransformEnd()
			}
		}
	}
	return doc.Output(w)
}
