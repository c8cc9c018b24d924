package engine

import (
	"fmt"
	"math"
	"sync"

	"sgdtui/solvers/internal/update"
	"sgdtui/solvers/objective"

	"github.com/KimMachineGun/automemlimit/memlimit"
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

// Always is true of any settings.
func Always(Settings) bool { return true }

func (w Work) vectors(s Settings) int {
	if w.Vectors == nil {
		return 0
	}
	return w.Vectors(s)
}

// Footprint is about how many bytes a run of the method holds.
func Footprint(shape objective.Shape, settings Settings) int64 {
	work := settings.method.Work
	bytes := 8*int64(6+work.vectors(settings))*int64(shape.Dim) + 16*int64(shape.Samples) + shape.BlockBytes
	if work.Table {
		bytes += shape.TableBytes
	}
	return bytes
}

// Holder is a Rule whose state may outgrow what its method's [Work] declares.
type Holder interface {
	// Bytes is about how much it holds. It must be quick.
	Bytes() int64
}

// Footprint is about how many bytes the run holds.
func (s *Solver) Footprint() int64 {
	bytes := Footprint(*s.it.shape, s.it.settings)
	if r, ok := s.rule.(Holder); ok {
		return max(bytes, r.Bytes())
	}
	return bytes
}

// EvalsPerIteration is about how many sample gradients an iteration is charged, on average.
func EvalsPerIteration(shape objective.Shape, settings Settings) float64 {
	b := float64(settings.Batch(shape.Samples))
	if columns := settings.method.Work.Columns; columns != nil && shape.IsLinear() {
		count := columns(settings)
		if math.IsNaN(count) { // not resolved yet
			count = 1
		}
		return b * min(count/float64(shape.Dim), 1)
	}
	if evals := settings.method.Work.Evals; evals != nil {
		if mean := evals(float64(shape.Samples), b, settings); mean > 0 {
			return mean
		}
	}
	return b
}

// IterationCost is about how many multiply-adds an iteration takes.
func IterationCost(shape objective.Shape, penalty objective.Penalty, settings Settings) float64 {
	work := settings.method.Work
	upkeep := float64(8+2*work.vectors(settings)) * float64(shape.Dim)
	if work.Lazy != nil && work.Lazy(settings) {
		upkeep = descentUpkeep(&shape, penalty, settings.Batch(shape.Samples))
	} else if work.Columns != nil && shape.IsLinear() {
		upkeep = 0
	}
	return EvalsPerIteration(shape, settings)*float64(shape.RowCost) + upkeep
}

// descentUpkeep is the cost of the weights that a step touches whatever its rows. That can dwarf the rows' own.
func descentUpkeep(shape *objective.Shape, penalty objective.Penalty, b int) float64 {
	if update.Lazy(shape, penalty, b) {
		return 2 * float64(shape.Dim-shape.Head())
	}
	return 2 * float64(shape.Dim)
}

// memoryLimit leaves a quarter of the machine or container for the data and everything else.
var memoryLimit = sync.OnceValue(func() int64 {
	total, err := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)()
	if err != nil {
		return math.MaxInt64
	}
	return int64(total / 4 * 3)
})

// CheckMemory refuses a need that this machine cannot meet, before anything is allocated.
func CheckMemory(who string, bytes int64) error {
	if limit := memoryLimit(); bytes > limit {
		return fmt.Errorf("%s needs %.1f GB of memory, and %.1f GB can be had: use a narrower network, fewer rows, lanes or seeds, or a method that stores less",
			who, float64(bytes)/1e9, float64(limit)/1e9)
	}
	return nil
}
