package kernel

// ShiftRows sets the m×n matrix y to x less the largest entry of each row. y may be x.
// A NaN stays, and may spread along its row.
func ShiftRows(y, x []float64, m, n int) { shiftRows(y, x, m, n) }

func shiftRowsGo(y, x []float64, m, n int) {
	for i := 0; i < m && n > 0; i++ {
		from, to := rowOf(x, i, n), rowOf(y, i, n)
		top := from[0]
		for _, v := range from {
			top = max(top, v)
		}
		for j, v := range from {
			to[j] = v - top
		}
	}
}

// NormalizeRows sets the m×n matrix y to x with each row divided by its sum. y may be x.
// After ShiftRows and Exp, that completes a softmax.
func NormalizeRows(y, x []float64, m, n int) { normalizeRows(y, x, m, n) }

func normalizeRowsGo(y, x []float64, m, n int) {
	for i := range m {
		row := rowOf(x, i, n)
		scaleToGo(rowOf(y, i, n), 1/sumGo(row), row)
	}
}
