package script

import (
	"cmp"
	"math"
	"strings"

	"go.starlark.net/syntax"
)

func (m *Machine) unary(op syntax.Token, x value) value {
	switch {
	case op == syntax.NOT:
		return boolean(!m.truth(x))
	case op == syntax.TILDE && x.kind == kindInt:
		return m.exactInt(-x.num - 1)
	case op == syntax.MINUS && x.kind == kindInt:
		return m.exactInt(-x.num)
	case op == syntax.TILDE && x.kind == kindArray:
		return m.pairwise(opEqual, x, float(0))
	case op == syntax.MINUS && x.isFollowed():
		return m.times(x, float(-1))
	case op == syntax.TILDE || !x.isNumber() && x.kind != kindArray:
		m.fail("cannot put %s before %s", op, x)
	case op == syntax.MINUS:
		x.num = -x.num
	}
	return x
}

func (m *Machine) binary(op syntax.Token, x, y value) value {
	if x.isNumber() && y.isNumber() {
		if m.recording && (x.isFollowed() || y.isFollowed()) {
			return m.followedBinary(op, x, y)
		}
		var z float64
		switch op {
		case syntax.PLUS:
			z = x.num + y.num
		case syntax.MINUS:
			z = x.num - y.num
		case syntax.STAR:
			z = x.num * y.num
		case syntax.SLASH:
			return float(x.num / m.divisor(y.num))
		case syntax.SLASHSLASH, syntax.PERCENT:
			z = m.floorDivision(op, x, y)
		default:
			return m.relation(op, x, y)
		}
		if x.kind == kindInt && y.kind == kindInt {
			return m.exactInt(z)
		}
		return float(z)
	}
	if x.isNumeric() && y.isNumeric() {
		switch op {
		case syntax.PLUS, syntax.MINUS, syntax.STAR, syntax.SLASH:
			return m.vectorArithmetic(op, x, y)
		case syntax.EQL, syntax.NEQ, syntax.LT, syntax.LE, syntax.GT, syntax.GE:
			return m.compare(op, x, y)
		case syntax.AMP:
			return m.pairwise(opMinimum, x, y)
		case syntax.PIPE:
			return m.pairwise(opMaximum, x, y)
		}
	}
	return m.relation(op, x, y)
}

// followedBinary is an operation on two numbers, of which one at least depends on the weights.
func (m *Machine) followedBinary(op syntax.Token, x, y value) value {
	switch op {
	case syntax.PLUS, syntax.MINUS, syntax.STAR, syntax.SLASH:
		return m.vectorArithmetic(op, x, y)
	case syntax.PERCENT:
		return m.binary(syntax.MINUS, x, m.binary(syntax.STAR, y, m.followedBinary(syntax.SLASHSLASH, x, y)))
	}
	return m.binary(op, float(m.observe(x)), float(m.observe(y))) // the rest are flat between their jumps
}

func (v value) isNumeric() bool { return v.isNumber() || v.kind == kindArray }

func (m *Machine) divisor(x float64) float64 {
	if x == 0 {
		m.fail("division by zero")
	}
	return x
}

// floorDivision is x // y or x % y. The remainder has the sign of y.
func (m *Machine) floorDivision(op syntax.Token, x, y value) float64 {
	m.divisor(y.num)
	var rest float64
	exact := x.kind == kindInt && y.kind == kindInt
	if exact {
		rest = float64(int64(x.num) % int64(y.num))
	} else {
		rest = math.Mod(x.num, y.num)
	}
	if rest != 0 && (rest < 0) != (y.num < 0) {
		rest += y.num
	}
	switch {
	case op == syntax.PERCENT:
		return rest
	case exact:
		return float64((int64(x.num) - int64(rest)) / int64(y.num))
	}
	return math.Floor(x.num / y.num)
}

