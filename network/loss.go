package network

import (
	"math"
	"slices"

	"sgdtui/internal/kernel"
)

// OutputLoss is ℓ as a function of a model's outputs, with its first two derivatives. Its methods
// take a block of outputs z, one row for each target. Targets of classes are indices.
type OutputLoss interface {
	// Total returns Σℓ. It may overwrite scratch, which is as long as z.
	Total(z, targets, scratch []float64) float64
	// Slope sets delta to ∂ℓ/∂z.
	Slope(delta, z, targets []float64)
	// Curvature sets h, which may be z, to a row of numbers for each row's Hessian ∂²ℓ/∂z².
	Curvature(h, z, targets []float64)
	// Times sets each row of dst to the Hessian that h stands for times that row of u.
	Times(dst, h, u []float64)
	// Traces sets dst to the trace of each row's Hessian.
	Traces(dst, h []float64)
	// CurvatureRange bounds the Hessian's eigenvalues at every z. A kink makes most infinite.
	CurvatureRange() (least, most float64)
}

// diagonal serves the losses that are sums over the outputs. Their h is the Hessian's diagonal.
type diagonal struct{}

func (diagonal) Times(dst, h, u []float64) { kernel.Multiply(dst, h, u) }

func (diagonal) Traces(dst, h []float64) {
	outputs := len(h) / len(dst)
	for i := range dst {
		dst[i] = sum(h[i*outputs : (i+1)*outputs])
	}
}

// squaredLoss is ½(z − y)².
type squaredLoss struct{ diagonal }

func (l squaredLoss) Total(z, targets, scratch []float64) float64 {
	l.Slope(scratch, z, targets)
	return kernel.Dot(scratch, scratch) / 2
}

func (squaredLoss) Slope(delta, z, targets []float64) { kernel.Combine(delta, 1, z, -1, targets) }

func (squaredLoss) Curvature(h, _, _ []float64) { fill(h, 1) }

func (squaredLoss) CurvatureRange() (least, most float64) { return 1, 1 }

// sigmoidSquaredLoss is ½‖σ(z) − onehot(y)‖².
type sigmoidSquaredLoss struct{ diagonal }

func (sigmoidSquaredLoss) Total(z, targets, scratch []float64) float64 {
	kernel.Sigmoid(scratch, z)
	subtractOneHot(scratch, targets)
	return kernel.Dot(scratch, scratch) / 2
}

func (sigmoidSquaredLoss) Slope(delta, z, targets []float64) {
	kernel.Sigmoid(delta, z)
	classes := len(z) / len(targets)
	for i, y := range targets {
		row := delta[i*classes : (i+1)*classes]
		hit := row[int(y)]
		for c, a := range row {
			row[c] = a * a * (1 - a)
		}
		row[int(y)] = (hit - 1) * hit * (1 - hit)
	}
}

func (sigmoidSquaredLoss) Curvature(h, z, targets []float64) {
	kernel.Sigmoid(h, z)
	classes := len(z) / len(targets)
	for i, y := range targets {
		row := h[i*classes : (i+1)*classes]
		row[int(y)] = 1 - row[int(y)] // the hit's loss is the mirror image of the others'
		for c, a := range row {
			row[c] = a * a * (1 - a) * (2 - 3*a)
		}
	}
}

func (sigmoidSquaredLoss) CurvatureRange() (least, most float64) { return -0.061, 0.078 }

func subtractOneHot(rows, targets []float64) {
	classes := len(rows) / len(targets)
	for i, y := range targets {
		rows[i*classes+int(y)]--
	}
}

// logisticLoss is log(1 + e^(−yz)), where y = ±1 is 2·target − 1.
type logisticLoss struct{ diagonal }

func (logisticLoss) Total(z, targets, _ []float64) float64 {
	total, _ := kernel.LogisticScore(z, targets)
	return total
}

func (logisticLoss) Slope(delta, z, targets []float64) { kernel.LogisticSlope(delta, z, targets) }

// Curvature is q(1 − q), where q is the lesser probability, since that one keeps its digits.
func (logisticLoss) Curvature(h, z, _ []float64) {
	for i, v := range z {
		h[i] = -math.Abs(v)
	}
	kernel.Sigmoid(h, h)
	for i, q := range h {
		h[i] = q * (1 - q)
	}
}

func (logisticLoss) CurvatureRange() (least, most float64) { return 0, 0.25 }

// softmaxLoss is log Σ e^(z_c) − z_y. Its h is the probabilities p, and its Hessian diag(p) − ppᵀ.
type softmaxLoss struct{ classes int }

// softmax shifts each row so that its largest entry is 0, and nothing overflows.
func softmax(p, z []float64, classes int) {
	rows := len(z) / classes
	kernel.ShiftRows(p, z, rows, classes)
	kernel.Exp(p, p)
	kernel.NormalizeRows(p, p, rows, classes)
}

