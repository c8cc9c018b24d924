package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sgdtui/internal/study"
)

const smallStudy = `version = 1
methods = ["sgd", "saga", "lbfgs:memory=5"]
samples = 60
epochs = 12
seeds = 3
reach = 1e-3
grid = ["step=0.1,0.5,2"]

[[problem]]
data = "logistic:features=3"
l2 = [0.1, 0.01]

[[problem]]
name = "lasso & co"
data = "least-squares:features=3"
penalty = "l1=0.01"
reach = "auto"
`

func untimed(t *testing.T, path string) []row {
	t.Helper()
	rows := parseRows(t, read(t, path))
	for _, r := range rows {
		delete(r, "seconds_to_target")
	}
	return rows
}

func wantAll(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func TestEachProblemOfAStudyIsTheSweepRunAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "s.toml", smallStudy)
	report := succeed(t, "study", "s.toml")
	wantAll(t, report, "3 methods on 3 problems", "set as in AlgoPerf", "n/a", "lbfgs cannot take the penalty",
		"cannot separate any two", "Milliseconds", "Seconds compare implementations", "problems solved within τ")
	rows := untimed(t, "s-study/study.csv")
	const lbfgs = " -m lbfgs:memory=5"
	for i, flags := range []string{
		"--data logistic:features=3 --l2 0.1" + lbfgs, "--data logistic:features=3 --l2 0.01" + lbfgs,
		"--data least-squares:features=3 --penalty l1=0.01",
	} {
		own, folder := rows[3*i:][:3], fmt.Sprint("alone", i)
		succeed(t, strings.Fields("sweep -m sgd -m saga --samples 60 --epochs 12 --seeds 3 --grid step=0.1,0.5,2 "+
			flags+" --reach "+own[0]["reach"]+" --out "+folder)...)
		for rank, alone := range untimed(t, folder+"/ranking.csv") {
			for column, want := range alone {
				if got := own[rank][column]; got != want {
					t.Errorf("%s: %s is %s in the study and %s alone", flags, column, got, want)
				}
			}
			want := alone.number("epochs_to_target") / own[0].number("epochs_to_target")
			if own[rank].number("ratio") != want {
				t.Errorf("%s: a ratio is %s, want %g", flags, own[rank]["ratio"], want)
			}
		}
	}
	if last := rows[8]; last["verdict"] != "unsuited" || !math.IsInf(last.number("ratio"), 1) {
		t.Errorf("lbfgs on the lasso has the row %v", last)
	}
	for _, r := range parseRows(t, read(t, "s-study/summary.csv")) {
		if r["problems"] != "3" || r["method"] == "lbfgs" && (r["solved"] != "2" || r["unsuited"] != "1") {
			t.Errorf("the summary has the row %v", r)
		}
	}

	text := figureText(t, "s-study")
	for word, want := range map[string]int{"saga": 1, "target": 1, "lasso & co": 1, "15": 0} {
		if got := strings.Count(text, "\n"+word+"\n"); got != want {
			t.Errorf("the figure has %q %d times:%s", word, got, text)
		}
	}
	wantAll(t, figureText(t, "s-study --view profile"), "sgd saga lbfgs", "100%")
	wantAll(t, figureText(t, "alone0"), "saga", "target")
	if _, err := exec.LookPath("pdflatex"); err == nil {
		latex := exec.Command("pdflatex", "-draftmode", "-halt-on-error",
			`\documentclass[twocolumn]{article}\begin{document}\input{s-study/study}\end{document}`)
		if out, err := latex.CombinedOutput(); err != nil {
			t.Errorf("%v:\n%s", err, out)
		}
	}
}

// storedTrials counts the trials in the folder s-study that have the text in their settings.
func storedTrials(t *testing.T, settings string) (count int) {
	t.Helper()
	for _, pattern := range []string{"*", "*/target-setting"} {
		paths, _ := filepath.Glob(filepath.Join("s-study", "problems", pattern, "results", "*.toml"))
		for _, path := range paths {
			count += strings.Count(read(t, path), "settings = '"+settings)
		}
	}
	return count
}

func TestAStudyRunsOnlyWhatIsNew(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "s.toml", smallStudy)
	write(t, "mine.star", "def step(s):\n    s.w = s.w - s.alpha * s.grad(s.w, s.sample())\n")
	succeed(t, "study", "s.toml")
	before, targets := storedTrials(t, ""), untimed(t, "s-study/study.csv")[7]["reach"]
	succeed(t, "study", "s.toml", "-m", "mine.star")
	added := storedTrials(t, "mine")
	if all := storedTrials(t, ""); added != 2*(3*2*3+3) || all != before+added {
		t.Errorf("%d trials became %d, of which %d are the new method's", before, all, added)
	}
	if got := untimed(t, "s-study/study.csv")[8]["reach"]; got != targets {
		t.Errorf("the new method moved a target from %s to %s", targets, got)
	}
	write(t, "s.toml", strings.Replace(smallStudy, "[0.1, 0.01]", "[1, 0.1, 0.01]", 1))
	succeed(t, "study", "s.toml")
	if got := storedTrials(t, "") - before - added; got != 2*(3*2*3+3)+6 {
		t.Errorf("a new problem cost %d trials", got)
	}
}

