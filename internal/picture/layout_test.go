package picture

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestTheXAxissNameFollowsItsLabels(t *testing.T) {
	for cells := 30; cells < 130; cells += 3 {
		for _, end := range []float64{8, 2500, 6000} {
			p := Panel{
				X:      Axis{Max: end, Label: "iteration"},
				Curves: []Curve{{Series: sampled(9, decay), Marker: '●', Label: "sgd"}},
			}
			texts := opsOf[Text](p.Draw(Box{Right: 8 * float64(cells), Bottom: 320}, terminal()))
			texts = slices.DeleteFunc(texts, func(text Text) bool { return text.At.Y < 304 })
			name, last := texts[len(texts)-1], texts[len(texts)-2]
			if last.At.X+4*float64(len(last.Text)) > name.At.X-80 || cells >= 65 && last.Text != p.X.tickLabel(end) {
				t.Errorf("in %d cells the row is %+v", cells, texts)
			}
		}
	}
}

func TestAMarkerOffTheScaleSaysSo(t *testing.T) {
	for level, want := range map[float64]string{0: "■↓", 1e-9: "■↓", 9: "■↑"} {
		curve := Curve{Series: sampled(9, func(float64) float64 { return level }), Marker: '■'}
		p := Panel{Y: Axis{Min: 1e-4, Max: 1, Log: true}, Curves: []Curve{curve}}
		texts := opsOf[Text](p.Draw(Box{Right: 320, Bottom: 48}, terminal()))
		if !slices.ContainsFunc(texts, func(text Text) bool { return text.Text == want }) {
			t.Errorf("at %g there is no %s in %+v", level, want, texts)
		}
	}
}

func TestItsLabelsDoNotSquashALowChart(t *testing.T) {
	p := Panel{X: Axis{Max: 1}, Y: Axis{Min: 0.45, Max: 9, Log: true}}
	for rows := 4; rows < 8; rows++ {
		d := p.Draw(Box{Right: 320, Bottom: 16 * float64(rows)}, terminal())
		if used := math.Abs(d.Place(Point{0, 9}).Y-d.Place(Point{0, 0.45}).Y) / d.Plot.Height(); used < 2.0/3 {
			t.Errorf("in %d rows the range takes %.2f of the plot", rows, used)
		}
	}
}

func TestAQuieterCurveNeverLooksRougherThanANoisyOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	noise := func(size float64) Curve {
		return Curve{Series: sampled(300, func(float64) float64 { return 0.5 + size*random.Float64() })}
	}
	for want, curves := range map[int][]Curve{1: {noise(0.02)}, 5: {noise(0.2), noise(0.02), noise(0)}} {
		p := Panel{Bare: true, Y: Axis{Max: 1}, Curves: curves}
		if lines := opsOf[Line](p.Draw(Box{Right: 320, Bottom: 400}, terminal())); len(lines) != want {
			t.Errorf("%d curves are drawn as %d lines, want %d", len(curves), len(lines), want)
		}
	}
}

func TestLabelsAtTheEdgeAreWholeAndClear(t *testing.T) {
	level := func(y float64) Series { return sampled(11, func(float64) float64 { return y }) }
	p := Panel{Bare: true, X: Axis{Max: 10}, Y: Axis{Max: 1}, Curves: []Curve{
		{Series: sampled(11, func(x float64) float64 { return max(1-x/7, 0.02) })},
		{Series: level(-1), Guide: true, Label: "floor"},
		{Series: level(2), Marker: '▲', Label: "sgd-ds"},
	}}
	d := p.Draw(Box{Right: 640, Bottom: 320}, terminal())
	texts := opsOf[Text](d)
	if len(texts) != 2 || texts[0].Text != "▲ sgd-ds ↑" || texts[1].At.X+56 > d.Place(Point{7, 0}).X {
		t.Errorf("the labels are %+v", texts)
	}
}

