// Package data turns a file, or the name of a built-in set, into numbers to train on. It knows nothing of models.
//
// [Load] reads delimited text, xlsx, LIBSVM or IDX, as its [Options] say, and gives a [Split]: the training,
// validation and test rows, each a [Set]. The split's [Report] says what was guessed, and which option overrules
// each guess. Its [Encoding] can be saved as JSON, and prepares new rows as the training rows were prepared.
package data

import (
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/internal/kernel/hugepage"
	"sgdtui/internal/sample"
)

// Set is a table of feature rows with one target each. Exactly one of Dense, Sparse and Bytes
// holds the features. A Set is shared between goroutines and must not be changed once built.
type Set struct {
	Features int
	Dense    []float64 // rows × Features, row by row
	Sparse   *Sparse
	Bytes    *Bytes    // only where [Options.KeepBytes] asks for it
	Targets  []float64 // an index into Classes, or the value to regress on
	Classes  []string  // nil for regression
}

// Sparse holds rows in compressed form: row i is Index and Value from Start[i] to Start[i+1].
// Within a row the indices count from 0 and strictly increase.
type Sparse struct {
	Start []int
	Index []int32
	Value []float64
}

// Rows is the number of samples. A nil Set has none.
func (s *Set) Rows() int {
	if s == nil {
		return 0
	}
	return len(s.Targets)
}

// Row returns the features of row i of a set that is not sparse. It copies them only from Bytes.
func (s *Set) Row(i int) []float64 {
	if s.Bytes != nil {
		row := make([]float64, s.Features)
		s.Bytes.read(row, i)
		return row
	}
	return s.Dense[i*s.Features : (i+1)*s.Features]
}

// Row returns the non-zeros of row i, without copying.
func (s *Sparse) Row(i int) (index []int32, value []float64) {
	from, to := s.Start[i], s.Start[i+1]
	return s.Index[from:to], s.Value[from:to]
}

// Stored is the number of feature values held: every cell of a dense set, the non-zeros of a sparse one.
func (s *Set) Stored() int {
	if s.Sparse != nil {
		return s.Sparse.Start[s.Rows()] - s.Sparse.Start[0]
	}
	if s.Bytes != nil {
		return len(s.Bytes.Values)
	}
	return len(s.Dense)
}

// WithoutBytes is the set itself, or a dense copy if it has Bytes.
func (s *Set) WithoutBytes() *Set {
	if s.Bytes == nil {
		return s
	}
	dense := *s
	dense.Dense, dense.Bytes = hugepage.Make[float64](s.Stored()), nil
	for i := range s.Stored() / s.Features {
		s.Bytes.read(dense.Row(i), i)
	}
	return &dense
}

// Gather sets x to the given rows' features, row by row and with their zeros, and y to their targets.
func (s *Set) Gather(x, y []float64, rows []int32) {
	kernel.GatherRows(y, s.Targets, rows, 1)
	switch {
	case s.Bytes != nil:
		for i, row := range rows {
			s.Bytes.read(x[i*s.Features:], int(row))
		}
	case s.Sparse != nil:
		clear(x)
		for i, row := range rows {
			index, value := s.Sparse.Row(int(row))
			for k, j := range index {
				x[i*s.Features+int(j)] = value[k]
			}
		}
	default:
		kernel.GatherRows(x, s.Dense, rows, s.Features)
	}
}

// Subset copies the given rows, in the given order, into a new set.
func (s *Set) Subset(rows []int32) *Set { return s.subset(rows, false) }

// keeping is Subset for rows in increasing order. It consumes s, so that no second matrix is made.
func (s *Set) keeping(rows []int32) *Set {
	if len(rows) == s.Rows() {
		return s
	}
	return s.subset(rows, true)
}

func (s *Set) subset(rows []int32, inPlace bool) *Set {
	sub := &Set{Features: s.Features, Classes: s.Classes, Targets: pick(s.Targets, rows)}
	switch {
	case s.Bytes != nil:
		sub.Bytes = &Bytes{pickRows(s.Bytes.Values, rows, s.Features, inPlace), s.Bytes.Shift, s.Bytes.Divisor}
	case s.Sparse != nil:
		start := make([]int, len(rows)+1)
		for to, from := range rows {
			start[to+1] = start[to] + s.Sparse.Start[from+1] - s.Sparse.Start[from]
		}
		stored := start[len(rows)]
		sub.Sparse = &Sparse{start, room(s.Sparse.Index, stored, inPlace), room(s.Sparse.Value, stored, inPlace)}
		for to, from := range rows {
			index, value := s.Sparse.Row(int(from))
			copy(sub.Sparse.Index[start[to]:], index)
			copy(sub.Sparse.Value[start[to]:], value)
		}
	default:
		sub.Dense = pickRows(s.Dense, rows, s.Features, inPlace)
	}
	return sub
}

type element interface{ float64 | int32 | byte }

// room is for n values: new, or else at the front of the old ones.
func room[T element](old []T, n int, inPlace bool) []T {
	if inPlace {
		return old[:n:n]
	}
	return hugepage.Make[T](n)
}

func pickRows[T element](matrix []T, rows []int32, width int, inPlace bool) []T {
	picked := room(matrix, len(rows)*width, inPlace)
	for to, from := range rows {
		copy(picked[to*width:], matrix[int(from)*width:][:width])
	}
	return picked
}

func pick[T element](values []T, places []int32) []T { return pickRows(values, places, 1, false) }

// storedIn lists, in order, the features that either of two rows has.
func (s *Sparse) storedIn(a, b int) []int32 {
	first, _ := s.Row(a)
	second, _ := s.Row(b)
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(first, second))))
}

func (s *Sparse) at(row int, feature int32) float64 {
	index, value := s.Row(row)
	if k, stored := slices.BinarySearch(index, feature); stored {
		return value[k]
	}
	return 0
}

// storing gives the rows with a place for each of the features, which are in order, even where it is 0.
func (s *Sparse) storing(features []int32) *Sparse {
	rows := len(s.Start) - 1
	stored := rows * len(features)
	for _, j := range s.Index {
		if _, among := slices.BinarySearch(features, j); !among {
			stored++
		}
	}
	full := &Sparse{make([]int, 1, rows+1), hugepage.Make[int32](stored)[:0], hugepage.Make[float64](stored)[:0]}
	for i := range rows {
		index, value := s.Row(i)
		for rest := features; len(index) > 0 || len(rest) > 0; {
			if len(index) == 0 || len(rest) > 0 && rest[0] < index[0] {
				full.Index, full.Value = append(full.Index, rest[0]), append(full.Value, 0)
				rest = rest[1:]
				continue
			}
			if len(rest) > 0 && rest[0] == index[0] {
				rest = rest[1:]
			}
			full.Index, full.Value = append(full.Index, index[0]), append(full.Value, value[0])
			index, value = index[1:], value[1:]
		}
		full.Start = append(full.Start, len(full.Index))
	}
	return full
}

func (s *Set) densify() {
	if s == nil || s.Sparse == nil {
		return
	}
	s.Dense = hugepage.Make[float64](s.Rows() * s.Features)
	s.Gather(s.Dense, make([]float64, s.Rows()), sample.Sequence(s.Rows()))
	s.Sparse = nil
}