func TestAMethodThatFailsIsCountedAndNotDropped(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "s.toml", "epochs = 2\nseeds = 1\nreach = 0.5\n[[problem]]\nproblem = 'quadratic'\nsamples = 20\n")
	write(t, "bad.star", "def step(s):\n    s.w = s.w[99]\n")
	status, stdout, stderr := call("", "study", "s.toml", "-m", "gd", "-m", "bad.star", "-m", "sdca")
	if status != 1 || !strings.Contains(stderr, "bad stopped in") {
		t.Errorf("status %d: %s", status, stderr)
	}
	wantAll(t, stdout, "failed n/a", "solved, of 1 1* 0 0")
}

func TestAWrongStudyIsRefusedBeforeAnyWork(t *testing.T) {
	t.Chdir(t.TempDir())
	many := "[" + strings.Repeat("1, ", 100) + "1]"
	for text, want := range map[string]string{
		"[[problem]]\ndata = 'moons'\nl3 = 1":                              `line 4: unknown key "l3"`,
		"[[problem]]\nval_data = 'a'":                                      `line 3: unknown key "val_data": did`,
		"[[problem]]\ndata = 'moons'\n[[problem]]\ndata = ['xor', 'gone']": "line 5: there is no file gone",
		"[[problem]]\nl2 = " + many + "\nseed = " + many:                   "line 2: with this one's lists crossed",
		"[[problem]]\ndata = 'moons'\nl2 = 'much'":                         "line 4: invalid argument",
		"grid = ['adam.beta=0..1']\n[[problem]]":                           `line 2: the grid names the method "adam"`,
		"[problem]\ndata = 'moons'":                                        "line 2: a study has no \"problem\" here",
		"[[problem]]\nproblem = 'gone.star'":                               "line 3: ",
		"[[problem]]\ndata = moons":                                        "line 3",
	} {
		write(t, "s.toml", "methods = ['sgd']\n"+text+"\n")
		status, _, stderr := call("", "study", "s.toml")
		if _, err := os.Stat("s-study"); status != 2 || !strings.Contains(stderr, "s.toml: "+want) || err == nil {
			t.Errorf("%.60q: status %d: %s", text, status, stderr)
		}
	}
}

func TestASuiteIsListedAsAFileThatReads(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, problems := range map[string]int{"convex": 12, "networks": 8} {
		write(t, "mine.toml", succeed(t, "list", "studies", name))
		s, err := study.Read("mine.toml", newStudyKeys(), study.Additions{})
		if err != nil || len(s.Problems) != problems {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestASecondDataSetIsRefused(t *testing.T) {
	for _, command := range []string{"", "run", "sweep", "inspect", "predict"} {
		status, _, stderr := call("", strings.Fields(command+" --data moons --data xor")...)
		if status != 2 || !strings.Contains(stderr, "sgdtui study") {
			t.Errorf("%s: status %d: %s", command, status, stderr)
		}
	}
}

func TestFilesOfDifferentProblemsGetAPanelEach(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, strings.Fields("run --data logistic --iters 35 -m sgd:step=1 -m adam:step=0.1 --out a.csv")...)
	succeed(t, strings.Fields("run --data least-squares --iters 35 -m adam:step=0.1 --out b.csv")...)
	text := figureText(t, "a.csv b.csv")
	if strings.Count(text, "adam") != 1 || !strings.Contains(text, "\nb\n") || strings.Contains(text, "\n40\n") {
		t.Errorf("the figure says:%s", text)
	}
	wantAll(t, figureText(t, "a.csv b.csv --panels=false"), "a: adam", "b: adam")
}

// twoClasses is a table in which the sign of x tells the class, or with a factor of −1 the other class.
func twoClasses(rows int, factor float64) string {
	text := "x,y,class\n"
	for i := range rows {
		x := math.Sin(float64(i+rows)) + math.Copysign(0.5, math.Sin(float64(i+rows)))
		text += fmt.Sprintf("%g,%g,%t\n", x, math.Cos(float64(7*i)), x*factor > 0)
	}
	return text
}

func TestChangingTheTestRowsChangesNoChoice(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "train.csv", twoClasses(60, 1))
	var rankings [][]row
	for factor, accuracy := range map[float64]float64{1: 1, -1: 0} {
		write(t, "test.csv", twoClasses(20, factor))
		const flags = " --data train.csv --test-data test.csv --metric val_accuracy --epochs 3 -m sgd -m adam "
		folder := fmt.Sprint("sweep", factor)
		succeed(t, strings.Fields("sweep"+flags+"--seeds 2 --out "+folder)...)
		ranking := untimed(t, folder+"/ranking.csv")
		for _, r := range ranking {
			if r.number("test_accuracy") != accuracy || r.number("val_accuracy") != 1 {
				t.Errorf("%s has the accuracies %s and %s", r["method"], r["val_accuracy"], r["test_accuracy"])
			}
			maps.DeleteFunc(r, func(column, _ string) bool { return strings.HasPrefix(column, "test_") })
		}
		rankings = append(rankings, ranking)
		_, _, stderr := call("", strings.Fields("run"+flags+"--model-out model.json")...)
		wantAll(t, stderr, "48 training, 12 validation, 20 test", "test_loss test_accuracy",
			"val_accuracy of 100.0% is the highest", fmt.Sprintf("its accuracy %.1f%%", 100*accuracy))
	}
	if !slices.EqualFunc(rankings[0], rankings[1], maps.Equal) {
		t.Errorf("the rankings differ:\n%v\n%v", rankings[0], rankings[1])
	}
}

func TestTheTestLossIsThatOfTheSameRowsAsValidation(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "train.csv", twoClasses(60, 1))
	write(t, "other.csv", twoClasses(20, 1))
	write(t, "same.csv", twoClasses(20, 1)+"\n") // an exact copy is refused
	write(t, "s.toml", "methods = ['sgd']\ngrid = ['step=0.1']\nepochs = 2\nseeds = 2\n[[problem]]\n"+
		"data = 'train.csv'\ntarget = ['class', 'y']\nval-data = 'other.csv'\ntest-data = 'same.csv'\n")
	wantAll(t, succeed(t, "study", "s.toml"), "On the test rows", "target=class accuracy", "target=y loss")
	for _, r := range untimed(t, "s-study/study.csv") {
		if !(math.Abs(r.number("test_loss")-r.number("val_loss")) < 1e-14) {
			t.Errorf("%s has the losses %s and %s", r["problem"], r["val_loss"], r["test_loss"])
		}
	}
}

