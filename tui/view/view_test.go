package view

import (
	"bytes"
	"errors"
	"image"
	"image/gif"
	"slices"
	"strings"
	"testing"

	"sgdtui/internal/picture"
	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/export"
	"sgdtui/internal/race/metrics"
	"sgdtui/solvers"
	"sgdtui/themes"
	"sgdtui/tui/view/charts"
)

// seeded has a band that is wide, and a median that is smooth.
func seeded(t *testing.T) (*State, *race.Race) {
	spec := specOf(t, "least-squares", 12, "sgd:step=0.1,batch=2")
	spec.Seeds = 5
	return finished(t, spec)
}

func TestTheMedianIsDrawnInItsBand(t *testing.T) {
	s, _ := seeded(t)
	const iteration = 9
	var gaps []float64
	for _, run := range s.Lane().Runs {
		gaps = append(gaps, run.Rows[metrics.Gap][iteration])
	}
	slices.Sort(gaps)
	at := func(gap float64) picture.Point { return picture.Point{X: iteration, Y: gap} }
	screen, black := shoot(inPixels(s), 160, 45), themes.RGB(0)
	if got := screen.pixelAt(at(gaps[2])); got != dark.Lanes[0] {
		t.Errorf("the median's pixel is %s", got.Hex())
	}
	for _, inside := range []float64{0.9*gaps[1] + 0.1*gaps[2], 0.9*gaps[3] + 0.1*gaps[2]} {
		if got := screen.pixelAt(at(inside)); got == black || got == dark.Lanes[0] {
			t.Errorf("between the quartiles, the pixel at %g is %s", inside, got.Hex())
		}
	}
	if r, _, b := screen.pixelAt(at(0.9 * gaps[1])).Channels(); r > b {
		t.Error("the band reaches below the lower quartile")
	}

	screen = shoot(s, 160, 45)
	place, corner := screen.Drawings[0].Place(at(gaps[2])), screen.Panels[0].Min
	glyph, style := screen.area.At(corner.X+int(place.X/2), corner.Y+int(place.Y/4))
	if style.Fg != dark.Lanes[0] || glyph&^0xff != '⠀' {
		t.Errorf("the median's cell has %q in %s", glyph, style.Fg.Hex())
	}
}

func TestTheScreenAndItsFiguresAgree(t *testing.T) {
	s, r := seeded(t)
	for _, page := range s.Pages() {
		turnTo(t, s, page)
		for _, size := range []image.Point{{80, 24}, {200, 50}} {
			figure, err := Figure(t.Context(), s.Copy(), size.X, size.Y)
			if err != nil {
				t.Fatal(err)
			}
			for _, screen := range []shot{shoot(s, size.X, size.Y), shoot(inPixels(s), size.X, size.Y)} {
				// A diagram's coordinates may be its cells, and it has no axes to compare.
				same := func(a, b *picture.Drawing) bool {
					return a.X == b.X && a.Y == b.Y || size.X > 80 && a.X.Label == "" && !a.Y.Log
				}
				if !slices.EqualFunc(screen.Drawings, figure.Drawings, same) || len(figure.Drawings) == 0 {
					t.Errorf("view %d at %v and its figure differ in their ranges", page, size)
				}
			}
		}
	}

	var file bytes.Buffer
	records, _ := r.Records(t.Context())
	if err := export.NewCSV(&file, nil, nil).Write(records); err != nil {
		t.Fatal(err)
	}
	table, err := charts.Read(&file)
	if err != nil {
		t.Fatal(err)
	}
	figure, err := charts.Figure([]*charts.Table{table}, charts.Options{})
	if err != nil {
		t.Fatal(err)
	}
	d := newDrawing(s)
	shown, printed := d.chart(metrics.Gap, d.look.Lanes), figure.Panels[0]
	values := func(c picture.Curve) (all []float64) {
		for _, series := range []*picture.Series{&c.Series, c.Low, c.High} {
			all = append(append(all, series.Y[:12]...), series.Tip.Y)
		}
		return all
	}
	x, y := shown.Ranges()
	px, py := printed.Ranges()
	if px != x || py != y || !slices.Equal(values(shown.Curves[0]), values(printed.Curves[0])) {
		t.Errorf("the CSV's figure has %v, %v and %v;\nthe screen has %v, %v and %v", px, py, values(printed.Curves[0]),
			x, y, values(shown.Curves[0]))
	}
}

func TestLanesAreNamedByWhatDiffers(t *testing.T) {
	for methods, want := range map[string]string{
		"sgd:step=0.02 sgd:step=0.1 svrg:inner=320":                "sgd α=0.02|sgd α=0.1|svrg",
		"sgd:batch=1 sgd:batch=100":                                "sgd b=1|sgd b=100",
		"sgd:step=1,batch=1 sgd:step=1,batch=2 sgd:step=2,batch=2": "sgd b=1 α=1|sgd b=2 α=1|sgd b=2 α=2",
		"sgd sgd:sampling=shuffle sgd:label=mine svrg:option=b svrg svrg": "sgd|sgd shuffle|mine|" +
			"svrg option=b|svrg option=a|svrg option=a #6",
	} {
		s, _ := finished(t, specOf(t, "least-squares", 0, strings.Fields(methods)...))
		if got := strings.Join(s.Frame.LaneNames(), "|"); got != want {
			t.Errorf("%s: got %s, want %s", methods, got, want)
		}
	}
}

