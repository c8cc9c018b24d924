package solvers

import (
	"sgdtui/internal/kernel"
	"sgdtui/solvers/engine"
)

func init() {
	registerTwin(&Method{
		Name: "asgd", Family: engine.Stochastic, Rank: 40, Scheme: engine.AveragedStep, Cost: "b",
		Start: func(it *Iteration) Rule { return asgd{start: int64(it.Settings().Count("start"))} },
		Work:  Work{Lazy: always},
	})
}

// asgd is SGD that after k iterations reports the mean of w_(start+1) … w_(k+1), where w₁ is the
// start. Until then it reports the iterate.
type asgd struct{ start int64 }

func (r asgd) Step(it *Iteration) error {
	untilAverage := r.start + 1 - it.K()
	if untilAverage == 0 {
		it.StartAverage(true)
	}
	_, err := it.Descend(Descent{Most: max(untilAverage, 0)})
	return err
}

func (asgd) Report(it *Iteration, dst []float64) { it.ReadAverage(dst) }

func (asgd) Estimate(it *Iteration) (Estimate, bool) {
	iterate := it.NewVector()
	it.ReadW(iterate)
	return Estimate{Batch: it.BatchSize(), At: iterate}, true
}

func (r asgd) twinState(it *Iteration) map[string]any {
	if averaged := it.K() - r.start; averaged > 1 {
		return map[string]any{"total": averageTimes(it, averaged)}
	}
	return nil
}

// averageTimes is the sum of the count iterates in the average.
func averageTimes(it *Iteration, count int64) []float64 {
	total := it.NewVector()
	it.ReadAverage(total)
	kernel.ScaleTo(total, float64(count), total)
	return total
}

func (r asgd) Clone() Rule { return r }
