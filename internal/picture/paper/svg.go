package paper

import (
	"bufio"
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"math"
	"strconv"

	"sgdtui/internal/picture"
)

// short writes a length to a hundredth of a point.
func short(x float64) string { return strconv.FormatFloat(math.Round(100*x)/100+0, 'f', -1, 64) }

func pathData(pieces ...[]picture.Point) (data []byte) {
	for _, piece := range pieces {
		separator := "M"
		for _, at := range piece {
			data = append(data, separator+short(at.X)+","+short(at.Y)...)
			separator = " "
		}
		if len(piece) == 1 {
			data = append(data, "h0"...)
		}
	}
	return data
}

// The fonts that an SVG file asks its viewer for.
const (
	sansFamily = `font-family="'DejaVu Sans',Verdana,sans-serif"`
	monoFamily = `font-family="'DejaVu Sans Mono',Menlo,Consolas,monospace"`
)

func (p *Page) writeSVG(w io.Writer) error {
	out := bufio.NewWriter(w) // its Flush reports any error
	printf := func(format string, args ...any) { fmt.Fprintf(out, format+"\n", args...) }
	printf(`<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" `+
		`width="%[1]spt" height="%[2]spt" viewBox="0 0 %[1]s %[2]s">`, short(p.Width), short(p.Height))
	if title := printable(p.title); title != "" {
		printf(`<title>%s</title>`, html.EscapeString(title))
	}
	printf(`<rect width="100%%" height="100%%" fill="%s"/>`, p.theme.Paper.Hex())
	printf(`<g stroke-linecap="round" stroke-linejoin="round" %s font-size="%s">`, sansFamily, short(p.fontSize))
	for _, op := range p.ops {
		switch op := op.(type) {
		case picture.Line:
			printf(`<path d="%s" fill="none" stroke="%s" stroke-width="%s" stroke-opacity="%s"/>`,
				pathData(op.Pieces...), p.ink(op.Color).Hex(), short(op.Width), short(op.Opacity))
		case picture.Area:
			printf(`<path d="%sz" fill="%s" fill-opacity="%s"/>`,
				pathData(op.Outline), p.ink(op.Color).Hex(), short(op.Opacity))
		case picture.Shading:
			printf(`<image x="%s" y="%s" width="%s" height="%s" preserveAspectRatio="none" xlink:href="%s"/>`,
				short(op.Box.Left), short(op.Box.Top), short(op.Box.Width()), short(op.Box.Height()),
				"data:image/png;base64,"+base64.StdEncoding.EncodeToString(p.sampled(op)))
		case picture.Text:
			printf(`<text x="%s" y="%s" fill="%s"%s>%s</text>`, short(op.At.X), short(op.At.Y+baseline*p.fontSize),
				p.ink(op.Color).Hex(), textAttributes(op), html.EscapeString(op.Text))
		}
	}
	printf("</g>\n</svg>")
	return out.Flush()
}

var anchors = map[picture.Align]string{picture.Middle: ` text-anchor="middle"`, picture.Right: ` text-anchor="end"`}

func textAttributes(text picture.Text) string {
	style := anchors[text.Align]
	if text.Bold {
		style += ` font-weight="bold"`
	}
	if text.Upright {
		style += fmt.Sprintf(` transform="rotate(-90 %s %s)"`, short(text.At.X), short(text.At.Y))
	}
	if text.Columns > 0 {
		style += fmt.Sprintf(` %s xml:space="preserve" textLength="%s"`, monoFamily, short(text.Columns))
	}
	return style
}
