package picture

import (
	"math"
	"strconv"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
)

// Ticks picks at most so many round values in the range, evenly spaced along the axis.
func (a Axis) Ticks(most int) []float64 {
	choices := a.tickChoices(most, false)
	if len(choices) == 0 {
		return nil
	}
	return choices[0]
}

// tickChoices lists the sets of at most so many ticks, the fullest first. With beyond, each has one more
// past either end, and those some decades apart may start at any decade.
func (a Axis) tickChoices(most int, beyond bool) (choices [][]float64) {
	offer := func(step float64, value func(at float64) float64, from, to float64) {
		first, last := math.Ceil(from/step-1e-9), math.Floor(to/step+1e-9)
		if !(last >= first && last-first < float64(most)) {
			return
		}
		if beyond {
			first, last = first-1, last+1
		}
		var ticks []float64
		for i := range int(last-first) + 1 {
			if v := value((first + float64(i)) * step); beyond || a.Share(v) > -1e-9 && a.Share(v) < 1+1e-9 {
				ticks = append(ticks, v)
			}
		}
		if len(ticks) > 0 {
			choices = append(choices, ticks)
		}
	}
	if !a.Log || a.Max < 2*a.Min {
		decade := math.Pow10(int(math.Floor(math.Log10((a.Max - a.Min) / float64(most+1)))))
		for _, factor := range []float64{1, 2, 5, 10, 20, 50} {
			offer(factor*decade, func(at float64) float64 { return number.Round(at, 14) + 0 }, a.Min, a.Max)
		}
		return choices
	}
	// 1, 2, 5 would be uneven. A short range goes by twos or fours, and a longer one by 1, 3, 10.
	from, to := math.Log10(a.Min), math.Log10(a.Max)
	if middle := math.Ceil((from+to)/2 - 0.51); to-from < 1.5 {
		if to-from < 0.9 {
			offer(math.Log10(2)/2, func(at float64) float64 { return number.Round(math.Pow(10, middle+at), 2) }, from-middle, to-middle)
		}
		for _, factor := range []float64{2, 4} {
			offer(math.Log10(factor), func(at float64) float64 { return number.Round(math.Pow(10, middle+at), 3) }, from-middle, to-middle)
		}
	}
	for _, step := range []float64{0.5, 1, 2, 3, 4, 5, 10, 20, 50, 100, 300} {
		if step >= 1 || to-from < 3.5 {
			offer(step, func(at float64) float64 { return number.Round(math.Pow(10, at), 1) }, from, to)
		}
	}
	for step := 2.0; beyond && step <= 4; step++ {
		for shift := 1.0; shift < step; shift++ {
			offer(step, func(at float64) float64 { return number.Round(math.Pow(10, at+shift), 1) }, from-shift,
				to-shift)
		}
	}
	return choices
}

// tickLabels writes round values with as many digits as they have. In print, small and large ones
// are powers of ten.
func (a Axis) tickLabels(ticks []float64, typeset bool) []string {
	labels, powers := make([]string, len(ticks)), false
	for i, v := range ticks {
		labels[i] = a.tickLabel(v)
		powers = powers || strings.Contains(labels[i], "e")
	}
	for i, v := range ticks {
		if !typeset {
			break
		}
		if powers && v != 0 && !a.Percent {
			mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(number.Round(v, 10), 'e', -1, 64), "e")
			power, _ := strconv.Atoi(exponent)
			labels[i] = strings.TrimPrefix(mantissa+"×10", "1×") + superscripts.Replace(strconv.Itoa(power))
		}
		labels[i] = strings.ReplaceAll(labels[i], "-", "−")
	}
	return labels
}

var superscripts = strings.NewReplacer("-", "⁻", "0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")

func (a Axis) tickLabel(v float64) string {
	const digits = 10
	switch size := math.Abs(v); {
	case a.Percent:
		return format.Digits(100*v, digits) + "%"
	case size >= 1e3 && size < 1e12:
		unit := min(int(math.Log10(size)+1e-9)/3, 3)
		short, whole := format.Digits(v/math.Pow10(3*unit), digits)+" kMG"[unit:unit+1], strconv.FormatFloat(v, 'f', 0, 64)
		if len(short) <= len(whole) || v != math.Round(v) {
			return short
		}
		return whole
	}
	return format.Digits(v, digits)
}
