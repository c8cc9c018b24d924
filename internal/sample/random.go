package sample

import (
	"math/bits"
	"math/rand/v2"
	"slices"
)

// Use is what a source of randomness serves. Each has its own, so that one never disturbs another.
type Use uint64

// The uses.
const (
	Rows    Use = iota + 1
	Choices     // every random choice but rows
	OwnRows     // rows drawn by a distribution of the method's own
	Noise       // that is added to a function with no data
	Weights     // the start of a problem file
)

// NewSource mixes the seed first, since neighbouring PCG states start out alike.
func NewSource(seed uint64, use Use) rand.PCG {
	mixer := rand.NewPCG(seed, uint64(use))
	mixer.Uint64()
	return *rand.NewPCG(mixer.Uint64(), mixer.Uint64())
}

// Below turns a random word into one of 0 … n−1. Its bias, under n/2⁶⁴, is far below rounding error.
// Taking the source instead would keep it from being inlined.
func Below(random uint64, n int) int {
	high, _ := bits.Mul64(random, uint64(n))
	return int(high)
}

// WithoutReplacement moves a random one of items[taken:] to items[taken] and returns it.
func WithoutReplacement(random uint64, items []int32, taken int) int32 {
	pick := taken + Below(random, len(items)-taken)
	items[taken], items[pick] = items[pick], items[taken]
	return items[taken]
}

// Sequence is 0 … n−1.
func Sequence(n int) []int32 {
	items := make([]int32, n)
	for i := range items {
		items[i] = int32(i)
	}
	return items
}

// Spread picks count of the rows 0 … samples−1 at random, in order, and always the same ones.
func Spread(samples, count int) []int32 {
	rows, source := Sequence(samples), NewSource(0, Choices)
	if count >= samples {
		return rows
	}
	for i := range count {
		WithoutReplacement(source.Uint64(), rows, i)
	}
	return slices.Sorted(slices.Values(rows[:count]))
}
