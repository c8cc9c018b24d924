package script

import (
	"math"

	"go.starlark.net/syntax"
)

// newVector returns an array for the caller to fill in.
func (m *Machine) newVector(size, rows int) *array {
	m.reserveArray(size)
	z := m.newArray(size, rows)
	z.data = m.buffer(size)
	return z
}

// compute returns the result of an element-wise operation. The arrays have one shape, and may be the same.
func (m *Machine) compute(op opcode, x, y *array, a, b float64) *array {
	m.reserveArray(x.size)
	if op >= opLog {
		m.work(slowFunction * x.size)
	}
	z := m.newArray(x.size, x.rows)
	if op == opFill {
		x, y = z, z
	} else if m.probe != nil {
		z.noise = noiseOf(op, x.noise, y.noise, a, b)
	}
	m.schedule(m.line, op, z, x, y, a, b)
	if m.plans(z, x, y) {
		run, to, left, right := operations[op].run, z.data, x.data, y.data
		m.addStep(func() { run(to, left, right, a, b) })
	}
	if m.follows(x, y) && operations[op].byX != nil {
		n := m.record(fromElementwise, z, x, y)
		n.op, n.a, n.b = op, a, b
	}
	return z
}

// A factor stays beside its array only while it is too tame to overflow where the entries would not.
const leastFactor, greatestFactor = 1e-40, 1e40

func (m *Machine) scaled(x *array, factor float64) value {
	if size := math.Abs(factor); size > leastFactor && size < greatestFactor {
		return value{kind: kindArray, num: factor, ref: x}
	}
	return whole(m.compute(opShift, x, x, factor, 0))
}

// unscaled is the array of v with its factor multiplied in.
func (m *Machine) unscaled(v value) *array {
	x := v.array()
	if v.num == 1 {
		return x
	}
	return m.compute(opShift, x, x, v.num, 0)
}

// entries are those of the array, for a use that neither a probe nor a plan can follow.
func (m *Machine) entries(a *array) []float64 {
	if a.varies {
		m.plan = nil
	}
	return m.operand(a)
}

// operand is the entries of the array, for an operation that a plan can repeat.
func (m *Machine) operand(a *array) []float64 {
	m.depend(a.noise != nil)
	if a.data == nil {
		m.flush()
	}
	return a.data
}

// like is v as an array with no factor. A number is repeated in the shape of the model.
func (m *Machine) like(v, model value) *array {
	if v.kind == kindArray {
		return m.unscaled(v)
	}
	return m.compute(opFill, model.array(), model.array(), v.num, 0)
}

func (m *Machine) plus(x, y value) value  { return m.vectorArithmetic(syntax.PLUS, x, y) }
func (m *Machine) minus(x, y value) value { return m.vectorArithmetic(syntax.MINUS, x, y) }
func (m *Machine) times(x, y value) value { return m.vectorArithmetic(syntax.STAR, x, y) }
func (m *Machine) over(x, y value) value  { return m.vectorArithmetic(syntax.SLASH, x, y) }

// masked is opMasked on two arrays of one shape.
func (m *Machine) masked(x, y value) value {
	return m.scaled(m.compute(opMasked, x.array(), y.array(), 0, 0), x.num*y.num)
}

// vectorArithmetic is + − * / with an array, or a number that depends on the weights, on at least one side.
func (m *Machine) vectorArithmetic(op syntax.Token, x, y value) value {
	if x.isFollowed() || y.isFollowed() {
		return m.followedArithmetic(op, x, y)
	}
	if op == syntax.MINUS {
		op, y.num = syntax.PLUS, -y.num
	}
	if x.kind != kindArray {
		if op == syntax.SLASH {
			x = whole(m.like(x, y))
		} else {
			x, y = y, x
		}
	}
	left := x.array()
	if y.kind != kindArray {
		switch op {
		case syntax.PLUS:
			return whole(m.compute(opShift, left, left, x.num, y.num))
		case syntax.STAR:
			return m.scaled(left, x.num*y.num)
		}
		return m.scaled(left, x.num/m.divisor(y.num))
	}
	if !left.isShapedAs(y.array()) {
		x, y = m.broadcast(x, y)
		left = x.array()
	}
	switch op {
	case syntax.PLUS:
		return whole(m.compute(opMix, left, y.array(), x.num, y.num))
	case syntax.STAR:
		return m.scaled(m.compute(opProduct, left, y.array(), 0, 0), x.num*y.num)
	}
	return m.scaled(m.compute(opQuotient, left, y.array(), 0, 0), x.num/y.num)
}

func (m *Machine) followedArithmetic(op syntax.Token, x, y value) value {
	z := m.vectorArithmetic(op, x.lifted(), y.lifted())
	if x.kind != kindArray && y.kind != kindArray {
		return m.lowered(z)
	}
	return z
}

