package script

import (
	"go.starlark.net/resolve"
	"go.starlark.net/syntax"
)

func (c *compiler) assignment(stmt *syntax.AssignStmt) statement {
	run := c.plainAssignment
	if stmt.Op != syntax.EQ {
		run = c.update
	}
	assign := run(stmt)
	if c.gFollows || !setsG(stmt) {
		return assign
	}
	// This is the step's last word on s.g, so a probe can stop here.
	direct := stmt.Op == syntax.EQ && isMethodCall(stmt.RHS, "loss_and_grad")
	return func(m *Machine) flow {
		assign(m)
		if m.probe != nil {
			m.probe.settle(m, direct)
		} else if m.trace != nil {
			m.trace.settled = true
		}
		return onward
	}
}

func isMethodCall(e syntax.Expr, name string) bool {
	call, ok := e.(*syntax.CallExpr)
	if !ok {
		return false
	}
	dot, ok := call.Fn.(*syntax.DotExpr)
	return ok && dot.Name.Name == name
}

func (c *compiler) plainAssignment(stmt *syntax.AssignStmt) statement {
	names, _ := unwrap(stmt.LHS).(*syntax.TupleExpr)
	if values, ok := unwrap(stmt.RHS).(*syntax.TupleExpr); ok && names != nil && len(names.List) == len(values.List) {
		// With no tuple made, a, b = x, y leaves no garbage, as a = x leaves none.
		run := c.gather(values.List, c.distribution(names.List))
		return func(m *Machine) flow {
			run(m)
			return onward
		}
	}
	if names != nil && isMethodCall(stmt.RHS, "loss_and_grad") {
		c.unpacked = stmt.RHS
	}
	right, left := c.expression(stmt.RHS), c.target(stmt.LHS)
	return func(m *Machine) flow {
		left(m, right(m))
		return onward
	}
}

// update compiles x += y and its kin, which evaluate the parts of x once.
func (c *compiler) update(stmt *syntax.AssignStmt) statement {
	op, line := stmt.Op-syntax.PLUS_EQ+syntax.PLUS, stmt.OpPos.Line
	c.refusePower(op, line)
	right, left := c.expression(stmt.RHS), unwrap(stmt.LHS)
	changed := func(m *Machine, old value) value {
		m.push(old)
		change := right(m)
		m.pop()
		m.line = line
		if op == syntax.PLUS && old.kind == kindList && change.kind != kindArray {
			m.extend(old.list(), change)
			return old
		}
		return m.binary(op, old, change)
	}
	index, ok := left.(*syntax.IndexExpr)
	if !ok {
		// Only s has attributes that can be set, so what stands before a dot may be evaluated twice.
		get, set := c.expression(left), c.target(left)
		return func(m *Machine) flow {
			set(m, changed(m, get(m)))
			return onward
		}
	}
	container, key, name := c.expression(index.X), c.expression(index.Y), nameOf(index)
	return func(m *Machine) flow {
		x, i := m.pair(container, key)
		m.push(x)
		v := changed(m, m.index(x, i))
		m.pop()
		m.setIndex(x, i, v)
		if m.trace != nil {
			m.note(line, name, v)
		}
		return onward
	}
}

func unwrap(e syntax.Expr) syntax.Expr {
	if inner, ok := e.(*syntax.ParenExpr); ok {
		return unwrap(inner.X)
	}
	return e
}

// nameOf is how a trace or a message refers to a variable, an attribute or an item.
func nameOf(e syntax.Expr) string {
	switch e := e.(type) {
	case *syntax.Ident:
		return e.Name
	case *syntax.Literal:
		return printable(e.Raw)
	case *syntax.DotExpr:
		return nameOf(e.X) + "." + e.Name.Name
	case *syntax.IndexExpr:
		return nameOf(e.X) + "[" + nameOf(e.Y) + "]"
	}
	return "…"
}

func (c *compiler) target(e syntax.Expr) target {
	defer c.descend(e)()
	var set target
	line := lineOf(e)
	switch e := unwrap(e).(type) {
	case *syntax.TupleExpr:
		return c.unpacking(e.List)
	case *syntax.ListExpr:
		return c.unpacking(e.List)
	case *syntax.Ident:
		set = c.variable(e)
	case *syntax.DotExpr:
		owner, slot := c.expression(e.X), c.program.attributes.slot(e.Name.Name)
		c.program.attributes.all[slot].setAt = line
		set = func(m *Machine, v value) {
			x := owner(m)
			m.line = line
			m.setAttribute(x, slot, v)
		}
	case *syntax.IndexExpr:
		if dot, ok := e.X.(*syntax.DotExpr); ok && dot.Name.Name == secondAxis {
			c.program.fail(line, neverChanges)
		}
		container, key := c.expression(e.X), c.expression(e.Y)
		set = func(m *Machine, v value) {
			m.push(v)
			x, i := m.pair(container, key)
			m.setIndex(x, i, m.pop())
		}
	}
	name := nameOf(e)
	return func(m *Machine, v value) {
		if m.trace != nil {
			m.note(line, name, markHeld(v))
		}
		set(m, v)
	}
}

// distribution assigns a value to each of the parts.
func (c *compiler) distribution(parts []syntax.Expr) func(m *Machine, values []value) value {
	targets := make([]target, len(parts))
	for i, part := range parts {
		targets[i] = c.target(part)
	}
	return func(m *Machine, values []value) value {
		for i, set := range targets {
			set(m, values[i])
		}
		return none
	}
}

func (c *compiler) unpacking(parts []syntax.Expr) target {
	distribute := c.distribution(parts)
	return func(m *Machine, v value) {
		if v.kind < kindArray || m.sequenceLength(v) != len(parts) {
			m.fail("the left side needs %d values, and the right side is %s", len(parts), m.counted(v))
		}
		first := len(m.stack)
		m.spread(markHeld(v))
		distribute(m, m.stack[first:])
		m.stack = m.stack[:first]
	}
}

func (c *compiler) variable(name *syntax.Ident) target {
	binding := name.Binding.(*resolve.Binding)
	i := binding.Index
	switch binding.Scope {
	case resolve.Global:
		return func(m *Machine, v value) { m.program.globals[i] = m.markListed(v) }
	case resolve.Cell:
		return func(m *Machine, v value) { m.stack[m.frame.base+i].list().items[0] = m.markListed(v) }
	}
	return func(m *Machine, v value) { m.stack[m.frame.base+i] = markHeld(v) }
}
