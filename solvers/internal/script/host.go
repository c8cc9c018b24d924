// Package script runs method files and problem files: optimizers and objectives written in Starlark.
//
// go.starlark.net parses a file and resolves its names. This package compiles the tree to Go
// closures, since the library's evaluator boxes every number, cannot bound memory, and cannot copy
// or take back a method's state. [Load] gives a [Program], and [Program.Start] a [Machine], which
// sees its problem only through a [Host]. [LoadProblem] leads to an [Evaluation], which derives a loss.
package script

import (
	"context"

	"sgdtui/solvers/internal/update"
	"sgdtui/solvers/objective"
)

// Host is one iteration's view of the problem. It does the billing.
type Host interface {
	Context() context.Context
	K() int64 // the iteration, from 1
	Alpha() float64
	BatchSize() int
	Random() float64

	// Sample returns the next batch of the stream. Its rows are valid until the next call.
	Sample(size int) objective.Batch
	SampleBy(by *objective.Distribution, size int) objective.Batch
	All() objective.Batch
	// SamplesByImportance reports whether the stream's rows have weights.
	SamplesByImportance() bool

	Grad(dst, w []float64, batch objective.Batch) error
	Loss(w []float64, batch objective.Batch) (float64, error)
	LossAndGrad(dst, w []float64, batch objective.Batch) (float64, error)
	// Probe is LossAndGrad at a point that may be rejected, so an overflow there is no divergence.
	Probe(dst, w []float64, batch objective.Batch) (float64, error)
	// Hessian multiplies by that of a batch's mean loss, l2 included, until the next call or a change to w or rows.
	Hessian(w []float64, batch objective.Batch) (times func(dst, v []float64) error)
	Prox(w []float64, alpha float64)
	Ridge(dst, w []float64)

	// Inputs is 0 if there are no rows to read, and FactorShapes nil if there are no factors.
	Inputs() int
	ReadRows(x, y []float64, rows []int32)
	FactorShapes() []objective.Part
	Factors(inputs, deltas [][]float64, w []float64, batch objective.Batch) error

	NewTable(w []float64) (*update.Memory, error)
	// Refresh renews rows of the table, and sets dst to their mean of new less old. It cannot be undone.
	Refresh(t *update.Memory, dst, w []float64, batch objective.Batch)
	// Commit makes the rest of the iteration ignore cancellation.
	Commit()
}

// Lane is a problem with the settings of one run.
type Lane struct {
	objective.Shape
	// Constants reports false where they are unknown. It may be slow, or nil.
	Constants func() (objective.Constants, bool)

	Batch int
	// Iterations is about how many the run will have; 0 if that is not known.
	Iterations float64
	// Option returns the text of any of the lane's options.
	Option func(name string) string
}
