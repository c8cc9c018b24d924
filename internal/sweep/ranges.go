package sweep

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/samplemv"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/solvers"
)

// ranges are one lane's axes that are searched with points. Steps have a search of their own.
func (g Grid) ranges() Grid {
	return slices.DeleteFunc(slices.Clone(g), func(a Axis) bool { return a.Range == nil || a.Key == "step" })
}

// pointsFor is how many points a method with a step tries in so many ranges. Each needs a search for its step.
func pointsFor(ranges int) int { return 4 + 4*ranges }

// scatter gives the settings at up to count points of a scrambled Halton sequence over the ranges. Points
// that round to the same values count once. The first has the defaults of ranges that were made up round them.
func (g Grid) scatter(settings solvers.Settings, count int) (variants []solvers.Settings) {
	if len(g) == 0 {
		return []solvers.Settings{settings}
	}
	const spare = 4 // times the points, to make up for those that round alike
	shares := mat.NewDense(spare*count, len(g), nil)
	samplemv.Halton{Kind: samplemv.Owen, Q: distmv.NewUnitUniform(len(g), nil), Src: rand.NewPCG(1, 1)}.Sample(shares)
	seen := map[string]bool{}
	for point := 0; point < spare*count && len(variants) < count; point++ {
		variant := settings
		for i, axis := range g {
			option, _ := settings.Method().Option(axis.Key)
			x := valueAt(shares.At(point, i), axis.Range[0], axis.Range[1], option.Numbers.Whole)
			value := format.Exact(x)
			if point == 0 && axis.usual != "" {
				value = axis.usual
			}
			variant, _ = variant.With(axis.Key, value) // it takes both ends, and so all between
		}
		if !seen[variant.String()] {
			variants = append(variants, variant)
			seen[variant.String()] = true
		}
	}
	return variants
}

// valueAt is the number at a share of the way through a range, rounded so that it is easy to cite. The scale
// is that of log x or of log(1 − x), as suits a momentum, whichever spans more; and even if neither spans a decade.
func valueAt(share, low, high float64, whole bool) float64 {
	const decade = 10 - 1e-9
	growth, approach := 0.0, 0.0
	if low > 0 {
		growth = high / low
	}
	if low >= 0 && high < 1 {
		approach = (1 - low) / (1 - high)
	}
	var x float64
	switch {
	case growth >= max(approach, decade):
		x = number.Round(low*math.Pow(growth, share), 3)
	case approach >= decade:
		x = number.Round(1-number.Round((1-low)/math.Pow(approach, share), 2), 15)
	case whole: // the ends get as wide a share as the numbers between them
		x = math.Floor(low + share*(high-low+1))
	default:
		unit := math.Pow10(int(math.Floor(math.Log10(high-low))) - 2)
		x = number.Round(unit*math.Round((low+share*(high-low))/unit), 15)
	}
	if whole {
		x = math.Round(x)
	}
	return min(max(x, low), high)
}

// ownRangeFactor is how far a range that the sweep makes up reaches, each way from the default.
const ownRangeFactor = 8

// withOwnRanges adds a range round the default of each of the method's own numbers that is still open.
// A method with no step spends its runs there.
func (g Grid) withOwnRanges(settings solvers.Settings) Grid {
	for _, option := range settings.Method().Options {
		usual := settings.Number(option.Name)
		if option.IsCommon() || option.Numbers == nil || !(usual > 0) || settings.IsSet(option.Name) ||
			g.has(option.Name) {
			continue
		}
		low, high := scaledDefault(option, usual, 1.0/ownRangeFactor), scaledDefault(option, usual, ownRangeFactor)
		if low < high {
			g = append(g, Axis{Key: option.Name, Range: []float64{low, high}, usual: option.Default})
		}
	}
	return g
}

// scaledDefault multiplies a default by a factor, or by as much of it as the option takes. A default from a half to
// below 1 is taken for a momentum, whose distance from 1 is divided instead.
func scaledDefault(option solvers.Option, usual, factor float64) float64 {
	const tries = 4 // by then the factor is under 1.3
	for range tries {
		x := usual * factor
		if usual >= 0.5 && usual < 1 {
			x = max(1-(1-usual)/factor, 0)
		}
		if option.Numbers.Whole {
			x = math.Round(x)
		}
		if option.Numbers.Contains(x) {
			return x
		}
		factor = math.Sqrt(factor)
	}
	return usual
}