func (l softmaxLoss) Total(z, targets, scratch []float64) float64 {
	total := 0.0
	kernel.ShiftRows(scratch, z, len(targets), l.classes)
	for i, y := range targets {
		total -= scratch[i*l.classes+int(y)]
	}
	kernel.Exp(scratch, scratch)
	subtractOneHot(scratch, targets) // so that the loss keeps its digits where the class is all but certain
	// A logarithm is slow, so rows share one: (1 + r)(1 + s) = 1 + (r + s + rs).
	const sharing = 16 // rows, few enough that the product of their sums cannot overflow
	for rows := range slices.Chunk(scratch, sharing*l.classes) {
		r := 0.0
		for ; len(rows) > 0; rows = rows[l.classes:] {
			s := sum(rows[:l.classes])
			r += s + r*s
		}
		total += math.Log1p(r)
	}
	return total
}

func (l softmaxLoss) Slope(delta, z, targets []float64) {
	softmax(delta, z, l.classes)
	subtractOneHot(delta, targets)
}

func (l softmaxLoss) Curvature(h, z, _ []float64) { softmax(h, z, l.classes) }

func (l softmaxLoss) Times(dst, h, u []float64) {
	for from := 0; from < len(h); from += l.classes {
		p := h[from : from+l.classes]
		u, dst, mean := u[from:][:len(p)], dst[from:][:len(p)], 0.0
		for c := range p {
			mean += p[c] * u[c]
		}
		for c := range p {
			dst[c] = p[c] * (u[c] - mean)
		}
	}
}

func (l softmaxLoss) Traces(dst, h []float64) {
	kernel.RowDots(dst, h, h, l.classes)
	for i, squares := range dst {
		dst[i] = max(1-squares, 0)
	}
}

func (softmaxLoss) CurvatureRange() (least, most float64) { return 0, 0.5 }

// pointwise is a sum over the outputs of one function of an output z and its y, which is the target
// of a regression, or the [Side] of a class. The function is from 0 up. If it is convex, the
// optimum's certificate also needs its curvature in z to have no dip between two higher values.
type pointwise struct {
	diagonal
	value, slope, curvature func(z, y float64) float64
	least, most             float64 // bound the curvature
	onClasses               bool
}

func (l pointwise) on(classes int) OutputLoss {
	l.onClasses = classes > 0
	return &l
}

// apply sets dst, which may be z, to f of each output.
func (l *pointwise) apply(f func(z, y float64) float64, dst, z, targets []float64) {
	if !l.onClasses {
		for i, target := range targets {
			dst[i] = f(z[i], target)
		}
		return
	}
	outputs := len(z) / len(targets)
	for i, target := range targets {
		row, out := z[i*outputs:][:outputs], dst[i*outputs:][:outputs]
		for c, v := range row {
			out[c] = f(v, Side(target, c, outputs))
		}
	}
}

func (l *pointwise) Total(z, targets, scratch []float64) float64 {
	l.apply(l.value, scratch, z, targets)
	return sum(scratch)
}

func (l *pointwise) Slope(delta, z, targets []float64) { l.apply(l.slope, delta, z, targets) }

func (l *pointwise) Curvature(h, z, targets []float64) { l.apply(l.curvature, h, z, targets) }

func (l *pointwise) CurvatureRange() (least, most float64) { return l.least, l.most }

func indicator(holds bool) float64 { return float64(count(holds)) }

// Side is a margin's y for one of a row's outputs: 1 if it stands for the target's class, else −1.
func Side(target float64, output, outputs int) float64 {
	if outputs == 1 {
		return 2*target - 1
	}
	return 2*indicator(int(target) == output) - 1
}

// Class is the class that a row of [Problem.Outputs] stands for. A tie goes to the earlier class.
func Class(outputs []float64) int {
	if len(outputs) == 1 && outputs[0] > 0 {
		return 1
	}
	best := 0
	for c, v := range outputs {
		if v > outputs[best] {
			best = c
		}
	}
	return best
}

// countCorrect counts the rows of z whose [Class] is their target. It takes no branch on the
// outputs, since a processor would guess it wrong.
func countCorrect(z, targets []float64) (correct int) {
	outputs := len(z) / len(targets)
	for i, target := range targets {
		row, y, ahead := z[i*outputs:(i+1)*outputs], int(target), 0
		if outputs == 1 {
			correct += count(count(row[0] > 0) == y)
			continue
		}
		own := row[y]
		for c, v := range row {
			ahead += count(v >= own)&count(c < y) | count(v > own)
		}
		correct += count(ahead == 0) & count(!math.IsNaN(own))
	}
	return correct
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// sum is for rows too short to repay a kernel's call.
func sum(x []float64) float64 {
	total := 0.0
	for _, v := range x {
		total += v
	}
	return total
}

func fill(x []float64, value float64) {
	for i := range x {
		x[i] = value
	}
}
