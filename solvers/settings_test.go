package solvers_test

import (
	"strings"
	"testing"

	"sgdtui/solvers"
)

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got the error %v, want one with %q", err, words)
	}
}

func TestFaultsNameTheValidChoices(t *testing.T) {
	for text, words := range map[string]string{
		"sdg":                 "choose sgd, sgd-ds",
		"sgd:lr=1":            "it takes step, batch, schedule",
		"sgd:step=-1":         "a number above 0, auto or theory",
		"sgd:step=nan":        "a number above 0",
		"sgd:step=0,5":        "a number above 0",
		"sgd:step=1,5":        "decimals take a point",
		"sgd:batch=2.5":       "a whole number from 1",
		"sgd:step=1,step=2":   "given twice",
		"sgd:schedule=exp":    "fixed, inverse, power, halving or cosine",
		"svrg:option=d":       "a, b or c",
		"adam:beta1=1":        "from 0 to below 1",
		"sgd:label=a\x1b[2J":  "printable text",
		"sgd:sampling=random": "race, uniform, shuffle, cyclic or importance",
		"gd:batch=5":          `no option "batch"`,
	} {
		_, err := solvers.Parse(text)
		wantError(t, err, words)
	}
	for _, text := range []string{"l2=1", "l1", "l1=-1", "box=inf"} {
		_, err := solvers.ParsePenalty(text)
		wantError(t, err, "l1=X, tikhonov=X, group=X or box=X")
	}
	wantError(t, must(solvers.Lookup("adam")).CheckPenalty(solvers.Penalty{Kind: solvers.L1, Strength: 1}),
		"choose sgd, sgd-ds, prox-sgd")
	wantError(t, must(solvers.Lookup("prox-sgd")).CheckPenalty(solvers.Penalty{}), "needs a penalty")
}

func TestSettingsHaveOneSpelling(t *testing.T) {
	got := must(solvers.Parse(" SVRG: Option = B , step=.10,inner=1e2,")).String()
	if got != "svrg:step=0.1,inner=100,option=b" {
		t.Errorf("got %s", got)
	}
}

func TestALabelKeepsItsText(t *testing.T) {
	for text, label := range map[string]string{
		"sgd:label=Mine: Ω=1,step=1":       "Mine: Ω=1",
		`sgd:label="fast, \"new\"",step=1`: `fast, "new"`,
		"sgd:step=1,label=auto":            "auto",
		`sgd:step=1,label=5" disk`:         `5" disk`,
	} {
		settings := must(solvers.Parse(must(solvers.Parse(text)).String()))
		if settings.Label() != label || settings.Number("step") != 1 {
			t.Errorf("%s reads back as %s", text, settings)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("svrg:step=0.1,option=b")
	f.Add("adam:beta1=0x1p-2, eps=1e-320")
	f.Fuzz(func(t *testing.T, text string) {
		settings, err := solvers.Parse(text)
		if err == nil && must(solvers.Parse(settings.String())).String() != settings.String() {
			t.Errorf("%q does not read back from %q", text, settings)
		}
	})
}

// vast claims a table that no machine holds.
type vast struct{ solvers.Problem }

func (v vast) Shape() solvers.Shape {
	shape := v.Problem.Shape()
	shape.TableBytes = 5e15
	return shape
}

func TestATableThatCannotFitIsRefusedWithItsSize(t *testing.T) {
	setup := denseSetup(10, 2, 0)
	setup.Problem = vast{setup.Problem}
	_, err := solvers.New(t.Context(), setup, must(solvers.Parse("saga")))
	wantError(t, err, "saga needs 5000000.0 GB")
	start(t, setup, "svrg:step=1")
}
