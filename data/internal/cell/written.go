package cell

import (
	"regexp"
	"strings"
)

// Numbers with their thousands set apart, by decimal mark. Groups of two are Indian usage.
var groupedNumber = map[byte]*regexp.Regexp{
	'.': regexp.MustCompile(`^[-+]?[1-9]\d{0,2}((,\d\d)*(,\d{3})+|([ '’]\d{3})+)(\.\d*)?$`),
	',': regexp.MustCompile(`^[-+]?[1-9]\d{0,2}((\.\d{3})+|([ '’]\d{3})+)(,\d*)?$`),
}

// ParseWritten reads a tidy cell as people write numbers: with thousands marks, a currency or
// percent sign (which is dropped), and a minus that is typographic, trailing or a pair of brackets.
func ParseWritten(cell string, point byte) (float64, bool) {
	const units = "$€£¥₹₽% "
	if x, ok := ParseNumber(cell, point); ok || !strings.ContainsAny(cell, "0123456789") {
		return x, ok
	}
	cell, sign := strings.Trim(strings.ReplaceAll(cell, "−", "-"), units), ""
	switch last := len(cell) - 1; {
	case cell[0] == '(' && cell[last] == ')':
		cell, sign = cell[1:last], "-"
	case cell[0] == '-':
		cell, sign = cell[1:], "-"
	case cell[last] == '-' && strings.IndexByte(cell, point) >= 0: // "5-" may be a grade
		cell, sign = cell[:last], "-"
	}
	cell = sign + strings.Trim(cell, units)
	if groupedNumber[point].MatchString(cell) {
		cell = strings.Map(func(r rune) rune {
			if r != rune(point) && strings.ContainsRune(",. '’", r) {
				return -1
			}
			return r
		}, cell)
	}
	return ParseNumber(cell, point)
}

// IsNumber says whether a tidy cell is a number under either decimal mark.
func IsNumber(cell string) bool {
	_, ok := ParseWritten(cell, '.')
	if !ok {
		_, ok = ParseWritten(cell, ',')
	}
	return ok
}

// MarkVote counts the cells that are numbers under one decimal mark only.
type MarkVote struct{ point, comma int }

// Add counts a cell that occurs the given number of times.
func (v *MarkVote) Add(cell string, times int) {
	_, withPoint := ParseWritten(cell, '.')
	_, withComma := ParseWritten(cell, ',')
	switch {
	case withPoint && !withComma:
		v.point += times
	case withComma && !withPoint:
		v.comma += times
	}
}

// Winner is the decimal mark, or 0 if no cell shows it.
func (v MarkVote) Winner() byte {
	switch {
	case v.comma > v.point:
		return ','
	case v.point > 0:
		return '.'
	}
	return 0
}
