package solvers

import "sgdtui/solvers/engine"

// These differ only in their options. Gradient descent is SGD whose batch is the whole set.
func init() {
	start := func(*Iteration) Rule { return descending{} }
	for name, rank := range map[string]int{"sgd": 10, "sgd-ds": 20, "prox-sgd": 30} {
		registerTwin(&Method{
			Name: name, Family: engine.Stochastic, Rank: rank, Scheme: engine.PlainStep, Cost: "b",
			Start: start,
			Work:  Work{Lazy: always},
		})
	}
	registerTwin(&Method{
		Name: "gd", Family: engine.WholeSet, Rank: 10, Scheme: engine.PlainStep, Cost: "n",
		Start: start,
	})
}

// descending steps w ← prox(w − α·gₖ), where gₖ is the batch's mean gradient plus l2·w.
type descending struct{ engine.PlainEstimate }

func (descending) Step(it *Iteration) error {
	_, err := it.Descend(Descent{})
	return err
}

func (r descending) Clone() Rule { return r }
