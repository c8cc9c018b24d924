package format

import (
	"strconv"
)

// Exact is the shortest text that reads back as exactly x.
func Exact(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }
