package kernel

// PrefetchSparseRows hints that the entries of rows will soon be read, and later those of
// laterRows, for which it only asks where they start.
func PrefetchSparseRows(x *SparseRows, rows, laterRows []int32) {
	for _, r := range laterRows {
		Prefetch(x.Start[r : r+2])
	}
	for _, r := range rows {
		index, value := x.row(r)
		Prefetch(index)
		Prefetch(value)
	}
}
