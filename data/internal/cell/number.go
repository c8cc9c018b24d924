// Package cell reads what one cell of a file holds: a number, a word, a date or nothing.
package cell

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// Every power of ten up to 10²² is a float64.
var exactPowers = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// ScanNumber reads a finite decimal number at text[start:] and returns where it ends, which is
// start if there is none. The result is correctly rounded: where digits and power of ten are both
// exact, one multiplication or division rounds once, and longer numbers take slower ways.
func ScanNumber(text string, start int, point byte) (x float64, end int) {
	if start >= len(text) {
		return 0, start
	}
	// Signs in data are unpredictable, so they are handled without a branch.
	var minus, plus uint64
	if text[start] == '-' {
		minus = 1
	}
	if text[start] == '+' {
		plus = 1
	}
	first := start + int(minus|plus)
	digits, end := ScanDigits(text, first, 0)
	count, power := end-first, 0
	if end < len(text) && text[end] == point {
		fraction := end + 1
		for end = fraction; ; end += 8 {
			if end+8 > len(text) {
				digits, end = ScanDigits(text, end, digits)
				break
			}
			eight := eightAt(text, end)
			if eight.others() == 0 {
				digits = digits*1e8 + eight.value()
				continue
			}
			length := eight.leading()
			digits, end = digits*wholePowers[length]+eight.first(length).value(), end+length
			break
		}
		count, power = count+end-fraction, fraction-end
	}
	if count == 0 {
		return 0, start
	}
	if end < len(text) && text[end]|0x20 == 'e' {
		var exponent int
		exponent, end = scanExponent(text, end)
		power += exponent
	}
	sign := signs[minus&1]
	switch {
	case count > 19 || power < -22 || power > 22 || digits > 1<<53 && power > 0:
		return roundLongNumber(text, start, end)
	case digits > 1<<53:
		return sign * divideLong(digits, -power), end
	case power <= 0:
		return float64(int64(digits)) / (sign * exactPowers[-power]), end
	default:
		return float64(int64(digits)) * (sign * exactPowers[power]), end
	}
}

var signs = [2]float64{1, -1}

// ScanDigits appends the digits at text[at:] to value. More than 19 may overflow it.
func ScanDigits(text string, at int, value uint64) (digits uint64, end int) {
	for ; at < len(text) && text[at]-'0' <= 9; at++ {
		value = value*10 + uint64(text[at]-'0')
	}
	return value, at
}

// scanExponent reads what follows the "e" at text[at]. With no digits there it reads nothing.
func scanExponent(text string, at int) (exponent, end int) {
	first, sign := at+1, 1
	if first < len(text) && (text[first] == '-' || text[first] == '+') {
		if text[first] == '-' {
			sign = -1
		}
		first++
	}
	digits, end := ScanDigits(text, first, 0)
	switch {
	case end == first:
		return 0, at
	case end-first > 6:
		return math.MaxInt16, end // enough to send the number to strconv
	}
	return sign * int(digits), end
}

// divideLong rounds digits / 10^power once, for the digits of a float64 written in full. It divides
// by 5^power to over 60 bits, and marks a remainder in the last, so that no tie is false.
func divideLong(digits uint64, power int) float64 {
	divisor := powersOfFive[power]
	up, down := bits.LeadingZeros64(digits), bits.LeadingZeros64(divisor)
	digits, divisor = digits<<up, divisor<<down
	quotient, remainder := bits.Div64(digits>>2, digits<<62, divisor)
	exponent := down - up - 62 - power
	return float64(int64(quotient|min(remainder, 1))) * math.Float64frombits(uint64(1023+exponent)<<52)
}

var powersOfFive = func() (powers [len(exactPowers)]uint64) {
	for k, power := 0, uint64(1); k < len(powers); k, power = k+1, 5*power {
		powers[k] = power
	}
	return powers
}()

func roundLongNumber(text string, start, end int) (float64, int) {
	x, err := strconv.ParseFloat(strings.Replace(text[start:end], ",", ".", 1), 64)
	if err != nil {
		return 0, start
	}
	return x, end
}

// ParseNumber reads a cell that is one plain number.
func ParseNumber(cell string, point byte) (float64, bool) {
	x, end := ScanNumber(cell, 0, point)
	return x, end > 0 && end == len(cell)
}

// FormatNumber writes x with all its digits, and a whole number without an exponent.
func FormatNumber(x float64) string {
	if x == math.Trunc(x) && math.Abs(x) < 1e15 {
		return strconv.FormatInt(int64(x), 10)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}
