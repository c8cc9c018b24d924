package optimum

import (
	"sgdtui/data"
	"sgdtui/internal/kernel"
	"sgdtui/internal/kernel/parallel"
	"sgdtui/network"
)

// design is the linear map X from a model's weights to its outputs on every row.
type design struct {
	spending
	problem *network.Problem
	set     *data.Set
	outputs int
	shards  []shard
}

// shard is a stretch of the rows, for one goroutine. Shards depend on the problem alone, so the
// bits do not depend on the number of cores.
type shard struct {
	from, to int
	pass     *network.LinearPass
	sum      []float64
	total    compensatedSum
}

// compensatedSum adds numbers up with Kahan's correction.
type compensatedSum struct{ sum, lost float64 }

func (c *compensatedSum) add(x float64) {
	x += c.lost
	next := c.sum + x
	c.sum, c.lost = next, x-(next-c.sum)
}

func (d *design) dim() int { return d.problem.Shape().Dim }

// inputs counts the features, and the bias's column of ones if there is one.
func (d *design) inputs() int { return d.dim() / d.outputs }

// passCost is about how many multiply-adds a pass takes.
func (d *design) passCost() float64 {
	const (
		narrowest = 4  // outputs: fewer cost as much, since reading the data takes the time
		perIndex  = 16 // of a sparse value
		perOutput = 30 // for the loss and its slope
		perWeight = 16 // for the vectors that go with a pass
	)
	perValue := 2 * max(d.outputs, narrowest)
	if d.set.Sparse != nil {
		perValue += perIndex
	}
	products := float64(d.set.Stored()) * float64(perValue)
	return products + perOutput*float64(d.set.Rows()*d.outputs) + perWeight*float64(d.dim())
}

func (d *design) makeShards(count int) {
	for s, n := 0, d.set.Rows(); s < count; s++ {
		d.shards = append(d.shards, shard{
			from: n * s / count, to: n * (s + 1) / count,
			pass: d.problem.NewLinearPass(d.outputs), sum: make([]float64, d.dim()),
		})
	}
}

// overShards sets dst to the total of what each shard adds to its own sum.
func (d *design) overShards(dst []float64, add func(s *shard, sum []float64)) {
	_ = parallel.Each(len(d.shards), func(i int) error {
		s := &d.shards[i]
		clear(s.sum[:len(dst)])
		add(s, s.sum[:len(dst)])
		return nil
	})
	copy(dst, d.shards[0].sum)
	for _, s := range d.shards[1:] {
		kernel.AddScaled(dst, 1, s.sum[:len(dst)])
	}
	d.charge(1)
}

// sweep lets f fill in delta from the outputs z = Xw of each block of rows, and sets dst, unless it
// is nil, to Xᵀ·delta/n. It returns the total of f's results, over n.
func (d *design) sweep(dst, w []float64, f func(first int, delta, z []float64) float64) float64 {
	d.overShards(dst, func(s *shard, sum []float64) {
		s.total = compensatedSum{}
		if dst == nil {
			sum = nil
		}
		s.pass.Run(sum, w, s.from, s.to, func(first int, delta, z []float64) { s.total.add(f(first, delta, z)) })
	})
	var total compensatedSum
	for _, s := range d.shards {
		total.add(s.total.sum)
	}
	return total.sum / float64(d.set.Rows())
}

// meanSquares is, for each input, the mean over the rows of its square, times weights[row] if
// there are weights.
func (d *design) meanSquares(weights []float64) []float64 {
	means, features := make([]float64, d.inputs()), d.set.Features
	d.overShards(means, func(s *shard, sum []float64) {
		squares := make([]float64, len(d.set.Dense)/d.set.Rows())
		for i := s.from; i < s.to; i++ {
			weight := 1.0
			if weights != nil {
				weight = weights[i]
			}
			if len(sum) > features {
				sum[features] += weight
			}
			if d.set.Sparse == nil {
				kernel.Multiply(squares, d.set.Row(i), d.set.Row(i))
				kernel.AddScaled(sum[:features], weight, squares)
				continue
			}
			index, value := d.set.Sparse.Row(i)
			for p, j := range index {
				sum[j] += weight * value[p] * value[p]
			}
		}
	})
	kernel.ScaleTo(means, 1/float64(d.set.Rows()), means)
	return means
}
