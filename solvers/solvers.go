// Package solvers runs stochastic optimization methods. They minimise
//
//	P(w) = F(w) + g(w),  F(w) = (1/n) Σ ℓᵢ(w) + (l2/2)‖w‖².
//
// # Running a method
//
// [Parse] reads a method and its options as [Settings]. [New] starts a [Solver] with them on a [Setup],
// [Solver.Run] takes it to a [Budget], and a [Meter] measures it. [Methods] lists what can be run.
//
// # A problem of your own
//
// A [Problem] is a model from [sgdtui/network], a file from [sgdtui/solvers/problems], or your own
// function, given as [Funcs]. [sgdtui/solvers/objective] has the interfaces behind all three.
//
// # A method of your own
//
// [Compile] loads a method file. In Go, write a [Rule], which sees its run through an [Iteration], describe
// it in a [Method], and [Register] that. [sgdtui/solvers/engine] has the usual options and schedules.
package solvers

import (
	"sgdtui/solvers/engine"
	"sgdtui/solvers/objective"
)

type (
	// Problem is the smooth part F of an objective. See [objective.Problem].
	Problem = objective.Problem
	// Penalty is the term g. See [objective.Penalty].
	Penalty = objective.Penalty
	// Shape is what a method may know of a problem without evaluating it. See [objective.Shape].
	Shape = objective.Shape
	// Batch is some rows and their weights. See [objective.Batch].
	Batch = objective.Batch
	// Constants bound the curvature of F. See [objective.Constants].
	Constants = objective.Constants
	// Option describes one setting of a method. See [engine.Option].
	Option = engine.Option
	// Trace shows a run's next iteration. See [engine.Trace].
	Trace = engine.Trace
	// TraceLine is one of its lines. See [engine.TraceLine].
	TraceLine = engine.TraceLine
	// TraceValue is a value on such a line. See [engine.TraceValue].
	TraceValue = engine.TraceValue
)

// The penalties.
const (
	NoPenalty = objective.NoPenalty
	L1        = objective.L1
	Tikhonov  = objective.Tikhonov
	Group     = objective.Group
	Box       = objective.Box
)

// ParsePenalty reads "l1=0.01" and the like, or "none".
func ParsePenalty(text string) (Penalty, error) { return objective.ParsePenalty(text) }
