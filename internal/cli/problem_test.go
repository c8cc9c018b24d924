package cli

import (
	"math"
	"os"
	"reflect"
	"strings"
	"testing"
)

const bowlFile = `options = {"height": 1.0}
least = lambda p: p.height
def start(p):
    return [1, 1]
def loss(w, p):
    return p.height + dot(w, w) / 2
`

func TestAFunctionTakesItsOptionsStartAndNoise(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "bowl.star", bowlFile)
	for _, start := range []string{"-3,4", "[-3,4]"} {
		first := runRows(t,
			"--problem bowl.star:height=2 --noise 3 -m sgd:step=0.1,batch=4 --iters 1 --start "+start)[0]
		wanted := map[string]float64{"objective": 14.5, "gap": 12.5, "grad_norm": 5, "grad_variance": 2.25}
		for column, want := range wanted {
			if got := first.number(column); !(math.Abs(got-want) < 1e-12) {
				t.Errorf("from %s, %s is %v, want %v", start, column, got, want)
			}
		}
	}
}

func TestASavedRaceCarriesItsProblem(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "bowl.star", bowlFile)
	want := runRows(t, "--problem bowl.star:height=2 --noise 3 --start 2,5 -m adam -m saga --iters 20"+
		" --config-out race.toml")
	if err := os.Remove("bowl.star"); err != nil {
		t.Fatal(err)
	}
	if got := runRows(t, "--config race.toml"); !reflect.DeepEqual(got, want) {
		t.Errorf("the replay ends on %v, and the race on %v", got[len(got)-1], want[len(want)-1])
	}
}

func TestAListedProblemRunsAsTheBuiltInOne(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, data := range map[string]string{
		"rosenbrock": "", "saddle": "", "double-well": "", "beale": "", "quadratic": "",
		"cauchy": " --data least-squares --samples 50", "sigmoid": " --data moons --samples 50",
	} {
		write(t, "mine.star", succeed(t, "list", "problems", name))
		flags := "-m sgd:step=1e-3 --iters 3" + data + " --problem "
		got, want := runRows(t, flags+"mine.star"), runRows(t, flags+name)
		if !reflect.DeepEqual(got, want) || !(got[len(got)-1].number("objective") < got[0].number("objective")) {
			t.Errorf("%s gives %v, and its listing %v", name, want, got)
		}
	}
}

func TestMistakesWithAProblemAreNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "bowl.star", bowlFile)
	write(t, "axes.star", "def start(p):\n    return ones(3)\ndef loss(w, X, y, p):\n    return sum(X * y, axis = 1)")
	for flags, want := range map[string]string{
		"--problem bowl.star --start 1,2,3": "bowl.star has 2 weights, and the start gives 3",
		"--problem bowl.star:heigth=2":      `no option "heigth"`,
		"--problem bowl.star --data moons":  "bowl.star takes none",
		"--problem bowl.star --hidden 4":    "--hidden is for a built-in model",
		"--problem bowl.star --model-out m": "--weights-out saves its weights",
		"--problem axes.star":               "axes.star:4: a 4×3 matrix and a vector of 4 do not match",
		"--problem sigmoid --noise 1":       "its noise is that of its rows",
		"--noise 1":                         "--noise is for a function",
		"--data bowl.star":                  "a problem file goes after --problem",
		"-m bowl.star":                      "bowl.star:1: this is a problem file",
	} {
		status, _, stderr := call("", strings.Fields("run --iters 1 "+flags)...)
		if status == 0 || !strings.Contains(stderr, want) {
			t.Errorf("%s exits with %d and %q, want %q", flags, status, stderr, want)
		}
	}
}

func TestAWrongLeastIsTold(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "bowl.star", strings.Replace(bowlFile, "p: p.height", "p: 1.5", 1))
	_, _, said := call("", strings.Fields("run --problem bowl.star -m gd:step=1 --iters 1")...)
	if !strings.Contains(said, "bowl.star states least = 1.5, but a run reached 1,") {
		t.Errorf("it says:\n%s", said)
	}
}

func TestAMethodThatCannotStepGetsNoSearch(t *testing.T) {
	_, rows, said := call("", strings.Fields("run --problem beale -m kfac --iters 1")...)
	if step := parseRows(t, rows)[0].number("step_size"); !(step <= 1) || strings.Contains(said, "a trial of") {
		t.Errorf("its step is %g, and it says:\n%s", step, said)
	}
}

func TestAProblemGetsTheTargetsOwnNumbers(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "counts.csv", "x,y\n"+strings.Repeat("1,1\n2,3\n3,8\n", 20))
	write(t, "signs.csv", "x,y\n"+strings.Repeat("1,-1\n2,1\n", 20))
	const squares = "def start(p):\n    return [0]\ndef loss(w, X, y, p):\n    return y * y + w[0]"
	for _, c := range []struct {
		text, data string
		want       float64
	}{
		{squares, "counts.csv", 74.0 / 3},
		{squares, "counts.csv --task regress", 74.0 / 3},
		{squares, "counts.csv --task classify", 5.0 / 3},
		{squares + " * p.classes", "counts.csv", 5.0 / 3},
		{"hints = {'scale_target': True}\n" + squares, "counts.csv", 1},
		{squares, "signs.csv", 0.5},
	} {
		write(t, "f.star", c.text)
		flags := "--problem f.star --validation 0 -m gd:step=1 --iters 0 --config-out race.toml --data " + c.data
		for _, flags := range []string{flags, "--config race.toml"} {
			if got := runRows(t, flags)[0].number("objective"); !(math.Abs(got-c.want) < 1e-12) {
				t.Errorf("%s\nwith %s has a mean y² of %v, want %v", c.text, flags, got, c.want)
			}
		}
	}
}
