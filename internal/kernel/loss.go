package kernel

import "math"

// A Loss is what a model's outputs z are judged by. The target t of a class is its number.
type Loss int

// The losses. Where there are two classes and one output, y = 2t − 1.
const (
	ResidualLoss       Loss = iota // ½(z − t)²
	LogisticLoss                   // that of LogisticSlope
	SigmoidSquaredLoss             // ½‖σ(z) − onehot(t)‖²
	SoftmaxLoss                    // log Σ e^(z_c) − z_t
	HingeLoss                      // max(0, 1 − yz); not for a Narrow
	SquaredHingeLoss               // max(0, 1 − yz)²
	HuberLoss                      // ½(z − t)² up to |z − t| = 1, and straight beyond
	PoissonLoss                    // e^z − tz
)

func (l Loss) ofOneOutput() bool { return l != SigmoidSquaredLoss && l != SoftmaxLoss }

// slopeOf is the derivative of a loss of one output.
func slopeOf(loss Loss, z, target float64) float64 {
	against := 1 - 2*target
	switch loss {
	case ResidualLoss:
		return z - target
	case LogisticLoss:
		return logisticSlopeOf(z, target)
	case HingeLoss:
		if -against*z < 1 {
			return against
		}
		return 0
	case SquaredHingeLoss:
		return 2 * against * max(0, 1+against*z)
	case HuberLoss:
		return min(max(z-target, -1), 1)
	case PoissonLoss:
		return math.Exp(z) - target
	}
	panic("kernel: not a loss of one output")
}

// slope sets delta to the derivative of one sample's loss in its outputs z.
func (l Loss) slope(delta, z []float64, target float64) {
	switch {
	case l.ofOneOutput():
		delta[0] = slopeOf(l, z[0], target)
	case l == SigmoidSquaredLoss:
		sigmoidGo(delta, z)
		for c, a := range delta {
			delta[c] = (a - oneHot(target, c)) * a * (1 - a)
		}
	case l == SoftmaxLoss:
		shiftRowsGo(delta, z, 1, len(z))
		expGo(delta, delta)
		normalizeRowsGo(delta, delta, 1, len(z))
		for c := range delta {
			delta[c] -= oneHot(target, c)
		}
	}
}

func oneHot(target float64, class int) float64 { return max(0, 1-math.Abs(target-float64(class))) }