// relation is any binary operation but arithmetic on numbers and vectors.
func (m *Machine) relation(op syntax.Token, x, y value) value {
	switch op {
	case syntax.EQL, syntax.NEQ:
		return boolean(m.equal(x, y, 0) == (op == syntax.EQL))
	case syntax.LT:
		return boolean(m.order(x, y, 0) < 0)
	case syntax.LE:
		return boolean(m.order(x, y, 0) <= 0)
	case syntax.GT:
		return boolean(m.order(x, y, 0) > 0)
	case syntax.GE:
		return boolean(m.order(x, y, 0) >= 0)
	case syntax.IN, syntax.NOT_IN:
		return boolean(m.contains(y, x) == (op == syntax.IN))
	}
	switch {
	case op == syntax.PLUS && x.kind == y.kind && x.isSequence():
		joined := m.collection(x.kind, x.list().items...)
		m.extend(joined.list(), y)
		return joined
	case op == syntax.STAR && x.kind == kindInt && (y.isSequence() || y.kind == kindString):
		return m.repeat(y, x.num)
	case op == syntax.STAR && y.kind == kindInt && (x.isSequence() || x.kind == kindString):
		return m.repeat(x, y.num)
	case x.kind == kindString && (op == syntax.PERCENT || op == syntax.PLUS && y.kind == kindString),
		x.kind == kindInt && y.kind == kindInt:
		return m.libraryBinary(op, x, y)
	case x.kind == kindBool || y.kind == kindBool:
		m.fail("cannot compute %s %s %s: int(x) makes a truth value 0 or 1, and "+
			"the words and, or and not join them", x, op, y)
	case op == syntax.PIPE && x.kind == kindDict:
		m.fail("there is no | for dicts: copy one with dict(a), and then update(b)")
	case (x.kind == kindNone || y.kind == kindNone) && m.program.isProblem:
		m.fail("cannot compute %s %s %s: a function with no return gives None", x, op, y)
	case x.kind == kindNone || y.kind == kindNone:
		m.fail("cannot compute %s %s %s: s.L, s.Lmax and s.c are None where they are unknown, "+
			"and so is a function with no return", x, op, y)
	}
	m.fail("cannot compute %s %s %s", x, op, y)
	return none
}

func (v value) isSequence() bool { return v.kind == kindList || v.kind == kindTuple }

// compareNumbers puts NaN above every other number, as Starlark does.
func compareNumbers(x, y float64) int { return cmp.Compare(-y, -x) }

func (m *Machine) deeper(depth int) int {
	m.operate(1)
	if depth >= maxCalls {
		m.fail("these lists are nested too deeply to compare")
	}
	return depth + 1
}

func (m *Machine) equal(x, y value, depth int) bool {
	switch {
	case x.isNumber() && y.isNumber():
		return m.observe(x) == m.observe(y)
	case x.isNumeric() && y.isNumeric():
		m.refuseComparison(x, y)
	case x.kind != y.kind:
		return false
	}
	switch x.kind {
	case kindList, kindTuple, kindRange, kindBatch, kindDict:
		if m.length(x) != m.length(y) {
			return false
		}
		for i := range m.length(x) {
			left := m.item(x, i)
			if x.kind != kindDict {
				if !m.equal(left, m.item(y, i), m.deeper(depth)) {
					return false
				}
			} else if !m.contains(y, left) || !m.equal(m.index(x, left), m.index(y, left), m.deeper(depth)) {
				return false
			}
		}
		return true
	}
	return x == y
}

func (m *Machine) refuseComparison(x, y value) {
	advice := ""
	if x.kind == kindArray || y.kind == kindArray {
		advice = ": compare a number, such as its norm(), or use maximum() or minimum() entry by entry"
	}
	m.fail("cannot compare %s with %s%s", x, y, advice)
}

func (m *Machine) order(x, y value, depth int) int {
	switch {
	case x.isNumber() && y.isNumber(), x.kind == kindBool && y.kind == kindBool:
		return compareNumbers(m.observe(x), m.observe(y))
	case x.kind == kindString && y.kind == kindString:
		m.work(len(x.text()))
		return strings.Compare(x.text(), y.text())
	case x.kind != y.kind || !x.isSequence():
		m.refuseComparison(x, y)
	}
	left, right := x.list().items, y.list().items
	for i := range min(len(left), len(right)) {
		if !m.equal(left[i], right[i], m.deeper(depth)) {
			return m.order(left[i], right[i], depth+1)
		}
	}
	return cmp.Compare(len(left), len(right))
}

func (m *Machine) contains(container, x value) bool {
	switch container.kind {
	case kindDict:
		return m.lookUp(container.list(), x) >= 0
	case kindString:
		m.work(len(container.text()))
		return strings.Contains(container.text(), m.word(x, "what is sought in a string"))
	}
	return m.find(container, x) >= 0
}

// find is the first place of x in the sequence, or −1.
func (m *Machine) find(sequence, x value) int {
	for i := range m.sequenceLength(markHeld(sequence)) {
		if m.equal(m.item(sequence, i), x, m.deeper(0)) {
			return i
		}
	}
	return -1
}
