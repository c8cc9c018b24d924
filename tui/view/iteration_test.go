package view

import (
	"image"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"sgdtui/internal/format"
	"sgdtui/internal/picture"
	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/sample"
	"sgdtui/solvers"
	"sgdtui/tui/scene"
)

func near(t *testing.T, what string, got, want, share float64) {
	t.Helper()
	if !(math.Abs(got-want) <= share*math.Abs(want)+1e-14) {
		t.Errorf("%s is %g, not %g", what, got, want)
	}
}

// plainGradient is that of least squares with a bias, by the book.
func plainGradient(lab *labs.Lab, w []float64, rows []int32) []float64 {
	set, g := lab.Train.Set(), make([]float64, len(w))
	for _, row := range rows {
		x := append(slices.Clone(set.Row(int(row))), 1)
		floats.AddScaled(g, (floats.Dot(x, w)-set.Targets[row])/float64(len(rows)), x)
	}
	return g
}

func rehearsed(t *testing.T, spec config.Spec) (*State, *race.Race, *scene.Iteration) {
	t.Helper()
	s, r := finished(t, spec)
	turnTo(t, s, IterationPage)
	return s, r, s.studied[scene.Iteration]()
}

func TestAnIterationShowsItsOwnValues(t *testing.T) {
	s, r, it := rehearsed(t, specOf(t, "least-squares:features=5", 7, "sgd:step=0.1,batch=3"))
	lab, w := s.Frame.Lab, s.Lane().Runs[0].Weights
	g, full := plainGradient(lab, w, it.Rows), plainGradient(lab, w, sample.Spread(lab.Samples(), lab.Samples()))
	next := floats.AddScaledTo(make([]float64, len(w)), w, -0.1, g)
	shoot(s, 200, 50).shows(t, "iteration 8", "s.alpha the step, 0.1", "cost 3 sample gradients",
		"‖g‖ = "+format.Number(floats.Norm(g, 2))+"  ("+format.Number(g[0])+", "+format.Number(g[1]),
		"‖w‖ = "+format.Number(floats.Norm(next, 2))+"  ("+format.Number(next[0]),
		"length "+format.Number(floats.Norm(full, 2)))
	along := floats.Dot(g, full) / floats.Norm(full, 2)
	near(t, "g along the gradient", it.Step.Drawn.X, along, 1e-12)
	near(t, "the angle", it.Step.Angle, math.Acos(along/floats.Norm(g, 2))*180/math.Pi, 1e-9)

	r.RunOn()
	if err := r.Advance(t.Context(), 1, race.ByIteration); err != nil {
		t.Fatal(err)
	}
	frame, _ := r.Frame(t.Context(), true)
	if run := frame.Lanes[0].Runs[0]; !floats.EqualApprox(run.Weights, next, 1e-13) {
		t.Errorf("the race went to %v, but the view promised %v", run.Weights, next)
	} else {
		near(t, "the objective after", it.After, run.Now[metrics.Objective], 1e-12)
	}
}

func TestTheCloudAgreesWithTheVariance(t *testing.T) {
	for _, method := range []string{
		"sgd:step=0.05", "svrg:step=0.05", "saga:step=0.05", "asgd:step=0.05", "sarah:step=0.05", "sag:step=0.05",
		"accelerated:step=0.01",
	} {
		s, _, it := rehearsed(t, specOf(t, "least-squares:features=6", 30, method))
		step, variance := it.Step, s.Lane().Runs[0].Now[metrics.GradVariance]
		near(t, method+"'s disc, squared", step.Noise*step.Noise, variance, 1e-9)
		biased := strings.HasPrefix(method, "sarah") || strings.HasPrefix(method, "sag:")
		if biased == (step.Centre == picture.Point{X: step.Gradient}) {
			t.Errorf("%s's cloud lies round %v, and ∇F is %g long", method, step.Centre, step.Gradient)
		}
		spread := 0.0
		for _, at := range step.Cloud {
			x, y := at.X-step.Centre.X, at.Y-step.Centre.Y
			spread += (x*x + y*y) / float64(len(step.Cloud))
		}
		// 240 draws give a variance to about 7%.
		near(t, method+"'s cloud, over its share", spread/step.Shown, variance, 0.2)
	}
}

func TestOnlyAReducedVarianceShrinksOnScreen(t *testing.T) {
	for method, shrinks := range map[string]bool{"sgd:step=0.05": false, "svrg:step=0.1": true, "saga:step=0.1": true} {
		s, _, it := rehearsed(t, specOf(t, "least-squares:features=4,condition=2", 1210, method))
		drawing, width := shoot(s, 100, 30).Drawings[0], 0.0
		for _, at := range it.Step.Cloud {
			width = max(width, 2*math.Abs(drawing.Place(at).Y-drawing.Place(picture.Point{}).Y)/drawing.Plot.Height())
		}
		if shrinks && width > 0.05 || !shrinks && width < 0.5 {
			t.Errorf("%s's cloud takes %.2f of the picture", method, width)
		}
	}
}

