package race

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"sgdtui/data"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/statement"
	"sgdtui/solvers"
)

func prepared(t *testing.T, settings string) (*labs.Lab, config.Spec) {
	t.Helper()
	lab, spec, err := labs.Prepare(t.Context(),
		must(config.Decode(strings.NewReader("version = 2\n"+settings), ".")), labs.Hooks{})
	check(t, err)
	t.Cleanup(lab.Close)
	return lab, spec
}

const (
	tenRows = "x,y\n1,a\n2,a\n3,b\n4,b\n5,a\n6,b\n8,b\n3,a\n9,b\n2,b\n"
	oneLane = "\nlane = [{ method = 'sgd:step=0.1' }]"
)

func TestTheDefaultObjective(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("t.csv", []byte(tenRows), 0o666))
	for settings, want := range map[string]string{
		"data = 't.csv'":                               "logistic loss + l2=0.125, bias free",
		"data = 't.csv'\npenalize-bias = true":         "logistic loss + l2=0.125, bias penalised",
		"data = 't.csv'\npenalty = 'l1=0.5'":           "logistic loss + l1=0.5, bias free",
		"data = 't.csv'\npenalty = 'l1=0.5'\nl2 = 2.0": "logistic loss + l2=2 + l1=0.5, bias free",
		"data = 't.csv'\nhidden = '3'":                 "logistic loss + l2=1e-4, bias free",
		"data = 'logistic'":                            "logistic loss + l2=6.25e-4, bias penalised",
		"data = 'moons'":                               "logistic loss + l2=1e-4, bias free",
		"data = 'moons'\nactivation = 'sigmoid'":       "logistic loss",
	} {
		lab, spec := prepared(t, settings+oneLane)
		facts := statement.Of(lab).Facts
		if got := facts[len(facts)-1].Text; got != want || lab.Train.Shape().PenalizeBias != *spec.PenalizeBias {
			t.Errorf("%q minimises %s, want %s", settings, got, want)
		}
		if (lab.Reopened(spec).L2 == nil) == strings.Contains(settings, "l2") {
			t.Errorf("%q: a default l2 and a given one are confused", settings)
		}
	}
}

func TestTheStatementNamesEachGuessAndItsFlag(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("t.csv", []byte(tenRows), 0o666))
	lab, _ := prepared(t, "data = 't.csv'"+oneLane)
	text := strings.Join(strings.Fields(strings.Join(statement.Of(lab).Lines(), " ")), " ")
	for _, words := range []string{
		"target y --target guessed:", "task classify: 2 classes (a, b) --task",
		"rows 8 training, 2 validation --validation",
	} {
		if !strings.Contains(text, words) {
			t.Errorf("%q is not in: %s", words, text)
		}
	}
}

func TestVersion1IsToldWhereItsDataIsNowReadOtherwise(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("t.csv", []byte("gene,x,y\n"+strings.Repeat("AA,1,a\nAa,2,b\naa,4,b\n", 10)), 0o666))
	for version, told := range map[int]bool{1: true, 2: false} {
		text := fmt.Sprintf("version = %d\ndata = 't.csv'%s", version, oneLane)
		r := begin(t, must(config.Decode(strings.NewReader(text), ".")))
		if notes := statement.Of(r.Lab()).Notes; strings.Contains(fmt.Sprint(notes), "read differently") != told {
			t.Errorf("version %d has the notes %q", version, notes)
		}
	}
}

func TestATheoremThatNeedsCSaysWhatRestoresIt(t *testing.T) {
	const free = "data = 'logistic'\nsamples = 50\npenalize-bias = false\n"
	r := begin(t, must(config.Decode(strings.NewReader("version = 2\n"+free+
		"lane = [{ method = 'sgd-ds' }, { method = 'saga' }, { method = 'sgd:step=0.01' }]"), ".")))
	for i, verdict := range must(must(r.Frame(t.Context(), true)).Verdicts(t.Context())) {
		if text := fmt.Sprint(verdict.Conditions, verdict.Statement); verdict.Applies != (i == 2) ||
			!strings.Contains(text, "take --penalize-bias") {
			t.Errorf("lane %d: %s", i+1, text)
		}
	}
	if _, err := r.Lab().Resolve(t.Context(), must(solvers.Parse("svrg:step=theory"))); err == nil ||
		!strings.Contains(err.Error(), "--penalize-bias") {
		t.Errorf("step=theory gives %v", err)
	}
}

func TestCosineTakesTheBudgetAsItsPeriod(t *testing.T) {
	if _, spec := prepared(t, "data = 'logistic'\niters = 321\nlane = [{ method = "+
		"'sgd:step=0.1,schedule=cosine' }]"); spec.Lanes[0].Method.Text("tau") != "321" {
		t.Errorf("the lane is %s", spec.Lanes[0].Method)
	}
}

func TestTheDefaultLanesTakeAnyPenalty(t *testing.T) {
	sources := []string{"problem = 'beale'"}
	for _, set := range data.Builtins() {
		sources = append(sources, "data = '"+set.Name+"'")
	}
	for _, source := range sources {
		spec := must(config.Decode(strings.NewReader("version = 2\npenalty = 'box=2'\n"+source), "."))
		if spec, err := spec.BeforeLoading(); err != nil || len(spec.Lanes) == 0 {
			t.Errorf("%s has %d lanes: %v", source, len(spec.Lanes), err)
		}
	}
}
