// Package solvers holds the optimization methods, one to a file. They minimise
//
//	P(w) = F(w) + g(w),  F(w) = (1/n) Σ ℓᵢ(w) + (l2/2)‖w‖².
//
// Parse a method with [Parse], start it with [New], advance it with [Solver.Run] and measure it with
// a [Meter]. The problem is a network, or an objective of your own given as [Funcs]. A method of
// your own is a [Rule] in Go, or a method file.
//
// This file names what most programs need from the two packages below: [objective], which is what
// is minimised, and [engine], which runs methods.
package solvers

import (
	"context"

	"sgdtui/solvers/engine"
	"sgdtui/solvers/objective"
)

type (
	// Problem is the smooth part F of an objective.
	Problem = objective.Problem
	// Funcs is an objective given as functions.
	Funcs = objective.Funcs
	// Penalty is the term g.
	Penalty = objective.Penalty
	// Shape is what a method may know of a problem without evaluating it.
	Shape = objective.Shape
	// Batch is some rows and their weights.
	Batch = objective.Batch
	// Constants bound the curvature of F.
	Constants = objective.Constants

	// Settings is a method with values for some of its options.
	Settings = engine.Settings
	// Setup is all that a run needs besides its method.
	Setup = engine.Setup
	// Budget is where a run stops.
	Budget = engine.Budget
	// Solver is one run of a method.
	Solver = engine.Solver
	// Meter measures runs without changing them.
	Meter = engine.Meter
	// Measurement describes a run at its reported weights.
	Measurement = engine.Measurement

	// Method describes one optimization method.
	Method = engine.Method
	// Option describes one setting of a method.
	Option = engine.Option
	// Rule is a method's iteration, and its state.
	Rule = engine.Rule
	// Iteration is all that a Rule sees of its run.
	Iteration = engine.Iteration
)

// The penalties.
const (
	NoPenalty = objective.NoPenalty
	L1        = objective.L1
	Tikhonov  = objective.Tikhonov
	Group     = objective.Group
	Box       = objective.Box
)

// The kinds of sampling.
const (
	Uniform    = engine.Uniform
	Shuffle    = engine.Shuffle
	Cyclic     = engine.Cyclic
	Importance = engine.Importance
)

// Parse reads settings such as "svrg:step=0.1,option=b".
func Parse(text string) (Settings, error) { return engine.Parse(text) }

// ParsePenalty reads "l1=0.01" and the like, or "none".
func ParsePenalty(text string) (Penalty, error) { return objective.ParsePenalty(text) }

// Methods lists every method, family by family. Callers must not change them.
func Methods() []*Method { return engine.Methods() }

// Lookup finds a method by name.
func Lookup(name string) (*Method, error) { return engine.Lookup(name) }

// Register adds a method. It panics if the method has no Start, or its name is taken.
func Register(m *Method) { engine.Register(m) }

// New starts a run. Options left on auto are resolved first, which may take a short trial.
func New(ctx context.Context, setup Setup, settings Settings) (*Solver, error) {
	return engine.New(ctx, setup, settings)
}

// Iterations is a budget of so many iterations.
func Iterations(count int64) Budget { return engine.Iterations(count) }

// Epochs is a budget of so many passes' worth of sample gradients.
func Epochs(epochs float64, samples int) Budget { return engine.Epochs(epochs, samples) }

// NewMeter returns a meter that reads the given rows, or all of them if rows is nil.
func NewMeter(p Problem, rows []int32) *Meter { return engine.NewMeter(p, rows) }
