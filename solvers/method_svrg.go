package solvers

import (
	"slices"

	"sgdtui/solvers/engine"
)

func init() {
	registerTwin(&Method{
		Name: "svrg", Family: engine.VarianceReduced, Rank: 30, Scheme: engine.AnchorCorrected,
		Cost: "2b, and n each cycle",
		Start: func(it *Iteration) Rule {
			return &svrg{inner: int64(it.Settings().Count("inner")), option: it.Settings().Text("option")}
		},
		Work: Work{Lazy: always},
	})
}

// svrg starts each cycle with the full gradient at the anchor w̄ = w, then steps along
// mean_B(∇ℓᵢ(w) − ∇ℓᵢ(w̄)) + (1/n)Σ∇ℓᵢ(w̄) + l2·w.
// Its safe step is 1/(5Lₘ) at b = 1, inside the theorem's 1/(4Lₘ).
type svrg struct {
	inner  int64
	option string

	taken  int64     // steps in this cycle
	pick   int64     // the step whose iterate option c keeps
	picked []float64 // that iterate
}

func (r *svrg) Step(it *Iteration) error {
	if r.taken == 0 {
		if err := r.startCycle(it); err != nil {
			return err
		}
	}
	until := r.inner
	if r.taken < r.pick {
		until = r.pick
	}
	taken, err := it.Descend(Descent{Most: until - r.taken})
	r.taken += taken
	if r.taken == r.pick {
		it.ReadW(r.picked)
	}
	if r.taken == r.inner {
		r.endCycle(it)
	}
	return err
}

func (r *svrg) startCycle(it *Iteration) error {
	if err := it.Anchor(); err != nil {
		return err
	}
	switch r.option {
	case "b":
		it.StartAverage(false)
	case "c":
		r.pick = 1 + int64(it.Below(int(r.inner)))
		if r.picked == nil {
			r.picked = it.NewVector()
		}
	}
	return nil
}

func (r *svrg) endCycle(it *Iteration) {
	switch w := it.W(); r.option {
	case "b":
		it.ReadAverage(w)
	case "c":
		copy(w, r.picked)
	}
	r.taken = 0
}

func (r *svrg) CycleLeft() int { return int((r.inner - r.taken) % r.inner) }

func (r *svrg) Estimate(it *Iteration) (Estimate, bool) {
	if r.taken == 0 {
		return Estimate{}, true // the next anchor is w itself
	}
	return Estimate{Batch: it.BatchSize(), Table: it.Correction()}, true
}

func (r *svrg) twinState(it *Iteration) map[string]any {
	state := map[string]any{"taken": int(r.taken)}
	if r.taken == 0 {
		return state
	}
	anchor, full := it.Correction().Anchor(), slices.Clone(it.Correction().Mean())
	it.Shape().AddRidgeGradient(full, anchor)
	state["anchor"], state["full"] = anchor, full
	switch r.option {
	case "b":
		state["total"] = averageTimes(it, r.taken)
	case "c":
		state["pick"], state["picked"] = int(r.pick), r.picked
	}
	return state
}

func (r *svrg) Clone() Rule {
	c := *r
	c.picked = slices.Clone(r.picked)
	return &c
}
