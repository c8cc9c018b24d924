package study

import (
	"math"
	"slices"

	"sgdtui/internal/picture"
	"sgdtui/themes"
)

// scoredRatio is where the area under a profile ends, as in AlgoPerf. A method that takes this many times the
// least work gets no more for a problem than one that fails.
const scoredRatio = 4

// Profile is one method's work on each problem over the least that any method needed there: +Inf where it did not
// reach the target. Dolan and Moré's profile is the share of the ratios that are at most τ.
type Profile struct {
	Lane   int
	Name   string
	Ratios []float64
}

// ratios divides the methods' work on one problem by the least.
func ratios(work []float64) []float64 {
	least, divided := slices.Min(work), make([]float64, len(work))
	for i, x := range work {
		switch {
		case math.IsInf(x, 1):
			divided[i] = x
		case x == least: // which is 0 where the start meets the target
			divided[i] = 1
		default:
			divided[i] = x / least
		}
	}
	return divided
}

// Within counts the problems with a ratio of at most tau.
func (p Profile) Within(tau float64) (count int) {
	for _, ratio := range p.Ratios {
		if ratio <= tau {
			count++
		}
	}
	return count
}

// Solved counts the problems on which the method reached the target.
func (p Profile) Solved() int { return p.Within(math.MaxFloat64) }

// Wins counts the problems on which no method needed less.
func (p Profile) Wins() int { return p.Within(1) }

// Score is the area under the profile from τ = 1 to [scoredRatio], as a share of the most that it can be.
func (p Profile) Score() float64 {
	area := 0.0
	for _, ratio := range p.Ratios {
		area += max(scoredRatio-ratio, 0)
	}
	return area / (scoredRatio - 1) / float64(len(p.Ratios))
}

// ProfilePanel draws the profiles, to a little beyond their last step.
func ProfilePanel(profiles []Profile, theme *themes.Theme) *picture.Panel {
	end := float64(scoredRatio)
	for _, p := range profiles {
		for _, ratio := range p.Ratios {
			if !math.IsInf(ratio, 1) {
				end = max(end, math.Pow(ratio, 1.05))
			}
		}
	}
	panel := &picture.Panel{
		X:   picture.Axis{Min: 1, Max: end, Log: true, Label: "τ, work over the least"},
		Y:   picture.Axis{Min: -0.02, Max: 1.02, Percent: true, Label: "problems solved within τ"},
		Raw: true,
	}
	for _, p := range profiles {
		curve := picture.Curve{Label: p.Name}
		curve.Color, curve.Marker = theme.Lane(p.Lane - 1)
		corner := func(tau float64, count int) {
			curve.X, curve.Y = append(curve.X, tau), append(curve.Y, float64(count)/float64(len(p.Ratios)))
		}
		corner(1, p.Wins())
		for i, ratio := range slices.Sorted(slices.Values(p.Ratios)) {
			if ratio > 1 && ratio < end {
				corner(ratio, i)
				corner(ratio, i+1)
			}
		}
		corner(end, p.Solved())
		panel.Curves = append(panel.Curves, curve)
	}
	return panel
}
