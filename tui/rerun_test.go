package tui

import (
	"image"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"sgdtui/internal/lesson"
	"sgdtui/internal/race/metrics"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
	"sgdtui/tui/scene"
	"sgdtui/tui/view"
)

// bowl is paused on the contours of F(w) = ½w₁² + 5w₂², before the first of 30 iterations.
func bowl(t *testing.T, method string) *driver {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("bowl.csv", []byte("a,b,y\n2,0,0.0\n0,2,0.0\n0,6,0.0\n0,0,1.5\n"), 0o666))
	spec := specOf(t, "bowl.csv", method)
	spec.Task, spec.Scale, spec.NoBias, spec.L2, spec.Validation = "regress", "none", new(true), new(0.0), new(0.0)
	spec.Start, spec.Iters = []float64{4, 1}, new(int64(30))
	d := drive(t, Options{Spec: spec, Paused: true}, 120, 36)
	must(t, d.failure)
	d.turnTo(view.GeometryPage)
	d.keys("esc")
	return d
}

// checkHeavyBall holds the whole path to the recurrence, worked out on the bowl.
func checkHeavyBall(t *testing.T, d *driver, start []float64, step, beta float64) {
	t.Helper()
	w, v := slices.Clone(start), make([]float64, 2)
	for k := range 30 {
		if trail := d.Lane().Trail; len(trail) != 30 ||
			math.Hypot(trail[k].Weights[0]-w[0], trail[k].Weights[1]-w[1]) > 1e-12 {
			t.Fatalf("waypoint %d of %d is not %v", k, len(trail), w)
		}
		for j, curvature := range []float64{1, 10} {
			v[j] = beta*v[j] + curvature*w[j]
			w[j] -= step * v[j]
		}
	}
}

func TestTurningAnOptionRedrawsASmallRace(t *testing.T) {
	d := bowl(t, "momentum:step=0.1,beta=0.5,batch=4")
	d.keys("}}}{}{")
	checkHeavyBall(t, d, []float64{4, 1}, 0.1, 0.6)
	d.shows("{} beta = 0.6", "Contours")
	d.keys("j{")
	checkHeavyBall(t, d, []float64{4, 1}, 0.08, 0.6)
	d.keys("uu")
	equal(t, "beta, after one undo for each option", d.Lane().Settings.Number("beta"), 0.5)
}

func TestTurningBringsADivergedLaneBack(t *testing.T) {
	d := bowl(t, "gd:step=1e200")
	d.tick(30)
	d.keys("{")
	equal(t, "the step", d.Lane().Settings.Number("step"), 8e12)
}

func TestTurningAnOptionEditsALargeRace(t *testing.T) {
	d := paused(t, "higham", "momentum:step=0.1")
	d.tick(5)
	d.keys("}")
	if edits := d.Lane().Edits; len(edits) != 1 || edits[0].Iteration != 5 || edits[0].Change != "beta=0.92" {
		t.Errorf("the edits are %v", edits)
	}
}

func TestEveryOptionOfEveryMethodTurns(t *testing.T) {
	for _, method := range solvers.Methods() {
		for _, option := range dials(method.Defaults()) {
			settings := method.Defaults()
			if slices.Contains([]string{engine.Auto, engine.Theory}, settings.Text(option.Name)) &&
				option.Numbers != nil {
				stops := stopsOf(option.Numbers)
				settings = settings.OrNumber(option.Name, stops[len(stops)/2])
			}
			up, upErr := turned(settings, option, 1, 100)
			down, downErr := turned(settings, option, -1, 100)
			was := settings.Text(option.Name)
			if (upErr != nil || up.Text(option.Name) == was) && (downErr != nil || down.Text(option.Name) == was) {
				t.Errorf("%s's %s stays at %s: %v, %v", method.Name, option.Name, was, upErr, downErr)
			}
		}
	}
}

