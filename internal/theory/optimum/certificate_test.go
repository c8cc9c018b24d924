package optimum

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"sgdtui/data"
	"sgdtui/network"
	"sgdtui/solvers"
)

// lopsided has features far from 0, and classes of very different sizes, so that the biases matter.
func lopsided(random *rand.Rand, classes int) *data.Set {
	set := &data.Set{Features: 3}
	for i := range 60 {
		target := float64(min(int(random.ExpFloat64()), classes-1))
		if i < classes {
			target = float64(i)
		}
		if classes == 0 {
			target = 5 + random.NormFloat64()
		}
		set.Dense = append(set.Dense, 4+random.NormFloat64()+target, random.NormFloat64()-target,
			0.1*random.NormFloat64())
		set.Targets = append(set.Targets, target)
	}
	if classes > 0 {
		set.Classes = make([]string, classes)
	}
	return set
}

// everyObjective runs a test on each mix of l2 and a penalty, with free biases and without.
func everyObjective(t *testing.T, loss network.Loss, classes int,
	test func(t *testing.T, o *objective, best *Result, random *rand.Rand)) {
	random := rand.New(rand.NewPCG(5, uint64(classes)))
	for _, l2 := range []float64{0, 0.003, 20} {
		for _, text := range []string{"none", "l1=0.02", "group=0.02", "box=0.3"} {
			for _, penalizeBias := range []bool{false, true} {
				if l2 == 0 && text == "none" && classes > 0 {
					continue
				}
				t.Run(fmt.Sprint(loss, classes, " l2=", l2, " ", text, " ", penalizeBias), func(t *testing.T) {
					p, _ := network.New(network.Model{Loss: loss, L2: l2, PenalizeBias: penalizeBias},
						lopsided(random, classes))
					penalty, _ := solvers.ParsePenalty(text)
					best, err := Solve(t.Context(), p, penalty)
					if err != nil {
						t.Fatal(err)
					}
					o := newObjective(p, penalty)
					if err := o.allot(Budget{}); err != nil {
						t.Fatal(err)
					}
					test(t, o, best, random)
				})
			}
		}
	}
}

// Each point moves some of the minimiser's parameters, or goes to the best weights for other biases.
func TestNoCertificateIsBelowTheTrueGap(t *testing.T) {
	for loss, classes := range map[network.Loss][]int{
		network.Squared: {0}, network.Logistic: {2, 4}, network.Huber: {0}, network.Poisson: {0},
		network.SquaredHinge: {2, 3},
	} {
		for _, classes := range classes {
			everyObjective(t, loss, classes, func(t *testing.T, o *objective, best *Result, random *rand.Rand) {
				// With a penalty alone the precision grows as P*/λ, and one class against the rest sums three losses.
				if best.Precision > 1e-13 && (loss != network.SquaredHinge || o.l2 > 0 || best.Precision > 1e-12) {
					t.Errorf("the precision is %g", best.Precision)
				}
				for trial := range 40 {
					w, size := slices.Clone(best.Weights), math.Pow(10, 1-5*random.Float64())
					for j := range w {
						if j >= o.penalised || trial%4 == 0 {
							w[j] += size * random.NormFloat64()
						}
					}
					o.penalty.Confine(w[:o.penalised], nil)
					at := o.evaluate(w)
					for step := 0; trial%4 == 1 && step < 300; step++ {
						for j := range o.penalised {
							w[j] -= 0.03 * at.gradient[j]
						}
						o.penalty.Prox(w[:o.penalised], 0.03, o.shape(o.set.Features))
						at = o.evaluate(w)
					}
					claim := o.slopeBound(at, o.biasReaches(at))
					if o.penalty.Kind == solvers.NoPenalty {
						claim = claim.or(o.curvatureBound(t.Context(), at))
					}
					if gap := at.value - best.Value; claim.gap < gap-1e-13 || gap < -best.Precision {
						t.Fatalf("the gap is %g, and %s gives %g", gap, claim.how, claim.gap)
					}
				}
			})
		}
	}
}

func TestNoDualValueIsAboveTheHingesMinimum(t *testing.T) {
	for _, classes := range []int{2, 3} {
		everyObjective(t, network.Hinge, classes, func(t *testing.T, o *objective, best *Result, random *rand.Rand) {
			if best.Precision > 1e-10 || best.Unique != (o.l2 > 0 && o.problem.Model().PenalizeBias) {
				t.Errorf("got %+v", best)
			}
			m := &multipliers{o, make([]float64, len(o.curvature)), 0.3}
			for range 20 {
				w := slices.Clone(best.Weights)
				for j := range w {
					w[j] += 0.1 * random.NormFloat64()
				}
				o.penalty.Confine(w[:o.penalised], nil)
				primal, dual := m.update(w), m.dual()
				if dual > best.Value+1e-14 || primal < best.Value-best.Precision {
					t.Fatalf("P* = %g is not between %g and %g", best.Value, dual, primal)
				}
			}
		})
	}
}

// With the diagonal alone, this takes over 700 passes.
func TestCorrelatedFeaturesTakeFewPasses(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	set := &data.Set{Features: 30, Classes: []string{"a", "b"}}
	for range 500 {
		x, slope := 0.0, 0.0
		for range set.Features {
			slope += random.NormFloat64()
			x += slope
			set.Dense = append(set.Dense, x)
		}
		set.Targets = append(set.Targets, float64(random.IntN(2)))
	}
	p, _ := network.New(network.Model{Loss: network.Logistic, L2: 1e-4}, set)
	o := newObjective(p, solvers.Penalty{})
	if err := o.allot(Budget{}); err != nil {
		t.Fatal(err)
	}
	if best := solveSmooth(t.Context(), o); best.Precision > 1e-15 || o.passes > 200 {
		t.Errorf("a precision of %g took %g passes", best.Precision, o.passes)
	}
}
