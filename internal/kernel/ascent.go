package kernel

import (
	"math"
	"slices"
)

const (
	// trustedMove is the longest of Newton's steps on a margin that needs no other after it.
	trustedMove = 0.5
	// largestMargin makes a probability 0 for every purpose, and keeps the square of its odds finite.
	largestMargin = 230
	// mostNewtonSteps is enough to get there. Only rounding could ask for more.
	mostNewtonSteps = 300
	// leastNorm stands for that of an empty row.
	leastNorm = 1e-300
)

// Ascend takes a step of dual coordinate ascent on each of the first count rows in turn. With the
// bias as one more feature, q = scale·‖xᵢ‖², and a the row's remembered number,
//
//	a′ = ℓᵢ′(xᵢᵀw − q·(a′ − a)),  w ← w − scale·(a′ − a)·xᵢ.
//
// Under the logistic loss a′ is approximate, and more exact the nearer it is to a.
func (l *Linear) Ascend(scale float64, rows []int32, count int) {
	if count > len(rows) || l.remembered == nil || !Loss(l.loss).Ascends() {
		panic("kernel: an ascent lacks rows, duals or a dual step")
	}
	linearAscend(l, scale, rows, count)
}

func linearAscendGo(l *Linear, scale float64, rows []int32, count int) {
	for _, row := range rows[:count] {
		z, q := l.plusBias(l.product(row, l.weights)), scale*(l.squaredNorm(row)+float64(len(l.bias)))
		old := l.remembered[row]
		l.remembered[row] = implicitSlope(Loss(l.loss), z, q, old, l.targets[row])
		move := scale * (old - l.remembered[row])
		l.addRow(l.weights, move, row)
		if len(l.bias) > 0 {
			l.bias[0] += move
		}
	}
}

// Ascends reports whether [Linear.Ascend] knows the loss.
func (l Loss) Ascends() bool {
	return slices.Contains([]Loss{ResidualLoss, HuberLoss, HingeLoss, SquaredHingeLoss, LogisticLoss}, l)
}

func implicitSlope(loss Loss, z, q, old, target float64) float64 {
	// On classes the slope is −y·p, for y = ±1 and some p from 0 up.
	y := 2*target - 1
	margin, p := y*z, -y*old
	switch loss {
	case ResidualLoss:
		return old + (z-target-old)/(1+q)
	case HuberLoss:
		return min(max(old+(z-target-old)/(1+q), -1), 1)
	case HingeLoss:
		return -y * min(max(p+(1-margin)/max(q, leastNorm), 0), 1)
	case SquaredHingeLoss:
		return -y * max((1-margin+q*p)/(q+0.5), 0)
	case LogisticLoss:
		return -y * implicitProbability(margin, q, p)
	}
	panic("kernel: the loss has no dual step")
}

func implicitProbability(margin, q, p float64) float64 {
	// Newton's steps solve margin = without + q·p(margin). That curve bends one way on each side of 0,
	// so they converge if they stop at 0 on their way across.
	without := margin - q*p
	for left := mostNewtonSteps; ; left-- {
		p = 1 / (1 + math.Exp(min(margin, largestMargin)))
		move := (without - margin + q*p) / (1 + q*p*(1-p))
		if !(math.Abs(move) > trustedMove) || left == 1 {
			return p - p*(1-p)*move // so short a move keeps it between 0 and 1
		}
		if margin*(margin+move) < 0 {
			move = -margin
		}
		margin += move
	}
}
