package lesson

import (
	"bytes"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"sgdtui/internal/race/config"
)

func TestTheManualsFilesLoad(t *testing.T) {
	manual, err := os.ReadFile("../../docs/lessons.md")
	if err != nil {
		t.Fatal(err)
	}
	examples, folder := regexp.MustCompile("(?s)```toml\n(.*?)```").FindAllSubmatch(manual, -1), t.TempDir()
	for name, text := range map[string][]byte{
		"race.toml": []byte("data = 'iris.csv'"),
		"mine.toml": append(examples[1][1], "[[stage]]\nconfig = 'race.toml'\n"...),
	} {
		if err := os.WriteFile(filepath.Join(folder, name), text, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	l, err := Load(filepath.Join(folder, "mine.toml"))
	if err != nil {
		t.Fatal(err)
	}
	if last := l.Stages[len(l.Stages)-1].Race; last.Source != filepath.Join(folder, "iris.csv") ||
		!slices.Contains(l.Inputs(), filepath.Join(folder, "race.toml")) {
		t.Errorf("the last stage reads %s, and the lesson %v", last.Source, l.Inputs())
	}
	s := open(t, &l.Stages[1])
	if c := s.conclude(s.opened); !c.Holds || !bytes.Contains(manual, []byte(c.Text)) {
		t.Errorf("the manual's lesson concludes: %s", c.Text)
	}
	assignment := parsed(t, string(examples[0][1]))
	marks := markTexts(t, assignment, time.Hour, plainStep, strings.Replace(plainStep, "s.alpha * ", "", 1))
	_, reason, _ := strings.Cut(marks[1][0].Reason, "hand-in.star")
	reason, _, _ = strings.Cut(reason, ". ")
	if !marks[0][0].Passed || reason == "" || !bytes.Contains(manual, []byte(reason)) {
		t.Errorf("the manual's assignment gives %+v", marks)
	}
}

func parsed(t *testing.T, text string) *Lesson {
	t.Helper()
	l, err := read(strings.NewReader(text), ".", stubOf)
	must(t, err)
	return l
}

const twoLanes = "race = { data = 'quadratics', iters = 20, " +
	"lane = [{ method = 'sgd:step=0.5' }, { method = 'sgd:step=0.01' }] }\n"

func TestAConclusionOfVersion1IsTextAndStandsOnlyOnItsOwnRun(t *testing.T) {
	s := open(t, &parsed(t, "[[stage]]\nhappened = 'w is in {4, 6}'\n"+twoLanes).Stages[0])
	if c := s.conclude(s.opened); c.Text != "w is in {4, 6}" || !c.Holds {
		t.Errorf("its own run gives %v", c)
	}
	if c := s.conclude(spoiler{1, "step=0.4"}.spoil(t, s.opened)); c.Holds ||
		!strings.Contains(c.Text, "has been changed") {
		t.Errorf("an edited run gives %v", c)
	}
}

func TestAConclusionIsOfTheRunOnScreen(t *testing.T) {
	l := parsed(t, "version = 2\n[[stage]]\nhappened = '{iteration[1]} "+
		"steps of {step_size[1]}'\nholds = ['gap[1] < gap[2]']\n"+twoLanes)
	s := open(t, &l.Stages[0])
	penalized := s.opened
	penalized.L2 = new(0.1)
	for want, spec := range map[string]config.Spec{
		"20 steps of 0.5":                 s.opened,
		"20 steps of 0.25":                spoiler{1, "step=0.25"}.spoil(t, s.opened),
		"needs gap[1] < gap[2], but here": spoiler{1, "step=0.001"}.spoil(t, s.opened),
		"Your change gives":               spoiler{1, "step=1e300"}.spoil(t, s.opened),
		"has changed its schedule":        spoiler{1, "schedule=inverse"}.spoil(t, s.opened),
		"lane 2 has gone":                 s.opened.Removed(2),
		"the problem has changed":         penalized,
	} {
		if c := s.conclude(spec); !strings.Contains(c.Text, want) || c.Holds != strings.HasPrefix(want, "20") {
			t.Errorf("got %v, want %q", c, want)
		}
	}
}

func TestASweepVariesALanesOption(t *testing.T) {
	stage := parsed(t, `version = 2
[[stage]]
sweep = { vary = "step", values = [0.001, 0.5, 0.75], target = 0.001, show = ["iterations", "work"] }
race = { data = "quadratics:centre=5", iters = 20, lane = [{ method = "gd" }] }`).Stages[0]
	// The gap starts near 12.5, and each step multiplies it by (1 − α)².
	curves, inf := sweep(t, stage, stage.Race).Curves, math.Inf(1)
	if !slices.Equal(curves[Iterations][0].Y, []float64{inf, 7, 4}) ||
		!slices.Equal(curves[Work][0].Y, []float64{inf, 707, 404}) {
		t.Errorf("the sweep gives %v", curves)
	}
}

func TestASweepTellsApartRunsThatDifferByOneInAHundred(t *testing.T) {
	stage := parsed(t, `version = 2
[[stage]]
sweep = { vary = "step", values = [0.01, 0.0101], target = 0.001, show = ["iterations"] }
race = { data = "quadratics:centre=5", iters = 1000, lane = [{ method = "gd" }] }`).Stages[0]
	// These are ⌈log(0.001/12.5) / (2 log(1 − α))⌉.
	if got := sweep(t, stage, stage.Race).Curves[Iterations][0].Y; !slices.Equal(got, []float64{470, 465}) {
		t.Errorf("the sweep gives %v", got)
	}
}

func TestAMethodKeepsItsColourThroughALesson(t *testing.T) {
	l := parsed(t, `stage = [
{ race = { lane = [{ method = "sgd" }, { method = "saga" }] } },
{ race = { lane = [{ number = 1, method = "saga" }, { number = 2, method = "gd" }, { number = 3, method = "saga" }] } }]`)
	if got := l.Slots(l.Stages[1].Race.Lanes); !maps.Equal(got, map[int]int{1: 1, 2: 2, 3: 3}) {
		t.Errorf("the second stage's colours are %v", got)
	}
}

func TestFaultsInALessonAreNamed(t *testing.T) {
	const v2 = "version = 2\n[[stage]]\n" + twoLanes
	for text, words := range map[string]string{
		"summary = 'x'":                                                         "no [[stage]]",
		"[[stage]]\nholds = ['1 < 2']":                                          "version = 2",
		v2 + "holds = ['gap[1]']":                                               "compares nothing",
		v2 + "holds = ['gap[3] < 1']":                                           "no lane 3",
		v2 + "holds = ['1 > 2', 'gpa[1] < 1']":                                  "gap",
		v2 + "happened = '{gap}'":                                               "as in gap[1]",
		v2 + "happened = '{gap[1]'":                                             "brace",
		v2 + "measure = { a = 'b', b = 'a' }":                                   "itself",
		v2 + "text = 'x'":                                                       "stage of its own",
		v2 + "y-range = [1, 0]":                                                 "y-range",
		v2 + "beside = ['los']":                                                 "train_loss",
		v2 + "sweep = { vary = 'batch', values = [1, 2.5], target = 1 }":        "batch",
		v2 + "holds = ['follows(1, 3)']":                                        "no lane 3",
		v2 + "holds = ['follows(1, 1)']":                                        "two lanes",
		v2 + "holds = ['follows(1, 2) > 0']":                                    "condition by itself",
		v2 + "tried = [{ happened = 'x' }]":                                     "holds",
		v2 + "tried = [{ happened = '{beta[1]}', holds = ['1 < 2'] }]":          "tried",
		"submission = '../a.star'\n" + v2:                                       "lesson's folder",
		"submission = 'a.star'\n" + v2 + "holds = ['1 < 2']":                    "nothing to mark",
		"[[stage]]\nrace = { lane = [{ method = 'sgd', theorem = 'sdg' }] }":    "theorem",
		"version = 9":                                                           "update sgdtui",
		"[[stage]]\ntitel = 'x'":                                                "line 2",
		"[[stage]]\n[[stage]]\nview = 'graph'":                                  "stage 2: view",
		"[[stage]]\nrace = { sedes = 3 }":                                       "sedes",
		"[[stage]]\nsweep = { vary = 'colour', values = [1, 2], target = 1.0 }": "samples",
	} {
		if _, err := read(strings.NewReader(text), ".", stubOf); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%q gives %v, want %q", text, err, words)
		}
	}
}
