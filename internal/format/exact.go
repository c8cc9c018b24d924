package format

import (
	"strconv"
	"strings"
)

// Exact is the shortest text that reads back as exactly x.
func Exact(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

// Choices lists alternatives, as in "a, b or c".
func Choices(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + " or " + items[last]
}
