package script

import (
	"math"

	"go.starlark.net/syntax"
)

// arrayFunctions have NumPy's names, and mean what they mean there.
func arrayFunctions() []*builtin {
	return []*builtin{
		define("matmul A B", (*Machine).matmul),
		define("outer x y", (*Machine).outer),
		define("dot x y", func(m *Machine, a []value) value {
			if x, y := m.mustBeArray(a[0], "dot"), m.mustBeArray(a[1], "dot"); (x.rows > 0) != (y.rows > 0) {
				return m.matmul(a)
			}
			return m.dot(a[0], a[1])
		}),
		define("norm x ord?", (*Machine).norm),
		define("sum x axis?", func(m *Machine, a []value) value { return m.sum(a[0], a[1]) }),
		define("mean x axis?", (*Machine).mean),

		define("vector numbers", func(m *Machine, a []value) value { return m.vector(a[0]) }),
		define("zeros shape", func(m *Machine, a []value) value { return m.filled(a[0], 0) }),
		define("ones shape", func(m *Machine, a []value) value { return m.filled(a[0], 1) }),
		define("eye n", func(m *Machine, a []value) value {
			return m.diag(m.filled(integer(m.count(a[0], "the size of eye")), 1))
		}),
		define("diag x", func(m *Machine, a []value) value { return m.diag(a[0]) }),
		define("stack vectors", (*Machine).stackRows),
		define("concatenate arrays axis?", (*Machine).joinArrays),
		define("reshape x shape", (*Machine).reshape),

		define("where condition x y", (*Machine).where),
		define("clip x low high", (*Machine).clip),
		define("logaddexp x y", (*Machine).logAddExp),
		define("isnan x", func(m *Machine, a []value) value { return m.compareWithItself(a[0], "isnan", syntax.NEQ) }),
		define("isfinite x", func(m *Machine, a []value) value {
			m.numeric(a[0], "isfinite")
			return m.compareWithItself(m.binary(syntax.STAR, a[0], float(0)), "isfinite", syntax.EQL) // ∞·0 is NaN
		}),
	}
}

func (m *Machine) vector(numbers value) value {
	items := m.listOf(kindList, numbers).list().items
	if len(items) == 0 {
		m.fail("a vector needs at least one entry")
	}
	for _, item := range items {
		if !item.isNumber() {
			m.fail("a vector's entry must be a number, not %s: stack(rows) makes a matrix", item)
		}
	}
	return m.concatenate(items, 0)
}

// arraysIn reads a list of arrays, or of lists of numbers. They stay on the stack until the call ends.
func (m *Machine) arraysIn(list value, function string) []value {
	list = m.listOf(kindList, list)
	items := list.list().items
	if len(items) == 0 {
		m.fail("%s needs at least one vector", function)
	}
	m.push(list)
	for i, item := range items {
		if item.isSequence() {
			items[i] = m.markListed(m.vector(item))
		} else if item.kind != kindArray {
			m.fail("%s takes a list of vectors, and item %d is %s: vector([...]) takes numbers", function, i, item)
		}
	}
	return items
}

func (m *Machine) stackRows(args []value) value {
	rows := m.arraysIn(args[0], "stack")
	for _, row := range rows {
		if row.array().rows > 0 || row.array().size != rows[0].array().size {
			m.fail("stack takes vectors of one length, not %s with %s", rows[0], row)
		}
	}
	return m.concatenate(rows, len(rows))
}

// joinArrays is concatenate: of vectors, or of matrices along an axis.
func (m *Machine) joinArrays(args []value) value {
	axis, items, rows := args[1], m.arraysIn(args[0], "concatenate"), 0
	first := items[0]
	turn := func(x value) value { return x }
	if m.readAxis(first, axis) == 1 {
		turn = m.transpose
	}
	for i, item := range items {
		items[i] = m.markListed(turn(item))
		a, model := items[i].array(), items[0].array()
		if (a.rows > 0) != (model.rows > 0) || a.rows > 0 && a.columns() != model.columns() {
			m.fail("cannot concatenate %s and %s along this axis", first, item)
		}
		rows += a.rows
	}
	return turn(m.concatenate(items, rows))
}

