package tui

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sgdtui/internal/lesson"
)

const course = `version = 2
[[stage]]
title = "Words"
text = """
A rule:

    w ← w − α g
"""
[[stage]]
ask = "Who wins?"
try = "Press keys."
happened = "Lane 1 leads after {iteration[1]} steps."
holds = ["gap[1] < gap[2]"]
column = "distance"
beside = ["train_loss"]
y-range = [1e-9, 1e3]
race = { data = "quadratics", iters = 280, lane = [{ method = "sgd:step=0.1" }, { method = "saga:step=0.001" }] }
[[stage]]
happened = "It took {iterations[1]} steps."
sweep = { vary = "step", values = [0.5, 0.75], target = 0.001, show = ["iterations"] }
race = { data = "quadratics", samples = 51, lane = [{ method = "gd" }] }
[[stage]]
race = { data = "quadratics", lane = [{ method = "saga" }] }
`

func teach(t *testing.T, stage int, speed float64) *driver {
	path := filepath.Join(t.TempDir(), "course.toml")
	must(t, os.WriteFile(path, []byte(course), 0o666))
	l, err := lesson.Load(path)
	must(t, err)
	return drive(t, Options{Lesson: l, Stage: stage, Speed: speed}, 80, 24)
}

// concludes waits for the end of the run that the keys set going.
func (d *driver) concludes(keys string, fragments ...string) {
	d.Helper()
	d.keys(keys)
	d.until(func() bool { return d.Caption.Conclusion != nil })
	d.shows(fragments...)
}

func (d *driver) lacks(fragment string) {
	d.Helper()
	if strings.Contains(d.screen(), fragment) {
		d.Errorf("the screen shows %q:\n%s", fragment, d.screen())
	}
}

func TestAStageAsksAndWaits(t *testing.T) {
	d := teach(t, 0, 0)
	d.keys("space + v")
	d.shows("course 1/4", "A rule:", "w ← w − α g")
	d.keys("pgdown")
	d.shows("Who wins?", "Press keys.", "space runs it", "iter 0", "Loss", "1e-9┤", "1k┤")
	equal(t, "seconds of play", 280/d.Status.Speed, lesson.Length.Seconds())
}

func TestAnEditAfterTheEndRunsOnAndIsJudgedAgain(t *testing.T) {
	d := teach(t, 2, math.Inf(1))
	d.concludes("space", "Lane 1 leads after 280 steps.", "Press keys.")
	d.shows("space run on pgdn next pgup back home afresh")
	d.concludes("-", "Lane 1 leads after 560 steps.")
	d.keys(".")
	d.shows("iter 561", "Who wins?")
	d.concludes("space", "after 840 steps.")
	d.concludes("r", "after 280 steps.")
	d.concludes("2 +++++ +++++ ++", "Your change gives another outcome", "Press keys.")
	d.lacks("leads")
	d.keys("b")
	d.shows("Who wins?")
	d.keys("home")
	d.concludes("space", "Lane 1 leads after 280 steps.")
}

func TestAnAssignmentIsJudgedOnTheFileAsItWasLastSaved(t *testing.T) {
	t.Chdir(t.TempDir())
	l, err := lesson.Load("homework-prox-sgd")
	must(t, err)
	_, err = l.WriteStub()
	must(t, err)
	d := drive(t, Options{Lesson: l, Stage: 2, Speed: math.Inf(1)}, 80, 24)
	d.concludes("space", "Not passed yet. yours parts from reference at iteration 1")
	d.until(func() bool { return d.watcher.files[l.SubmissionPath()] != nil })
	answer := strings.NewReplacer("0 * s.w", "s.grad(s.w, s.sample())", "- s.g", "- s.alpha * s.g").Replace(l.Stub)
	must(t, os.WriteFile(l.SubmissionPath(), []byte(answer), 0o666))
	d.until(func() bool { return d.watcher.versions != nil })
	d.keys("home")
	d.concludes("space", "Passed. It takes SGD's step.")
}

func TestASweepWaitsUnderItsOwnHeader(t *testing.T) {
	d := teach(t, 2, math.Inf(1))
	saga := d.Slots[2]
	d.keys("pgdown")
	d.shows("space runs it", "2 values of step", "Iterations to a gap of 0.001")
	d.lacks("seed")
	d.lacks("It took")
	d.concludes("space", "It took 4 steps.")
	d.keys("pgdown")
	equal(t, "first lane", d.Frame.Lanes[0].Number, 1)
	equal(t, "SAGA's colour", d.Slots[1], saga)
}
