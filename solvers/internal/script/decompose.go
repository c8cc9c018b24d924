package script

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// decompositions give NumPy's results. A matrix that is not finite gives NaN, so that a run which
// overflows counts as diverged.
func decompositions() []*builtin {
	return []*builtin{
		define("eigh A", (*Machine).eigh),
		define("svd A", (*Machine).svd),
		define("qr A", (*Machine).qr),
		define("solve A b", (*Machine).solve),
		define("cholesky A", (*Machine).cholesky),
	}
}

// workingCopy is a copy of a matrix for LAPACK to overwrite. It counts the work of so many products
// of the matrix with itself, beforehand, since a decomposition cannot be interrupted.
func (m *Machine) workingCopy(v value, function string, square bool, products int) *array {
	if v.kind != kindArray || v.array().rows == 0 {
		m.fail("%s takes a matrix, not %s", function, v)
	}
	a := v.array()
	if square && a.rows != a.columns() {
		m.fail("%s takes a square matrix, not %s", function, v)
	}
	m.refuseFollowed(a, function)
	m.work(products * a.size * min(a.rows, a.columns()))
	return m.concatenate([]value{v}, a.rows).array()
}

func (m *Machine) refuseFollowed(a *array, function string) {
	if a.node != nil {
		m.fail("%s has no derivative here, so what it is given cannot depend on the weights", function)
	}
	m.entries(a) // gonum's work is in no plan
}

func general(a *array) blas64.General {
	return blas64.General{Rows: a.rows, Cols: a.columns(), Stride: a.columns(), Data: a.data}
}

// withWorkspace calls a LAPACK routine once to ask how much room it wants, and then with that room.
func withWorkspace(routine func(work []float64, size int)) {
	wanted := []float64{0}
	routine(wanted, -1)
	routine(make([]float64, int(wanted[0])), int(wanted[0]))
}

// results is a tuple of the arrays, which are filled with NaN unless they are sound.
func (m *Machine) results(sound bool, arrays ...*array) value {
	values := make([]value, len(arrays))
	for i, a := range arrays {
		values[i] = whole(a)
		if !sound {
			fill(a.data, math.NaN())
		}
	}
	if len(values) == 1 {
		return values[0]
	}
	return m.collection(kindTuple, values...)
}

// eigh reads the lower triangle, and gives the eigenvalues in rising order, and the vectors as columns.
func (m *Machine) eigh(args []value) value {
	a := m.workingCopy(args[0], "eigh", true, 5)
	values, sound := m.newVector(a.rows, 0), allFinite(a.data)
	if sound {
		symmetric := blas64.Symmetric{N: a.rows, Stride: a.rows, Data: a.data, Uplo: blas.Lower}
		withWorkspace(func(work []float64, size int) {
			sound = lapack64.Syev(lapack.EVCompute, symmetric, values.data, work, size)
		})
	}
	return m.results(sound, values, a)
}

// svd gives U, the singular values in falling order, and the transpose of V.
func (m *Machine) svd(args []value) value {
	a := m.workingCopy(args[0], "svd", false, 10)
	rank, sound := min(a.rows, a.columns()), allFinite(a.data)
	u, values, vt := m.newVector(a.rows*rank, a.rows), m.newVector(rank, 0), m.newVector(rank*a.columns(), rank)
	if sound {
		withWorkspace(func(work []float64, size int) {
			const reduced = lapack.SVDStore
			sound = lapack64.Gesvd(reduced, reduced, general(a), general(u), general(vt), values.data, work, size)
		})
	}
	return m.results(sound, u, values, vt)
}

// qr works on the transpose, in which the columns lie together.
func (m *Machine) qr(args []value) value {
	a := m.workingCopy(args[0], "qr", false, 2)
	rows, columns := a.grid()
	rank, sound := min(rows, columns), allFinite(a.data)
	lt, qt := m.transpose(whole(a)), m.newVector(rank*rows, rank)
	if sound {
		factorLQ(lt.array().data, qt.data, rows)
	}
	r := m.gather(lt, view{0, rank, 1, columns, rows}, rank).array()
	for i := range rank {
		clear(r.data[i*columns:][:i])
	}
	return m.results(sound, m.transpose(whole(qt)).array(), r)
}

// solve takes a vector or a matrix for b.
func (m *Machine) solve(args []value) value {
	a, b := m.workingCopy(args[0], "solve", true, 1), m.mustBeArray(args[1], "solve")
	m.refuseFollowed(b, "solve")
	if m.length(args[1]) != a.rows {
		m.fail("cannot solve %s for %s", args[0], args[1])
	}
	m.work(a.rows * b.size)
	x, pivots := m.concatenate(args[1:2], b.rows).array(), make([]int, a.rows)
	sound := allFinite(a.data)
	if sound {
		if !lapack64.Getrf(general(a), pivots) {
			m.fail("the matrix is singular: add a multiple of eye(n) to it")
		}
		sides := blas64.General{Rows: a.rows, Cols: x.size / a.rows, Stride: x.size / a.rows, Data: x.data}
		lapack64.Getrs(blas.NoTrans, general(a), sides, pivots)
	}
	return m.results(sound, x)
}

// cholesky reads the lower triangle, and gives the lower factor.
func (m *Machine) cholesky(args []value) value {
	a := m.workingCopy(args[0], "cholesky", true, 1)
	sound := allFinite(a.data)
	if sound {
		if _, ok := lapack64.Potrf(blas64.Symmetric{N: a.rows, Stride: a.rows, Data: a.data, Uplo: blas.Lower}); !ok {
			m.fail("the matrix is not positive definite: add a multiple of eye(n) to it")
		}
	}
	for i := range a.rows {
		clear(a.data[i*a.rows:][i+1 : a.rows])
	}
	return m.results(sound, a)
}
