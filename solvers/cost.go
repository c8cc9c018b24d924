package solvers

import (
	"math"

	"sgdtui/solvers/internal/update"
)

// Work is what a method's iterations take. The zero value is one batch's gradient, and a handful
// of vectors that are all touched.
type Work struct {
	// Evals is the mean charge for an iteration on a set of n with batches of b, if that is not b.
	Evals func(n, b float64, s Settings) float64
	// Iterations is how many a budget of so many evals buys, if the charge changes as the run goes on.
	Iterations func(n, b, evals float64, s Settings) float64
	// Columns is how many partial derivatives it takes instead, where the model is linear.
	Columns func(Settings) float64
	// Vectors counts the vectors that it holds beyond that handful.
	Vectors func(Settings) int
	Table   bool // it keeps a [GradientTable]
	// Lazy reports whether it can leave alone the weights that a sparse batch does not read, as
	// [Iteration.Descend] does.
	Lazy func(Settings) bool
}

// What a method takes that declares nothing.
const (
	usualVectors   = 6  // the iterate, a gradient, and a few for its own state
	bytesPerSample = 16 // for the order of the rows, and for finding those drawn twice
	usualPasses    = 8  // over the weights, in an iteration
	vectorPasses   = 2  // more for each further vector: to read it and to write it
)

// always is true of any settings.
func always(Settings) bool { return true }

func (w Work) vectors(s Settings) int {
	if w.Vectors == nil {
		return 0
	}
	return w.Vectors(s)
}

// Footprint is about how many bytes a run of the method holds.
func (s Settings) Footprint(shape Shape) int64 {
	work := s.method.Work
	vectors := int64(usualVectors + work.vectors(s))
	bytes := 8*vectors*int64(shape.Dim) + bytesPerSample*int64(shape.Samples) + shape.BlockBytes
	if work.Table {
		bytes += shape.TableBytes
	}
	return bytes
}

// holder is a Rule whose state may outgrow what its method's [Work] declares.
type holder interface {
	// Bytes is about how much it holds. It must be quick.
	Bytes() int64
}

// Footprint is about how many bytes the run holds.
func (s *Solver) Footprint() int64 {
	bytes := s.it.settings.Footprint(*s.it.shape)
	if r, ok := s.rule.(holder); ok {
		return max(bytes, r.Bytes())
	}
	return bytes
}

// EvalsPerIteration is about how many sample gradients an iteration is charged, on average.
func (s Settings) EvalsPerIteration(shape Shape) float64 {
	b := float64(s.Batch(shape.Samples))
	if columns := s.method.Work.Columns; columns != nil && shape.IsLinear() {
		count := columns(s)
		if math.IsNaN(count) { // not resolved yet
			count = 1
		}
		return b * min(count/float64(shape.Dim), 1)
	}
	if evals := s.method.Work.Evals; evals != nil {
		if mean := evals(float64(shape.Samples), b, s); mean > 0 {
			return mean
		}
	}
	return b
}

// IterationCost is about how many multiply-adds an iteration takes.
func (s Settings) IterationCost(shape Shape, penalty Penalty) float64 {
	work := s.method.Work
	upkeep := float64(usualPasses+vectorPasses*work.vectors(s)) * float64(shape.Dim)
	if work.Lazy != nil && work.Lazy(s) {
		upkeep = descentUpkeep(&shape, penalty, s.Batch(shape.Samples))
	} else if work.Columns != nil && shape.IsLinear() {
		upkeep = 0
	}
	return s.EvalsPerIteration(shape)*float64(shape.RowCost) + upkeep
}

// descentUpkeep is the cost of the weights that a step touches whatever its rows. That can dwarf the rows' own.
func descentUpkeep(shape *Shape, penalty Penalty, b int) float64 {
	if update.Lazy(shape, penalty, b) {
		return vectorPasses * float64(shape.Dim-shape.Head())
	}
	return vectorPasses * float64(shape.Dim)
}
