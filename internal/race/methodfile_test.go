package race

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/metrics"
)

const heavyBall = `"""Keeps part of its last move: \"β\" ''' in the paper."""
options = {"beta": 0.8}

def start(s):
    s.move = 0 * s.w

def step(s):
    s.move = s.beta * s.move - s.alpha * s.grad(s.w, s.sample())
    s.w = s.w + s.move
`

func save(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(config.FolderOf(path), 0o777))
	check(t, os.WriteFile(path, []byte(text), 0o666))
}

func specWithFiles(t *testing.T, methods ...string) config.Spec {
	spec := specOf("logistic")
	spec.Samples = 100
	for _, method := range methods {
		with, settings, err := spec.ParseMethod(method)
		check(t, err)
		spec = with.Added(settings)
	}
	return spec
}

func reload(t *testing.T, r *Race, path string) []int {
	spec, lanes, err := r.Spec().Reloaded(path)
	check(t, err)
	check(t, r.Become(t.Context(), spec))
	return lanes
}

func requireReplay(t *testing.T, r *Race) {
	t.Helper()
	saved := must(r.Spec().Marshal("."))
	// Another process knows none of this one's IDs.
	saved = bytes.ReplaceAll(saved, []byte(".star@"), []byte(".star@other"))
	var replayed []metrics.Record
	check(t, begin(t, must(config.Decode(bytes.NewReader(saved), "elsewhere"))).Stream(t.Context(),
		func(records []metrics.Record) error {
			replayed = append(replayed, records...)
			return nil
		}))
	if !slices.EqualFunc(replayed, must(r.Records(t.Context())), sameNumbers) {
		t.Errorf("a replay gives other rows than the race that was saved as:\n%s", saved)
	}
}

func TestSavingAMethodFileIsAnEditThatReplaysWithoutTheFile(t *testing.T) {
	t.Chdir(t.TempDir())
	save(t, "ann/ball.star", heavyBall)
	save(t, "bob/ball.star", heavyBall)
	r := begin(t, specWithFiles(t, "ann/ball.star:beta=0.5,step=0.1", "bob/ball.star:step=0.1", "sgd:label=a.star"))
	check(t, r.Advance(t.Context(), 20, ByIteration))
	save(t, "ann/ball.star", "def step(s):\n    s.w = s.w ** 2\n")
	if _, _, err := r.Spec().Reloaded("ann/ball.star"); err == nil || !strings.Contains(err.Error(), "ball.star:2") {
		t.Errorf("a file that does not load gives %v", err)
	}
	save(t, "ann/ball.star", "# caf\xe9\r\n"+strings.Replace(heavyBall, "+ s.move", "+ 0 * s.move", 1))
	if lanes := reload(t, r, r.Spec().Watched()[0]); !slices.Equal(lanes, []int{1}) {
		t.Fatalf("lanes %v are edited", lanes)
	}
	check(t, r.Advance(t.Context(), 20, ByIteration))
	rows, present := recordsOf(t, r, 1), r.Spec().Lanes[0].Present()
	if rows[20].Event == "" || rows[len(rows)-1].Row[metrics.Objective] != rows[20].Row[metrics.Objective] ||
		rows[19].Row[metrics.Objective] == rows[20].Row[metrics.Objective] {
		t.Errorf("the new rule, which stands still, does not take over at %v", rows[20])
	}
	if present.Text("beta") != "0.5" || present.Text("step") != "0.1" ||
		!number.IsAbsent(rows[5].Row[metrics.GradVariance]) {
		t.Errorf("the lane now has %s, and with no g a variance of %v", present, rows[5].Row[metrics.GradVariance])
	}
	check(t, os.RemoveAll("ann"))
	requireReplay(t, r)
}

func TestAFaultStopsItsLaneAloneUntilTheFileIsMended(t *testing.T) {
	t.Chdir(t.TempDir())
	save(t, "late.star", heavyBall+"    if s.k == 8:\n        s.w = s.w * [1]\n")
	save(t, "never.star", heavyBall+"    s.w = sqr(s.w)\n")
	r := begin(t, specWithFiles(t, "late.star:step=0.1", "never.star:beta=0.7", "sgd"))
	check(t, r.Advance(t.Context(), 30, ByIteration))
	for i, lane := range must(r.Frame(t.Context(), true)).Lanes[:2] {
		rows, where := recordsOf(t, r, i+1), []string{"late.star:11", "never.star:10"}[i]
		if lane.Fault == nil || !lane.Done || !strings.Contains(rows[len(rows)-1].Event, where) ||
			lane.Iteration() != []int64{7, 0}[i] {
			t.Errorf("lane %d stands at %d with the fault %v", i+1, lane.Iteration(), lane.Fault)
		}
	}
	requireReplay(t, r)

	save(t, "never.star", heavyBall)
	reload(t, r, "never.star")
	check(t, r.Become(t.Context(), r.Spec().Edited(1, must(r.Spec().Lanes[0].Present().With("step", "0.2")))))
	check(t, r.Advance(t.Context(), 30, ByIteration))
	fresh := begin(t, specWithFiles(t, "never.star:beta=0.7")).Spec().Lanes[0].Method
	if mended := must(r.Frame(t.Context(), true)).Lanes[1]; mended.Fault != nil ||
		mended.Iteration() != 30 || mended.Settings.String() != fresh.String() {
		t.Errorf("the mended lane has %s, want %s; its fault is %v", mended.Settings, fresh, mended.Fault)
	}
	requireReplay(t, r)
}

func TestAHandWrittenRaceFindsMethodFilesBesideIt(t *testing.T) {
	t.Chdir(t.TempDir())
	save(t, "class/methods/ball.star", heavyBall)
	save(t, "class/race.toml", "version = 2\nlane = [{ method = 'sgd', "+
		"edit = [{ iteration = 3, change = 'method=methods/ball.star:beta=0.1' }] }]\n")
	spec := must(config.ReadFile("class/race.toml"))
	if last := spec.Lanes[0].Stretches()[1].Settings; last.Method().Name != "ball.star" ||
		last.Text("beta") != "0.1" || !slices.Contains(spec.Inputs(), "class/methods/ball.star") {
		t.Errorf("the lane ends with %s, and the race reads %v", last, spec.Inputs())
	}
}
