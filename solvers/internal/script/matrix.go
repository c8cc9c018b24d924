package script

import "sgdtui/internal/kernel"

// product is the form of a product of matrices: the result has rows × columns entries, each a sum of
// inner terms. Either factor, but not both, may be stored as its transpose.
type product struct {
	rows, inner, columns int
	transposed           side
}

type side uint8

const (
	neither side = iota
	left
	right
)

func (p product) run(z, x, y []float64) {
	switch {
	case p.transposed == left:
		clear(z)
		kernel.AddOuter(z, nil, 1, x, y, p.inner, p.rows, p.columns)
	case p.columns == 1:
		kernel.MulTransposed(z, y, x, 1, p.rows, p.inner)
	case p.transposed == right:
		kernel.MulTransposed(z, x, y, p.rows, p.columns, p.inner)
	default:
		kernel.Affine(z, x, y, nil, p.rows, p.inner, p.columns)
	}
}

// byLeft takes D, a derivative by the product of X and Y, to the derivative by X.
func (p product) byLeft(m *Machine, n *node, d value) value {
	rows := n.inputs[0].rows
	switch p.transposed {
	case left: // Y·Dᵀ
		return m.multiply(n.y(), d, product{p.inner, p.columns, p.rows, right}, rows)
	case right: // D·Y
		return m.multiply(d, n.y(), product{p.rows, p.columns, p.inner, neither}, rows)
	default: // D·Yᵀ
		return m.multiply(d, n.y(), product{p.rows, p.columns, p.inner, right}, rows)
	}
}

// byRight takes D to the derivative by Y.
func (p product) byRight(m *Machine, n *node, d value) value {
	rows := n.inputs[1].rows
	switch p.transposed {
	case left: // X·D
		return m.multiply(n.x(), d, product{p.inner, p.rows, p.columns, neither}, rows)
	case right: // Dᵀ·X
		return m.multiply(d, n.x(), product{p.columns, p.rows, p.inner, left}, rows)
	default: // Xᵀ·D
		return m.multiply(n.x(), d, product{p.inner, p.rows, p.columns, left}, rows)
	}
}

// multiply gives the product as a matrix of so many rows, or as a vector for 0.
func (m *Machine) multiply(x, y value, p product, rows int) value {
	a, b := x.array(), y.array()
	z := m.newVector(p.rows*p.columns, rows)
	m.work(z.size * p.inner)
	p.run(z.data, m.operand(a), m.operand(b))
	if m.plans(z, a, b) {
		m.addStep(func() { p.run(z.data, a.data, b.data) })
	}
	if m.follows(a, b) {
		m.record(fromProduct, z, a, b).product = p
	}
	return m.scaled(z, x.num*y.num)
}

// matmul takes a vector as a row on the left, and as a column on the right.
func (m *Machine) matmul(args []value) value {
	x, y := m.mustBeArray(args[0], "matmul"), m.mustBeArray(args[1], "matmul")
	rows, inner := max(x.rows, 1), y.size
	if y.rows > 0 {
		inner = y.rows
	}
	if x.size != rows*inner {
		m.fail("cannot multiply %s by %s", args[0], args[1])
	}
	if x.rows+y.rows == 0 {
		return m.dot(args[0], args[1])
	}
	return m.multiply(args[0], args[1], product{rows, inner, y.size / inner, neither}, x.rows*min(y.rows, 1))
}

func (m *Machine) outer(args []value) value {
	x, y := m.mustBeArray(args[0], "outer"), m.mustBeArray(args[1], "outer")
	return m.multiply(args[0], args[1], product{x.size, 1, y.size, neither}, x.size)
}

func (m *Machine) dot(x, y value) value {
	a, b := m.mustBeArray(x, "dot"), m.mustBeArray(y, "dot")
	switch {
	case a.isShapedAs(b):
	case a.rows+b.rows > 0:
		m.fail("%s and %s have no dot product: a matrix is multiplied by matmul(A, B)", x, y)
	default:
		m.fail("%s and %s have no dot product", x, y)
	}
	if m.follows(a, b) {
		return m.total(m.times(x, y))
	}
	m.work(a.size)
	return float(x.num * y.num * kernel.Dot(m.entries(a), m.entries(b)))
}
