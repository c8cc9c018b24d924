package script

import "sgdtui/internal/kernel"

func matrixFunctions() []*builtin {
	return []*builtin{
		define("matmul A B", (*Machine).matmul),
		define("outer x y", func(m *Machine, a []value) value {
			x, y := m.mustBeArray(a[0], "outer"), m.mustBeArray(a[1], "outer")
			return m.product(a[0], a[1], x.size, 1, y.size, x.size)
		}),
		define("eye n", func(m *Machine, a []value) value {
			n := m.count(a[0], "the size of eye")
			if n < 1 || n > 1<<20 {
				m.fail("eye cannot have %d rows", n)
			}
			z := m.newVector(n*n, n)
			clear(z.data)
			for i := range n {
				z.data[i*n+i] = 1
			}
			return whole(z)
		}),
		define("vector numbers", func(m *Machine, a []value) value {
			size := m.sequenceLength(hold(a[0]))
			if size == 0 {
				m.fail("a vector needs at least one entry")
			}
			z := m.newVector(size, 0)
			for i := range z.data {
				z.data[i] = m.number(m.item(a[0], i), "a vector's entry")
			}
			return whole(z)
		}),
	}
}

// matmul takes a vector as a row on the left, and as a column on the right.
func (m *Machine) matmul(args []value) value {
	x, y := m.mustBeArray(args[0], "matmul"), m.mustBeArray(args[1], "matmul")
	rows, inner := max(x.rows, 1), y.size
	if y.rows > 0 {
		inner = y.rows
	}
	if x.size != rows*inner || x.rows+y.rows == 0 {
		m.fail("cannot multiply %s by %s", args[0], args[1])
	}
	return m.product(args[0], args[1], rows, inner, y.size/inner, x.rows*min(y.rows, 1))
}

func (m *Machine) product(x, y value, rows, inner, columns, resultRows int) value {
	z := m.newVector(rows*columns, resultRows)
	m.work(z.size * inner)
	switch left, right := m.entries(x.array()), m.entries(y.array()); {
	case len(right) == 1:
		kernel.ScaleTo(z.data, right[0], left)
	case columns == 1:
		kernel.MulTransposed(z.data, right, left, 1, rows, inner)
	default:
		kernel.Affine(z.data, left, right, nil, rows, inner, columns)
	}
	return m.scaled(z, x.num*y.num)
}

func (m *Machine) transpose(v value) value {
	x := v.array()
	if x.rows == 0 {
		return v
	}
	rows, columns := x.rows, x.columns()
	z, from := m.newVector(x.size, columns), m.entries(x)
	if rows == 1 || columns == 1 {
		copy(z.data, from)
		return m.scaled(z, v.num)
	}
	const tile = 8 // one cache line of each row
	for first := 0; first < rows; first += tile {
		last := min(first+tile, rows)
		for j := range columns {
			to := z.data[j*rows:]
			for i := first; i < last; i++ {
				to[i] = from[i*columns+j]
			}
		}
	}
	return m.scaled(z, v.num)
}

func (m *Machine) shape(a *array) value {
	if a.rows == 0 {
		return m.collection(kindTuple, integer(a.size))
	}
	return m.collection(kindTuple, integer(a.rows), integer(a.columns()))
}

// entry is a vector's i-th number, or a matrix's i-th row.
func (m *Machine) entry(v value, i int) value {
	x := v.array()
	if x.rows == 0 {
		return float(v.num * m.entries(x)[i])
	}
	row := m.newVector(x.columns(), 0)
	copy(row.data, m.entries(x)[i*row.size:])
	return m.scaled(row, v.num)
}

// parts are the problem's, or one plain vector.
func (m *Machine) parts() []Part {
	if m.problem.Parts == nil {
		return []Part{{Rows: 1, Columns: m.dim, Bias: true}}
	}
	return m.problem.Parts
}

// form is an array with the part's shape and no data.
func (p Part) form() array {
	if p.Bias {
		return array{size: p.Rows * p.Columns}
	}
	return array{size: p.Rows * p.Columns, rows: p.Rows}
}

func (m *Machine) layers(args []value) value {
	v := m.weightsLike(args[1], "what s.layers is given")
	rest, made := m.entries(v.array()), m.collection(kindList)
	for _, part := range m.parts() {
		form := part.form()
		z := m.newVector(form.size, form.rows)
		rest = rest[copy(z.data, rest):]
		m.append(made.list(), m.scaled(z, v.num))
	}
	return made
}

func (m *Machine) join(args []value) value {
	layers, parts := args[1], m.parts()
	if !layers.isSequence() || m.length(layers) != len(parts) {
		m.fail("s.join takes a list of %d, as s.layers gives, not %s", len(parts), m.counted(layers))
	}
	z := m.newVector(m.dim, 0)
	rest := z.data
	for i, layer := range layers.list().items {
		form := parts[i].form()
		if layer.kind != kindArray || layer.array().size != form.size || layer.array().rows != form.rows {
			m.fail("item %d of s.join's list must be %s, not %s", i, whole(&form), layer)
		}
		kernel.ScaleTo(rest[:form.size], layer.num, m.entries(layer.array()))
		rest = rest[form.size:]
	}
	return whole(z)
}
