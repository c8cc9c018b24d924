package styled

import (
	"strings"

	"sgdtui/internal/format"
)

// Product writes one out, with a negative second factor in brackets.
func Product(first, second float64, digits int) string {
	if second < 0 {
		return format.Digits(first, digits) + "·(" + format.Digits(second, digits) + ")"
	}
	return format.Digits(first, digits) + "·" + format.Digits(second, digits)
}

// Sum joins terms, and subtracts the negative ones.
func Sum(terms []string) string { return strings.ReplaceAll(strings.Join(terms, " + "), "+ -", "− ") }
