package data

import "sgdtui/internal/kernel"

// Gather sets x to the given rows' features, row by row and with their zeros, and y to their targets.
func (s *Set) Gather(x, y []float64, rows []int32) {
	kernel.GatherRows(y, s.Targets, rows, 1)
	if s.Bytes != nil {
		for i, row := range rows {
			s.Bytes.read(x[i*s.Features:], int(row))
		}
		return
	}
	if s.Sparse == nil {
		kernel.GatherRows(x, s.Dense, rows, s.Features)
		return
	}
	clear(x)
	for i, row := range rows {
		index, value := s.Sparse.Row(int(row))
		for k, j := range index {
			x[i*s.Features+int(j)] = value[k]
		}
	}
}
