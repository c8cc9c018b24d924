// Package format writes numbers and text for people to read.
package format

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"sgdtui/internal/kernel/number"
)

// None stands for a value that does not apply.
const None = "–"

// Exact is the shortest text that reads back as exactly x.
func Exact(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

// Number shows x to three significant digits, in at most nine columns.
func Number(x float64) string { return Digits(x, 3) }

// Digits shows x to the given number of significant digits, with no zeros after the last.
func Digits(x float64, digits int) string {
	size := math.Abs(x)
	switch {
	case number.IsAbsent(x):
		return None
	case !number.IsFinite(x):
		return strings.TrimPrefix(Exact(x), "+")
	case x == 0:
		return "0"
	case size >= 1e-3 && size < 1e6:
		return strconv.FormatFloat(number.Round(x, digits), 'f', -1, 64)
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', digits-1, 64), "e")
	if strings.Contains(mantissa, ".") {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	power, _ := strconv.Atoi(exponent)
	return mantissa + "e" + strconv.Itoa(power)
}

// Padded is Digits with those zeros kept, for a column in which every number has one precision.
func Padded(x float64, digits int) string {
	if x == 0 || !number.IsFinite(x) {
		return Digits(x, digits)
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', digits-1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	if power < -3 || power >= 6 {
		return mantissa + "e" + strconv.Itoa(power)
	}
	return strconv.FormatFloat(number.Round(x, digits), 'f', max(digits-1-power, 0), 64)
}

// Count shows a whole number with commas between thousands.
func Count[N int | int64 | float64](n N) string {
	if number.IsAbsent(float64(n)) {
		return None
	}
	text := strconv.FormatInt(int64(n), 10)
	for at := len(text) - 3; at > 0 && text[at-1] != '-'; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}

// Short shows a large number as 20k or 1.5M.
func Short(x float64) string { return Prefixed(x, 3) }

// Prefixed is Short with the given number of significant digits.
func Prefixed(x float64, digits int) string {
	if size := math.Abs(x); size >= 1e3 && size < 1e12 {
		unit := min(int(math.Log10(size)+1e-9)/3, 3)
		return Digits(x/math.Pow10(3*unit), digits) + " kMG"[unit:unit+1]
	}
	return Digits(x, digits)
}

// Percent shows a share from 0 to 1.
func Percent(share float64) string {
	if math.IsNaN(share) {
		return Number(share)
	}
	return strconv.FormatFloat(100*share, 'f', 1, 64) + "%"
}

// Counted gives "1 row" or "3 rows".
func Counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Count(n) + " " + noun + "s"
}

var plainWord = regexp.MustCompile(`^[\w./-]+$`)

// ShellWord makes any text one word for a POSIX shell.
func ShellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// List joins items as a sentence does: "a, b and c", with the given last word.
func List(items []string, conjunction string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}