func TestNamesOfCurvesThatEndTogetherLineUp(t *testing.T) {
	for end := 0.5; end < 0.52; end += 0.002 {
		p := Panel{Bare: true, X: Axis{Max: 1}, Y: Axis{Max: 1}}
		for _, x := range []float64{end, end + 0.005} {
			p.Curves = append(p.Curves, Curve{X: []float64{0, x}, Y: []float64{1, 0.5}, Marker: '●', Label: "sgd"})
		}
		if texts := opsOf[Text](p.Draw(Box{Right: 640, Bottom: 320}, terminal())); texts[0].At.X != texts[1].At.X {
			t.Errorf("the names are %+v", texts)
		}
	}
}

func TestLongLabelsStillReadApart(t *testing.T) {
	var p Panel
	for _, ending := range []string{"warm start", "cold start", "no start at all"} {
		label := "stochastic gradient descent with a very small step and " + ending
		p.Curves = append(p.Curves, Curve{Series: sampled(9, decay), Marker: '●', Label: label})
	}
	var words []string
	for _, text := range opsOf[Text](p.Draw(Box{Right: 8 * 40, Bottom: 16 * 30}, terminal())) {
		words = append(words, text.Text)
	}
	for _, part := range []string{"…warm start", "…cold start", "…no start"} {
		if !strings.Contains(strings.Join(words, "|"), part) {
			t.Errorf("no label shows %q: %q", part, words)
		}
	}
}

func TestLabelsSitOnTheirGridlinesAndReachThePlateau(t *testing.T) {
	for _, y := range []Axis{{Min: 1.6e-4, Max: 0.63, Log: true}, {Min: 3e-5, Max: 0.03, Log: true},
		{Min: 2e-16, Max: 4, Log: true}, {Max: 7.5}, {Min: -0.3, Max: 1.1}} {
		for rows := 8; rows < 40; rows++ {
			p := Panel{X: Axis{Max: 1}, Y: y}
			d := p.Draw(Box{Right: 640, Bottom: 16 * float64(rows)}, terminal())
			lowest, count := math.Inf(1), 0
			for _, text := range opsOf[Text](d) {
				if value, err := strconv.ParseFloat(text.Text, 64); err == nil && text.At.Y < d.Plot.Bottom {
					lowest, count = min(lowest, value), count+1
					if astray := math.Abs(text.At.Y - d.Place(Point{Y: value}).Y); astray > 3 {
						t.Errorf("%v in %d rows: %s is %.1f pixels from its line", y, rows, text.Text, astray)
					}
				}
			}
			if count < 2 || y.Log && y.Share(lowest) > 0.15 && lowest > 3.4*y.Min { // and over half a decade
				t.Errorf("%v in %d rows: the lowest of %d labels is %g", y, rows, count, lowest)
			}
		}
	}
}

func TestAGuideNearTheFootIsNamedInTheLastLine(t *testing.T) {
	level := func(y float64) Series { return sampled(11, func(float64) float64 { return y }) }
	p := Panel{Bare: true, X: Axis{Max: 10}, Y: Axis{Max: 320}, Curves: []Curve{
		{Series: level(20), Guide: true, Label: "bound"}, {Series: level(36), Color: 1},
	}}
	texts := opsOf[Text](p.Draw(Box{Right: 640, Bottom: 320}, terminal()))
	if len(texts) != 1 || texts[0].At.Y != 312 { // the other curve leaves no room above it
		t.Errorf("the labels are %+v", texts)
	}
}

func TestACurveThatOverflowsIsCrossedJustBelowTheTop(t *testing.T) {
	curve := Curve{Series: sampled(11, func(x float64) float64 { return 1 / max(5-x, 0) }), Marker: '●'}
	p := Panel{Bare: true, X: Axis{Max: 10}, Y: Axis{Max: 2}, Curves: []Curve{curve}}
	d := p.Draw(Box{Right: 640, Bottom: 320}, terminal())
	crosses := slices.DeleteFunc(opsOf[Dot](d), func(dot Dot) bool { return dot.Marker != '×' })
	if len(crosses) != 1 || math.Abs(crosses[0].At.Y-d.Plot.Top-16.0/3) > 1e-9 {
		t.Errorf("the crosses are %+v", crosses)
	}
}
