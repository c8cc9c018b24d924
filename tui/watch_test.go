package tui

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sgdtui/internal/lesson"
	"sgdtui/internal/race/metrics"
	"sgdtui/solvers"
)

const (
	descending = "options = {\"share\": 0.5}\n" +
		"def step(s):\n    s.w = s.w - s.share * s.alpha * s.grad(s.w, s.sample())\n"
	standing = "def step(s):\n    s.w = s.w - 0 * s.grad(s.w, s.sample())\n"
)

// withFile races a method file against sgd.
func withFile(t *testing.T, text string) (d *driver, path string) {
	path = filepath.Join(t.TempDir(), "mine.star")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	spec, settings, err := specOf(t, "demo").ParseMethod(path + ":step=1")
	must(t, err)
	spec = spec.Added(settings).Added(specOf(t, "demo", "sgd:step=1").Lanes[0].Method)
	d = drive(t, Options{Spec: spec, Paused: true}, 200, 36)
	d.until(func() bool { return d.watcher.files[path] != nil })
	return d, path
}

// save writes a file, and waits for the dashboard to say something of it.
func (d *driver) save(path, text string) {
	d.Helper()
	said := d.messageID
	must(d, os.WriteFile(path+"~", []byte(text), 0o600))
	must(d, os.Rename(path+"~", path))
	d.until(func() bool { return d.messageID > said })
	d.settle()
}

func (d *driver) moves(lane int) bool {
	before := d.weights(lane)
	d.keys("...")
	return !slices.Equal(before, d.weights(lane))
}

func TestSavingAMethodFileIsAnEdit(t *testing.T) {
	d, path := withFile(t, descending)
	equal(t, "it moves", d.moves(0), true)
	before := d.weights(0)
	d.save(path, standing)
	d.shows("lane 1 goes on with the new rule")
	equal(t, "the same weights", slices.Equal(before, d.weights(0)), true)
	equal(t, "the edit's iteration", d.Lane().Edits[0].Iteration, 3)
	equal(t, "it moves under the new rule", d.moves(0), false)
	d.keys("u")
	equal(t, "it moves after u", d.moves(0), true)
	d.save(path, "def step(s):\n    s.w = s.w ** 2\n")
	d.shows("mine.star:2:", "pow", "keeps the rule")
	equal(t, "it moves under the old rule", d.moves(0), true)
	d.keys("ff")
	d.save(path, standing)
	d.shows("lanes 1, 3 and 4 go on")
}

func TestARewindOrARestartKeepsTheSavedText(t *testing.T) {
	d, path := withFile(t, descending)
	d.keys("........")
	d.save(path, standing)
	d.keys("b")
	equal(t, "the iteration", d.Lane().Iteration(), 6)
	equal(t, "it moves after b", d.moves(0), false)
	d.keys("bbr")
	equal(t, "it moves after r", d.moves(0), false)
	d.keys("uuuuub")
	equal(t, "it moves once the save is undone", d.moves(0), true)
}

func TestAStageOpensWithTheSavedText(t *testing.T) {
	t.Chdir(t.TempDir())
	stage := "[[stage]]\nrace = { data = \"demo\", iters = 50, lane = [{ method = \"mine.star:step=1\" }] }\n"
	must(t, os.WriteFile("course.toml", []byte("version = 2\n"+stage+stage), 0o600))
	must(t, os.WriteFile("mine.star", []byte(descending), 0o600))
	l, err := lesson.Load("course.toml")
	must(t, err)
	d := drive(t, Options{Lesson: l}, 120, 36)
	d.until(func() bool { return len(d.watcher.files) > 0 })
	equal(t, "it moves", d.moves(0), true)
	d.save("mine.star", standing)
	for _, key := range []string{"home", "pgdown"} {
		d.keys(key)
		equal(t, "it moves after "+key, d.moves(0), false)
	}
}

func TestTheScreenSaysThatAFileIgnoresItsStep(t *testing.T) {
	d, path := withFile(t, descending)
	d.lacks("never reads")
	d.save(path, standing)
	d.shows("mine.star never reads s.alpha")
}

func TestAFaultyLaneStopsAloneUntilItIsMended(t *testing.T) {
	for _, text := range []string{"def step(s):\n    s.w = s.w - s.mispelt\n", "def step(s):\n    s.w = = 1\n"} {
		d, path := withFile(t, text)
		if d.Lane().Fault == nil {
			d.keys(".")
		}
		d.shows("Lane 1 has stopped: mine.star:2:")
		equal(t, "the other lane moves", d.moves(1), true)
		d.save(path, descending)
		equal(t, "it moves once mended", d.moves(0), true)
	}
}

func TestAHalfWrittenFileIsNotRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mine.star")
	written := func(text string, second int64) os.FileInfo {
		must(t, os.WriteFile(path, []byte(text), 0o600))
		must(t, os.Chtimes(path, time.Time{}, time.Unix(second, 0)))
		info, err := os.Stat(path)
		must(t, err)
		return info
	}
	old, emptied, whole := written("old", 1), written("", 2), written("new", 2)
	file := watchedFile{taken: old, latest: old}
	for i, seen := range []os.FileInfo{old, nil, nil, old, emptied, whole, whole, whole} {
		if saved := file.see(seen); saved != (i == 6) {
			t.Errorf("look %d finds the file saved: %v", i, saved)
		}
	}
}

func TestEditorTakesAFileAndItsOptions(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("mine.star", []byte(descending), 0o600))
	d := paused(t, "demo", "sgd")
	d.keys("/ mine tab")
	d.fill("share", "0.25 enter")
	equal(t, "its option", d.Lane().Settings.Text("share"), "0.25")
	d.until(func() bool { return d.watcher.files["mine.star"] != nil })
	d.save("mine.star", descending+"\n")
	equal(t, "its option after a save", d.Lane().Settings.Text("share"), "0.25")

	must(t, os.Remove("mine.star")) // as for a hand-in
	d.keys("enter")
	d.fill("step", "3 enter")
	equal(t, "its step", d.Lane().Position[metrics.StepSize], 3)
	d.keys("/ other.star enter")
	equal(t, "the form names the missing file", strings.Contains(d.form.Error, "other.star"), true)
}

func TestMReachesEveryMethod(t *testing.T) {
	spec := specOf(t, "logistic:features=3", "sgd")
	spec.Samples, spec.NoGap = 20, true
	d := drive(t, Options{Spec: spec, Paused: true}, 80, 24)
	for _, method := range d.usableMethods() {
		equal(t, "method", d.Lane().Settings.Method().Name, method.Name)
		d.keys("m")
	}
}

func TestMSkipsAMethodThatTheModelRulesOut(t *testing.T) {
	d := paused(t, "demo", "coordinate")
	d.keys("m")
	equal(t, "method after the last that a network can take", d.Lane().Settings.Method().Name, "sgd")
}

// endless is a rule whose step ends only when it is cancelled.
type endless struct{}

func (endless) Clone() solvers.Rule { return endless{} }

func (endless) Step(it *solvers.Iteration) error {
	<-it.Context().Done()
	return it.Context().Err()
}

func TestAnEndlessStepCanBeCancelled(t *testing.T) {
	start := func(*solvers.Iteration) solvers.Rule { return endless{} }
	method := solvers.Remember(&solvers.Method{Name: "endless", Start: start}, "1")
	d := drive(t, Options{Spec: specOf(t, "demo", method.ID, "sgd")}, 120, 36)
	d.until(func() bool { return d.Status.Busy != "" })
	d.shows("this iteration has taken 1 s", "esc cancels")
	d.keys("esc")
	d.shows("cancelled")
	d.keys("x")
	equal(t, "the other lane moves", d.moves(0), true)
}

func TestSavingAProblemFileRestartsTheRace(t *testing.T) {
	bowl := func(loss string) string {
		return "def start(p):\n    return [0, 0]\ndef loss(w, p):\n    return " + loss + "\n"
	}
	path := filepath.Join(t.TempDir(), "bowl.star")
	must(t, os.WriteFile(path, []byte(bowl("pow(w[0] - 2, 2) + pow(w[1], 2)")), 0o600))
	spec, err := specOf(t, "demo", "gd:step=0.25", "gd").WithProblem(path)
	must(t, err)
	d := drive(t, Options{Spec: spec, Paused: true}, 200, 36)
	d.until(func() bool { return d.watcher.files[path] != nil })
	d.shows("Contours", "start")
	d.keys("..")
	equal(t, "the first weight", d.weights(0)[0], 1.5)
	automatic := d.Frame.Lanes[1].Settings.Text("step")

	d.save(path, bowl("pow(w[0] + 4, 2) + 100 * pow(w[1] - 1, 2)"))
	d.shows("the race restarts on it")
	equal(t, "the iteration", d.Lane().Iteration(), 0)
	equal(t, "the automatic step is kept", d.Frame.Lanes[1].Settings.Text("step") == automatic, false)
	d.keys(".")
	equal(t, "the first weight on the new text", d.weights(0)[0], -2)

	for loss, cause := range map[string]string{"w[0] ** 2": "pow(x, y)", "log(w[0])": "not finite at the start"} {
		d.save(path, bowl(loss))
		d.shows("bowl.star:4:", cause, "keeps the problem")
		equal(t, "the first weight after a mistake", d.weights(0)[0], -2)
	}
	d.keys("u")
	equal(t, "the first weight after u", d.weights(0)[0], 1.5)
}
