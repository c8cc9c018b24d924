package network

import (
	"sgdtui/internal/kernel"
)

// block is the rows that a workspace holds.
type block[T kernel.Float] struct {
	rows     []int32
	input    []T // rows × features, unless the first layer reads sparse rows
	targets  []float64
	toGather bool // input has yet to be filled

	gathered, shift, divisor []T
	ownTargets               []float64
}

// choose makes the rows' targets contiguous, and finds a place for their features: where they lie, if
// they can be read there.
func (g *gradients[T]) choose(rows []int32) {
	set, m, first := g.p.set, len(rows), int(rows[0])
	g.rows, g.subtracted, g.toGather = rows, false, false
	inPlace := consecutive(rows)
	if inPlace {
		g.targets = set.Targets[first : first+m]
	} else {
		g.ownTargets = resized(g.ownTargets, m)
		g.targets = g.ownTargets
		for i, row := range rows {
			g.targets[i] = set.Targets[row]
		}
	}
	switch {
	case g.sparse != nil:
		g.sparse.rows = rows
	case inPlace && set.Dense != nil && !kernel.IsFloat32[T]():
		g.input = kernel.As[T](set.Dense[first*set.Features : (first+m)*set.Features])
	default:
		g.gathered = resized(g.gathered, m*set.Features)
		g.input, g.toGather = g.gathered, true
	}
	if set.Bytes != nil && g.shift == nil {
		g.shift, g.divisor = resized(g.shift, set.Features), resized(g.divisor, set.Features)
		kernel.Convert(g.shift, set.Bytes.Shift)
		kernel.Convert(g.divisor, set.Bytes.Divisor)
	}
}

func consecutive(rows []int32) bool {
	for i, row := range rows {
		if row != rows[0]+int32(i) {
			return false
		}
	}
	return true
}

// gather fills a part of the input, if that is to be done.
func (g *gradients[T]) gather(some part) {
	if !g.toGather {
		return
	}
	set := g.p.set
	rows, input := g.rows[some.from:some.to], rowsOf(g.input, some, set.Features)
	if set.Dense != nil && !kernel.IsFloat32[T]() {
		g.GatherRows(input, kernel.As[T](set.Dense), rows, set.Features)
		return
	}
	for i, row := range rows {
		x := input[i*set.Features:][:set.Features]
		switch {
		case set.Bytes != nil:
			g.FromBytes(x, set.Bytes.Row(int(row)), g.shift, g.divisor)
		case set.Dense != nil:
			kernel.Convert(x, set.Row(int(row)))
		default:
			clear(x)
			index, value := set.Sparse.Row(int(row))
			for k, j := range index {
				x[j] = T(value[k])
			}
		}
	}
}

// load readies the rows for layers that are filled in by other means than a pass.
func (g *gradients[T]) load(rows []int32) {
	g.choose(rows)
	g.resize(len(rows), 1)
	g.gather(g.all())
	g.toGather = false
}

func (g *gradients[T]) Prefetch(rows []int32) {
	set := g.p.set
	kernel.PrefetchRows(set.Targets, rows, 1)
	switch {
	case set.Dense != nil:
		prefetchRows(set.Dense, rows, set.Features)
	case set.Sparse != nil:
		for _, row := range rows[:min(len(rows), lookaheadRows)] {
			index, value := set.Sparse.Row(int(row))
			kernel.Prefetch(index)
			if g.sparse == nil || !g.p.sparse.AllOnes || g.layers[0].Units > 1 { // or the values are never read
				kernel.Prefetch(value)
			}
		}
	}
}

// prefetchRows hints at the first of some rows of a matrix with so many columns.
func prefetchRows(matrix []float64, rows []int32, columns int) {
	kernel.PrefetchRows(matrix, rows[:min(len(rows), lookaheadValues/columns+1)], columns)
}

// Prefetching more than this only pushes out what is in use.
const (
	lookaheadValues = 2048
	lookaheadRows   = 32
)
