package view

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"sgdtui/data"
	"sgdtui/internal/format"
	"sgdtui/internal/picture"
	"sgdtui/internal/race/metrics"
	"sgdtui/solvers"
	"sgdtui/tui/scene"
)

// glyphAt is the letter in the cell where a panel's picture puts a point.
func (s shot) glyphAt(panel int, at picture.Point) rune {
	place, corner := s.Drawings[panel].Place(at), s.Panels[panel].Min
	glyph, _ := s.area.At(corner.X+int(place.X/2), corner.Y+int(place.Y/4))
	return glyph
}

func TestParabolasLandOnTheirValues(t *testing.T) {
	s, _ := finished(t, specOf(t, "quadratics:centre=5", 2, "gd:step=0.25"))
	turnTo(t, s, GeometryPage)
	line := s.studied[scene.Line]()
	near(t, "the least minimiser", line.Confusion.Min, 4, 1e-9)
	near(t, "the greatest", line.Confusion.Max, 6, 1e-9)
	const floor = 0.17 // half the variance of 101 even steps from −1 to 1
	for i, at := range line.Whole.Mean {
		near(t, "the mean", at.Y, floor+(at.X-5)*(at.X-5)/2, 1e-9)
		near(t, "the first sample", line.Whole.Samples[0][i].Y, (at.X-4)*(at.X-4)/2, 1e-9)
	}
	w, screen := 5*(1-0.75*0.75), shoot(s, 160, 45)
	for _, mark := range []struct {
		panel int
		at    picture.Point
		glyph rune
	}{
		{0, picture.Point{X: w, Y: floor + (w-5)*(w-5)/2}, '●'}, {0, *line.Optimum, '★'},
		{1, picture.Point{X: w, Y: 2}, '●'}, {2, *line.Optimum, '★'},
	} {
		if got := screen.glyphAt(mark.panel, mark.at); got != mark.glyph {
			t.Errorf("panel %d has %q at %v, not %q", mark.panel+1, got, mark.at, mark.glyph)
		}
	}
	screen.shows(t, "region of confusion", "optimum 5")
	screen = shoot(inPixels(s), 160, 45)
	for x, inside := range map[float64]bool{3.9: false, 4.1: true, 5.9: true, 6.1: false} {
		if r, _, _ := screen.pixelAt(picture.Point{X: x, Y: 8.7}).Channels(); (r > 0) != inside {
			t.Errorf("at w = %g the region's tint is %v", x, r)
		}
	}
}

// bowl is F(w) = ¼‖w − (3, 1)‖².
func bowl(t *testing.T, penalty string) *State {
	path := filepath.Join(t.TempDir(), "bowl.csv")
	if err := os.WriteFile(path,
		[]byte("a,b,y\n1,0,3.0\n0,1,1.0\n-1,0,-3.0\n0,-1,-1.0\n1,0,3.5\n1,0,2.5\n0,1,1.5\n0,1,0.5\n"),
		0o666); err != nil {
		t.Fatal(err)
	}
	spec := specOf(t, path, 1, "gd:step=0.5")
	spec.NoBias, spec.L2, spec.Validation, spec.Scale = new(true), new(0.0), new(0.0), data.NoScaling
	spec.Penalty, _ = solvers.ParsePenalty(penalty)
	s, _ := finished(t, spec)
	turnTo(t, s, GeometryPage)
	return s
}

