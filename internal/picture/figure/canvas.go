package figure

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// printResolution is in dots per inch.
const printResolution = 300

// CheckFormat reports a format that Write does not know.
func CheckFormat(format string) error {
	if !slices.Contains([]string{"svg", "pdf", "png"}, format) {
		return fmt.Errorf("unknown format %q; choose svg, pdf or png", format)
	}
	return nil
}

func newCanvas(format string, size vg.Point, title string) vg.CanvasWriterTo {
	switch format {
	case "pdf":
		return newPDFCanvas(size, title)
	case "png":
		return vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(size.X, size.Y), vgimg.UseDPI(printResolution))}
	default:
		return svgCanvas{vgsvg.New(size.X, size.Y)}
	}
}

// svgCanvas adds two styles that vgsvg has no setting for: fonts of the same widths for a machine
// without ours, and round joins, as mitred ones make a spike look taller than it is.
type svgCanvas struct{ *vgsvg.Canvas }

func (c svgCanvas) WriteTo(w io.Writer) (int64, error) {
	var plain bytes.Buffer
	if _, err := c.Canvas.WriteTo(&plain); err != nil {
		return 0, err
	}
	// Neither can match a user's text, where quotes and brackets are escaped.
	n, err := io.WriteString(w, strings.NewReplacer(
		`style="font-family:Liberation Sans;`, `style="font-family:'Liberation Sans',Arial,Helvetica,sans-serif;`,
		`<svg `, `<svg stroke="none" stroke-linejoin="round" `,
	).Replace(plain.String()))
	return int64(n), err
}
