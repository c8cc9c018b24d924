package race

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"sgdtui/internal/race/config"
	"sgdtui/internal/theory"
)

func verdictsOn(t *testing.T, problem string, methods ...string) []theory.Verdict {
	settings := "version = 2\ndata = 'logistic'\nsamples = 50\n" + problem
	for _, method := range methods {
		settings += "\n[[lane]]\nmethod = '" + method + "'"
	}
	r := begin(t, must(config.Decode(strings.NewReader(settings), ".")))
	check(t, r.Settle(t.Context()))
	return must(must(r.Frame(t.Context(), true)).Verdicts(t.Context()))
}

func TestNoNumberIsTickedForALaneOfAnotherForm(t *testing.T) {
	lanes := []string{
		"asgd:step=0.001,schedule=inverse", "sgd:step=0.001,schedule=cosine",
		"gd:step=0.001,schedule=halving", "sgd-ds:step=0.001,warmup=9",
		"dynamic:step=0.001,rule=norm", "svrg:step=0.001,batch=1,option=a",
		"saga:step=1e-5,batch=2", "sgd:step=0.001,sampling=cyclic",
	}
	for i, v := range verdictsOn(t, "l2 = 0.1", lanes...) {
		ticked := slices.ContainsFunc(v.Conditions,
			func(c theory.Condition) bool { return c.Holds && !strings.HasPrefix(c.Text, "c = ") })
		if v.Applies || ticked {
			t.Errorf("%s has %v", lanes[i], v.Conditions)
		}
	}
}

func TestAFailedConditionStatesNothingFalse(t *testing.T) {
	verdicts := verdictsOn(t, "l2 = 0.1", "sgd-ds:step=0.01,tau=20",
		"asgd:step=0.1,power=0.3", "sgd-ds:step=0.01,tau=999.99")
	for i, want := range []string{
		"β > 1/c, but β = 0.2 and 1/c = 10", "½ < p < 1, but p = 0.3", "β > 1/c, but β = 9.9999 and 1/c = 10",
	} {
		if !slices.ContainsFunc(verdicts[i].Conditions,
			func(c theory.Condition) bool { return !c.Holds && c.Text == want }) {
			t.Errorf("lane %d has %v, want %q", i+1, verdicts[i].Conditions, want)
		}
	}
}

func TestEverySymbolShownIsDefined(t *testing.T) {
	verdicts := slices.Concat(
		verdictsOn(t, "l2 = 0.1", "gd:step=theory", "sgd:step=theory", "sgd-ds:step=theory", "dynamic:step=theory",
			"svrg:step=theory", "saga:step=theory", "asgd:step=theory", "sgd:step=50",
			"sgd-ds:step=1,tau=1", "svrg:step=0.01,batch=1,option=b,inner=2"),
		verdictsOn(t, "l2 = 0.1\npenalty = 'l1=0.01'", "prox-sgd:step=theory"),
		verdictsOn(t, "l2 = 0.0", "sgd:step=theory", "saga"))
	symbol := regexp.MustCompile(`gap₀|w[₀*]|α₁|Lₘ|M_G|∇F|[α-ωA-Z]|\b[cknpsw]\b`)
	for _, v := range verdicts {
		text := strings.NewReplacer("ᵏ", " k ", "ˢ", " s ", "cn", "c n", "'s", "").Replace(v.Statement)
		for _, c := range v.Conditions {
			text += " " + strings.ReplaceAll(c.Text, "cn", "c n")
		}
		for _, s := range v.Symbols {
			text += " " + strings.NewReplacer("'s", "", "P*", "", " P ", " ").Replace(s.Meaning)
		}
		for _, name := range symbol.FindAllString(text, -1) {
			if !slices.ContainsFunc(v.Symbols,
				func(s theory.Symbol) bool { return s.Name == name && s.Meaning != "" }) {
				t.Errorf("%s leaves %s undefined in: %s", v.Theorem, name, text)
			}
		}
	}
}

func TestAFloorIsFittedOnlyOnceItHasHeld(t *testing.T) {
	spec := specOf("least-squares:features=3,condition=2", "sgd:step=0.1", "sgd:step=0.005")
	spec.Seeds, spec.Samples = 16, 200
	r := begin(t, spec)
	check(t, r.Settle(t.Context()))
	check(t, r.Advance(t.Context(), 400, ByIteration))
	if v := must(must(r.Frame(t.Context(), true)).Verdicts(t.Context())); !strings.Contains(v[0].Fitted, "floor") ||
		strings.Contains(v[1].Fitted, "floor") {
		t.Errorf("the lane that has stalled is fitted as %q, and the one still falling as %q", v[0].Fitted, v[1].Fitted)
	}
}
