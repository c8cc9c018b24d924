package kernel

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

// linearCase is a small model, whose rows are also written out in full, a bias's 1 included.
type linearCase struct {
	Linear
	x          [][]float64
	w, targets []float64
	loss       Loss
}

// eachLinearCase runs body on every path, kind of row and loss, with a bias and without.
func eachLinearCase(t *testing.T, body func(*testing.T, *bench, *linearCase)) {
	onEveryPath(t, func(t *testing.T) {
		for _, kind := range []string{"dense", "sparse", "ones"} {
			for variant := range 6 * 2 * 3 {
				loss := []Loss{ResidualLoss, LogisticLoss, HingeLoss, SquaredHingeLoss, HuberLoss,
					PoissonLoss}[variant%6]
				biases, features := variant/6%2, []int{1, 11, 37}[variant/12]
				if kind != "dense" && features == 1 {
					continue
				}
				t.Run(fmt.Sprint(kind, variant), func(t *testing.T) {
					b := newBench(0)
					body(t, b, newLinearCase(b, kind, loss, features, biases))
					if !b.guardsIntact() {
						t.Error("wrote outside a slice")
					}
				})
			}
		}
	})
}

func newLinearCase(b *bench, kind string, loss Loss, features, biases int) *linearCase {
	c := &linearCase{w: b.floats(features + biases), targets: b.classes(sparseRowCount, 2), loss: loss}
	dense, sparse := b.floats(sparseRowCount*features), b.sparse(features)
	if kind == "ones" {
		sparse = b.ones(features)
		sparse.AllOnes = true
	}
	for r := range sparseRowCount {
		row := rowOf(dense, r, features)
		if kind != "dense" {
			index, value := sparseRow(sparse.Start, sparse.Index, sparse.Value, int32(r))
			clear(row)
			for p := range index { // a sparse row names no feature twice
				index[p] = int32((r + 3*p) % features)
				row[index[p]] = value[p]
			}
		}
		c.x = append(c.x, append(slices.Clone(row), 1)[:features+biases])
	}
	if kind != "dense" {
		dense = nil
	}
	c.Linear = NewLinear(dense, sparse, c.targets, loss, c.w, features)
	return c
}

func wantNear(t *testing.T, what string, got, want []float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(x, y float64) bool { return near(x, y, 1e-12*max(1, math.Abs(y))) }) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// textbook takes a Descent's step on the true weights.
func (c *linearCase) textbook(d *Descent, alpha float64, batch []int32, w, remembered, drift []float64) {
	before, direction := slices.Clone(remembered), make([]float64, len(w))
	for _, row := range batch {
		slope := slopeOf(c.loss, dotGo(c.x[row], w), c.targets[row])
		renewal := d.Held * (slope - remembered[row])
		addScaledGo(drift, renewal, c.x[row])
		if d.Held > 0 {
			remembered[row] = slope
		}
		weight := d.Weight
		if c.rowWeights != nil {
			weight *= c.rowWeights[row]
		}
		addScaledGo(direction, d.Follow*(weight*(slope-before[row])-renewal), c.x[row])
	}
	for j := range w {
		l2 := d.L2
		if j == len(c.weights) {
			l2 = d.BiasL2
		}
		w[j] -= alpha * (l2*w[j] + drift[j] + direction[j])
	}
}

func TestDescentTakesTheTextbooksSteps(t *testing.T) {
	alphas := []float64{0.02, 0.05, 0.01, 0.04, 0.03}
	for name, memory := range map[string]Descent{"sgd": {Follow: 1}, "svrg": {Follow: 1},
		"saga": {Follow: 1, Held: 0.09}, "sag": {Held: 0.09}} {
		t.Run(name, func(t *testing.T) {
			eachLinearCase(t, func(t *testing.T, b *bench, c *linearCase) {
				remembered, drift := make([]float64, sparseRowCount), make([]float64, len(c.w))
				if name != "sgd" {
					remembered, drift = b.floats(sparseRowCount), b.floats(len(c.w))
					c.Remember(remembered, drift)
				}
				want, wantRemembered, wantDrift := slices.Clone(c.w), slices.Clone(remembered), slices.Clone(drift)
				d := memory
				d.L2, d.BiasL2, d.MostSquares, d.Scale = 0.7, 0.3, 1e9, 1
				for _, d.Batch = range []int{1, 3, MostBatch} {
					rows := b.rows(len(alphas)*d.Batch, sparseRowCount)
					d.Weight = 1 / float64(d.Batch)
					if d.Batch == MostBatch {
						c.Weigh(b.floats(sparseRowCount))
					}
					if taken, finite := c.Descend(&d, alphas, rows); taken != len(alphas) || !finite {
						t.Fatalf("took %d steps, and finite is %v", taken, finite)
					}
					for k, alpha := range alphas {
						c.textbook(&d, alpha, rows[k*d.Batch:][:d.Batch], want, wantRemembered, wantDrift)
					}
					got := slices.Clone(c.w)
					combineGo(got[:len(c.weights)], d.Scale, got, -d.Scale*d.Lag, drift)
					wantNear(t, fmt.Sprint("batch ", d.Batch), slices.Concat(got, remembered, drift),
						slices.Concat(want, wantRemembered, wantDrift))
				}
			})
		})
	}
}