var onNumbers = [...]func(float64) float64{
	opSqrt: math.Sqrt, opAbs: math.Abs, opSign: sign, opExp: math.Exp, opTanh: math.Tanh,
	opLog: math.Log, opSin: math.Sin, opCos: math.Cos,
	opSoftplus: func(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) },
}

var onPairs = [...]func(x, y float64) float64{opPow: power, opMaximum: math.Max, opMinimum: math.Min}

func sign(x float64) float64 {
	if x == 0 || math.IsNaN(x) {
		return x + 0
	}
	return math.Copysign(1, x)
}

// power is math.Pow, but several times as fast for the βᵏ that many methods take at every step.
func power(x, y float64) float64 {
	if !(x > 0 && x < 1 && y >= 0 && y < maxInt && y == math.Trunc(y)) {
		return math.Pow(x, y)
	}
	const underflow = 800 // xʸ is then below e⁻⁸⁰⁰, which rounds to 0
	if y*(1-x) > underflow {
		return 0
	}
	z := 1.0
	for bits := int64(y); bits > 0; bits >>= 1 {
		z *= [2]float64{1, x}[bits&1] // a branch on the bits of k would often be mispredicted
		x *= x
	}
	return z
}

func (m *Machine) numeric(v value, function string) {
	if !v.isNumeric() {
		m.fail("%s takes numbers and vectors, not %s", function, v)
	}
}

func (m *Machine) mustBeArray(v value, function string) *array {
	if v.isSequence() {
		m.fail("%s takes a vector, not %s: write %s", function, v, borrowed["array"])
	}
	if v.kind != kindArray {
		m.fail("%s takes a vector, not %s", function, v)
	}
	return v.array()
}

// each is a function of a number, or of each entry of an array.
func (m *Machine) each(op opcode, v value) value {
	switch {
	case v.isFollowed():
		return m.lowered(m.each(op, v.lifted()))
	case v.kind == kindInt && op == opAbs:
		return m.exactInt(math.Abs(v.num))
	case v.kind != kindArray:
		return m.examined(op, onNumbers[op](v.num), v.num)
	case op == opAbs || op == opSign || op == opSqrt && v.num > 0: // f(a·x) = f(a)·f(x)
		return m.scaled(m.compute(op, v.array(), v.array(), 0, 0), onNumbers[op](v.num))
	}
	x := m.unscaled(v)
	return whole(m.compute(op, x, x, 0, 0))
}

// pairwise is a function of two numbers, or of arrays entry by entry.
func (m *Machine) pairwise(op opcode, x, y value) value {
	switch {
	case x.isNumber() && y.isNumber() && !x.isFollowed() && !y.isFollowed():
		z := onPairs[op](x.num, y.num)
		if x.kind == kindInt && y.kind == kindInt && z == math.Trunc(z) && math.Abs(z) < maxInt {
			return m.exactInt(z)
		}
		return m.examined(op, z, x.num)
	case op == opPow && y.isNumber() && !y.isFollowed() && y.num == 2:
		return m.times(x, x)
	case x.isNumber() && y.isNumber():
		return m.lowered(m.pairwise(op, x.lifted(), y.lifted()))
	}
	x, y = x.lifted(), y.lifted()
	if x.kind == kindArray && y.kind == kindArray && !x.array().isShapedAs(y.array()) {
		x, y = m.broadcast(x, y)
	}
	return whole(m.compute(op, m.like(x, y), m.like(y, x), 0, 0))
}

func ofEach(name string, op opcode) *builtin {
	return define(name+" x", func(m *Machine, a []value) value {
		m.numeric(a[0], name)
		return m.each(op, a[0])
	})
}

func ofPairs(name string, op opcode) *builtin {
	return define(name+" x y", func(m *Machine, a []value) value {
		m.numeric(a[0], name)
		m.numeric(a[1], name)
		return m.pairwise(op, a[0], a[1])
	})
}

func rounding(name string, f func(float64) float64) *builtin {
	what := "what " + name + " is given"
	return define(name+" x", func(m *Machine, a []value) value { return m.rounded(f(m.number(a[0], what))) })
}

func mathFunctions() []*builtin {
	return []*builtin{
		ofEach("sqrt", opSqrt), ofEach("abs", opAbs), ofEach("sign", opSign), ofEach("exp", opExp),
		ofEach("log", opLog), ofEach("tanh", opTanh), ofEach("sin", opSin), ofEach("cos", opCos),
		ofPairs("pow", opPow), ofPairs("maximum", opMaximum), ofPairs("minimum", opMinimum),
		rounding("floor", math.Floor), rounding("ceil", math.Ceil), rounding("round", math.RoundToEven),
	}
}
