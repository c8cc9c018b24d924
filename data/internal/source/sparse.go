package source

// Sparse is compressed rows as a reader or generator hands them over. It converts to a data.Sparse.
type Sparse struct {
	Start []int
	Index []int32
	Value []float64
}