func TestAForkLeavesItsParentsPast(t *testing.T) {
	spec := specOf(t, "least-squares", 40, "gd:step=0.05", "gd:step=0.05")
	spec.Lanes[1].Edits = []config.Edit{{Iteration: 20, Change: "step=0.2"}}
	s, _ := finished(t, spec)
	s.Selected = 2
	screen := shoot(inPixels(s), 160, 45)
	for _, c := range []struct{ lane, iteration, owner int }{{1, 10, 0}, {1, 30, 1}, {0, 30, 0}} {
		gap := s.Frame.Lanes[c.lane].Median.Rows[metrics.Gap][c.iteration]
		if got := screen.pixelAt(picture.Point{X: float64(c.iteration), Y: gap}); got != dark.Lanes[c.owner] {
			t.Errorf("%+v is drawn in %s", c, got.Hex())
		}
	}
}

func TestNoChartIsFlatOrShownTwice(t *testing.T) {
	s, _ := finished(t, specOf(t, "least-squares", 20, "sgd:step=0.1", "saga:step=0.05"))
	s.Column = metrics.GradVariance
	text := shoot(s, 160, 45).text
	if strings.Contains(text, "Step size") || strings.Count(text, "Gradient variance") != 1 {
		t.Error(text)
	}
}

func TestEveryPanelCanBeEnlarged(t *testing.T) {
	s, _ := finished(t, specOf(t, "demo", 20, "sgd", "sgd-ds"))
	for _, page := range s.Pages() {
		turnTo(t, s, page)
		s.Enlarged = 0
		for i := range shoot(s, 100, 30).Panels {
			s.Enlarged = i + 1
			if screen := shoot(inPixels(s), 100, 30); screen.Panels[i].Dx() != 98 || screen.Panels[i].Dy() < 24 {
				t.Errorf("panel %d of view %d takes %v", i, page, screen.Panels[i])
			}
		}
	}
}

func TestTheTableTellsEachLanesFate(t *testing.T) {
	s, _ := finished(t, specOf(t, "least-squares", 200, "lbfgs", "gd:step=3", "sgd:step=0.01"))
	s.Frame.Lanes[2].Fault = errors.New("mine.star:7: undefined: gard")
	s.Frame.Lanes[2].Position[metrics.VarianceSampled] = 1
	shoot(s, 80, 24).shows(t, "converged", "diverged", "error", "mine.star:7: undefined: gard", "~")
}

func TestTheFirstScreenExplainsItself(t *testing.T) {
	s, _ := finished(t, specOf(t, "demo", 0, "sgd", "sgd-ds", "saga", "asgd"))
	shoot(s, 80, 24).shows(t, "Overview", "Theory", "sgdtui lesson", "Each lane races a method",
		"sgd-ds shrinks its step", "asgd averages its iterates")
}

func TestEveryMethodIsPutInPlainWords(t *testing.T) {
	for _, method := range solvers.Methods() {
		if habitOf(method.Defaults()) < 0 {
			t.Errorf("nothing is said of %s", method.Name)
		}
	}
	s, _ := finished(t, specOf(t, "least-squares", 2, "sgd-ds", "sgd", "adam", "lbfgs"))
	shoot(s, 160, 45).shows(t,
		"sgd-ds shrinks its step, sgd has a fixed step, adam adapts its steps, lbfgs uses curvature.")
}

func TestAMessageThatIsCutSaysSo(t *testing.T) {
	s, _ := finished(t, specOf(t, "least-squares", 2, "sgd"))
	s.Message.Text = strings.Repeat("note ", 200)
	if shown := strings.TrimSpace(shoot(s, 80, 24).text); !strings.HasSuffix(shown, "…") {
		t.Error(shown)
	}
}

func TestAConstantThatIsNotFiniteHasNoValue(t *testing.T) {
	spec := specOf(t, "logistic", 2, "sgd")
	spec.PenalizeBias = new(false)
	s, _ := finished(t, spec)
	turnTo(t, s, TheoryPage)
	if shown := shoot(s, 100, 30).text; !strings.Contains(shown, "– L/c") {
		t.Error(shown)
	}
}

func TestTheTheoryChartSaysWhereAMissingLaneIs(t *testing.T) {
	s, _ := finished(t, specOf(t, "least-squares", 20, "sgd:step=theory", "saga:batch=1,step=theory"))
	turnTo(t, s, TheoryPage)
	if shown := shoot(s, 200, 50).text; !strings.Contains(shown, "select saga for its own chart") {
		t.Error(shown)
	}
}

func TestNarrowPanelsHaveWholeTitles(t *testing.T) {
	s, _ := finished(t, specOf(t, "least-squares", 20, "sgd:step=0.0073", "sgd:step=0.01", "saga", "svrg"))
	turnTo(t, s, SideBySide)
	titles := strings.Split(shoot(s, 80, 24).text, "\n")[2]
	if strings.Contains(titles, "…") || !strings.Contains(titles, "saga  gap") {
		t.Error(titles)
	}
}

func TestAFilmPlaysTheRace(t *testing.T) {
	s, r := finished(t, specOf(t, "least-squares", 300, "gd:step=0.01"))
	film, err := s.Film(t.Context(), r, Format{Cells: image.Pt(78, 18), FontSize: 3}, func(float64) {})
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if err := film.Write(&file); err != nil {
		t.Fatal(err)
	}
	decoded, err := gif.DecodeAll(&file)
	if err != nil {
		t.Fatal(err)
	}
	// Each frame holds what is new, so the lane's colour moves to the right.
	rightmost := func(frame *image.Paletted) (x int) {
		for i, index := range frame.Pix[:len(frame.Pix)*3/4] {
			if r, _, b, _ := frame.Palette[index].RGBA(); r > 2*b && i%frame.Stride < frame.Stride*6/10 {
				x = max(x, i%frame.Stride)
			}
		}
		return x
	}
	if early, late := rightmost(decoded.Image[30]), rightmost(decoded.Image[80]); early == 0 || late < early+20 {
		t.Errorf("the lane is at %d and then at %d", early, late)
	}
}