// mostEntries keeps sizes from overflowing. The limit on memory is far below it.
const mostEntries = 1 << 40

// readShape reads n, (n,) or (m, n). If the size is known, one side may be −1.
func (m *Machine) readShape(shape value, known int) (size, rows int) {
	sides := []value{shape}
	if shape.isSequence() {
		sides = shape.list().items
	}
	if len(sides) != 1 && len(sides) != 2 {
		m.fail("a shape is a length, or a pair (rows, columns), not %s", m.counted(shape))
	}
	size, free := 1, -1
	for i, v := range sides {
		switch side := m.count(v, "a side of a shape"); {
		case side == -1 && known > 0 && free < 0:
			free = i
		case side < 1 || side > mostEntries/size:
			m.fail("there is no vector or matrix of the shape %s", m.repr(shape))
		default:
			size *= side
		}
	}
	rows = int(sides[0].num)
	if free == 0 {
		rows = known / size
	}
	if free >= 0 && known%size == 0 {
		size = known
	}
	return size, rows * (len(sides) - 1)
}

func (m *Machine) filled(shape value, x float64) value {
	z := m.newVector(m.readShape(shape, 0))
	fill(z.data, x)
	return whole(z)
}

func (m *Machine) reshape(args []value) value {
	x := m.mustBeArray(args[0], "reshape")
	size, rows := m.readShape(args[1], x.size)
	if size != x.size {
		m.fail("cannot reshape %s to %s", args[0], m.repr(args[1]))
	}
	return m.gather(args[0], stretch(0, size), rows)
}

func (m *Machine) shape(a *array) value {
	if a.rows == 0 {
		return m.collection(kindTuple, integer(a.size))
	}
	return m.collection(kindTuple, integer(a.rows), integer(a.columns()))
}

// diag makes a matrix of a vector, and a vector of a matrix.
func (m *Machine) diag(x value) value {
	a := m.mustBeArray(x, "diag")
	if a.rows == 0 {
		return m.scatter(x, view{rows: 1, columns: a.size, step: a.size + 1}, a.size*a.size, a.size)
	}
	return m.gather(x, view{rows: 1, columns: min(a.rows, a.columns()), step: a.columns() + 1}, 0)
}

// readAxis is 0 for down a matrix's columns, 1 for along its rows, and −1 for all of an array's entries.
func (m *Machine) readAxis(x, axis value) int {
	if !axis.given() {
		return -1
	}
	axes, given := 1, m.count(axis, "the axis")
	if x.kind == kindArray && x.array().rows > 0 {
		axes = 2
	}
	if given < -axes || given >= axes {
		m.fail("%s has no axis %d", x, given)
	}
	if axes == 1 {
		return -1
	}
	return (given + axes) % axes
}

// sum adds up an array's entries or a list's items.
func (m *Machine) sum(x, axis value) value {
	along := m.readAxis(x, axis)
	if x.kind != kindArray {
		total := integer(0)
		for i := range m.sequenceLength(x) {
			m.operate(1)
			total = m.binary(syntax.PLUS, total, m.item(x, i))
		}
		return total
	}
	switch rows, columns := x.array().grid(); along {
	case 0:
		return m.scatter(x, view{0, rows, 0, columns, 1}, columns, 0)
	case 1:
		return m.scatter(x, view{0, rows, 1, columns, 0}, rows, 0)
	}
	return m.total(x)
}

func (m *Machine) mean(args []value) value {
	x, total := args[0], m.sum(args[0], args[1])
	count := m.length(x)
	if x.kind == kindArray {
		count = x.array().size
		if total.kind == kindArray {
			count /= total.array().size
		}
	}
	return m.binary(syntax.SLASH, total, integer(count))
}

