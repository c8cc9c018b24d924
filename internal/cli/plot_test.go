package cli

import (
	"encoding/xml"
	"image/png"
	"strings"
	"testing"
)

func TestPlotWritesEachFormat(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, strings.Fields("run --data logistic --penalize-bias --l2 0.1 --seeds 3 --iters 200 -m sgd:step=theory -m saga -m sgd:step=1e308 --out race.csv")...)
	const title = `a <b> & $\alpha$`
	for _, name := range []string{"f.svg", "f.pdf", "f.png"} {
		succeed(t, "plot", "race.csv", "--columns", "gap,val_accuracy", "--title", title, "--size", "4x3in", "--out", name)
	}
	var svg struct {
		Texts []string `xml:"g>text"`
	}
	if err := xml.Unmarshal([]byte(read(t, "f.svg")), &svg); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{title, "saga", "bound", "diverged", "epochs"} {
		if texts := strings.Join(svg.Texts, "\n"); !strings.Contains(strings.ToLower(texts), strings.ToLower(want)) {
			t.Errorf("no %q among:\n%s", want, texts)
		}
	}
	if size, err := png.DecodeConfig(strings.NewReader(read(t, "f.png"))); err != nil || size.Width*3 != size.Height*4 || size.Width < 1000 {
		t.Errorf("the PNG is %d×%d: %v", size.Width, size.Height, err)
	}
	if pdf := read(t, "f.pdf"); !strings.HasPrefix(pdf, "%PDF") || !strings.Contains(pdf, "FontFile") {
		t.Error("the PDF does not embed its fonts")
	}
}

func TestPlotReadsASpreadsheetsCopyAsTheOriginal(t *testing.T) {
	clean := succeed(t, "run", "--iters", "30")
	draw := func(text string) string {
		status, stdout, stderr := call(text, "plot", "-", "--out", "-", "--format", "svg")
		if status != 0 {
			t.Error(stderr)
		}
		return stdout
	}
	if draw("\uFEFF"+strings.ReplaceAll(clean, "\n", "\r\n")+"\r\n") != draw(clean) {
		t.Error("a byte-order mark and CRLF change the figure")
	}
}

func TestPlotOfOneRowOrNoFiniteValue(t *testing.T) {
	for _, flags := range []string{"--iters 0", "--data least-squares -m sgd:step=1e308 --iters 9"} {
		rows := succeed(t, strings.Fields("run "+flags)...)
		if status, stdout, stderr := call(rows, "plot", "-", "--log-x", "--out", "-", "--format", "svg"); status != 0 || strings.Contains(stdout, `NaN,`) {
			t.Errorf("%s: status %d: %s", flags, status, stderr)
		}
	}
}
