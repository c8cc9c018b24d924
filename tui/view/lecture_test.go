package view

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"sgdtui/internal/format"
	"sgdtui/internal/lesson"
	"sgdtui/internal/picture"
	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/sample"
	"sgdtui/solvers"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/step"
)

func nearPoint(t *testing.T, what string, got, want picture.Point) {
	t.Helper()
	if !(math.Hypot(got.X-want.X, got.Y-want.Y) < 1e-9) {
		t.Errorf("%s is %v, not %v", what, got, want)
	}
}

// On the bowl a step of ½ goes a quarter of the way to (3, 1), and the first has been taken.
func TestTheProximalStepLandsOnItsValues(t *testing.T) {
	for penalty, c := range map[string]struct {
		chosen  int
		w, v, u picture.Point // the chosen weight first
		g       func(x float64) float64
		worked  string
	}{
		"l1=0.6": {1, picture.Point{Y: 0.45}, picture.Point{X: 0.25, Y: 1.0875}, picture.Point{Y: 0.7875},
			func(x float64) float64 { return 0.6 * math.Abs(x) }, "max(|v| − αλ, 0) = 0, with αλ = 0.3"},
		"tikhonov=2": {
			1, picture.Point{X: 0.125, Y: 0.375}, picture.Point{X: 0.34375, Y: 1.03125},
			picture.Point{X: 0.171875, Y: 0.515625}, func(x float64) float64 { return x * x }, "v/(1 + αλ) = 0.172",
		},
		"box=1.2": {0, picture.Point{X: 0.75, Y: 0.25}, picture.Point{X: 1.3125, Y: 0.4375},
			picture.Point{X: 1.2, Y: 0.4375}, func(float64) float64 { return 0 }, "0.75 − 0.5·(-1.1"},
	} {
		s := bowl(t, penalty)
		turnTo(t, s, ProximalPage)
		step, screen := s.studied[scene.Proximal](), shoot(s, 160, 45)
		screen.shows(t, fmt.Sprint("weight ", c.chosen+1)+"  v = w − α∇", c.worked)
		for glyph, at := range map[rune]picture.Point{'●': c.w, '○': c.v, '◆': c.u} {
			if got := screen.glyphAt(0, at); got != glyph {
				t.Errorf("%s: %q at %v, not %q", penalty, got, at, glyph)
			}
		}
		if got := screen.glyphAt(1, picture.Point{X: c.v.X, Y: c.u.X}); got != '●' {
			t.Errorf("%s: the operator's graph has %q at the weight", penalty, got)
		}
		slope, least := (c.w.X-[]float64{3, 1}[c.chosen])/2, step.Total[0]
		for _, at := range step.Total {
			move := at.X - c.w.X
			nearPoint(t, penalty+": model + g", at, picture.Point{X: at.X, Y: slope*move + move*move + c.g(at.X)})
			if at.Y < least.Y {
				least = at
			}
		}
		near(t, penalty+": where that is least", least.X, c.u.X, 1e-12)
		if penalty == "l1=0.6" {
			checkGolden(t, s, "soft-threshold")
		}
	}
}

// history is the weights before each of a race's iterations and after the last, and each one's batch.
func history(t *testing.T, spec config.Spec) (weights [][]float64, batches [][]int32) {
	r := race.New(labs.Hooks{})
	defer r.Close()
	err := r.Replay(t.Context(), spec)
	for range *spec.Iters + 1 {
		var frame *race.Frame
		if err == nil {
			frame, err = r.Frame(t.Context(), true)
		}
		if err != nil {
			t.Fatal(err)
		}
		weights = append(weights, frame.Lanes[0].Runs[0].Weights)
		batches = append(batches, scene.NextBatch(t.Context(), frame.Solver(1)).Rows)
		err = r.Advance(t.Context(), 1, race.ByIteration)
	}
	return weights, batches
}

