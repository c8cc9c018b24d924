package script

import (
	"math"

	"go.starlark.net/syntax"

	"sgdtui/internal/kernel"
)

// newVector returns an array for the caller to fill in.
func (m *Machine) newVector(size, rows int) *array {
	m.reserveArray(size)
	z := m.newArray(size, rows)
	z.data = m.buffer(size)
	return z
}

// compute returns the result of an element-wise operation. For one of a single array, y is x.
func (m *Machine) compute(op opcode, x, y *array, a, b float64) *array {
	if x.size != y.size || x.rows != y.rows {
		m.fail("%s and %s do not match entry by entry", whole(x), whole(y))
	}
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

// entries are those of the array, for a use that a probe cannot follow.
func (m *Machine) entries(a *array) []float64 {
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

// vectorArithmetic is + − * / with an array on at least one side.
func (m *Machine) vectorArithmetic(op syntax.Token, x, y value) value {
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
	switch op {
	case syntax.PLUS:
		return whole(m.compute(opMix, left, y.array(), x.num, y.num))
	case syntax.STAR:
		return m.scaled(m.compute(opProduct, left, y.array(), 0, 0), x.num*y.num)
	}
	return m.scaled(m.compute(opQuotient, left, y.array(), 0, 0), x.num/y.num)
}

var onNumbers = [...]func(float64) float64{
	opSqrt: math.Sqrt, opAbs: math.Abs, opSign: sign, opExp: math.Exp, opTanh: math.Tanh, opLog: math.Log, opSin: math.Sin, opCos: math.Cos,
}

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
	z := 1.0
	for bits := int64(y); bits > 0; bits >>= 1 {
		if x == 0 {
			return 0
		}
		if bits&1 == 1 {
			z *= x
		}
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
	if v.kind != kindArray {
		m.fail("%s takes a vector, not %s", function, v)
	}
	return v.array()
}

func elementwise(name string, op opcode) *builtin {
	return define(name+" x", func(m *Machine, args []value) value {
		v := args[0]
		switch m.numeric(v, name); {
		case v.kind == kindInt && op == opAbs:
			return m.exactInt(math.Abs(v.num))
		case v.kind != kindArray:
			return m.examined(op, onNumbers[op](v.num), v.num)
		case op == opAbs || op == opSign || op == opSqrt && v.num > 0: // f(a·x) = f(a)·f(x)
			return m.scaled(m.compute(op, v.array(), v.array(), 0, 0), onNumbers[op](v.num))
		}
		x := m.unscaled(v)
		return whole(m.compute(op, x, x, 0, 0))
	})
}

func pairwise(name string, op opcode, ofNumbers func(x, y float64) float64) *builtin {
	return define(name+" x y", func(m *Machine, args []value) value {
		x, y := args[0], args[1]
		if x.isNumber() && y.isNumber() {
			z := ofNumbers(x.num, y.num)
			if x.kind == kindInt && y.kind == kindInt && z == math.Trunc(z) && math.Abs(z) < maxInt {
				return m.exactInt(z)
			}
			return m.examined(op, z, x.num)
		}
		m.numeric(x, name)
		m.numeric(y, name)
		if op == opPow && y.isNumber() && y.num == 2 {
			return m.vectorArithmetic(syntax.STAR, x, x)
		}
		return whole(m.compute(op, m.like(x, y), m.like(y, x), 0, 0))
	})
}

func rounding(name string, f func(float64) float64) *builtin {
	what := "what " + name + " is given"
	return define(name+" x", func(m *Machine, a []value) value { return m.rounded(f(m.number(a[0], what))) })
}

func mathFunctions() []*builtin {
	return []*builtin{
		elementwise("sqrt", opSqrt), elementwise("abs", opAbs), elementwise("sign", opSign), elementwise("exp", opExp),
		elementwise("log", opLog), elementwise("tanh", opTanh), elementwise("sin", opSin), elementwise("cos", opCos),
		pairwise("pow", opPow, power), pairwise("maximum", opMaximum, math.Max), pairwise("minimum", opMinimum, math.Min),
		rounding("floor", math.Floor), rounding("ceil", math.Ceil), rounding("round", math.RoundToEven),
		define("dot x y", func(m *Machine, a []value) value {
			return float(a[0].num * a[1].num * m.dot(m.mustBeArray(a[0], "dot"), m.mustBeArray(a[1], "dot")))
		}),
		define("norm x", func(m *Machine, a []value) value {
			x := m.mustBeArray(a[0], "norm")
			return float(math.Abs(a[0].num) * math.Sqrt(m.dot(x, x)))
		}),
		define("sum x", (*Machine).sum),
	}
}

func (m *Machine) dot(x, y *array) float64 {
	if x.size != y.size || x.rows != y.rows {
		m.fail("%s and %s have no dot product", whole(x), whole(y))
	}
	m.work(x.size)
	return kernel.Dot(m.entries(x), m.entries(y))
}

// sum adds up a vector's entries or a list's items.
func (m *Machine) sum(args []value) value {
	x, total := args[0], integer(0)
	if x.kind == kindArray {
		m.work(x.array().size)
		return float(x.num * kernel.Sum(m.entries(x.array())))
	}
	for i := range m.sequenceLength(x) {
		m.operate(1)
		total = m.binary(syntax.PLUS, total, m.item(x, i))
	}
	return total
}
