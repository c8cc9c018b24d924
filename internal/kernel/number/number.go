// Package number holds the few things about numbers that packages at every level need.
package number

import (
	"math"
	"slices"
	"strconv"
)

// IsFinite reports whether x is neither NaN nor infinite.
func IsFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// Round is x to the given number of significant decimal digits.
func Round(x float64, digits int) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
	return x
}

// Wrap is the place that counting to i reaches among so many, going round either way.
func Wrap(i, count int) int { return (i%count + count) % count }

// absentBits is a NaN that arithmetic never makes, so that "does not apply" and "not a number"
// stay apart.
const absentBits = 0x7FF8_0000_0AB5_E171

// Absent is the value of a column that does not apply.
func Absent() float64 { return math.Float64frombits(absentBits) }

// IsAbsent reports whether x stands for a value that does not apply.
func IsAbsent(x float64) bool { return math.Float64bits(x) == absentBits }

// Median is the middle of one or more values, or the mean of the middle two. Some may be infinite.
func Median(values []float64) float64 { return Quantile(slices.Sorted(slices.Values(values)), 0.5) }

// Quantile interpolates between sorted values, as NumPy's does by default.
func Quantile(sorted []float64, share float64) float64 {
	whole, part := math.Modf(share * float64(len(sorted)-1))
	low := sorted[int(whole)]
	if part == 0 || sorted[int(whole)+1] == low {
		return low
	}
	return low + part*(sorted[int(whole)+1]-low)
}
