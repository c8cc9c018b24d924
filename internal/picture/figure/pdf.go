package figure

import (
	"bytes"
	"image"
	"image/color"
	"io"
	"math"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// pdfCanvas stands in for vgpdf, which garbles all text beyond ASCII (a minus sign, α) and darkens
// translucent colours. It draws what figures use: straight lines and text.
type pdfCanvas struct {
	doc  *fpdf.Fpdf
	size vg.Point
}

func newPDFCanvas(size vg.Point, title string) *pdfCanvas {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: size.X.Points(), Ht: size.Y.Points()}})
	doc.SetTitle(title, true)
	doc.SetCreator("sgdtui", false)
	// fpdf writes to the font's bytes as it takes the subset to embed.
	doc.AddUTF8FontFromBytes("LiberationSans", "", bytes.Clone(liberationsansregular.TTF))
	doc.AddPage()
	doc.SetLineJoinStyle("round")
	return &pdfCanvas{doc, size}
}

// onPage converts to fpdf's coordinates, where y runs down.
func (c *pdfCanvas) onPage(at vg.Point) (x, y float64) {
	return at.X.Points(), (c.size.Y - at.Y).Points()
}

func (c *pdfCanvas) Size() (width, height vg.Length) { return c.size.X, c.size.Y }
func (c *pdfCanvas) SetLineWidth(width vg.Length)    { c.doc.SetLineWidth(width.Points()) }
func (c *pdfCanvas) Push()                           { c.doc.TransformBegin() }
func (c *pdfCanvas) Pop()                            { c.doc.TransformEnd() }
func (c *pdfCanvas) Translate(by vg.Point) {
	c.doc.Transform(fpdf.TransformMatrix{A: 1, D: 1, E: by.X.Points(), F: by.Y.Points()})
}
func (c *pdfCanvas) Scale(x, y float64)  { c.doc.Transform(fpdf.TransformMatrix{A: x, D: y}) }
func (c *pdfCanvas) Stroke(path vg.Path) { c.drawPath(path, "D") }
func (c *pdfCanvas) Fill(path vg.Path)   { c.drawPath(path, "F") }

func (c *pdfCanvas) Rotate(radians float64) {
	sin, cos := math.Sincos(radians)
	c.doc.Transform(fpdf.TransformMatrix{A: cos, B: sin, C: -sin, D: cos})
}

func (c *pdfCanvas) SetLineDash(pattern []vg.Length, offset vg.Length) {
	var dashes []float64
	for _, dash := range pattern {
		dashes = append(dashes, dash.Points())
	}
	c.doc.SetDashPattern(dashes, offset.Points())
}

func (c *pdfCanvas) SetColor(ink color.Color) {
	plain := color.NRGBAModel.Convert(ink).(color.NRGBA)
	r, g, b := int(plain.R), int(plain.G), int(plain.B)
	c.doc.SetDrawColor(r, g, b)
	c.doc.SetFillColor(r, g, b)
	c.doc.SetTextColor(r, g, b)
	c.doc.SetAlpha(float64(plain.A)/255, "Normal")
}

func (c *pdfCanvas) drawPath(path vg.Path, style string) {
	for _, part := range path {
		switch part.Type {
		case vg.MoveComp:
			c.doc.MoveTo(c.onPage(part.Pos))
		case vg.LineComp:
			c.doc.LineTo(c.onPage(part.Pos))
		case vg.CloseComp:
			c.doc.ClosePath()
		default:
			c.doc.SetErrorf("a PDF figure cannot hold arcs or splines")
		}
	}
	c.doc.DrawPath(style)
}

func (c *pdfCanvas) DrawImage(vg.Rectangle, image.Image) {
	c.doc.SetErrorf("a PDF figure cannot hold images")
}

func (c *pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	c.doc.SetFont("LiberationSans", "", face.Font.Size.Points())
	x, y := c.onPage(at)
	c.doc.Text(x, y, text)
}

func (c *pdfCanvas) WriteTo(w io.Writer) (int64, error) {
	var file bytes.Buffer
	if err := c.doc.Output(&file); err != nil {
		return 0, err
	}
	return file.WriteTo(w)
}
