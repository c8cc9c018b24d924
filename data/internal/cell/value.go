package cell

import (
	"math"
	"strconv"
	"strings"
)

// IsDigits says whether a cell holds nothing else.
func IsDigits(cell string) bool { return strings.Trim(cell, "0123456789") == "" }

// IsCode knows digits that keep their leading zeros.
func IsCode(cell string) bool { return len(cell) > 1 && cell[0] == '0' && IsDigits(cell) }

// Plain reads a cell that is a bare number and no code, or missing, which gives NaN.
func Plain(cell string, point byte) (x float64, plain bool) {
	if x, ok := ParseNumber(cell, point); ok {
		return x, !IsCode(cell)
	}
	return math.NaN(), IsMissing(cell)
}

// ParseValue is ParseWritten with true as 1 and false as 0. Unless points is set, 24% is 0.24.
func ParseValue(cell string, point byte, points bool) (float64, bool) {
	x, ok := ParseWritten(cell, point)
	switch {
	case ok && !points && strings.Contains(cell, "%"):
		// Dividing would round twice, and could miss the number that a workbook holds.
		return ParseNumber(strconv.FormatFloat(x, 'f', -1, 64)+"e-2", '.')
	case strings.EqualFold(cell, "true"):
		return 1, true
	}
	return x, ok || strings.EqualFold(cell, "false")
}

// Value is ParseValue under either decimal mark.
func Value(cell string) (float64, bool) {
	if x, ok := ParseValue(cell, '.', false); ok {
		return x, true
	}
	return ParseValue(cell, ',', false)
}

// IsTruth says whether a cell is true or false, or the 1 or 0 that programs write for them.
func IsTruth(cell string) bool {
	key := WholeKey(cell)
	return key == "0" || key == "1" || strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false")
}

// ValueKey is the same for all spellings of one number. Codes too long for a float keep their own.
func ValueKey(cell string) string {
	if x, ok := Value(cell); ok && math.Abs(x) < 1<<53 {
		return FormatNumber(x)
	}
	return cell
}

// WholeKey is the same only for spellings that nobody means to differ, as 1, +1 and 1.0.
func WholeKey(cell string) string {
	if x, plain := Plain(cell, '.'); plain && x == math.Trunc(x) {
		return ValueKey(cell)
	}
	return cell
}
