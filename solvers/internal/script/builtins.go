package script

import (
	"math"
	"slices"
	"strings"

	"sgdtui/internal/kernel/number"

	"go.starlark.net/syntax"
)

var (
	universe map[string]value                    // the names that every file has
	methods  [len(kindNames)]map[string]*builtin // by the kind of their receiver
	oracles  map[string]*builtin                 // the methods of s
)

// The tables are filled here since their functions refer back to them.
func init() {
	universe = map[string]value{
		"None": none, "True": boolean(true), "False": boolean(false), "pi": float(math.Pi), "inf": float(math.Inf(1)),
	}
	functions := byName(slices.Concat(starlarkFunctions(), mathFunctions(), arrayFunctions(), decompositions())...)
	functions["option"] = optionFunction()
	for _, name := range []string{"str", "repr", "chr", "ord", "hash"} {
		functions[name] = libraryFunction(name)
	}
	for name, f := range functions {
		universe[name] = value{kind: kindBuiltin, ref: f}
	}
	oracles = byName(oracleMethods()...)
	methods[kindState], methods[kindTable] = oracles, byName(define("refresh w batch?", (*Machine).refresh))
	methods[kindProblem] = byName(define("p.normal size", (*Machine).problemNormal))
	methods[kindList], methods[kindDict] = byName(listMethods()...), byName(dictMethods()...)
}

// starlarkFunctions are those of the language's specification.
func starlarkFunctions() []*builtin {
	return []*builtin{
		define("len x", func(m *Machine, a []value) value { return integer(m.length(a[0])) }),
		define("type x", func(_ *Machine, a []value) value { return text(kindNames[a[0].kind].starlark) }),
		define("bool x?", func(m *Machine, a []value) value { return boolean(m.truth(a[0])) }),
		define("list x?", func(m *Machine, a []value) value { return m.listOf(kindList, a[0]) }),
		define("tuple x?", func(m *Machine, a []value) value { return m.listOf(kindTuple, a[0]) }),
		define("dict pairs?", func(m *Machine, a []value) value { return m.update(m.collection(kindDict), a[0]) }),
		conversion("int", func(m *Machine, x value) value { return m.rounded(math.Trunc(x.num)) }),
		conversion("float", func(m *Machine, x value) value { return m.binary(syntax.STAR, x, float(1)) }),
		define("range start stop? step?", (*Machine).newRange),
		define("min * key? axis?", func(m *Machine, a []value) value { return m.extreme(a, -1) }),
		define("max * key? axis?", func(m *Machine, a []value) value { return m.extreme(a, 1) }),
		define("any x", func(m *Machine, a []value) value { return boolean(m.anyIs(true, a[0])) }),
		define("all x", func(m *Machine, a []value) value { return boolean(!m.anyIs(false, a[0])) }),
		define("sorted x key? reverse?", (*Machine).sorted),
		define("zip *", (*Machine).zip),
		define("reversed x", func(m *Machine, a []value) value {
			made := m.listOf(kindList, a[0])
			slices.Reverse(made.list().items)
			return made
		}),
		define("enumerate x start?", func(m *Machine, a []value) value {
			places := &span{step: 1, count: m.sequenceLength(a[0])}
			if a[1].given() {
				places.start = float64(m.count(a[1], "enumerate's start"))
			}
			return m.zip([]value{{kind: kindRange, ref: places}, a[0]})
		}),
		define("hasattr x name", func(m *Machine, a []value) value {
			return boolean(m.findAttribute(a[0], m.word(a[1], "the name")).kind != kindUnset)
		}),
		define("getattr x name default?", func(m *Machine, a []value) value {
			name := m.word(a[1], "the name")
			if a[2].kind != kindUnset && m.findAttribute(markHeld(a[0]), name).kind == kindUnset {
				return a[2]
			}
			return m.attribute(a[0], name)
		}),
		define("fail *", func(m *Machine, a []value) value {
			var words []string
			for _, v := range a {
				words = append(words, m.show(v).Text)
			}
			m.fail("%s", strings.Join(words, " "))
			return none
		}),
	}
}

