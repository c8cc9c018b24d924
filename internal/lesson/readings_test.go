package lesson

import (
	"strings"
	"testing"
)

// On ℓᵢ = ½(w − yᵢ)², with the 101 targets spread evenly from 4 to 6, every reading has a closed form.
func TestReadingsHaveTheirKnownValues(t *testing.T) {
	s := open(t, &parsed(t, `version = 2
[[stage]]
happened = """{n} {parameters} {first(gap[1]):3} {first(gradient_term[1]):4} {variance_term[1]:3} {delta[2]:3}
{fitted[2]:3} {bound[2]:3} {of_bound[2]:3} {wrong_zeros[2]}"""
[stage.race]
data = "quadratics:centre=5"
iters = 10
lane = [{ method = "sgd:step=0.5" }, { method = "gd:step=0.1" }]`).Stages[0])
	// The targets' variance V is 0.34. The terms are α(1 − α/2)·5² and α²V/2. Gradient descent ends
	// 5·0.9¹⁰ from the optimum, so δ is √(25·0.9²⁰ + V); its gap falls by 0.9² and its bound by 0.9.
	if got, want := s.conclude(s.opened).Text, "101 1 12.5 9.375 0.0425 1.84 0.81 4.36 0.349 0"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// A lane may lack an option that another has, or lose it when the lecturer changes its method.
func TestAnOptionThatALaneLacksIsNoNumber(t *testing.T) {
	s := open(t, &parsed(t, `version = 2
[[stage]]
happened = "{beta[2]} {beta[1]}"
[stage.race]
data = "quadratics"
iters = 2
lane = [{ method = "sgd:step=0.1" }, { method = "momentum:step=0.1,beta=0.5" }]`).Stages[0])
	if got := s.conclude(s.opened).Text; !strings.HasSuffix(got, "Here beta[1] has no finite value.") {
		t.Errorf("got %q", got)
	}
}
