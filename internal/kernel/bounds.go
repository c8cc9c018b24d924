package kernel

// span returns the n entries of s from first on. Unlike slicing, it never reaches into spare capacity.
func span[T Float](s []T, first, n int) []T {
	return s[:len(s):len(s)][first:][:n]
}

// rowOf returns row i of a matrix with n columns.
func rowOf[T Float](matrix []T, i, n int) []T { return span(matrix, i*n, n) }

// startRow sets row to bias, or to zero if there is no bias.
func startRow[T Float](row, bias []T) {
	if len(bias) == 0 {
		clear(row)
		return
	}
	copy(row, span(bias, 0, len(row)))
}

// panicOutside is where the assembly goes when a row number lies outside its matrix.
//
//nolint:unused // Only the assembly refers to it.
func panicOutside() { panic("kernel: row number out of range") }
