package script

import (
	"slices"

	"go.starlark.net/resolve"
	"go.starlark.net/syntax"
)

func constant(v value) expression { return func(*Machine) value { return v } }

// optional compiles an expression that may be left out, and is then None.
func (c *compiler) optional(e syntax.Expr) expression {
	if e == nil {
		return constant(none)
	}
	return c.expression(e)
}

func (c *compiler) expression(e syntax.Expr) expression {
	defer c.descend(e)()
	switch e := e.(type) {
	case *syntax.Literal:
		return constant(c.literal(e))
	case *syntax.Ident:
		return c.name(e)
	case *syntax.ParenExpr:
		return c.expression(e.X)
	case *syntax.DotExpr:
		return c.dot(e)
	case *syntax.CallExpr:
		return c.call(e)
	case *syntax.BinaryExpr:
		return c.binary(e)
	case *syntax.UnaryExpr:
		operand := c.expression(e.X)
		return func(m *Machine) value { return m.unary(e.Op, operand(m)) }
	case *syntax.CondExpr:
		test, yes, no := c.expression(e.Cond), c.expression(e.True), c.expression(e.False)
		return func(m *Machine) value {
			if m.truth(test(m)) {
				return yes(m)
			}
			return no(m)
		}
	case *syntax.IndexExpr, *syntax.SliceExpr:
		return c.subscript(e)
	case *syntax.ListExpr:
		return c.gather(e.List, func(m *Machine, items []value) value { return m.collection(kindList, items...) })
	case *syntax.TupleExpr:
		return c.gather(e.List, func(m *Machine, items []value) value { return m.collection(kindTuple, items...) })
	case *syntax.DictExpr:
		return c.dict(e)
	case *syntax.Comprehension:
		return c.comprehension(e)
	}
	return c.function(e.(*syntax.LambdaExpr).Function.(*resolve.Function))
}

func (c *compiler) literal(e *syntax.Literal) value {
	switch v := e.Value.(type) {
	case float64:
		return float(v)
	case string:
		return text(v)
	case int64:
		if v < maxInt {
			return value{kind: kindInt, num: float64(v)}
		}
	}
	c.program.fail(lineOf(e), "%s is too large for a whole number: use a decimal point, as in 2.0", e.Raw)
	return none
}

func (c *compiler) name(e *syntax.Ident) expression {
	binding, line := e.Binding.(*resolve.Binding), lineOf(e)
	i := binding.Index
	known := func(v value) value {
		if v.kind == kindUnset && c.program.isProblem {
			c.program.fail(line, "%s is read before it is set", e.Name)
		}
		if v.kind == kindUnset {
			c.program.fail(line, "%s is read before it is set: "+
				"only what is kept on s lasts from one iteration to the next", e.Name)
		}
		return v
	}
	switch binding.Scope {
	case resolve.Local:
		return func(m *Machine) value { return known(m.stack[m.frame.base+i]) }
	case resolve.Cell:
		return func(m *Machine) value { return known(m.stack[m.frame.base+i].list().items[0]) }
	case resolve.Free:
		return func(m *Machine) value { return known(m.frame.function.captured.items[i].list().items[0]) }
	case resolve.Global:
		return func(m *Machine) value { return known(m.program.globals[i]) }
	}
	return constant(universe[e.Name])
}

// slotOf is where an attribute lies in the state. One that is read from the parameter of start or step is
// noted, so that a misspelling is found before the run.
func (c *compiler) slotOf(e *syntax.DotExpr, line int32) int {
	slot := c.program.attributes.slot(e.Name.Name)
	if name, ok := e.X.(*syntax.Ident); ok && c.states[name.Binding.(*resolve.Binding)] {
		c.reads = append(c.reads, attributeRead{slot, line})
	}
	return slot
}

func (c *compiler) dot(e *syntax.DotExpr) expression {
	owner, name, line := c.expression(e.X), e.Name.Name, e.Dot.Line
	if name == secondAxis {
		c.program.fail(line, twoAxes)
	}
	slot := c.slotOf(e, line)
	return func(m *Machine) value {
		x := owner(m)
		if x.kind == kindState && m.state[slot].kind != kindUnset {
			return m.state[slot]
		}
		m.line = line
		return m.attribute(x, name)
	}
}

func (c *compiler) refusePower(op syntax.Token, line int32) {
	if op == syntax.CIRCUMFLEX {
		c.program.fail(line, noPower, op)
	}
}

