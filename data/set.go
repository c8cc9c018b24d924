// Package data generates, reads, encodes, scales and splits data sets. It knows nothing of models.
package data

import (
	"slices"

	"sgdtui/internal/kernel/hugepage"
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
	dense := &Set{Features: s.Features, Dense: hugepage.Make[float64](s.Stored()), Targets: s.Targets, Classes: s.Classes}
	for i := range s.Stored() / s.Features {
		s.Bytes.read(dense.Row(i), i)
	}
	return dense
}

// Subset copies the given rows, in the given order, into a new set.
func (s *Set) Subset(rows []int32) *Set {
	sub := &Set{Features: s.Features, Classes: s.Classes, Targets: make([]float64, len(rows))}
	for to, from := range rows {
		sub.Targets[to] = s.Targets[from]
	}
	if s.Bytes != nil {
		sub.Bytes = s.Bytes.holding(hugepage.Make[byte](len(rows) * s.Features))
		for to, from := range rows {
			copy(sub.Bytes.Row(to), s.Bytes.Row(int(from)))
		}
		return sub
	}
	if s.Sparse == nil {
		sub.Dense = hugepage.Make[float64](len(rows) * s.Features)
		for to, from := range rows {
			copy(sub.Row(to), s.Row(int(from)))
		}
		return sub
	}
	start := make([]int, len(rows)+1)
	for to, from := range rows {
		start[to+1] = start[to] + s.Sparse.Start[from+1] - s.Sparse.Start[from]
	}
	stored := start[len(rows)]
	sub.Sparse = &Sparse{Start: start, Index: hugepage.Make[int32](stored), Value: hugepage.Make[float64](stored)}
	for to, from := range rows {
		index, value := s.Sparse.Row(int(from))
		copy(sub.Sparse.Index[start[to]:], index)
		copy(sub.Sparse.Value[start[to]:], value)
	}
	return sub
}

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
	room := rows * len(features)
	for _, j := range s.Index {
		if _, among := slices.BinarySearch(features, j); !among {
			room++
		}
	}
	full := &Sparse{Start: make([]int, 1, rows+1), Index: hugepage.Make[int32](room)[:0], Value: hugepage.Make[float64](room)[:0]}
	for i := range rows {
		index, value := s.Row(i)
		for rest := features; len(index) > 0 || len(rest) > 0; {
			if len(index) == 0 || len(rest) > 0 && rest[0] < index[0] {
				full.Index, full.Value, rest = append(full.Index, rest[0]), append(full.Value, 0), rest[1:]
				continue
			}
			if len(rest) > 0 && rest[0] == index[0] {
				rest = rest[1:]
			}
			full.Index, full.Value, index, value = append(full.Index, index[0]), append(full.Value, value[0]), index[1:], value[1:]
		}
		full.Start = append(full.Start, len(full.Index))
	}
	return full
}

func (s *Set) densify() {
	if s == nil {
		return
	}
	s.Dense = hugepage.Make[float64](s.Rows() * s.Features)
	for i := range s.Rows() {
		index, value := s.Sparse.Row(i)
		for k, j := range index {
			s.Row(i)[j] = value[k]
		}
	}
	s.Sparse = nil
}