func TestTheThreeVectorsAreThoseOfTheBook(t *testing.T) {
	const done, l2 = 13, 0.1
	for name, method := range map[string]string{"svrg": "svrg:step=0.1,batch=3,inner=5",
		"saga": "saga:step=0.1,batch=3"} {
		spec := specOf(t, "least-squares:features=4", done, method)
		spec.Samples, spec.L2, spec.PenalizeBias = 25, new(l2), new(true)
		if name == "saga" {
			spec.Lanes[0].Edits = []config.Edit{{Iteration: 6, Change: "batch=2"}}
		}
		weights, batches := history(t, spec)
		s, _ := finished(t, spec)
		turnTo(t, s, MemoryPage)
		m, lab, w := s.studied[scene.Memory](), s.Frame.Lab, weights[done]
		all := sample.Spread(lab.Samples(), lab.Samples())

		renewed := make([]int, len(all)) // the iteration whose weights each row's memory is of
		for k, rows := range batches[:done] {
			for _, row := range rows {
				renewed[row] = k
			}
		}
		if name == "svrg" {
			renewed = slices.Repeat([]int{10}, len(all))
		}
		remembered := func(rows []int32) []float64 {
			mean := make([]float64, len(w))
			for i, row := range rows {
				floats.AddScaled(mean, 1/float64(len(rows)), plainGradient(lab, weights[renewed[row]], rows[i:i+1]))
			}
			return mean
		}
		fresh, old, mean, full := plainGradient(lab, w, batches[done]), remembered(batches[done]), remembered(all),
			plainGradient(lab, w, all)
		floats.AddScaled(full, l2, w)
		if name == "svrg" {
			floats.AddScaled(fresh, l2, w)
			floats.AddScaled(old, l2, weights[10])
			floats.AddScaled(mean, l2, weights[10])
			shoot(s, 80, 24).shows(t, "age 3 of 5", "80 bytes")
		} else {
			floats.AddScaled(mean, l2, w)
			for row, k := range renewed {
				near(t, "an entry's age", float64(m.Ages[row]), float64(done-k), 0)
			}
			shoot(s, 80, 24).shows(t, "160 bytes, 20 rows")
		}

		along := floats.ScaleTo(make([]float64, len(w)), 1/floats.Norm(fresh, 2), fresh)
		across := floats.AddScaledTo(make([]float64, len(w)), full, -floats.Dot(full, along), along)
		floats.Scale(1/floats.Norm(across, 2), across)
		screen, g := shoot(s, 160, 45), make([]float64, len(w))
		for i, part := range [][]float64{fresh, old, mean} {
			floats.AddScaled(g, []float64{1, -1, 1}[i], part)
			nearPoint(t, name+": an arrow's head", m.Stops()[i+1],
				picture.Point{X: floats.Dot(g, along), Y: floats.Dot(g, across)})
			screen.shows(t, " "+format.Number(floats.Norm(part, 2)))
		}
		screen.shows(t, "misses ∇F by "+format.Number(floats.Distance(g, full, 2)))
		if got := screen.glyphAt(0, m.Stops()[3]); got != '●' {
			t.Errorf("%s: g's place has %q", name, got)
		}
		checkGolden(t, s, name)
	}
}

func TestAgesAreNotGuessedAfterAMethodThatDrawsOtherwise(t *testing.T) {
	spec := specOf(t, "least-squares:features=2", 12, "sarah:step=0.01")
	spec.Lanes[0].Edits = []config.Edit{{Iteration: 6, Change: "method=saga:step=0.01"}}
	s, _ := finished(t, spec)
	turnTo(t, s, MemoryPage)
	shoot(s, 80, 24).shows(t, "its ages are not known")
}

func TestAnAverageIsDrawnOverItsIterates(t *testing.T) {
	spec := specOf(t, "least-squares:features=2,condition=2", 200, "asgd:step=0.4,schedule=fixed,batch=1",
		"sgd:step=0.4,batch=1")
	spec.NoBias, spec.RecordEvery = new(true), 1
	s, _ := finished(t, spec)
	turnTo(t, s, GeometryPage)
	tracks := s.studied[scene.Plane]().Tracks
	if len(tracks[0].Iterates) != 199 || tracks[1].Iterates != nil {
		t.Fatalf("the lanes have %d and %d iterates", len(tracks[0].Iterates), len(tracks[1].Iterates))
	}
	var total picture.Point
	for i, at := range tracks[0].Iterates {
		nearPoint(t, "an iterate", at, tracks[1].Points[i+1])
		total = picture.Point{X: total.X + at.X, Y: total.Y + at.Y}
		nearPoint(t, "the average", tracks[0].Points[i+1],
			picture.Point{X: total.X / float64(i+2), Y: total.Y / float64(i+2)})
	}
	spec.Lanes = spec.Lanes[:1]
	s, _ = finished(t, spec)
	turnTo(t, s, GeometryPage)
	if got := shoot(s, 160, 45).glyphAt(0, tracks[0].Iterates[198]); got != '○' {
		t.Errorf("the last iterate's place has %q", got)
	}
	checkGolden(t, s, "average")
}

