package network

import (
	"sync/atomic"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// A block's gradients are summed piece by piece, so that cores can share the work, and a method can use
// each piece while it is in the cache. Sizes alone decide the pieces.

// A piece is the rows from … to−1 of a layer's parameters.
type piece struct{ layer, from, to int }

// summation is one sum of a block's gradients.
type summation[T kernel.Float] struct {
	pieces  []piece
	rooms   [][]T         // for one piece, in each goroutine
	taken   []atomic.Bool // for each piece
	workers int
	job     func(int) // sumPieces, bound once

	s   T
	dst []float64                // what the sum is added to, or else
	use func(from int, w, g []T) // who takes it
}

// pieceValues is about the most that a piece should hold.
const pieceValues = 12 << 10

// cutPieces must follow the layers' begin.
func (g *gradients[T]) cutPieces(pieces []piece) []piece {
	for l := range g.layers {
		f, from := &g.layers[l], 0
		if f.Inputs*f.Units > pieceValues && f.grain() > 0 {
			grain := f.grain()
			if g.hasTwoTerms(l) {
				grain = max(grain, g.other.layers[l].grain())
			}
			for step := grain * max(pieceValues/(grain*f.Units), 1); from+step+grain <= f.Inputs; from += step {
				pieces = append(pieces, piece{l, from, from + step})
			}
		}
		pieces = append(pieces, piece{l, from, f.rows()})
	}
	return pieces
}

// hasTwoTerms reports whether layer l's gradients are a difference that takes the twin's factors too.
func (g *gradients[T]) hasTwoTerms(l int) bool { return g.subtracted && l > 0 && l >= g.images }

func (g *gradients[T]) AddTo(dst objective.Vector, s float64) {
	if g.inLanes {
		g.narrow.AddTo(dst.Values, s)
		return
	}
	if g.sparse != nil {
		g.sparse.scale = dst.Scale
	}
	g.summation.dst, g.summation.use = dst.Values, nil
	g.sum(s)
}

// EachPiece implements [fastpath.Piecewise].
func (g *gradients[T]) EachPiece(s float64, use func(from int, w, g []T)) {
	g.summation.dst, g.summation.use = nil, use
	g.sum(s)
}

func (g *gradients[T]) sum(s float64) {
	sum := &g.summation
	sum.s = T(s)
	for l := range g.layers {
		f := &g.layers[l]
		f.begin(g.inputOf(l), f.own, g.size)
		if g.hasTwoTerms(l) {
			g.other.layers[l].begin(g.other.inputOf(l), g.other.layers[l].own, g.size)
		}
	}
	sum.pieces = g.cutPieces(sum.pieces[:0])
	workers := 1
	most := min(len(sum.pieces), g.size*g.p.shape.Dim/partCost)
	if most > 1 && g.sparse == nil {
		workers = g.crew.Hire(most)
	}
	for len(sum.rooms) < workers {
		sum.rooms = append(sum.rooms, nil)
	}
	if workers == 1 {
		for _, p := range sum.pieces {
			g.sumPiece(p, 0)
		}
		return
	}
	sum.workers, sum.taken = workers, append(sum.taken[:0], make([]atomic.Bool, len(sum.pieces))...)
	g.crew.Run(workers, sum.job)
}

// sumPieces starts each worker at its own place, so that a piece's weights mostly stay in one core's cache.
func (g *gradients[T]) sumPieces(worker int) {
	sum := &g.summation
	first := worker * len(sum.pieces) / sum.workers
	for step := range sum.pieces {
		i := (first + step) % len(sum.pieces)
		if !sum.taken[i].Swap(true) {
			g.sumPiece(sum.pieces[i], worker)
		}
	}
}

func (g *gradients[T]) sumPiece(p piece, worker int) {
	sum, f := &g.summation, &g.layers[p.layer]
	first, end := f.Offset+p.from*f.Units, f.Offset+p.to*f.Units
	if sum.use == nil && !kernel.IsFloat32[T]() {
		g.addPiece(kernel.As[T](sum.dst[first:end]), p)
		return
	}
	room := resized(sum.rooms[worker], end-first)
	sum.rooms[worker] = room
	clear(room)
	if sum.use == nil {
		g.addPiece(room, p)
		kernel.AddWidened(sum.dst[first:end], kernel.As[float32](room))
		return
	}
	if shape := &g.p.shape; shape.L2 != 0 {
		for from, to := range shape.Penalized(first, end) {
			g.ScaleTo(room[from-first:to-first], T(shape.L2), g.w[from:to])
		}
	}
	g.addPiece(room, p)
	sum.use(first, g.w[first:end], room)
}

func (g *gradients[T]) addPiece(dst []T, p piece) {
	f := &g.layers[p.layer]
	f.addRows(dst, g.summation.s, p.from, p.to)
	if g.hasTwoTerms(p.layer) {
		g.other.layers[p.layer].addRows(dst, g.summation.s, p.from, min(p.to, f.Inputs))
	}
}
