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

// ladder is round values at even steps over a span.
type ladder struct {
	Span
	step  float64
	value func(at float64) float64
}

// tickChoices lists the sets of at most so many ticks, the fullest first. With beyond, each has one more
// past either end, and those some decades apart may start at any decade.
func (a Axis) tickChoices(most int, beyond bool) (choices [][]float64) {
	for _, l := range a.ladders(most, beyond) {
		first, last := math.Ceil(l.Min/l.step-1e-9), math.Floor(l.Max/l.step+1e-9)
		if !(last >= first && last-first < float64(most)) {
			continue
		}
		if beyond {
			first, last = first-1, last+1
		}
		var ticks []float64
		for i := range int(last-first) + 1 {
			v := l.value((first + float64(i)) * l.step)
			if beyond || (Span{0, 1}).Padded(1e-9).Holds(a.Share(v)) {
				ticks = append(ticks, v)
			}
		}
		if len(ticks) > 0 {
			choices = append(choices, ticks)
		}
	}
	return choices
}

// 1, 2, 5 would be uneven on a log axis. Up to so many decades it may go by √2, by twos or fours, and by 1, 3, 10.
const mostDecadesByRoots, mostDecadesByTwos, mostDecadesByThrees = 0.9, 1.5, 3.5

// ladders lists the spacings that suit the range, the finest first.
func (a Axis) ladders(most int, anyDecade bool) (ladders []ladder) {
	if !a.Log || a.Max < 2*a.Min {
		decade := decadeOf(a.Length() / float64(most+1))
		for _, factor := range []float64{1, 2, 5, 10, 20, 50} {
			round := func(at float64) float64 { return number.Round(at, 14) + 0 } // adding 0 mends −0
			ladders = append(ladders, ladder{a.Span, factor * decade, round})
		}
		return ladders
	}
	decades := Span{math.Log10(a.Min), math.Log10(a.Max)}
	add := func(step, origin float64, digits int) {
		power := func(at float64) float64 { return number.Round(math.Pow(10, origin+at), digits) }
		ladders = append(ladders, ladder{Span{decades.Min - origin, decades.Max - origin}, step, power})
	}
	if decades.Length() < mostDecadesByTwos {
		origin := math.Ceil(decades.At(0.5) - 0.51) // the decade nearest to the middle
		if a.Min == 1 {                             // an axis of ratios is read from 1
			origin = 0
		}
		if decades.Length() < mostDecadesByRoots {
			add(math.Log10(math.Sqrt2), origin, 2)
		}
		add(math.Log10(2), origin, 3)
		add(math.Log10(4), origin, 3)
	}
	if decades.Length() < mostDecadesByThrees {
		add(0.5, 0, 1)
	}
	for _, step := range []float64{1, 2, 3, 4, 5, 10, 20, 50, 100, 300} {
		add(step, 0, 1)
	}
	for step := 2.0; anyDecade && step <= 4; step++ {
		for origin := 1.0; origin < step; origin++ {
			add(step, origin, 1)
		}
	}
	return ladders
}

// tickDigits is more than any tick has, and fewer than show rounding.
const tickDigits = 10

// tickLabels writes round values with as many digits as they have. In print, small and large ones
// are powers of ten.
func (a Axis) tickLabels(ticks []float64, inPrint bool) []string {
	labels, powers := make([]string, len(ticks)), false
	for i, v := range ticks {
		labels[i] = a.tickLabel(v)
		powers = powers || strings.Contains(labels[i], "e")
	}
	if !inPrint {
		return labels
	}
	for i, v := range ticks {
		if powers && v != 0 && !a.Percent {
			labels[i] = asPower(v)
		}
		labels[i] = strings.ReplaceAll(labels[i], "-", "−")
	}
	return labels
}

var superscripts = strings.NewReplacer(
	"-", "⁻", "0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")

func asPower(v float64) string {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(number.Round(v, tickDigits), 'e', -1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	return strings.TrimPrefix(mantissa+"×10", "1×") + superscripts.Replace(strconv.Itoa(power))
}

func (a Axis) tickLabel(v float64) string {
	if a.Percent {
		return format.Digits(100*v, tickDigits) + "%"
	}
	return format.Prefixed(v, tickDigits)
}