func TestAShrunkenCloudIsMagnified(t *testing.T) {
	s, _, it := rehearsed(t, specOf(t, "least-squares:features=4,condition=2", 1210, "saga:step=0.1"))
	var radii []float64
	for _, shape := range step.Gradients(newDrawing(s).look, it).Shapes {
		if disc, isDisc := shape.(picture.Region); isDisc {
			radii = append(radii, disc.Points[0].Distance(disc.Points[len(disc.Points)/2])/2)
		}
	}
	near(t, "the disc", radii[0], it.Step.Noise, 1e-3)
	near(t, "the disc under the lens, against the picture", radii[1], 0.29*it.Step.Reach, 0.35)
	shoot(s, 110, 32).shows(t, "×"+format.Short(radii[1]/it.Step.Noise))
}

func TestTheLecturesViewsBearAnyRace(t *testing.T) {
	for i, c := range []struct {
		data, penalty, method string
		iterations            int64
	}{
		{"quadratics", "l1=0.5", "saga:step=0.1", 0},
		{"quadratics", "box=0", "svrg:step=0.1,inner=1", 5},
		{"least-squares:features=1", "l1=0", "svrg:step=30", 20},
		{"least-squares:features=3", "l1=100", "saga:step=0.1,batch=9999", 3},
		{"least-squares:features=3", "tikhonov=1e-300", "saga:step=1e200", 400},
		{"least-squares:features=3", "l1=0.1", "coordinate", 2},
		{"higham", "group=0.01", "saga:step=0.1,sampling=shuffle", 30},
		{"higham", "box=0.1", "fista:step=0.1", 3},
	} {
		spec := specOf(t, c.data, c.iterations, c.method)
		spec.Penalty, _ = solvers.ParsePenalty(c.penalty)
		s, _ := finished(t, spec)
		s.Unit = -i
		isOther := func(p Page) bool { return p != MemoryPage && p != ProximalPage }
		for _, page := range slices.DeleteFunc(s.Pages(), isOther) {
			turnTo(t, s, page)
			for s.Enlarged = range 4 {
				if text := shoot(s, 80, 24).text; strings.Contains(text, "NaN") ||
					strings.Contains(text, "Rehearsing") {
					t.Errorf("%+v:\n%s", c, text)
				}
			}
			s.Enlarged = 0
			shoot(inPixels(s), 220, 24)
			figure, err := Figure(t.Context(), s.Copy(), 100, 30)
			if err == nil {
				err = figure.CheckGlyphs()
			}
			if err != nil {
				t.Errorf("%+v, view %d: %v", c, page, err)
			}
		}
	}
}

func TestALessonAsksBeforeItShowsTheOptimum(t *testing.T) {
	spec := specOf(t, "least-squares:features=1", 0, "gd:step=0.1")
	s, _ := finished(t, spec)
	turnTo(t, s, GeometryPage)
	stage := lesson.Stage{Ask: "Where will it end?"}
	s.Caption, s.Frame.Done = &Caption{Stage: &stage, Lesson: &lesson.Lesson{}, Ready: true}, false
	for _, s.Status.Paused = range []bool{true, false} {
		if text := shoot(s, 80, 24).text; strings.Contains(text, "★") == s.Status.Paused {
			t.Errorf("paused is %v:\n%s", s.Status.Paused, text)
		}
	}
}

func TestNoNameSitsOnAnArrowOfTheProximalStep(t *testing.T) {
	for _, penalty := range []string{"l1=0.6", "l1=0.2", "tikhonov=2", "tikhonov=0.5", "box=1.2", "box=0.3"} {
		s := bowl(t, penalty)
		for s.Unit = range 2 {
			turnTo(t, s, ProximalPage)
			step, screen := s.studied[scene.Proximal](), shoot(s, 80, 24)
			w, v, u := step.Place(step.W), step.Place(step.V), step.Place(step.U)
			for share := 0.0; share < 1; share += 0.01 {
				for _, at := range []picture.Point{w.Towards(v, share), v.Towards(u, share)} {
					if glyph := screen.glyphAt(0, at); strings.ContainsRune("wprox(v)", glyph) {
						t.Fatalf("%s: %q is on an arrow:\n%s", penalty, glyph, screen.text)
					}
				}
			}
			for _, name := range []string{"w", "v", "prox(v)"} {
				isName := func(op picture.Op) bool {
					text, _ := op.(picture.Text)
					return text.Text == name
				}
				if !slices.ContainsFunc(screen.Drawings[0].Ops, isName) {
					t.Errorf("%s: there is no %s:\n%s", penalty, name, screen.text)
				}
			}
		}
	}
}
