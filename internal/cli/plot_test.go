package cli

import (
	"encoding/xml"
	"image/png"
	"strings"
	"testing"
)

func TestPlotWritesEachFormat(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, strings.Fields("run --data logistic --penalize-bias --l2 0.1 --seeds "+
		"3 --iters 200 -m sgd:step=theory -m saga -m sgd:step=1e308 --out race.csv")...)
	const title = `a <b> & $\alpha$`
	for _, name := range []string{"f.svg", "f.pdf", "f.png"} {
		succeed(t, "plot", "race.csv", "--columns", "gap,val_accuracy",
			"--title", title, "--size", "4x3in", "--out", name)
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
	if size, err := png.DecodeConfig(strings.NewReader(read(t, "f.png"))); err != nil ||
		size.Width*3 != size.Height*4 || size.Width < 1000 {
		t.Errorf("the PNG is %d×%d: %v", size.Width, size.Height, err)
	}
	if pdf := read(t, "f.pdf"); !strings.HasPrefix(pdf, "%PDF") || !strings.Contains(pdf, "FontFile") {
		t.Error("the PDF does not embed its fonts")
	}
}

func TestPlotReadsASpreadsheetsCopyAsTheOriginal(t *testing.T) {
	clean := succeed(t, "run", "--iters", "30", "--step", "1")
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
		if status, stdout, stderr := call(rows, "plot", "-", "--log-x", "--out",
			"-", "--format", "svg"); status != 0 || strings.Contains(stdout, `NaN,`) {
			t.Errorf("%s: status %d: %s", flags, status, stderr)
		}
	}
}

// figureText is the words of the SVG figure that plot draws, one text to a line.
func figureText(t *testing.T, args string) string {
	t.Helper()
	var svg struct {
		Texts []string `xml:"g>text"`
	}
	if err := xml.Unmarshal([]byte(succeed(t, strings.Fields("plot --out - --format svg "+args)...)),
		&svg); err != nil {
		t.Fatal(err)
	}
	return "\n" + strings.Join(svg.Texts, "\n") + "\n"
}

func TestPlotsFlags(t *testing.T) {
	t.Chdir(t.TempDir())
	const race = "run --data least-squares --l2 0.1 --iters 60 "
	succeed(t, strings.Fields(race+"-m sgd:step=0.02 -m sgd:step=0.01,label=slow --out a.csv --config-out a.toml")...)
	succeed(t, strings.Fields(race+"-m sgd:step=0.03 --out b.csv")...)
	for _, c := range []struct{ args, want, unwanted string }{
		{"a.csv", "● sgd|▲ slow|bound", "a: "},
		{"a.csv --bounds=false", "● sgd", "bound"},
		{"a.csv b.csv", "● a: sgd|▲ a: slow|■ b: sgd", "◆"},
		{"a.csv b.csv --labels x,y", "● x: sgd|▲ x: slow|■ y: sgd", "a: "},
		{"a.csv b.csv --labels x,y,z", "● x\n|▲ y\n|■ z\n", "sgd"},
		{"a.csv --y-range 1e-9:1", "\n10⁻⁸\n|\n10⁰\n", "\n10¹\n"},
		{"a.csv --y-range :100", "\n100\n", "\n0.001\n"},
		{"a.csv --y-range 0:2", "\n0\n0.5\n1\n1.5\n2\n", "\n0.1\n"},
		{"a.toml --lanes 2 --labels mine --title Hello", "Hello|Gap|▲ mine", "sgd"},
		{"a.toml --view model", "Predicted against true|Weights", "Gap"},
		{"a.toml --view theory", "Bottou et al. 4.6|\nbound\n", "Weights"},
		{"a.toml --view theory --bounds=false", "Bottou et al. 4.6", "\nnoise floor\n"},
		{"a.toml --columns distance,grad_norm", "Distance|Gradient norm", "variance"},
	} {
		text := figureText(t, c.args)
		for want := range strings.SplitSeq(c.want, "|") {
			if !strings.Contains(text, want) || strings.Contains(text, c.unwanted) {
				t.Errorf("%s: want %q and no %q in %q", c.args, want, c.unwanted, text)
			}
		}
	}
	for args, want := range map[string]string{
		"a.csv --y-range 2:1": "LOW:HIGH", "a.csv --labels x": "2 lanes",
		"a.csv --view model": ".toml", "a.toml --view nope": "overview",
		"a.toml --lanes 7": "1, 2", "a.toml b.csv": "one saved race",
		"a.csv --columns gap,distance,objective --y-range 1:2,3:4": "3 panels",
	} {
		if status, _, stderr := call("", strings.Fields("plot --out f.svg "+args)...); status != 2 ||
			!strings.Contains(stderr, want) {
			t.Errorf("%s: status %d: %s", args, status, stderr)
		}
	}
}

func TestPlotLeavesOutTrendsWhenAsked(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, strings.Fields("run --data least-squares -m "+
		"sgd:step=0.2 --iters 3000 --out race.csv --config-out race.toml")...)
	for _, source := range []string{"race.csv", "race.toml", "race.toml --view theory"} {
		for flag, want := range map[string]bool{"": true, "--trend=false": false} {
			svg := succeed(t, strings.Fields("plot --out - --format svg "+source+" "+flag)...)
			if strings.Contains(svg, " trend") != want {
				t.Errorf("plot %s %s: a trend is drawn: %v", source, flag, !want)
			}
		}
	}
}
