package engine

import (
	"fmt"

	"sgdtui/solvers/internal/sample"
)

// Sampling is the order in which samples are read.
type Sampling string

// The kinds of sampling. The zero value means Uniform.
const (
	Uniform Sampling = "uniform" // with replacement, as the theory assumes
	Shuffle Sampling = "shuffle" // a new permutation each epoch
	Cyclic  Sampling = "cyclic"  // in order, wrapping round
)

var orders = map[Sampling]sample.Order{"": sample.Uniform, Uniform: sample.Uniform, Shuffle: sample.Shuffle, Cyclic: sample.Cyclic}

// Check says what is wrong with the name, if anything.
func (s Sampling) Check() error {
	if _, ok := orders[s]; !ok {
		return fmt.Errorf("sampling cannot be %q: choose uniform, shuffle or cyclic", string(s))
	}
	return nil
}

// SpreadRows picks count of the rows 0 … samples−1 at random, in order, and always the same ones.
func SpreadRows(samples, count int) []int32 { return sample.Spread(samples, count) }
