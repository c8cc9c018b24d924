package lesson

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sgdtui/internal/race/labs"
)

// Right answers, written otherwise than the built-in files are.
const (
	rightProx = `prox = True
def step(s):
    s.g = s.grad(s.w, s.sample())
    s.w = s.prox(s.w - s.alpha * s.g, s.alpha)
`
	rightSVRG = `options = {"inner": 50}
def step(s):
    if (s.k - 1) % s.inner == 0:
        s.anchor = s.w
        s.full = s.grad(s.w)
    batch = s.sample()
    s.g = s.full + (s.grad(s.w, batch) - s.grad(s.anchor, batch))
    s.w = s.w - s.alpha * s.g
`
	rightSAGA = `prox = True
options = {"inner": 50}
def start(s):
    s.t = s.table(s.w)
def step(s):
    s.g = s.ridge(s.w) + s.t.mean + s.t.refresh(s.w, s.sample())
    s.w = s.prox(s.w - s.alpha * s.g, s.alpha)
`
)

func markTexts(t testing.TB, l *Lesson, limit time.Duration, texts ...string) [][]Mark {
	t.Helper()
	var paths []string
	for _, text := range texts {
		paths = append(paths, filepath.Join(t.TempDir(), "hand-in.star"))
		must(t, os.WriteFile(paths[len(paths)-1], []byte(text), 0o600))
	}
	marks, err := l.Mark(t.Context(), paths, limit, labs.Hooks{Progress: func(string, float64) {}})
	must(t, err)
	return marks
}

func firstFailure(marks []Mark) (none Mark) {
	for _, mark := range marks {
		if !mark.Passed {
			return mark
		}
	}
	return none
}

func TestEachAssignmentPassesARightAnswerAndSaysWhatIsWrongWithOthers(t *testing.T) {
	type mistake struct {
		right, wrong string
		stage        int
		reason       string
	}
	for name, c := range map[string]struct {
		answer   string
		mistakes []mistake
	}{
		"homework-prox-sgd": {rightProx, []mistake{
			{"s.g, s.alpha)", "s.g, 1)", 3, "at iteration 1,*threshold shrinks"},
			{"s.prox(s.w - s.alpha * s.g, s.alpha)", "s.prox(s.w, s.alpha) - s.alpha * s.g", 3, "s.prox comes last"},
			{", s.sample()", "", 2, "reads every row"},
			{"s.w - s.alpha", "s.w - 0.5", 2, "at iteration 2,*s.alpha times"},
			{"prox = True", "", 2, "penalty"},
		}},
		"homework-svrg": {rightSVRG, []mistake{
			{rightSVRG, rightSAGA, 2, "yours parts from reference at iteration *within a cycle"},
			{"s.anchor, batch", "s.anchor, s.sample()", 2, "at iteration 1,*on one batch"},
			{"(s.k - 1) % s.inner == 0", "s.k == 1", 3, "at iteration 41,*renew the anchor"},
			{"(s.k - 1) % s.inner == 0", "s.k == 1 or s.k % s.inner == 0", 3, "at iteration 40,*s.inner + 1"},
			{"s.g = s.full", "s.g = s.grad(s.anchor)", 2, "once in a cycle"},
			{`{"inner": 50}`, "{}", 2, "name it in options"},
		}},
		"homework-saga": {rightSAGA, []mistake{
			{"s.t.mean + s.t.refresh(s.w, s.sample())", "s.t.refresh(s.w, s.sample()) + s.t.mean", 2, "at iteration 2,*before the refresh"},
			{"s.sample())", "s.sample()) / s.n", 2, "at iteration 2,*full weight"},
			{"s.ridge(s.w) + ", "", 3, "at iteration 2,*add s.ridge"},
			{"s.prox(s.w - s.alpha * s.g, s.alpha)", "s.w - s.alpha * s.g", 4, "at iteration 1,*s.prox("},
			{"s.t.mean", "s.t.maen", 2, "hand-in.star:6"},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			l, err := LoadAssignment(name)
			must(t, err)
			texts := []string{l.Stub}
			for _, m := range c.mistakes {
				texts = append(texts, strings.Replace(c.answer, m.right, m.wrong, 1))
			}
			marks := markTexts(t, l, time.Hour, append(texts, c.answer)...)
			if right := marks[len(marks)-1]; len(right) != 3 || firstFailure(right).Stage != 0 {
				t.Errorf("the right answer gets %+v", right)
			}
			for _, mark := range marks[0] {
				if mark.Passed || mark.Measures == nil {
					t.Errorf("the stub should run and fail, and gets %+v", mark)
				}
			}
			for i, m := range c.mistakes {
				got := firstFailure(marks[i+1])
				found, advice, _ := strings.Cut(m.reason, "*")
				if got.Stage != m.stage || !strings.Contains(got.Reason, found) ||
					!strings.Contains(got.Reason, advice) {
					t.Errorf("%s fails stage %d: %s", m.wrong, got.Stage, got.Reason)
				}
			}
		})
	}
}

const plainStep = "def step(s):\n    s.w = s.w - s.alpha * s.grad(s.w, s.sample())\n"