func TestDescentEndsOnASmallScaleOrAnOverflow(t *testing.T) {
	eachLinearCase(t, func(t *testing.T, _ *bench, c *linearCase) {
		alphas, rows := slices.Repeat([]float64{1e-3}, 5), slices.Repeat([]int32{10}, 5)
		d := Descent{Batch: 1, L2: 500, Follow: 1, Weight: 1, LeastScale: 0.125, MostSquares: 1e9, Scale: 1}
		if taken, finite := c.Descend(&d, alphas, rows); taken != 3 || !finite || d.Scale != 0.125 {
			t.Errorf("halving the scale took %d steps to %g, and finite is %v", taken, d.Scale, finite)
		}
		for _, weight := range []float64{1e9, math.Inf(1), math.NaN()} {
			c.w[slices.IndexFunc(c.x[10], func(x float64) bool { return x != 0 })], d.Scale = weight, 1
			if taken, finite := c.Descend(&d, alphas, rows); taken != 1 || finite {
				t.Errorf("with a weight of %g it took %d steps, and finite is %v", weight, taken, finite)
			}
		}
	})
}

// Repeated on one row, the step must end between the loss's own slopes on either side of its output.
func TestAscentSettlesOnTheLossesOwnSlope(t *testing.T) {
	eachLinearCase(t, func(t *testing.T, b *bench, c *linearCase) {
		if !c.loss.Ascends() {
			return
		}
		duals := b.floats(sparseRowCount)
		c.Remember(duals, nil)
		for _, row := range b.rows(40, sparseRowCount) {
			for j := range c.w {
				c.w[j] = 3 * b.random.NormFloat64()
			}
			scale, want := math.Pow(10, 6*b.random.Float64()-4), slices.Clone(c.w)
			duals[row] = 0
			c.Ascend(scale, slices.Repeat([]int32{row}, 40), 30)
			addScaledGo(want, -scale*duals[row], c.x[row])
			wantNear(t, "weights", c.w, want)
			z := dotGo(c.x[row], c.w)
			low, high := slopeOf(c.loss, z-1e-9, c.targets[row]), slopeOf(c.loss, z+1e-9, c.targets[row])
			if a := duals[row]; !(a >= low-1e-12 && a <= high+1e-12) {
				t.Fatalf("scale %g: the slope at %g is from %g to %g, and the steps give %g", scale, z, low, high, a)
			}
		}
	})
}

func TestAscentMatchesItsTwinStepByStep(t *testing.T) {
	eachLinearCase(t, func(t *testing.T, b *bench, c *linearCase) {
		if !c.loss.Ascends() {
			return
		}
		duals := make([]float64, sparseRowCount)
		c.Remember(duals, nil)
		for _, row := range b.rows(40, sparseRowCount) {
			scale, twin := math.Pow(10, 4*b.random.Float64()-2), c.Linear
			w, twinDuals := slices.Clone(c.w), slices.Clone(duals)
			twin.weights, twin.bias, twin.remembered = w[:len(c.weights)], w[len(c.weights):], twinDuals
			linearAscendGo(&twin, scale, []int32{row}, 1)
			c.Ascend(scale, []int32{row}, 1)
			wantNear(t, fmt.Sprint("scale ", scale), slices.Concat(c.w, duals), slices.Concat(w, twinDuals))
		}
	})
}