func TestTheArrowsLandOnTheirValues(t *testing.T) {
	s, _, it := rehearsed(t, specOf(t, "least-squares:features=1", 1, "sgd:step=0.1,batch=1"))
	screen, g := shoot(inPixels(s), 160, 45), it.Step.Drawn
	near(t, "g's length, in two dimensions", math.Hypot(g.X, g.Y), floats.Norm(it.Trace.G, 2), 1e-12)
	if got := screen.pixelAt(picture.Point{X: 0.6 * it.Step.Gradient}); got != dark.Text {
		t.Errorf("∇F's arrow is %s", got.Hex())
	}
	share := min(0.6, 0.8*it.Step.Reach/math.Hypot(g.X, g.Y))
	if got := screen.pixelAt(picture.Point{X: share * g.X, Y: share * g.Y}); got != dark.Lanes[0] {
		t.Errorf("g's arrow is %s", got.Hex())
	}
}

func TestLookingChangesNoNumber(t *testing.T) {
	for _, data := range []string{"quadratics", "higham"} {
		spec := specOf(t, data, 1000, "sgd:step=0.1", "saga:step=0.1", "svrg:step=0.1,inner=3,option=c",
			"page:step=0.1", "lbfgs")
		var ends [2]*race.Frame
		for looks := range ends {
			r := race.New(labs.Hooks{})
			defer r.Close()
			err := r.Replay(t.Context(), spec)
			for tick := 0; tick < 10 && err == nil; tick++ {
				if ends[looks], err = r.Frame(t.Context(), true); err != nil {
					break
				}
				s := NewState(ends[looks], dark)
				s.Selected, s.Status.Paused = 1+tick%len(spec.Lanes), true
				for _, page := range s.Pages()[:looks*len(s.Pages())] {
					turnTo(t, s, page)
				}
				err = r.Advance(t.Context(), 1, race.ByIteration)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		for i, lane := range ends[0].Lanes {
			alone, seen := lane.Runs[0], ends[1].Lanes[i].Runs[0]
			if !slices.Equal(alone.Weights, seen.Weights) ||
				alone.Now[metrics.GradEvals] != seen.Now[metrics.GradEvals] {
				t.Errorf("%s: looking changed %s", data, lane.Method)
			}
		}
	}
}

func TestAMethodFileShowsItsLinesAndItsFault(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mine.star")
	text := "def step(s):\n    s.g = s.grad(s.w, s.sample(2))  # a pair\n    left = 6 // (4 - s.k)\n" +
		"    s.w = s.w - s.alpha * s.g + 0 * ones(s)\n" +
		"def ones(s):\n    return 0 * s.w + 1\n"
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	for iterations, fragments := range map[int64][]string{
		1: {"mine.star  iteration 2", "left = 3", "  norm 4.58  (1, 1", "cost 2 sample gradients\n"},
		3: {"It stops: mine.star:3:", "There is no step"},
	} {
		spec, settings, err := specOf(t, "least-squares", iterations).ParseMethod(path + ":step=0.1")
		if err != nil {
			t.Fatal(err)
		}
		s, _, _ := rehearsed(t, spec.Added(settings))
		if iterations == 1 {
			s.Enlarged = 1
		}
		shoot(s, 120, 36).shows(t, fragments...)
	}
}

func TestEveryMethodHasAnIterationToShow(t *testing.T) {
	for _, method := range solvers.Methods() {
		text := method.Name
		if method.Has("step") {
			text += ":step=0.01"
		}
		spec := specOf(t, "least-squares:features=3", 2, text)
		spec.Samples = 60
		if method.NeedsPenalty {
			spec.Penalty = solvers.Penalty{Kind: solvers.L1, Strength: 0.01}
		}
		if method.Name == "sdca" {
			spec.L2 = new(0.1)
		}
		s, _, it := rehearsed(t, spec)
		if it.Step == nil {
			t.Fatalf("%s has no step: %v", method.Name, it.Trace.Fault)
		}
		rule := "s."
		if method.Source == "" {
			rule = method.Equations[:12]
		}
		shoot(s, 80, 24).shows(t, rule, "objective", "true gradient")
	}
}

// Every view must bear a race that has not begun, one that has blown up, and any room.
func TestTheTeachingViewsBearAnyRace(t *testing.T) {
	for _, data := range []string{"quadratics", "least-squares:features=1", "higham"} {
		for iterations, method := range map[int64]string{0: "sgd:step=0.1", 20: "sgd:step=30", 400: "sgd:step=1e200"} {
			spec := specOf(t, data, iterations, method)
			if data == "higham" {
				spec.Activation = "relu"
			} else if data != "quadratics" {
				spec.Samples = 40
			}
			s, _ := finished(t, spec)
			for _, page := range slices.DeleteFunc(s.Pages(),
				func(p Page) bool { return p < ModelPage || p == TheoryPage }) {
				turnTo(t, s, page)
				for s.Enlarged = range 4 {
					for _, size := range []image.Point{{80, 24}, {81, 60}, {220, 24}} {
						shoot(s, size.X, size.Y)
					}
				}
				s.Enlarged = 0
				shoot(inPixels(s), 80, 24)
				figure, err := Figure(t.Context(), s.Copy(), 100, 30)
				if err == nil {
					err = figure.CheckGlyphs()
				}
				if err != nil {
					t.Errorf("%s, %s, view %d: %v", data, method, page, err)
				}
			}
		}
	}
}