func TestSecondsAreSaidToCompareImplementations(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "mine.star", succeed(t, "list", "methods", "sgd"))
	const race = "run --step 1 --iters 20 -m sgd -m mine.star --out a.csv --config-out a.toml"
	_, _, summary := call("", strings.Fields(race)...)
	for _, text := range []string{summary, figureText(t, "a.csv --x seconds"), figureText(t, "a.toml --x seconds")} {
		wantAll(t, text, "econds compare implementations")
	}
}

const tinyStudy = "methods = ['sgd']\nsamples = 100\nepochs = 4\nseeds = 1\ngrid = ['step=0.5']\nreach = 10\n" +
	"[[problem]]\ndata = 'logistic'\n"

func TestAStudyKeepsItsTargetsUnitAndAnothersFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "a.toml", tinyStudy)
	wantAll(t, succeed(t, "study", "a.toml", "--out", "o"), "the start already meets the target")
	wantAll(t, succeed(t, "study", "a.toml", "--metric", "val_loss", "--out", "v"), "set as in AlgoPerf")

	write(t, "b.toml", strings.Replace(tinyStudy, "logistic", "moons", 1))
	_, _, said := call("", "study", "b.toml", "--out", "o")
	wantAll(t, said, "o holds a study of other problems")
}

func TestAnAccuracyIsMeasuredAtEveryCheckpoint(t *testing.T) {
	t.Chdir(t.TempDir())
	const problem = " --data logistic --samples 200 --epochs 4 --seeds 1 -m sgd:schedule=fixed"
	succeed(t, strings.Fields("sweep --grid step=0.5 --metric val_accuracy --out s"+problem)...)
	raced := map[string]string{}
	for _, r := range runRows(t, "--step 0.5 --seed 5001 --record-every 1"+problem) {
		raced[r["iteration"]] = r["val_accuracy"]
	}
	checkpoints := parseRows(t, read(t, "s/curves.csv"))
	for _, r := range checkpoints {
		if want := (row{"x": raced[r["iteration"]]}).number("x"); !(math.Abs(r.number("val_accuracy")-want) < 1e-12) {
			t.Errorf("iteration %s has the accuracy %s, and %g in a race", r["iteration"], r["val_accuracy"], want)
		}
	}
	if len(checkpoints) < 10 {
		t.Errorf("there are %d checkpoints", len(checkpoints))
	}
}

func TestAStudyNamesNoLaneByAValueThatItsGridReplaces(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "a.toml", tinyStudy)
	report := succeed(t, "study", "a.toml", "-m", "sgd:batch=1", "--grid", "batch=5,50")
	if strings.Contains(report, "b=10") || !strings.Contains(report, "sgd b=1") {
		t.Errorf("the report is\n%s", report)
	}
}

func TestAFigureThatCannotBeWrittenIsAnErrorAndIsLeftAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "small.toml", smallStudy)
	succeed(t, "study", "small.toml", "--out", "out")
	// The link leads into no folder, so that even root cannot write there.
	figure := filepath.Join("out", study.CurvesFile)
	if err := cmp.Or(os.Remove(figure), os.Symlink(filepath.Join("gone", "figure.pdf"), figure)); err != nil {
		t.Skip(err)
	}
	_, err := drawStudy(streams{out: io.Discard, err: io.Discard, status: newProgress(io.Discard)}, "out")
	if _, lost := os.Lstat(figure); err == nil || lost != nil {
		t.Errorf("the error is %v, and the link gives %v", err, lost)
	}
}
