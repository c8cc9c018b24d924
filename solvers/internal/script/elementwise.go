package script

import (
	"math"

	"sgdtui/internal/kernel"
)

// opcode is an element-wise operation on x and y, with the numbers a and b.
type opcode uint8

const (
	opMix   opcode = iota // a·x + b·y
	opShift               // a·x + b
	opFill                // a
	opProduct
	opMasked // x·y, but 0 where either is 0, even if the other is not finite
	opQuotient
	opSqrt
	opAbs
	opSign
	opMaximum
	opMinimum
	opLess // 1 where x < y, and else 0
	opEqual
	opExp
	opTanh
	opSoftplus
	opSigmoid
	opLog // from here on an entry counts as a slow function
	opSin
	opCos
	opPow
	opcodes
)

// elementwise is an operation with its derivative.
type elementwise struct {
	// run computes z, which may be x or y.
	run func(z, x, y []float64, a, b float64)
	// byX and byY take d, a derivative by z, to the derivative by x or y. Each is nil where that is 0.
	// They use the language's own operations, so they can be derived in turn.
	byX, byY func(m *Machine, n *node, d value) value
}

var operations [opcodes]elementwise

func init() {
	product := elementwise{
		run: ofTwo(kernel.Multiply),
		byX: func(m *Machine, n *node, d value) value { return m.masked(d, n.y()) },
		byY: func(m *Machine, n *node, d value) value { return m.masked(d, n.x()) },
	}
	whereXIsLess := func(m *Machine, n *node, d value) value { return m.masked(d, m.shareOfLess(n.x(), n.y())) }
	whereYIsLess := func(m *Machine, n *node, d value) value { return m.masked(d, m.shareOfLess(n.y(), n.x())) }
	operations = [opcodes]elementwise{
		opMix: {
			run: func(z, x, y []float64, a, b float64) { kernel.Mix(z, a, x, b, y) },
			byX: func(m *Machine, n *node, d value) value { return m.times(d, float(n.a)) },
			byY: func(m *Machine, n *node, d value) value { return m.times(d, float(n.b)) },
		},
		opShift: {
			run: func(z, x, _ []float64, a, b float64) { kernel.Shift(z, a, x, b) },
			byX: func(m *Machine, n *node, d value) value { return m.times(d, float(n.a)) },
		},
		opFill:    {run: func(z, _, _ []float64, a, _ float64) { fill(z, a) }},
		opProduct: product,
		opMasked:  {run: ofTwo(multiplyMasked), byX: product.byX, byY: product.byY},
		opQuotient: {
			run: ofTwo(kernel.Divide),
			byX: func(m *Machine, n *node, d value) value { return m.masked(d, m.over(float(1), n.y())) },
			byY: func(m *Machine, n *node, d value) value {
				return m.masked(d, m.over(m.times(n.z(), float(-1)), n.y()))
			},
		},
		opSqrt: withSlope(kernel.Sqrt, func(m *Machine, _, z value) value { return m.over(float(0.5), z) }),
		opAbs:  withSlope(kernel.Abs, func(m *Machine, x, _ value) value { return m.each(opSign, x) }),
		opSign: {run: ofOne(kernel.Sign)},

		opMaximum: {run: ofTwo(kernel.Maximum), byX: whereYIsLess, byY: whereXIsLess},
		opMinimum: {run: ofTwo(kernel.Minimum), byX: whereXIsLess, byY: whereYIsLess},
		opLess:    {run: ofTwo(byPair(func(x, y float64) float64 { return boolean(x < y).num }))},
		opEqual:   {run: ofTwo(byPair(func(x, y float64) float64 { return boolean(x == y).num }))},

		opExp: withSlope(kernel.Exp, func(_ *Machine, _, z value) value { return z }),
		opTanh: withSlope(kernel.Tanh, func(m *Machine, _, z value) value {
			return m.minus(float(1), m.times(z, z))
		}),
		opSoftplus: withSlope(kernel.Softplus, func(m *Machine, x, _ value) value { return m.each(opSigmoid, x) }),
		opSigmoid: withSlope(kernel.Sigmoid, func(m *Machine, _, z value) value {
			return m.times(z, m.minus(float(1), z))
		}),
		opLog: withSlope(byEntry(math.Log), func(m *Machine, x, _ value) value { return m.over(float(1), x) }),
		opSin: withSlope(byEntry(math.Sin), func(m *Machine, x, _ value) value { return m.each(opCos, x) }),
		opCos: withSlope(byEntry(math.Cos), func(m *Machine, x, _ value) value {
			return m.times(m.each(opSin, x), float(-1))
		}),
		opPow: {
			run: ofTwo(byPair(math.Pow)),
			byX: func(m *Machine, n *node, d value) value {
				return m.masked(d, m.masked(n.y(), m.pairwise(opPow, n.x(), m.minus(n.y(), float(1)))))
			},
			byY: func(m *Machine, n *node, d value) value { return m.masked(d, m.masked(n.z(), m.each(opLog, n.x()))) },
		},
	}
}

// shareOfLess is 1 where x < y, and else 0. A tie with a constant is a kink, whose slope is 0. Any other
// tie gives each side a half, since maximum(x, x) has no kink.
func (m *Machine) shareOfLess(x, y value) value {
	less := m.pairwise(opLess, x, y)
	if x.array().node == nil || y.array().node == nil {
		return less
	}
	return m.plus(less, m.times(m.pairwise(opEqual, x, y), float(0.5)))
}

// withSlope is a function z = f(x), with its slope in terms of x and z.
func withSlope(f func(z, x []float64), slope func(m *Machine, x, z value) value) elementwise {
	return elementwise{
		run: ofOne(f),
		byX: func(m *Machine, n *node, d value) value { return m.masked(d, slope(m, n.x(), n.z())) },
	}
}

func ofOne(f func(z, x []float64)) func(z, x, y []float64, a, b float64) {
	return func(z, x, _ []float64, _, _ float64) { f(z, x) }
}

func ofTwo(f func(z, x, y []float64)) func(z, x, y []float64, a, b float64) {
	return func(z, x, y []float64, _, _ float64) { f(z, x, y) }
}

func byEntry(f func(float64) float64) func(z, x []float64) {
	return func(z, x []float64) {
		for i := range z {
			z[i] = f(x[i])
		}
	}
}

func byPair(f func(x, y float64) float64) func(z, x, y []float64) {
	return func(z, x, y []float64) {
		for i := range z {
			z[i] = f(x[i], y[i])
		}
	}
}

func fill(z []float64, x float64) {
	for i := range z {
		z[i] = x
	}
}

// multiplyMasked gives the chain rule its 0 at a kink, as for sqrt(x·x), and keeps the NaN of a branch
// that where() did not take out of the derivative.
func multiplyMasked(z, x, y []float64) {
	if !math.IsNaN(kernel.Dot(x, y)) {
		kernel.Multiply(z, x, y)
		return
	}
	for i := range z {
		if x[i] == 0 || y[i] == 0 {
			z[i] = 0
		} else {
			z[i] = x[i] * y[i]
		}
	}
}