func TestTheStartGoesWhereItIsPut(t *testing.T) {
	d := bowl(t, "momentum:step=0.1,beta=0.5,batch=4")
	d.tick(30)
	d.until(func() bool { return d.studies[reflect.TypeFor[scene.Plane]()].frame == d.Frame && !d.studying() })
	x, y, _ := d.StartAxes()
	d.keys("left left down")
	move, start := (x.Max-x.Min)/startMoves, d.Frame.Spec.Start
	if math.Hypot(start[0]-(4-2*move), start[1]-(1-move)) > move/10 {
		t.Errorf("three arrows of %g lead to %v", move, start)
	}
	checkHeavyBall(t, d, start, 0.1, 0.5)

	d.render()
	from := d.layout.Planes[0].Bounds.Min.Add(image.Pt(10, 4))
	d.send(tea.MouseClickMsg{X: from.X, Y: from.Y, Button: tea.MouseLeft})
	for i := range 6 {
		d.send(tea.MouseMotionMsg{X: from.X + i, Y: from.Y + 1, Button: tea.MouseLeft})
	}
	d.send(tea.MouseReleaseMsg{X: from.X + 5, Y: from.Y + 1})
	d.settle()
	d.until(func() bool { return d.studies[reflect.TypeFor[scene.Plane]()].frame == d.Frame && !d.studying() })
	if got := []rune(strings.Split(d.screen(), "\n")[from.Y+1])[from.X+5]; got != '+' {
		t.Errorf("the cell where the drag ended has %q:\n%s", got, d.screen())
	}
	checkHeavyBall(t, d, d.Frame.Spec.Start, 0.1, 0.5)
	if nowX, nowY, _ := d.StartAxes(); nowX != x || nowY != y {
		t.Errorf("the picture moved from %v, %v to %v, %v", x, y, nowX, nowY)
	}
	d.keys("u")
	if !slices.Equal(d.Frame.Spec.Start, []float64{4, 1}) {
		t.Errorf("undoing leaves the start at %v", d.Frame.Spec.Start)
	}
}

func TestARedrawnStageKeepsItsLength(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("l.toml", []byte("version = 2\n[[stage]]\ntitle = 'a'\nview = 'geometry'\n"+
		"race = { data = 'quadratics', iters = 12, lane = [{ method = 'gd:step=0.1' }] }\n"), 0o666))
	l, err := lesson.Load("l.toml")
	must(t, err)
	d := drive(t, Options{Lesson: l}, 80, 24)
	d.keys("} } right")
	equal(t, "the iteration", d.Lane().Iteration(), 12)
	equal(t, "the weights in the start", len(d.Frame.Spec.Start), 1)
}

func TestTheFirstRedrawFitsThePictureToItsPath(t *testing.T) {
	d := bowl(t, "momentum:step=0.1,beta=0.85,batch=4")
	d.keys("}")
	d.until(func() bool { return d.studies[reflect.TypeFor[scene.Plane]()].frame == d.Frame && !d.studying() })
	x, _, _ := d.StartAxes()
	for _, waypoint := range d.Lane().Trail {
		if waypoint.Weights[0] < x.Min {
			t.Fatalf("%v lies outside %v", waypoint.Weights, x)
		}
	}
}

func TestTheGuidesValleyIsRedrawnThoughOneLaneReadsEveryRow(t *testing.T) {
	spec, err := specOf(t, "", "gd:step=0.001", "momentum:step=0.001", "adam:step=0.1").WithProblem("rosenbrock")
	must(t, err)
	d := drive(t, Options{Spec: spec, Paused: true}, 120, 36)
	d.keys("2}")
	lane := d.Lane()
	if len(lane.Edits) > 0 || lane.Settings.Number("beta") != 0.92 || lane.Position[metrics.Iteration] < 300 {
		t.Errorf("%s is at iteration %g, with edits %v", lane.Settings, lane.Position[metrics.Iteration], lane.Edits)
	}
}
