package picture

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"sgdtui/internal/kernel/number"
	"sgdtui/themes"
)

// terminal has cells of 8 by 16.
func terminal() Medium {
	return Medium{
		Theme: themes.Print(), Line: 16, Cell: 8, Pen: 2, Grain: 1,
		Width: func(text string) float64 { return 8 * float64(len([]rune(text))) },
	}
}

func sampled(count int, y func(x float64) float64) (s Series) {
	for i := range count {
		s.X, s.Y = append(s.X, float64(i)), append(s.Y, y(float64(i)))
	}
	return s
}

func decay(x float64) float64 { return math.Pow(10, -x/100) }

func opsOf[T Op](d *Drawing) (ops []T) {
	for _, op := range d.Ops {
		if op, ok := op.(T); ok {
			ops = append(ops, op)
		}
	}
	return ops
}

func TestOnlyTheBulkOfTheCurvesSetsTheRange(t *testing.T) {
	stray := sampled(301, decay)
	stray.Y[150] = 1e-33
	for name, other := range map[string]Curve{
		"a stray point": {Series: stray},
		"a bound":       {Series: sampled(301, func(x float64) float64 { return 50 * decay(3*x) }), Guide: true},
		"a runaway":     {Series: sampled(301, func(x float64) float64 { return decay(-20 * x) }), Wild: true},
		"a band that goes": {Series: sampled(301, decay), Low: new(sampled(301, decay)),
			High: new(sampled(301, func(float64) float64 { return 1e9 }))},
	} {
		p := Panel{Y: Axis{Log: true}, Curves: []Curve{{Series: sampled(301, decay)}, other}}
		if _, y := p.Ranges(); y.Min > 1e-3 || y.Min < 5e-4 || y.Max < 1 || y.Max > 2 || y.Floor {
			t.Errorf("%s makes the range of 1e-3 to 1 into %+v", name, y)
		}
	}
	newton := Panel{
		Y: Axis{Log: true}, Curves: []Curve{{Series: sampled(5,
			func(x float64) float64 { return math.Pow(10, -math.Exp2(x)) })}},
	}
	if _, y := newton.Ranges(); y.Min > 1e-16 {
		t.Errorf("quadratic convergence is cut off at %g", y.Min)
	}
}

func TestTicksAreRoundAndEven(t *testing.T) {
	for _, c := range []struct {
		axis Axis
		want []float64
	}{
		{Axis{Min: 0, Max: 1}, []float64{0, 0.2, 0.4, 0.6, 0.8, 1}},
		{Axis{Min: 0.007, Max: 0.35, Log: true}, []float64{0.01, 0.03, 0.1, 0.3}},
		{Axis{Min: 0.4, Max: 5, Log: true}, []float64{0.5, 1, 2, 4}},
		{Axis{Min: 1, Max: 10, Log: true}, []float64{1, 2, 4, 8}},
		{Axis{Min: 1e-9, Max: 2, Log: true}, []float64{1e-8, 1e-6, 1e-4, 0.01, 1}},
	} {
		if got := c.axis.Ticks(6); !slices.Equal(got, c.want) {
			t.Errorf("%+v has ticks %v, want %v", c.axis, got, c.want)
		}
	}
}

func TestLogLabelsAreAWholeNumberOfRowsApart(t *testing.T) {
	for rows := 8; rows < 50; rows++ {
		for _, decades := range []float64{1.2, 1.8, 3.3, 7, 15.5} {
			p := Panel{X: Axis{Max: 1}, Y: Axis{Min: 0.7 * math.Pow(10, -decades), Max: 0.7, Log: true}}
			var heights []float64
			for _, text := range opsOf[Text](p.Draw(Box{Right: 640, Bottom: 16 * float64(rows)}, terminal())) {
				if text.Align == Right {
					heights = append(heights, text.At.Y)
				}
			}
			for i := 2; i < len(heights); i++ {
				if heights[i]-heights[i-1] != heights[1]-heights[0] {
					t.Fatalf("%g decades in %d rows are labelled at %v", decades, rows, heights)
				}
			}
			if len(heights) < 2 {
				t.Fatalf("%g decades in %d rows have %d labels", decades, rows, len(heights))
			}
		}
	}
}