// extremeAlong is the greatest or the least of an array's entries, by opMaximum or opMinimum.
func (m *Machine) extremeAlong(op opcode, x, axis value) value {
	along := m.readAxis(markHeld(x), axis)
	if along < 0 {
		entries := m.entries(x.array())
		m.work(len(entries))
		best, sign := 0, 1
		if op == opMinimum {
			sign = -1
		}
		for i, entry := range entries {
			if compareNumbers(x.num*entry, x.num*entries[best])*sign > 0 {
				best = i
			}
		}
		return m.lowered(m.gather(x, stretch(best, 1), 0))
	}
	rows, columns := x.array().grid()
	count, line := rows, func(i int) value { return m.entry(x, i) }
	if along == 1 {
		count = columns
		line = func(j int) value { return m.gather(x, view{start: j, rows: 1, columns: rows, step: columns}, 0) }
	}
	best := line(0)
	for i := 1; i < count; i++ {
		best = m.pairwise(op, best, line(i))
	}
	return best
}

func (m *Machine) norm(args []value) value {
	x, order := markHeld(args[0]), args[1]
	a := m.mustBeArray(x, "norm")
	switch {
	case !order.given(), a.rows == 0 && m.number(order, "a norm's order") == 2:
		return m.binary(syntax.STAR, float(math.Abs(x.num)), m.each(opSqrt, m.dot(whole(a), whole(a))))
	case a.rows > 0:
		m.fail("a matrix has only Frobenius's norm here, norm(A): its largest singular value is svd(A)[1][0]")
	case order.num == 1:
		return m.total(m.each(opAbs, x))
	case math.IsInf(order.num, 1):
		return m.extremeAlong(opMaximum, m.each(opAbs, x), none)
	}
	m.fail("a norm's order is 1, 2 or inf, not %v", order.num)
	return none
}

func (m *Machine) where(args []value) value {
	test, x, y := args[0], args[1], args[2]
	if test.kind != kindArray {
		if m.truth(test) {
			return x
		}
		return y
	}
	m.numeric(x, "where")
	m.numeric(y, "where")
	no := markHeld(m.pairwise(opEqual, test, float(0)))
	z := m.plus(m.pairwise(opMasked, m.minus(float(1), no), x), m.pairwise(opMasked, no, y))
	if entries := m.operand(z.array()); m.suspect.line > 0 && allFinite(entries) {
		m.suspect = suspect{} // the file has dealt with it
	}
	return z
}

func (m *Machine) clip(args []value) value {
	x := args[0]
	m.numeric(x, "clip")
	for i, op := range [...]opcode{opMaximum, opMinimum} {
		if bound := args[1+i]; bound.given() {
			m.numeric(bound, "clip")
			x = m.pairwise(op, x, bound)
		}
	}
	return x
}

// logAddExp is log(eˣ + eʸ), without overflow.
func (m *Machine) logAddExp(args []value) value {
	x, y := markHeld(args[0]), markHeld(args[1])
	m.numeric(x, "logaddexp")
	m.numeric(y, "logaddexp")
	if x.kind == kindArray && y.kind != kindArray {
		x, y = y, x // a plain number, usually 0, then cancels nothing
	}
	return m.binary(syntax.PLUS, x, m.each(opSoftplus, m.binary(syntax.MINUS, y, x)))
}

// compareWithItself tests for NaN with NEQ, and for its absence with EQL.
func (m *Machine) compareWithItself(x value, function string, op syntax.Token) value {
	m.numeric(x, function)
	return m.binary(op, markHeld(x), x)
}

// compare is a comparison entry by entry: 1 where it holds, and else 0.
func (m *Machine) compare(op syntax.Token, x, y value) value {
	if op == syntax.GT || op == syntax.GE {
		x, y = y, x
	}
	switch op {
	case syntax.EQL:
		return m.pairwise(opEqual, x, y)
	case syntax.NEQ:
		return m.minus(float(1), m.pairwise(opEqual, x, y))
	case syntax.LT, syntax.GT:
		return m.pairwise(opLess, x, y)
	}
	return m.plus(m.pairwise(opLess, markHeld(x), markHeld(y)), m.pairwise(opEqual, x, y))
}
