package network

import (
	"sgdtui/internal/kernel"
	"sgdtui/internal/kernel/parallel"
)

// A layer is the products that backpropagation takes with one matrix of weights, and their workspace.
// Its slices have a row for each sample of a block, of which a call takes one part. The input is a,
// the output before the activation is z, and δ is ∂ℓ/∂z.
type layer[T kernel.Float] interface {
	// reserve makes room for a block's rows, and for so many parts at once.
	reserve(rows, parts int)

	// forward sets z from a. bias may be nil.
	forward(z, a, weights, bias []T, rows part)
	// along is forward, where pools choose as they did in the last forward. So it is linear.
	along(z, a, weights, bias []T, rows part)

	// turn readies the weights that backward will use.
	turn(weights []T)
	// backward sets below to ∂ℓ/∂a, unless below is nil, and fills in the factor, unless a is.
	backward(below, a, delta []T, rows part)

	// factor returns the layer's own factor of each sample's gradient: δ where a is the other factor,
	// and otherwise the whole gradient.
	factor(delta []T) []T
	// begin fixes the factors of a sum of samples' gradients.
	begin(a, factor []T, rows int)
	// grain is the fewest rows of that sum that may be asked for; 0 if it comes whole.
	grain() int
	// addRows adds s times that sum's rows from … to−1 to dst, which holds those alone. The row after
	// the inputs' is the biases'. Calls for different rows may run at once.
	addRows(dst []T, s T, from, to int)
}

// A part is the rows from … to−1 of a block. Parts with different numbers may be worked on at once.
type part struct{ from, to, number int }

func (p part) count() int { return p.to - p.from }

// rowsOf cuts a part out of a matrix with so many columns.
func rowsOf[T any](matrix []T, p part, columns int) []T { return matrix[p.from*columns : p.to*columns] }

// dense is a fully connected layer. A sample's gradient is the outer product aδᵀ, and is never formed.
type dense[T kernel.Float] struct {
	Layer
	*kernel.Set[T]
	crew    *parallel.Crew
	weights []T
	deltas  []T
	sum     kernel.Outer[T]
}

func (*dense[T]) reserve(_, _ int) {}

// forward is z = aW + b.
func (d *dense[T]) forward(z, a, weights, bias []T, rows part) {
	d.Affine(rowsOf(z, rows, d.Units), rowsOf(a, rows, d.Inputs), weights, bias, rows.count(), d.Inputs, d.Units)
}

func (d *dense[T]) along(z, a, weights, bias []T, rows part) { d.forward(z, a, weights, bias, rows) }

func (d *dense[T]) turn(weights []T) { d.weights = weights }

// backward is ∂ℓ/∂a = δWᵀ.
func (d *dense[T]) backward(below, _, delta []T, rows part) {
	if below != nil {
		below, delta = rowsOf(below, rows, d.Inputs), rowsOf(delta, rows, d.Units)
		d.MulTransposed(below, delta, d.weights, rows.count(), d.Inputs, d.Units)
	}
}

func (*dense[T]) factor(delta []T) []T { return delta }

func (d *dense[T]) begin(a, delta []T, rows int) {
	d.deltas = delta
	d.sum.Reset(d.crew, a, delta, rows, d.Inputs, d.Units)
}

func (d *dense[T]) grain() int { return d.sum.Grain() * count(d.Units > 1) }

// addRows is ∂ℓ/∂W = aᵀδ and ∂ℓ/∂b = Σδ.
func (d *dense[T]) addRows(dst []T, s T, from, to int) {
	d.sum.AddRows(d.Set, dst, s, from, min(to, d.Inputs))
	if to > d.Inputs {
		d.addBiases(dst[(d.Inputs-from)*d.Units:], s)
	}
}

func (d *dense[T]) addBiases(dst []T, s T) {
	d.AddColumnSums(dst, s, d.deltas, len(d.deltas)/d.Units, d.Units)
}

// sparse is a first layer that reads sparse rows where they lie, and not a. Its sums come whole.
type sparse struct {
	dense[float64]
	x     *kernel.SparseRows
	rows  []int32
	scale float64 // of the [objective.Vector] that is being read or added to
}

func (d *sparse) forward(z, _, weights, bias []float64, rows part) {
	kernel.SparseAffineRows(rowsOf(z, rows, d.Units), d.scale, d.x, d.rows[rows.from:rows.to], weights, bias, d.Units)
}

func (d *sparse) along(z, _, weights, bias []float64, rows part) {
	d.forward(z, nil, weights, bias, rows)
}

func (d *sparse) begin(_, delta []float64, _ int) { d.deltas = delta }

func (*sparse) grain() int { return 0 }

func (d *sparse) addRows(dst []float64, s float64, _, to int) {
	kernel.SparseAddOuterRows(dst[:d.Inputs*d.Units], s/d.scale, d.x, d.rows, d.deltas, d.Units)
	if to > d.Inputs {
		d.addBiases(dst[d.Inputs*d.Units:], s)
	}
}