func (c *compiler) binary(e *syntax.BinaryExpr) expression {
	op, line := e.Op, e.OpPos.Line
	c.refusePower(op, line)
	left, right := c.expression(e.X), c.expression(e.Y)
	if op == syntax.AND || op == syntax.OR {
		return func(m *Machine) value {
			if x := left(m); m.truth(x) == (op == syntax.OR) {
				return x
			}
			return right(m)
		}
	}
	return func(m *Machine) value {
		x, y := m.pair(left, right)
		m.line = line
		return m.binary(op, x, y)
	}
}

// pair evaluates two expressions. The first waits on the stack, where its memory is counted.
func (m *Machine) pair(left, right expression) (x, y value) {
	x = left(m)
	if x.kind < kindArray {
		return x, right(m)
	}
	m.push(x)
	y = right(m)
	return m.pop(), y
}

// gather evaluates the parts in order, and builds a value from them.
func (c *compiler) gather(parts []syntax.Expr, build func(m *Machine, parts []value) value) expression {
	compiled := make([]expression, len(parts))
	for i, part := range parts {
		compiled[i] = c.optional(part)
	}
	return func(m *Machine) value {
		first := len(m.stack)
		for _, part := range compiled {
			m.push(part(m))
		}
		built := build(m, m.stack[first:])
		m.stack = m.stack[:first]
		return built
	}
}

func (c *compiler) dict(e *syntax.DictExpr) expression {
	var parts []syntax.Expr
	for _, entry := range e.List {
		parts = append(parts, entry.(*syntax.DictEntry).Key, entry.(*syntax.DictEntry).Value)
	}
	return c.gather(parts, func(m *Machine, parts []value) value {
		dict := m.collection(kindDict)
		for i := 0; i < len(parts); i += 2 {
			if m.lookUp(dict.list(), parts[i]) >= 0 {
				m.fail("the key %s is given twice", m.repr(parts[i]))
			}
			m.setIndex(dict, parts[i], parts[i+1])
		}
		return dict
	})
}

// dictOfKeywords rewrites dict(a = 1) as {"a": 1}. It is nil for any other call.
func dictOfKeywords(call *syntax.CallExpr) *syntax.DictExpr {
	name, ok := call.Fn.(*syntax.Ident)
	if !ok || name.Name != "dict" || name.Binding.(*resolve.Binding).Scope != resolve.Predeclared {
		return nil
	}
	dict := &syntax.DictExpr{}
	for _, arg := range call.Args {
		keyword, ok := arg.(*syntax.BinaryExpr)
		if !ok || keyword.Op != syntax.EQ {
			return nil
		}
		key := &syntax.Literal{Token: syntax.STRING, TokenPos: keyword.OpPos, Value: keyword.X.(*syntax.Ident).Name}
		dict.List = append(dict.List, &syntax.DictEntry{Key: key, Value: keyword.Y})
	}
	return dict
}

func (c *compiler) comprehension(e *syntax.Comprehension) expression {
	before, line, made := c.nodes, lineOf(e), kindList
	var emit func(m *Machine, into value)
	if entry, ok := e.Body.(*syntax.DictEntry); ok {
		key, item := c.expression(entry.Key), c.expression(entry.Value)
		made, emit = kindDict, func(m *Machine, into value) {
			k, v := m.pair(key, item)
			m.setIndex(into, k, v)
		}
	} else {
		item := c.expression(e.Body)
		emit = func(m *Machine, into value) { m.append(into.list(), item(m)) }
	}
	for _, v := range slices.Backward(e.Clauses) {
		defer c.descend(e)()
		inner := emit
		if filter, ok := v.(*syntax.IfClause); ok {
			test := c.expression(filter.Cond)
			emit = func(m *Machine, into value) {
				if m.truth(test(m)) {
					inner(m, into)
				}
			}
			continue
		}
		clause := v.(*syntax.ForClause)
		over, name := c.expression(clause.X), c.target(clause.Vars)
		work := c.nodes - before
		emit = func(m *Machine, into value) {
			items := markHeld(over(m))
			m.push(items)
			for i := 0; i < m.sequenceLength(items); i++ {
				m.line = line
				m.operate(work)
				name(m, m.item(items, i))
				inner(m, into)
			}
			m.pop()
		}
	}
	return func(m *Machine) value {
		into := m.collection(made)
		m.push(into)
		emit(m, into)
		return m.pop()
	}
}