func TestThinningKeepsASpike(t *testing.T) {
	s := sampled(100_000, func(float64) float64 { return 1 })
	s.Y[31_250], s.Y[70_000] = 3, number.Absent()
	p := Panel{Bare: true, X: Axis{Max: 100_000}, Y: Axis{Max: 4}, Curves: []Curve{{Series: s}}}
	line := opsOf[Line](p.Draw(Box{Right: 320, Bottom: 400}, terminal()))[0]
	top := slices.MinFunc(line.Pieces[0], func(a, b Point) int { return int(a.Y - b.Y) })
	if len(line.Pieces) != 1 || len(line.Pieces[0]) > 700 || top.Y != 100 || math.Abs(top.X-100) > 1 {
		t.Errorf("%d pieces, the first of %d points, with the spike at %v", len(line.Pieces), len(line.Pieces[0]), top)
	}
}

func TestNoiseLiesFaintlyUnderItsTrend(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	p := Panel{
		Bare: true, X: Axis{Max: 5000}, Y: Axis{Max: 4},
		Curves: []Curve{{Series: sampled(5000, func(float64) float64 { return 2 * random.Float64() })}},
	}
	lines := opsOf[Line](p.Draw(Box{Right: 320, Bottom: 400}, terminal()))
	if len(lines) != 2 || lines[0].Opacity >= 0.5 || lines[1].Opacity != 1 {
		t.Fatalf("want a faint line and a full one, got %d", len(lines))
	}
	for _, at := range lines[1].Pieces[0] {
		if at.X > 40 && math.Abs(at.Y-300) > 15 {
			t.Errorf("the trend of noise about 300 passes through %v", at)
		}
	}
}

func TestAGuideIsLabelledEvenOffTheScale(t *testing.T) {
	for level, want := range map[float64]string{0.45: "bound", 9: "↑ bound", -9: "↓ bound"} {
		guide := Curve{X: []float64{0, 1}, Y: []float64{level, level}, Guide: true, Label: "bound"}
		d := (&Panel{
			Bare: true, X: Axis{Max: 1}, Y: Axis{Max: 1}, Curves: []Curve{guide},
		}).Draw(Box{Right: 320, Bottom: 160}, terminal())
		if texts := opsOf[Text](d); len(texts) != 1 || texts[0].Text != want || level == 0.45 && texts[0].At.Y != 72 {
			t.Errorf("at %g: %+v", level, texts)
		}
	}
}

func TestAnyValuesStayInTheBox(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	odd := []float64{0, 1, -1, 1e-320, 1e308, -1e308, math.Inf(1), math.NaN(), number.Absent(), 1 + 1e-15}
	for range 1500 {
		pick := odd[random.IntN(len(odd)):]
		values := func(float64) float64 { return pick[random.IntN(min(len(pick), 3))] }
		count, at := random.IntN(9), Point{values(0), values(0)}
		p := Panel{
			Title: "t", X: Axis{Log: random.IntN(2) == 0}, Y: Axis{Log: random.IntN(2) == 0},
			EqualScales: random.IntN(5) == 0,
			Curves: []Curve{
				{Series: sampled(count, values), Low: new(sampled(count, values)), High: new(sampled(count, values)),
					Marker: '●', Stroke: Stroke(random.IntN(4))},
			},
			Shapes: []Shape{
				Path{Points: []Point{{1, 1}, at}, Arrow: true}, Region{Points: Circle(at, 1)}, Label{At: at, Text: "x"},
			}[:random.IntN(4)],
		}
		box := Box{Right: 8 * float64(random.IntN(40)), Bottom: 16 * float64(1+random.IntN(12))}
		d := p.Draw(box, terminal())
		var points []Point
		for _, line := range opsOf[Line](d) {
			points = append(points, slices.Concat(line.Pieces...)...)
		}
		for _, area := range opsOf[Area](d) {
			points = append(points, area.Outline...)
		}
		if !d.Y.HasRange() || slices.ContainsFunc(points, func(at Point) bool { return !box.holds(at) }) {
			t.Fatalf("%+v in %v has the range %+v and the points %v", p, box, d.Y, points)
		}
	}
}

func TestCoverageOfALargePolygon(t *testing.T) {
	mask := new(Coverage).Of([]Point{{0, 0}, {1200, 0}, {0, 1200}}, Point{}, 1, 1)
	for i := range 1200 * 1200 {
		x, y := i%1200, i/1200
		if covered := mask.AlphaAt(x, y).A; x+y < 1198 && covered < 254 || x+y > 1200 && covered > 1 {
			t.Fatalf("%d, %d is covered by %d", x, y, covered)
		}
	}
}

func TestALogAxisThatStartsAtOneHasATickThere(t *testing.T) {
	for end := 4.0; end < 1e4; end *= 1.1 {
		for most := 3; most <= 8; most++ {
			if ticks := (Axis{Min: 1, Max: end, Log: true}).Ticks(most); ticks[0] != 1 {
				t.Fatalf("up to %g, the ticks are %v", end, ticks)
			}
		}
	}
}