func TestContoursLandOnTheirValues(t *testing.T) {
	for penalty, c := range map[string]struct {
		optimum, iterate picture.Point
		size             func(picture.Point) float64 // which is 1 on the constraint
	}{
		"none": {picture.Point{X: 3, Y: 1}, picture.Point{X: 0.75, Y: 0.25}, nil},
		"l1=0.6": {picture.Point{X: 1.8}, picture.Point{X: 0.45},
			func(p picture.Point) float64 { return (math.Abs(p.X) + math.Abs(p.Y)) / 1.8 }},
		"box=1.5": {picture.Point{X: 1.5, Y: 1}, picture.Point{X: 0.75, Y: 0.25},
			func(p picture.Point) float64 { return max(math.Abs(p.X), math.Abs(p.Y)) / 1.5 }},
	} {
		s := bowl(t, penalty)
		plane, screen := s.studied[scene.Plane](), shoot(s, 160, 45)
		screen.shows(t, fmt.Sprintf("optimum (%s, %s)", format.Number(c.optimum.X), format.Number(c.optimum.Y)))
		for glyph, at := range map[rune]picture.Point{'★': *plane.Optimum, '●': c.iterate, '+': {}} {
			if got := screen.glyphAt(0, at); got != glyph {
				t.Errorf("%s: %q at %v, not %q", penalty, got, at, glyph)
			}
		}
		fromFree := func(at picture.Point) float64 { return math.Hypot(at.X-3, at.Y-1) }
		for _, i := range []int{0, 7, len(plane.Heights) - 1} {
			near(t, penalty+": a height", plane.Heights[i], fromFree(plane.At(i))/2, 0.01)
		}
		if (c.size == nil) != (plane.Constraint == nil) || (c.size == nil) != (plane.Touching == nil) {
			t.Fatalf("%s: the constraint has %d points, and the contour %d", penalty, len(plane.Constraint),
				len(plane.Touching))
		}
		for _, at := range plane.Constraint {
			near(t, penalty+": the constraint", c.size(at), 1, 1e-4)
		}
		for _, at := range plane.Touching {
			near(t, penalty+": the contour that touches it", fromFree(at), fromFree(c.optimum), 1e-4)
		}
	}
}

func TestThePlaneHasAGoldenRender(t *testing.T) { checkGolden(t, bowl(t, "l1=0.6"), "plane") }

// On the quadratics L = 1, so that the lemma's bounds are the terms themselves.
func TestDescentShowsItsTerms(t *testing.T) {
	s, _ := finished(t, specOf(t, "quadratics", 40, "saga:step=0.1", "sgd:step=0.2"))
	turnTo(t, s, DescentPage)
	found := s.studied[scene.Descent]()
	if found.Lane != 2 || len(found.Stops) != 41 {
		t.Fatalf("lane %d has %d stops", found.Lane, len(found.Stops))
	}
	for _, stop := range found.Stops {
		near(t, "the gradient term", stop.Gradient, 0.2*0.9*stop.Row[metrics.Distance], 1e-6)
		near(t, "the variance term", stop.Variance, 0.2*0.2*stop.Row[metrics.GradVariance]/2, 1e-9)
	}
	now := found.Stops[40]
	shoot(s, 120, 36).shows(t, "= "+format.Number(now.Gradient), "= "+format.Number(now.Variance),
		"= "+format.Number(now.Gradient-now.Variance), "α²LV/2 = 0.0068")
}

// With x² of 1 or 9, a row is weighed by 2/(1 + x²/5), so its term ½(xw − y)² curves by 5/3 or 45/7.
func TestAWeightedBatchsParabolaIsTheOneThatIsDescended(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rows.csv")
	if err := os.WriteFile(path, []byte("x,y\n1,0.5\n3,1.7\n-1,0.2\n-3,-2.5\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	spec := specOf(t, path, 2, "sgd:step=0.1,batch=1,sampling=importance")
	spec.Scale, spec.NoBias, spec.Validation, spec.L2 = data.NoScaling, new(true), new(0.0), new(0.0)
	s, _ := finished(t, spec)
	batch := scene.NextBatch(t.Context(), s.Frame.Solver(1))
	curve := scene.NewLine(t.Context(), s.Frame, batch, false, nil).Whole.Batch
	curvature := (curve[0].Y - 2*curve[1].Y + curve[2].Y) / (curve[1].X - curve[0].X) / (curve[1].X - curve[0].X)
	near(t, "the curvature", curvature, []float64{5.0 / 3, 45.0 / 7}[batch.Rows[0]%2], 1e-6)
}
