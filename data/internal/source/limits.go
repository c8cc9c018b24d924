package source

import "fmt"

// Limits on what is loaded. Each is checked before the memory that it guards is taken.
const (
	maxBytes    int64 = 4 << 30 // of one file, once inflated
	maxValues         = 1 << 30 // feature values held: 8 GiB of float64
	maxRows           = 1 << 27
	MaxFeatures       = 1 << 26
	MaxColumns        = 1 << 20

	// A compressed file may grow to freeInflation bytes, and past that to maxInflation times its
	// size. Under gzip a run of one byte shrinks 200 to 1,000 times, far more than real data.
	freeInflation = 256 << 20
	maxInflation  = 100
)

// InflationLimit is the most bytes that the given compressed bytes may become.
func InflationLimit(compressed int64) int64 {
	return min(maxBytes, max(freeInflation, maxInflation*compressed))
}

// CheckSize refuses a matrix past the limits. Its counts are floats so that no product overflows.
func CheckSize(rows, perRow float64) error {
	switch {
	case rows > maxRows:
		return fmt.Errorf("%.0f rows pass the limit of %d; use fewer", rows, maxRows)
	case rows*perRow > maxValues:
		return fmt.Errorf("%.0f rows of %.0f values pass the limit of %d values (8 GiB); use fewer",
			rows, perRow, maxValues)
	}
	return nil
}
