package solvers

import (
	"math"
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/engine"
)

func init() {
	registerTwin(&Method{
		Name: "dynamic", Family: engine.Stochastic, Rank: 50, Scheme: engine.GrowingBatch, Cost: "the batch",
		Start: func(it *Iteration) Rule {
			if it.Settings().Text("rule") == "norm" {
				return &normTest{chi: it.Settings().Number("chi"), base: 1, size: 1, next: it.NewVector()}
			}
			return geometric{growth: it.Settings().Number("growth")}
		},
		Work: Work{Lazy: func(s Settings) bool { return s.Text("rule") == "geometric" }, Iterations: grownIterations},
	})
}

// grownIterations counts the geometric rule's iterations in a budget. The norm test's cannot be
// foreseen, and count as if its batch never grew.
func grownIterations(n, b, evals float64, s Settings) float64 {
	growth := s.Number("growth")
	if s.Text("rule") != "geometric" || !(growth > 1) {
		return evals / b
	}
	const mostCounted = 1e6
	k := 0.0
	for ; evals > 0; k++ {
		size := grown(n, b, growth, k)
		if size == n || k == mostCounted {
			return k + evals/size
		}
		evals -= size
	}
	return k
}

// grown is the batch after k iterations.
func grown(n, b, growth, k float64) float64 { return min(n, math.Ceil(b*math.Pow(growth, k))) }

// geometric is SGD with bₖ = min(n, ⌈batch·growth^(k−1)⌉).
type geometric struct {
	engine.PlainEstimate
	growth float64
}

func (r geometric) BatchSize(it *Iteration) int {
	return int(grown(float64(it.Shape().Samples), float64(it.BatchSize()), r.growth, float64(it.K()-1)))
}

func (r geometric) Step(it *Iteration) error {
	_, err := it.Descend(Descent{Batch: r.BatchSize(it), Most: 1})
	return err
}

func (r geometric) Clone() Rule { return r }

// normTest is SGD whose next batch has ⌈tr Cov/(chi²‖gₖ‖²)⌉ rows if this one had fewer. Cov is the
// batch's sample covariance, so a batch has at least two rows. Under a penalty gₖ does not vanish
// at the minimiser, and the test uses the proximal gradient mapping in its place.
type normTest struct {
	engine.PlainEstimate
	chi float64
	// The batch has grown from base to size. A new batch setting scales both.
	base, size int
	next       []float64 // holds nothing between iterations
}

func (r *normTest) BatchSize(it *Iteration) int {
	return min(it.Shape().Samples, max(2, r.size*it.BatchSize()/r.base))
}

func (r *normTest) Step(it *Iteration) error {
	w, alpha, size := it.W(), it.Alpha(), r.BatchSize(it)
	trace, err := it.gradAndSpread(r.next, w, it.Sample(size))
	if err != nil {
		return err
	}
	kernel.Combine(r.next, 1, w, -alpha, r.next)
	it.Prox(r.next, alpha)
	kernel.AddScaled(w, -1, r.next)
	allowed := r.chi * r.chi * kernel.Dot(w, w) / (alpha * alpha)
	copy(w, r.next)

	if trace > float64(size)*allowed {
		size = int(min(float64(it.Shape().Samples), math.Ceil(trace/allowed)))
	}
	r.base, r.size = it.BatchSize(), size
	return nil
}

func (r *normTest) twinState(it *Iteration) map[string]any {
	return map[string]any{"size": r.BatchSize(it)}
}

func (r *normTest) Clone() Rule {
	c := *r
	c.next = slices.Clone(r.next)
	return &c
}
