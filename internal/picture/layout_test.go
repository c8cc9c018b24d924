package picture

import (
	"math"
	"slices"
	"testing"
)

func TestTheXAxissNameFollowsItsLabels(t *testing.T) {
	for cells := 30; cells < 130; cells += 3 {
		for _, end := range []float64{8, 2500, 6000} {
			p := Panel{X: Axis{Max: end, Label: "iteration"}, Curves: []Curve{{Series: sampled(9, decay), Marker: '●', Label: "sgd"}}}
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
		if texts := opsOf[Text](p.Draw(Box{Right: 320, Bottom: 48}, terminal())); !slices.ContainsFunc(texts, func(text Text) bool { return text.Text == want }) {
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
