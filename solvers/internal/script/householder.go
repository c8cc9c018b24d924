package script

import (
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"

	"sgdtui/internal/kernel"
)

// reflection is a block of Householder reflections, I − Vᵀ·T·V, where V has a row for each.
type reflection struct {
	v []float64
	t blas64.Triangular
}

// factorLQ writes w = L·Q, where Q has orthonormal rows: it leaves L in w's lower triangle, and sets q.
// This is LAPACK's blocked method. gonum finds the reflections, and the kernels apply them, which is
// faster than gonum's own products on wide layers.
func factorLQ(w, q []float64, columns int) {
	const blockRows = 32 // as in LAPACK
	var routines gonum.Implementation
	rank := len(q) / columns
	scratch, scales := make([]float64, blockRows*len(w)/columns), make([]float64, blockRows)
	var blocks []reflection
	for first := 0; first < rank; first += blockRows {
		count, panel := min(blockRows, rank-first), w[first*columns+first:]
		h := reflection{v: make([]float64, count*columns)}
		h.t = blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: count, Stride: count}
		h.t.Data = make([]float64, count*count)
		width, tau := columns-first, scales[:count]
		routines.Dgelq2(count, width, panel, columns, tau, scratch)
		routines.Dlarft(lapack.Forward, lapack.RowWise, width, count, panel, columns, tau, h.t.Data, count)
		for i := range count {
			row := h.v[i*columns:][first+i : columns]
			copy(row, panel[i*columns+i:])
			row[0] = 1
		}
		h.apply(w[(first+count)*columns:], blas.Trans, scratch)
		blocks = append(blocks, h)
	}
	clear(q)
	for i := range rank {
		q[i*columns+i] = 1
	}
	for i, block := range slices.Backward(blocks) {
		block.apply(q[i*blockRows*columns:], blas.NoTrans, scratch)
	}
}

// apply takes (V·Cᵀ)ᵀ·T·V from C for Trans, and the same with Tᵀ for NoTrans.
func (h reflection) apply(c []float64, way blas.Transpose, scratch []float64) {
	count, columns := h.t.N, len(h.v)/h.t.N
	rows := len(c) / columns
	if rows == 0 {
		return
	}
	p := blas64.General{Rows: count, Cols: rows, Stride: rows, Data: scratch[:count*rows]}
	kernel.MulTransposed(p.Data, h.v, c, count, rows, columns)
	blas64.Trmm(blas.Left, way, 1, h.t, p)
	kernel.AddOuter(c, nil, -1, p.Data, h.v, count, rows, columns)
}
