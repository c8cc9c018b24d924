package solvers

import (
	"errors"
	"math"
	"slices"

	"sgdtui/solvers/internal/explicit"
	"sgdtui/solvers/objective"
)

// Funcs is an objective given as functions. They must be safe for concurrent use.
type Funcs struct {
	Samples, Dim int
	// Sample returns ℓᵢ(w), and writes ∇ℓᵢ(w) into gradient, which holds zeros.
	Sample func(gradient, w []float64, i int) float64
	L2     float64
	// Constants, if they are known, give the automatic steps a safe place to start.
	Constants *Constants
	// Smoothness, which importance sampling needs, has a number for each sample in proportion to
	// the smoothness of its loss.
	Smoothness []float64
}

// Problem checks the functions and returns them as a Problem.
func (f Funcs) Problem() (Problem, error) {
	switch {
	case f.Samples < 1 || f.Samples > math.MaxInt32 || f.Dim < 1:
		return nil, errors.New("an objective needs Samples from 1 to 2³¹−1, and Dim from 1 up")
	case f.Sample == nil:
		return nil, errors.New("an objective needs its Sample function")
	case !(f.L2 >= 0):
		return nil, errors.New("an objective's L2 is a number from 0 up")
	case f.Smoothness == nil:
		return funcs{f}, nil
	case len(f.Smoothness) != f.Samples || !(slices.Min(f.Smoothness) >= 0):
		return nil, errors.New("an objective's Smoothness has a number from 0 up for each sample")
	}
	return unevenFuncs{funcs{f}, objective.ByImportance(f.Smoothness)}, nil
}

type unevenFuncs struct {
	funcs
	importance *objective.Distribution
}

func (p unevenFuncs) Importance() *objective.Distribution { return p.importance }

type funcs struct{ given Funcs }

func (p funcs) Shape() Shape {
	const (
		blockNumbers, mostRows = 1 << 16, 256 // a block's gradients stay in the cache
		weightCost, callCost   = 16, 100      // a guess, in multiply-adds, which only sizes the trials of a step
	)
	f := p.given
	return Shape{
		Samples: f.Samples, Dim: f.Dim, L2: f.L2, Features: f.Dim, Width: 1,
		Block:      min(max(blockNumbers/f.Dim, 1), mostRows),
		RowCost:    weightCost*f.Dim + callCost,
		TableBytes: 8 * int64(f.Samples) * int64(f.Dim),
	}
}

func (p funcs) Constants() (Constants, bool) {
	if p.given.Constants == nil {
		return Constants{}, false
	}
	return *p.given.Constants, true
}

func (p funcs) NewGradients() objective.Gradients {
	return explicit.New(p.Shape(), func(gradient []float64, w objective.Vector, row []int32) (objective.Score, bool) {
		loss := p.given.Sample(gradient, w.Values, int(row[0]))
		return objective.Score{Loss: loss}, math.Abs(loss) < objective.Overflow*objective.Overflow
	})
}
