package objective

import (
	"errors"
	"fmt"
	"math"
	"math/bits"

	"sgdtui/internal/kernel"
)

// Batch is some rows, and what each counts for in their mean: (1/b) Σ Weights[i]·uᵢ over i in Rows.
type Batch struct {
	Rows []int32
	// Weights has 1/(n·pᵢ) for every sample, by its row number, where row i is drawn with
	// probability pᵢ. It never changes. Nil stands for ones, and is faster.
	Weights []float64
}

// AppendWeights appends the weight of each of the rows to dst, in their order. The batch must have weights.
func (b Batch) AppendWeights(dst []float64) []float64 {
	for _, row := range b.Rows {
		dst = append(dst, b.Weights[row])
	}
	return dst
}

// Distribution draws rows with unequal probabilities pᵢ, by Walker's alias method. It never changes.
type Distribution struct {
	weights []float64
	slots   []slot
}

// slot is an n-th of the probability. Its own row has the share kept of it, and alias the rest.
type slot struct {
	kept  float64
	alias int32
}

// NewDistribution draws each row in proportion to its size. All must be above 0, since no weight
// makes up for a row that is never drawn.
func NewDistribution(sizes []float64) (*Distribution, error) {
	for row, size := range sizes {
		if !(size > 0) || math.IsInf(size, 1) {
			return nil, fmt.Errorf("row %d has %v, and each needs a finite number above 0 for an unbiased mean",
				row, size)
		}
	}
	mean := kernel.Sum(sizes) / float64(len(sizes))
	d := &Distribution{make([]float64, len(sizes)), make([]slot, len(sizes))}
	var light, heavy []int32
	for row, size := range sizes {
		d.weights[row], d.slots[row] = mean/size, slot{size / mean, int32(row)}
		if math.IsInf(d.weights[row], 1) {
			return nil, errors.New("the rows' numbers are too large, or too far apart, to be probabilities")
		}
		if size < mean {
			light = append(light, int32(row))
		} else {
			heavy = append(heavy, int32(row))
		}
	}
	// A heavy row fills up each light one's slot, until it is light itself.
	for i := 0; i < len(light) && len(heavy) > 0; i++ {
		taker, giver := &d.slots[light[i]], &d.slots[heavy[0]]
		taker.alias = heavy[0]
		giver.kept -= 1 - taker.kept
		if giver.kept < 1 {
			light, heavy = append(light, heavy[0]), heavy[1:]
		}
	}
	return d, nil
}

// ByImportance draws row i with pᵢ = (1 + qᵢ/q̄)/(2n), where qᵢ ≥ 0 is in proportion to the
// smoothness of ℓᵢ: ‖xᵢ‖² for a linear model. The uniform half keeps every weight below 2.
func ByImportance(q []float64) *Distribution {
	mean, sizes := kernel.Sum(q)/float64(len(q)), make([]float64, len(q))
	for row := range sizes {
		sizes[row] = 1
		if share := q[row] / mean; share > 0 && !math.IsInf(share, 1) { // q̄ may be 0, or overflow
			sizes[row] += share
		}
	}
	d, _ := NewDistribution(sizes) // they run from 1 to n + 1
	return d
}

// Draw turns a random word into a row.
func (d *Distribution) Draw(random uint64) int32 {
	row, fraction := bits.Mul64(random, uint64(len(d.slots)))
	if s := &d.slots[row]; float64(int64(fraction>>11))/(1<<53) >= s.kept {
		return s.alias
	}
	return int32(row)
}

// Weights are those of a [Batch] drawn from d. A nil Distribution is uniform, and has none.
func (d *Distribution) Weights() []float64 {
	if d == nil {
		return nil
	}
	return d.weights
}

// ByImportance returns the constants that a method meets when it draws by [ByImportance]. A row whose
// loss has the smoothness Lᵢ is then weighed by 2/(1 + Lᵢ/L̄), so none is as much as twice the mean.
func (c Constants) ByImportance(l2 float64) Constants {
	if longest, mean := c.LMax-l2, c.LMean-l2; longest > mean && mean > 0 {
		c.LMax = 2*longest*mean/(longest+mean) + l2
	}
	return c
}
