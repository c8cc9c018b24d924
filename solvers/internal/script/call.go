package script

import (
	"slices"
	"strings"

	"go.starlark.net/syntax"
)

// arguments compiles to a function that pushes them. The last ones have the names.
func (c *compiler) arguments(args []syntax.Expr) (push func(m *Machine), names []string) {
	var positional, named []expression
	var spread expression
	for _, arg := range args {
		if keyword, ok := arg.(*syntax.BinaryExpr); ok && keyword.Op == syntax.EQ {
			names, named = append(names, keyword.X.(*syntax.Ident).Name), append(named, c.expression(keyword.Y))
		} else if star, ok := arg.(*syntax.UnaryExpr); ok && star.Op == syntax.STAR {
			spread = c.expression(star.X)
		} else if ok && star.Op == syntax.STARSTAR {
			c.program.fail(lineOf(arg), "a call cannot take **keywords: name its arguments")
		} else {
			positional = append(positional, c.expression(arg))
		}
	}
	return func(m *Machine) {
		for _, arg := range positional {
			m.push(arg(m))
		}
		if spread != nil {
			m.spread(markHeld(spread(m)))
		}
		for _, arg := range named {
			m.push(arg(m))
		}
	}, names
}

func (c *compiler) call(e *syntax.CallExpr) expression {
	if entries := dictOfKeywords(e); entries != nil {
		return c.dict(entries)
	}
	push, names := c.arguments(e.Args)
	line, callee := e.Lparen.Line, nameOf(e.Fn)
	finish := func(m *Machine, f value) value {
		if f.kind != kindFunction && f.kind != kindBuiltin {
			m.program.fail(line, "%s is %s, and cannot be called", callee, f)
		}
		m.push(f)
		first := len(m.stack)
		push(m)
		m.line = line
		result := m.call(f, first, names)
		m.pop()
		return result
	}
	dot, ok := e.Fn.(*syntax.DotExpr)
	if !ok {
		f := c.expression(e.Fn)
		return func(m *Machine) value { return finish(m, f(m)) }
	}

	// A method is called without being bound first.
	owner, name := c.expression(dot.X), dot.Name.Name
	slot := c.slotOf(dot, line)
	var byKind [len(kindNames)]*builtin
	for kind := range byKind {
		byKind[kind] = methods[kind][name]
	}
	yields := slices.Contains(overridable, name)
	if e == c.unpacked {
		byKind[kindState] = oracle(lossAndGradHeader, (*Machine).lossAndGradUnpacked)
	}
	return func(m *Machine) value {
		x := owner(m)
		method := byKind[x.kind]
		if method == nil || yields && x.kind == kindState && m.state[slot].kind != kindUnset {
			m.line = line
			return finish(m, m.attribute(x, name))
		}
		first := len(m.stack)
		m.push(x)
		push(m)
		m.line = line
		return m.callBuiltin(method, first, 1, names)
	}
}

// call applies f to the arguments that lie on the stack from first on, and takes them off.
func (m *Machine) call(f value, first int, names []string) value {
	if f.kind == kindFunction {
		return m.invoke(f.ref.(*function), first, names)
	}
	b, ok := f.ref.(*builtin)
	if !ok {
		m.fail("%s cannot be called", f)
	}
	if b.receiver == nil {
		return m.callBuiltin(b, first, 0, names)
	}
	m.stack = slices.Insert(m.stack, first, b.receiver.items[0])
	return m.callBuiltin(b, first, 1, names)
}

// apply calls f with one argument.
func (m *Machine) apply(f, arg value) value {
	m.push(arg)
	return m.call(f, len(m.stack)-1, nil)
}

func (m *Machine) callBuiltin(b *builtin, first, receivers int, names []string) value {
	at := first + receivers
	if b.variadic {
		at = len(m.stack) - len(names)
	}
	if names != nil || len(m.stack)-at != len(b.params) {
		m.arrange(&b.signature, at, names)
		for i, name := range b.params[:b.required] {
			m.require(&b.signature, name, m.stack[at+i])
		}
	}
	result := b.call(m, m.stack[first:])
	m.stack = m.stack[:first]
	return result
}

func (m *Machine) require(s *signature, param string, v value) {
	if v.kind == kindUnset {
		m.fail("%s(%s) was not given %s", s.name, strings.Join(s.params, ", "), param)
	}
}

// arrange leaves one value for each param on the stack, in their order.
func (m *Machine) arrange(s *signature, first int, names []string) {
	given := len(m.stack) - first - len(names)
	if given > s.positional {
		m.fail("%s(%s) was given %d arguments, and takes %d at most",
			s.name, strings.Join(s.params, ", "), given, s.positional)
	}
	named := slices.Clone(m.stack[first+given:])
	m.stack = m.stack[:first+given]
	for range len(s.params) - given {
		m.push(value{})
	}
	for i, name := range names {
		place := slices.Index(s.params, name)
		if len(s.params) == 0 {
			m.fail("%s takes no keywords here, such as %s: give its values in order", s.name, name)
		}
		if place < 0 && name == "keepdims" {
			m.fail("%s has no parameter keepdims: write x[:, None] to make its result a column", s.name)
		}
		if place < 0 {
			m.fail("%s has no parameter %s%s", s.name, name, suggestion("", name, s.params))
		}
		if place < given {
			m.fail("%s was given %s twice", s.name, name)
		}
		m.stack[first+place] = named[i]
	}
}

func (m *Machine) invoke(f *function, first int, names []string) value {
	if names != nil || f.variadic || len(m.stack)-first != f.positional || f.positional != len(f.params) {
		m.complete(f, first, names)
	}
	for _, arg := range m.stack[first:] {
		markHeld(arg)
	}
	for len(m.stack) < first+f.locals {
		m.push(value{})
	}
	for _, i := range f.cells {
		m.stack[first+i] = m.collection(kindTuple, m.stack[first+i])
	}
	m.depth++
	if m.depth > maxCalls {
		m.fail("calls are nested more than %d deep: does %s call itself for ever?", maxCalls, f.name)
	}
	m.operate(f.work)
	if m.trace != nil {
		m.trace.call(f.code)
	}
	caller, line, result := m.frame, m.line, none
	m.frame = frame{f, first, m.serial}
	if f.body.run(m) == returned {
		result = m.result
	}
	m.frame, m.line, m.stack = caller, line, m.stack[:first]
	m.depth--
	return result
}

// complete matches the arguments of any call but the plainest to the function's params.
func (m *Machine) complete(f *function, first int, names []string) {
	var rest value
	if f.variadic {
		to := len(m.stack) - len(names)
		from := min(first+f.positional, to)
		rest = m.collection(kindTuple, m.stack[from:to]...)
		m.stack = slices.Delete(m.stack, from, to)
	}
	m.arrange(&f.signature, first, names)
	for i, name := range f.params {
		if m.stack[first+i].kind == kindUnset {
			m.stack[first+i] = f.captured.items[f.defaults+i]
		}
		m.require(&f.signature, name, m.stack[first+i])
	}
	if f.variadic {
		m.push(rest)
	}
}
