package optimum

import (
	"sgdtui/data"
	"sgdtui/internal/kernel"
	"sgdtui/internal/kernel/parallel"
)

// design is the linear map from a model's weights to its outputs on every row.
type design struct {
	set     *data.Set
	outputs int
	biased  bool

	passes   int         // over the rows, so far
	partials [][]float64 // one sum for each shard
}

// blockRows keeps a block's features in the cache between its two products.
const blockRows = 64

func (d *design) inputs() int {
	if d.biased {
		return d.set.Features + 1
	}
	return d.set.Features
}

func (d *design) dim() int { return d.inputs() * d.outputs }

// passCost is about how many multiply-adds a pass takes.
func (d *design) passCost() float64 {
	perValue := 2 * max(d.outputs, 4)
	if d.set.Sparse != nil {
		perValue += 16
	}
	return float64(d.set.Stored())*float64(perValue) + 30*float64(d.set.Rows()*d.outputs) + 16*float64(d.dim())
}

func (d *design) split(w []float64) (weights, bias []float64) {
	if head := d.set.Features * d.outputs; d.biased {
		return w[:head], w[head:]
	}
	return w, nil
}

// sweep sets dst to Xᵀ·f(Xw)/n. f rewrites, in place, the outputs of the rows from a given one.
// The shards depend on the size alone, so the bits do not depend on the number of cores.
func (d *design) sweep(dst, w []float64, f func(from int, z []float64)) {
	n, k, features := d.set.Rows(), d.outputs, d.set.Features
	weights, bias := d.split(w)
	d.overShards(dst, func(sum []float64, from, to int) {
		sumWeights, sumBias := d.split(sum)
		buffer := make([]float64, blockRows*k)
		for ; from < to; from += blockRows {
			m := min(blockRows, to-from)
			z := buffer[:m*k]
			if d.set.Sparse == nil {
				x := d.set.Dense[from*features : (from+m)*features]
				kernel.Affine(z, x, weights, bias, m, features, k)
				f(from, z)
				kernel.AddOuter(sumWeights, sumBias, 1/float64(n), x, z, m, features, k)
				continue
			}
			for i := range m {
				index, value := d.set.Sparse.Row(from + i)
				kernel.SparseAffine(z[i*k:(i+1)*k], 1, index, value, weights, bias)
			}
			f(from, z)
			for i := range m {
				index, value := d.set.Sparse.Row(from + i)
				kernel.SparseAddOuter(sumWeights, 1/float64(n), index, value, z[i*k:(i+1)*k])
				if d.biased {
					kernel.AddScaled(sumBias, 1/float64(n), z[i*k:(i+1)*k])
				}
			}
		}
	})
}

func (d *design) overShards(dst []float64, add func(sum []float64, from, to int)) {
	d.passes++
	if d.partials == nil {
		d.partials = make([][]float64, int(min(max(d.passCost()/(2e6+64*float64(d.dim())), 1), 8)))
	}
	n, shards := d.set.Rows(), len(d.partials)
	_ = parallel.Each(shards, func(s int) error {
		d.partials[s] = append(d.partials[s][:0], make([]float64, len(dst))...)
		add(d.partials[s], n*s/shards, n*(s+1)/shards)
		return nil
	})
	clear(dst)
	for _, partial := range d.partials {
		kernel.AddScaled(dst, 1, partial)
	}
}

// meanSquares is, for each input, the mean over the rows of weight(row) times its square.
func (d *design) meanSquares(weight func(row int) float64) []float64 {
	means := make([]float64, d.inputs())
	d.overShards(means, func(sum []float64, from, to int) {
		for i := from; i < to; i++ {
			share := weight(i) / float64(d.set.Rows())
			if d.biased {
				sum[len(sum)-1] += share
			}
			if d.set.Sparse == nil {
				for j, x := range d.set.Row(i) {
					sum[j] += share * x * x
				}
				continue
			}
			index, value := d.set.Sparse.Row(i)
			for p, j := range index {
				sum[j] += share * value[p] * value[p]
			}
		}
	})
	return means
}
