package objective

import (
	"iter"

	"sgdtui/internal/kernel"
)

// Shape is what a method may know of a problem without evaluating it.
type Shape struct {
	Samples int
	Dim     int
	L2      float64

	// Parts cuts the parameters into matrices and biases, in order. Nil stands for one plain vector.
	Parts []Part
	// PenalizeBias makes l2 and the penalty count the biases. Otherwise they are free.
	PenalizeBias bool

	// The first Features×Width parameters are the head: Width weights for each input feature.
	// They are the groups of the group penalty.
	Features, Width int
	// Support lists the features whose weights a sample's loss reads. It is nil for dense data.
	Support func(row int32) []int32

	Block      int   // most rows that one Gradients call takes
	RowCost    int   // multiply-adds in one sample's gradient, roughly
	TableBytes int64 // size of a Table
	BlockBytes int64 // about what a Gradients holds of a whole block
	Uncached   bool  // the data outgrows the processor's cache, so prefetching pays
}

// Part is a stretch of the parameters: a layer's weights, a row of Columns for each of its Rows
// inputs, or its one row of biases.
type Part struct {
	Offset, Rows, Columns int
	Bias                  bool
}

// Head is the number of parameters in the head.
func (s *Shape) Head() int { return s.Features * s.Width }

// IsLinear reports whether the parameters are those of one layer.
func (s *Shape) IsLinear() bool { return len(s.Parts) == 1 || len(s.Parts) == 2 && s.Parts[1].Bias }

// Penalized yields the bounds of each stretch of the parameters from … to−1 that l2 and the penalty
// count. A nil Shape counts them all.
func (s *Shape) Penalized(from, to int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		parts := []Part{{Offset: from, Rows: 1, Columns: to - from}}
		if s != nil && !s.PenalizeBias && s.Parts != nil {
			parts = s.Parts
		}
		for _, p := range parts {
			first, end := max(p.Offset, from), min(p.Offset+p.Rows*p.Columns, to)
			if !p.Bias && first < end && !yield(first, end) {
				return
			}
		}
	}
}

// IsFree reports whether l2 and the penalty leave parameter j out.
func (s *Shape) IsFree(j int) bool {
	for range s.Penalized(j, j+1) {
		return false
	}
	return true
}

// Ridge is the l2 term of F. It is 0 without l2, even where ‖w‖² overflows.
func (s *Shape) Ridge(w []float64) float64 {
	if s.L2 == 0 {
		return 0
	}
	return s.L2 / 2 * s.squaredNorm(w)
}

func (s *Shape) squaredNorm(w []float64) (sum float64) {
	for from, to := range s.Penalized(0, len(w)) {
		sum += kernel.Dot(w[from:to], w[from:to])
	}
	return sum
}

// RidgeGradient sets dst to the gradient of the l2 term.
func (s *Shape) RidgeGradient(dst, w []float64) {
	done := 0
	if s.L2 != 0 {
		for from, to := range s.Penalized(0, len(w)) {
			clear(dst[done:from])
			kernel.ScaleTo(dst[from:to], s.L2, w[from:to])
			done = to
		}
	}
	clear(dst[done:])
}

// AddRidgeGradient adds the gradient of the l2 term to dst.
func (s *Shape) AddRidgeGradient(dst, w []float64) {
	if s.L2 == 0 {
		return
	}
	for from, to := range s.Penalized(0, len(w)) {
		kernel.AddScaled(dst[from:to], s.L2, w[from:to])
	}
}