func TestLanesPartAtTheirFirstDifferenceWhetherOrNotItIsRecorded(t *testing.T) {
	l := parsed(t, `version = 3
submission = "mine.star"
[[stage]]
holds = ["follows(1, 2)"]
race = { data = "quadratics", iters = 100, record-every = 50, lane = [{ method = "mine.star:step=0.5,batch=101" }, { method = "gd:step=0.5" }] }
[[stage]]
holds = ["follows(1, 2, 0.25)"]
race = { data = "quadratics", iters = 100, lane = [{ method = "mine.star:step=0.5,batch=101" }, { method = "gd:step=0.5" }] }`)
	// By then both stand at 5, so one more is a sixth of the longer. It has halved away by the next row.
	marks := markTexts(t, l, time.Hour, plainStep+"    if s.k == 57:\n        s.w = s.w + 1\n")[0]
	if want := "hand-in.star parts from gd at iteration 57, " +
		"where the weights differ by 17% of their length."; marks[0].Reason != want || !marks[1].Passed {
		t.Errorf("the marks are %+v", marks)
	}
}

func TestAFileThatFailsHangsOrOverspendsFailsAlone(t *testing.T) {
	const stage = `[[stage]]
holds = ["gap[1] < gap[2]"]
race = { data = "quadratics", epochs = 30, lane = [{ method = "mine.star:step=0.01" }, { method = "sgd:step=1e-4" }] }
`
	l := parsed(t, "version = 3\nsubmission = 'mine.star'\n"+stage+stage)
	greedy := "def step(s):\n    for i in range(40):\n        s.w = s.w - s.grad(s.w)\n"
	endless := plainStep + "    for i in range(10000000000):\n        s.x = i\n"
	marks := markTexts(t, l, time.Hour, "def step(s)\n", "", greedy, endless, plainStep)
	for i, want := range []string{"hand-in.star:", "step", "40 epochs, and the budget is 30", "hand-in.star:", ""} {
		if got := marks[i][1]; got.Passed != (want == "") || !strings.Contains(got.Reason, want) {
			t.Errorf("file %d gets %+v, want %q", i+1, got, want)
		}
	}
	slow := markTexts(t, l, 20*time.Millisecond, plainStep+"    for i in range(1000000):\n        s.x = i\n")[0]
	if !strings.Contains(slow[0].Reason, "stopped after 20ms") ||
		!strings.Contains(slow[1].Reason, "stage 1 ran out of time") {
		t.Errorf("a slow file gets %+v", slow)
	}
}

func TestOnlyTheSubmissionIsReplacedHoweverTheRaceNamesIt(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("solution", 0o777))
	must(t, os.WriteFile("solution/mine.star", []byte(plainStep), 0o600))
	for _, named := range []string{
		`lane = [{ method = "./mine.star" }, { method = "solution/mine.star" }]`,
		`lane = [{ method = "mine.star@0" }, { method = "solution/mine.star" }]
		method-file = [{ id = "mine.star@0", path = "mine.star", text = "" }]`,
	} {
		const top = "version = 3\nsubmission = 'mine.star'\n[[stage]]\nholds = ['follows(1, 2)']\n"
		l := parsed(t, top+"[stage.race]\ndata = 'quadratics'\niters = 5\nstep = '0.5'\n"+named)
		marks := markTexts(t, l, time.Hour, plainStep, strings.Replace(plainStep, "s.alpha", "1", 1))
		if !marks[0][0].Passed || !strings.Contains(marks[1][0].Reason, "at iteration 1") {
			t.Errorf("%s gives %+v", named, marks)
		}
	}
}

func TestAHandInMayBeAProblemFileOrRunInASweep(t *testing.T) {
	const bowl = "def start(p):\n    return vector([1])\ndef loss(w, p):\n    return w[0] * w[0] / 2\n"
	l := parsed(t, "version = 3\nsubmission = 'loss.star'\nstub = '''"+bowl+`'''
[[stage]]
holds = ["weights[1] == 0.25"]
race = { problem = "loss.star", iters = 2, lane = [{ method = "gd:step=0.5" }] }`)
	if marks := markTexts(t, l, time.Hour, bowl, strings.Replace(bowl, "/ 2", "", 1), ""); !marks[0][0].Passed ||
		marks[1][0].Passed || marks[2][0].Passed {
		t.Errorf("the problem files get %+v", marks)
	}
	l = parsed(t, `version = 3
submission = "mine.star"
[[stage]]
holds = ["iterations[1] == 4"]
sweep = { vary = "step", values = [0.5, 0.75], target = 0.001, show = ["iterations"] }
race = { data = "quadratics", iters = 20, lane = [{ method = "mine.star:batch=101" }] }`)
	if marks := markTexts(t, l, time.Hour, plainStep,
		strings.Replace(plainStep, "s.alpha", "0.5", 1)); !marks[0][0].Passed || marks[1][0].Passed {
		t.Errorf("the sweeps get %+v", marks)
	}
}

func TestAFileGetsTheBoundOfTheMethodThatItIsMeantToBe(t *testing.T) {
	l := parsed(t, `version = 3
submission = "mine.star"
[[stage]]
holds = ["bound > 0"]
measure = { bound = "bound[1]" }
race = { data = "quadratics", iters = 10, lane = [{ method = "mine.star:step=0.1,batch=101", theorem = "sgd" }] }`)
	// With the whole set as its batch, the bound is 0.9¹⁰ times the first gap of 12.5.
	if mark := markTexts(t, l, time.Hour, plainStep)[0][0]; !(mark.Measures["bound"] > 4.35848 &&
		mark.Measures["bound"] < 4.35849) {
		t.Errorf("the mark is %+v", mark)
	}
}

func BenchmarkMarking(b *testing.B) {
	for name, answer := range map[string]string{"prox-sgd": rightProx, "svrg": rightSVRG, "saga": rightSAGA} {
		b.Run(name, func(b *testing.B) {
			l, err := LoadAssignment("homework-" + name)
			if err != nil {
				b.Fatal(err)
			}
			markTexts(b, l, time.Hour, slices.Repeat([]string{answer}, b.N)...)
		})
	}
}
