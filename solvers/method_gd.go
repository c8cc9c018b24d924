package solvers

import "sgdtui/solvers/engine"

// Gradient descent is SGD whose batch is the whole set.
func init() {
	Register(&Method{
		Name: "gd", Family: engine.WholeSet, Rank: 10, Scheme: engine.PlainStep, Prox: true, Cost: "n",
		Summary: "batch (proximal) gradient descent",
		Paper:   "Cauchy, Méthode générale pour la résolution des systèmes d'équations simultanées (1847)",
		Source:  source("gd"),
		Options: engine.StepOptions(engine.Fixed),
		Start:   func(*Iteration) Rule { return descending{} },
		Tuning:  Tuning{SafeStep: func(c Smoothness, _ Settings) float64 { return 1 / c.L }},
	})
}