// conversion does numbers itself, and leaves strings and truth values to the library.
func conversion(name string, ofNumber func(m *Machine, x value) value) *builtin {
	general := libraryFunction(name).call
	return define(name+" *", func(m *Machine, a []value) value {
		if len(a) == 1 && a[0].isNumeric() {
			m.number(a[0], "what "+name+" is given")
			return ofNumber(m, a[0])
		}
		return general(m, a)
	})
}

func (m *Machine) rounded(x float64) value {
	if !number.IsFinite(x) {
		m.fail("%v cannot be made a whole number", x)
	}
	return m.exactInt(x)
}

func (m *Machine) newRange(args []value) value {
	bounds := [3]float64{0, 0, 1}
	for i, v := range args {
		if v.kind != kindUnset {
			bounds[i] = float64(m.count(v, "a bound of range"))
		}
	}
	if args[1].kind == kindUnset {
		bounds[0], bounds[1] = 0, bounds[0]
	}
	return value{kind: kindRange, ref: new(m.newSpan(bounds[0], bounds[1], bounds[2]))}
}

func (m *Machine) keyed(key, v value) value {
	if key.given() {
		return m.apply(key, v)
	}
	return v
}

// extreme is min for a sign of −1, and max for 1.
func (m *Machine) extreme(args []value, sign int) value {
	items, key, axis := args[:len(args)-2], args[len(args)-2], args[len(args)-1]
	if len(items) == 1 && items[0].kind == kindArray && !key.given() {
		return m.extremeAlong([...]opcode{opMinimum, opMaximum}[max(sign, 0)], items[0], axis)
	}
	if axis.given() {
		m.fail("only a vector or a matrix has an axis")
	}
	if len(items) == 1 {
		items = m.listOf(kindList, items[0]).list().items
	}
	if len(items) == 0 {
		m.fail("there is nothing to take the least or the greatest of")
	}
	m.operate(len(items))
	best, bestKey := items[0], m.keyed(key, items[0])
	for _, item := range items[1:] {
		if k := m.keyed(key, item); m.order(k, bestKey, 0)*sign > 0 {
			best, bestKey = item, k
		}
	}
	return best
}

func (m *Machine) anyIs(truth bool, items value) bool {
	if items.kind == kindArray {
		m.work(items.array().size)
		return slices.ContainsFunc(m.entries(items.array()), func(x float64) bool { return (x != 0) == truth })
	}
	for i := range m.sequenceLength(markHeld(items)) {
		m.operate(1)
		if m.truth(m.item(items, i)) == truth {
			return true
		}
	}
	return false
}

func (m *Machine) sorted(args []value) value {
	key, sign := args[1], 1
	if m.truth(args[2]) {
		sign = -1
	}
	made, keys := m.listOf(kindList, args[0]), m.collection(kindList)
	m.push(made)
	m.push(keys)
	items := slices.Clone(made.list().items)
	places := make([]int, len(items))
	for i, item := range items {
		places[i] = i
		m.append(keys.list(), m.keyed(key, item))
	}
	slices.SortStableFunc(places, func(i, j int) int {
		return sign * m.order(keys.list().items[i], keys.list().items[j], m.deeper(0))
	})
	for i, place := range places {
		made.list().items[i] = items[place]
	}
	return made
}

func (m *Machine) zip(sequences []value) value {
	count := 0
	for i, sequence := range sequences {
		if n := m.sequenceLength(markHeld(sequence)); i == 0 || n < count {
			count = n
		}
	}
	made, row := m.collection(kindList), make([]value, len(sequences))
	m.push(made)
	for i := range count {
		for j, sequence := range sequences {
			row[j] = m.item(sequence, i)
		}
		m.append(made.list(), m.collection(kindTuple, row...))
	}
	return m.pop()
}
