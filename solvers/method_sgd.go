package solvers

import "sgdtui/solvers/engine"

// SGD steps w ← prox(w − α·gₖ), where gₖ is the batch's mean gradient plus l2·w.
func init() {
	const robbinsMonro = "Robbins and Monro, A stochastic approximation method (1951)"
	for _, m := range []*Method{
		{
			Name: "sgd", Rank: 10, Options: engine.BatchOptions(engine.Fixed), Paper: robbinsMonro,
			Summary: "stochastic gradient descent with a fixed step",
		},
		{
			Name: "sgd-ds", Rank: 20, Options: engine.BatchOptions(engine.Inverse), Paper: robbinsMonro,
			Summary: "SGD with a diminishing step",
		},
		{
			Name: "prox-sgd", Rank: 30, Options: engine.BatchOptions(engine.Inverse), NeedsPenalty: true,
			Summary: "proximal SGD with a diminishing step; needs a penalty",
			Paper:   "Duchi and Singer, Efficient online and batch learning using forward backward splitting (2009)",
		},
	} {
		m.Family, m.Scheme, m.Prox, m.Cost, m.Work.Lazy = engine.Stochastic, engine.PlainStep, true, "b", always
		m.Source = source(m.Name)
		m.Start = func(*Iteration) Rule { return descending{} }
		Register(m)
	}
}
