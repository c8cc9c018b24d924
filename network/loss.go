package network

import (
	"math"

	"sgdtui/internal/kernel"
)

// loss works on a block of outputs z, one row for each target. Targets of classes are indices.
type loss struct {
	// slope sets delta to ∂ℓ/∂z.
	slope func(delta, z, targets []float64)
	// total returns Σℓ. It may overwrite scratch, which is as long as z.
	total func(z, targets, scratch []float64) float64
	// The Hessian of ℓ in z has eigenvalues of at most curvature (0 if there is no bound), and at
	// least firmness.
	curvature, firmness float64
	convex              bool
}

func chooseLoss(name Loss, classes int) loss {
	switch {
	case classes == 0:
		return loss{residualSlope, residualTotal, 1, 1, true}
	case name == Squared:
		return loss{sigmoidSquaredSlope, sigmoidSquaredTotal, 0.078, 0, false}
	case name == Hinge:
		return loss{hingeSlope, hingeTotal, 0, 0, true}
	case classes == 2:
		return loss{kernel.LogisticSlope, logisticTotal, 0.25, 0, true}
	}
	return loss{softmaxSlope, softmaxTotal, 0.5, 0, true}
}

// ½(z − y)².

func residualSlope(delta, z, targets []float64) {
	for i, y := range targets {
		delta[i] = z[i] - y
	}
}

func residualTotal(z, targets, scratch []float64) float64 {
	residualSlope(scratch, z, targets)
	return kernel.Dot(scratch, scratch) / 2
}

// ½‖σ(z) − onehot(y)‖².

func sigmoidSquaredSlope(delta, z, targets []float64) {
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

func sigmoidSquaredTotal(z, targets, scratch []float64) float64 {
	kernel.Sigmoid(scratch, z)
	subtractOneHot(scratch, targets)
	return kernel.Dot(scratch, scratch) / 2
}

func subtractOneHot(rows, targets []float64) {
	classes := len(rows) / len(targets)
	for i, y := range targets {
		rows[i*classes+int(y)]--
	}
}

// log(1 + e^(−yz)), where y = ±1 is 2·target − 1.

func logisticTotal(z, targets, scratch []float64) float64 {
	for i, t := range targets {
		scratch[i] = (1 - 2*t) * z[i]
	}
	kernel.Softplus(scratch, scratch)
	return sum(scratch)
}

// log Σ e^(z_c) − z_y. Each row is shifted so that its largest entry is 0, and nothing overflows.

func softmax(p, z []float64, classes int) {
	rows := len(z) / classes
	kernel.ShiftRows(p, z, rows, classes)
	kernel.Exp(p, p)
	kernel.NormalizeRows(p, p, rows, classes)
}

func softmaxSlope(delta, z, targets []float64) {
	softmax(delta, z, len(z)/len(targets))
	subtractOneHot(delta, targets)
}

func softmaxTotal(z, targets, scratch []float64) float64 {
	classes, total := len(z)/len(targets), 0.0
	kernel.ShiftRows(scratch, z, len(targets), classes)
	for i, y := range targets {
		total -= scratch[i*classes+int(y)]
	}
	kernel.Exp(scratch, scratch)
	for from := 0; from < len(z); from += classes {
		total += math.Log(sum(scratch[from : from+classes]))
	}
	return total
}

// Σ max(0, 1 − y_c·z_c), with derivative 0 at the kink.

func hingeSlope(delta, z, targets []float64) {
	outputs := len(z) / len(targets)
	for i, target := range targets {
		for c := range outputs {
			y, at := -1.0, i*outputs+c
			if outputs == 1 && target == 1 || outputs > 1 && int(target) == c {
				y = 1
			}
			delta[at] = 0
			if y*z[at] < 1 {
				delta[at] = -y
			}
		}
	}
}

func hingeTotal(z, targets, scratch []float64) float64 {
	hingeSlope(scratch, z, targets)
	return kernel.Dot(scratch, scratch) + kernel.Dot(scratch, z) // 1 − yz wherever the slope −y is not 0
}

// Class is the class that a row of [Problem.Outputs] stands for. A tie goes to the earlier class.
func Class(outputs []float64) int {
	if len(outputs) == 1 && outputs[0] > 0 {
		return 1
	}
	return argmax(outputs)
}

func argmax(row []float64) int {
	best := 0
	for c, v := range row {
		if v > row[best] {
			best = c
		}
	}
	return best
}

func sum(x []float64) float64 {
	total := 0.0
	for _, v := range x {
		total += v
	}
	return total
}
