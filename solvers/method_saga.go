package solvers

import "sgdtui/solvers/engine"

func init() {
	Register(&Method{
		Name: "saga", Family: engine.VarianceReduced, Rank: 10, Scheme: engine.TableCorrected, Prox: true,
		Cost:    "b, and n at first",
		Summary: "SGD corrected by a table of each sample's last gradient",
		Paper:   "Defazio, Bach and Lacoste-Julien, SAGA: a fast incremental gradient method (2014)",
		Source:  source("saga"),
		Options: engine.BatchOptions(engine.Fixed),
		Start:   func(*Iteration) Rule { return saga{} },
		Work:    Work{Table: true, Lazy: always},
		Tuning: Tuning{
			// The paper's 1/(3Lₘ) at b = 1, rising to gradient descent's 1/L as the noise fades.
			SafeStep: func(c Smoothness, _ Settings) float64 { return 1 / (c.BatchL + 2*c.NoiseL) },
			Epochs:   4,
		},
	})
}

// saga steps along mean_B(∇ℓᵢ(w) − tᵢ) + mean(t) + l2·w, then sets tᵢ = ∇ℓᵢ(w) for i in B.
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
	if it.K() == 1 {
		return nil
	}
	return map[string]any{"past": it.Correction()}
}

func (r saga) Clone() Rule { return r }
