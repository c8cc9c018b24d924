package paper

import (
	"bytes"
	"encoding/xml"
	"image/gif"
	"image/png"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"sgdtui/internal/picture"
	"sgdtui/themes"
)

func level(y float64, text string) *Page {
	curve := picture.Curve{
		X: []float64{0, 1}, Y: []float64{y, y}, Color: themes.Print().Lanes[1], Marker: '●', Label: text,
	}
	panel := &picture.Panel{
		Title: text, X: picture.Axis{Max: 1, Label: text}, Y: picture.Axis{Max: 1}, Curves: []picture.Curve{curve},
	}
	page, _ := Figure{Title: text, Panels: []*picture.Panel{panel}, Notes: []string{text}}.Page()
	return page
}

func svgTexts(t *testing.T, page *Page) []string {
	t.Helper()
	var file bytes.Buffer
	var svg struct {
		Texts []string `xml:"g>text"`
	}
	if err := page.Write(&file, "svg"); err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal(file.Bytes(), &svg); err != nil {
		t.Fatalf("%q: %v", page.title, err)
	}
	return svg.Texts
}

func TestAnyTextGivesWellFormedSVG(t *testing.T) {
	const markup = `</text><b>&"α'`
	if texts := svgTexts(t, level(0.5, markup)); !slices.Contains(texts, markup) {
		t.Errorf("the text is not among %q", texts)
	}
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{
		"\uFFFE", "\uFFFF", "\x00", "\x1b[31m", "\xff", "\xed\xa0\x80", "]]>", "&#0;", "\n", "語", "😀", "a",
	}
	for range 100 {
		svgTexts(t, level(0.5,
			pieces[random.IntN(len(pieces))]+pieces[random.IntN(len(pieces))]+string(rune(random.IntN(0x110000)))))
	}
}

func TestALetterThatTheFontLacksIsNamed(t *testing.T) {
	if err := level(0.5, "語").Write(&bytes.Buffer{}, "pdf"); err == nil || !strings.Contains(err.Error(), "語") {
		t.Errorf("got %v", err)
	}
}

func TestAnAnimationShowsEachPageInTurn(t *testing.T) {
	var animation Animation
	var file bytes.Buffer
	heights := []float64{0.9, 0.1}
	for _, y := range heights {
		if err := animation.Add(level(y, "a"), 70*time.Millisecond); err != nil {
			t.Fatal(err)
		}
	}
	if err := animation.Write(&file); err != nil {
		t.Fatal(err)
	}
	decoded, err := gif.DecodeAll(&file)
	if err != nil || !slices.Equal(decoded.Delay, []int{7, 7}) {
		t.Fatalf("%v: %v", decoded, err)
	}
	plot := level(0, "a").Drawings[0].Plot
	for i, y := range heights {
		const scale = screenResolution / Inch
		r, _, b, opaque := decoded.Image[i].At(int(scale*(plot.Left+10)),
			int(scale*(plot.Bottom-y*plot.Height()))).RGBA()
		if opaque == 0 || r > b/2 {
			t.Errorf("frame %d has no blue line at %g", i, y)
		}
	}
}

func TestAPNGSaysThatItHas300DotsAnInch(t *testing.T) {
	var file bytes.Buffer
	if err := level(0.5, "loss").Write(&file, "png"); err != nil {
		t.Fatal(err)
	}
	const chunk = "\x00\x00\x00\x09pHYs\x00\x00\x2e\x23\x00\x00\x2e\x23\x01\x78\xa5\x3f\x76" // 11,811 a metre
	if before, _, _ := strings.Cut(file.String(), "IDAT"); !strings.Contains(before, chunk) {
		t.Errorf("the file begins %q", before)
	}
	if img, err := png.Decode(&file); err != nil || img.Bounds().Dx() != 5.5*300 {
		t.Errorf("the file is not 5.5 inches wide: %v", err)
	}
}

func TestSharedPanelsHaveOneLegendAndNameEachAxisOnce(t *testing.T) {
	figure := Figure{Shared: true, Across: 2}
	for _, names := range [][]string{{"a", "b"}, {"b"}, {"b", "c"}, {"a"}} {
		panel := &picture.Panel{X: picture.Axis{Max: 1, Label: "across"}, Y: picture.Axis{Max: 1, Label: "up"}}
		for _, name := range names {
			line := picture.Series{X: []float64{0, 1}, Y: []float64{0.2, 0.8}}
			panel.Curves = append(panel.Curves, picture.Curve{Series: line, Marker: '●', Label: name})
		}
		figure.Panels = append(figure.Panels, panel)
	}
	page, err := figure.Page()
	if err != nil {
		t.Fatal(err)
	}
	words := slices.DeleteFunc(svgTexts(t, page), func(text string) bool { return text[0] <= '9' })
	if got := strings.Join(words, " "); got != "a b c up across up across" {
		t.Errorf("the figure says %q", got)
	}
}

func TestManyBoundsHaveOneLabel(t *testing.T) {
	panel := &picture.Panel{X: picture.Axis{Max: 1}, Y: picture.Axis{Max: 1}}
	for _, y := range []float64{0.2, 0.5, 0.8} {
		line := picture.Series{X: []float64{0, 1}, Y: []float64{y, y}}
		panel.Curves = append(panel.Curves, picture.Curve{Series: line, Stroke: picture.Dashed, Label: "bound"})
	}
	page, err := Figure{Panels: []*picture.Panel{panel}}.Page()
	if err != nil {
		t.Fatal(err)
	}
	if count := strings.Count(strings.Join(svgTexts(t, page), " "), "bound"); count != 1 {
		t.Errorf("there are %d labels", count)
	}
}

func TestASharedLegendIsCentred(t *testing.T) {
	curve := picture.Curve{X: []float64{0, 1}, Y: []float64{0, 1}, Marker: '●', Label: "saga"}
	page, err := Figure{Shared: true, Panels: []*picture.Panel{{Curves: []picture.Curve{curve}}}}.Page()
	if err != nil {
		t.Fatal(err)
	}
	var margins []float64
	for _, op := range page.ops {
		if text, isText := op.(picture.Text); isText && text.Text == "saga" {
			key := (keyLine + keyGap) * lineHeight * page.fontSize
			margins = append(margins, text.At.X-key, page.Width-text.At.X-sans.width("saga")*page.fontSize)
		}
	}
	if len(margins) != 2 || math.Abs(margins[0]-margins[1]) > 1e-9 {
		t.Errorf("its margins are %v", margins)
	}
}
