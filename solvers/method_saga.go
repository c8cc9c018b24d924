package solvers

import "sgdtui/solvers/engine"

func init() {
	registerTwin(&Method{
		Name: "saga", Family: engine.VarianceReduced, Rank: 10, Scheme: engine.TableCorrected,
		Cost:  "b, and n at first",
		Start: func(*Iteration) Rule { return saga{} },
		Work:  Work{Lazy: always},
	})
}

// saga steps along mean_B(∇ℓᵢ(w) − tᵢ) + mean(t) + l2·w, then sets tᵢ = ∇ℓᵢ(w) for i in B.
// Its safe step is the paper's 1/(3Lₘ) at b = 1, and rises to gradient descent's 1/L as the noise fades.
type saga struct{ descent Descent }

func (r saga) Step(it *Iteration) error {
	if it.K() == 1 {
		if err := it.Tabulate(); err != nil {
			return err
		}
	}
	_, err := it.Descend(r.descent)
	return err
}

func (saga) Estimate(it *Iteration) (Estimate, bool) {
	if it.K() == 1 {
		return Estimate{}, true // the table will be filled at this very point
	}
	return Estimate{Batch: it.BatchSize(), Table: it.Correction()}, true
}

func (saga) twinState(it *Iteration) map[string]any {
	return map[string]any{"past": it.iterate.Memory()}
}

func (r saga) Clone() Rule { return r }
