package script

import (
	"slices"
	"strings"

	"go.starlark.net/resolve"
	"go.starlark.net/syntax"
)

// signature says how a call's arguments find their places.
type signature struct {
	name       string
	params     []string
	positional int // how many of the params may be given by position
	required   int // for a builtin, how many must be given
}

// code is a compiled function.
type code struct {
	signature
	line, lastLine int32
	variadic       bool // further arguments go into a tuple after the params
	locals         int
	cells          []int // the locals that inner functions share
	defaults       int   // where the params' defaults begin among the captured values
	body           block
	work           int
}

// function is code with the cells that it shares, followed by a default or nothing for each param.
type function struct {
	*code
	captured *list
}

// builtin is a function written in Go. It gets one argument for each param, unset if left out.
// A method gets its receiver before them, and a variadic builtin all its positional arguments.
type builtin struct {
	signature
	variadic bool
	call     func(m *Machine, args []value) value
	receiver *list // of a bound method
}

// frame is a running function.
type frame struct {
	function *function
	base     int    // of its locals on the stack
	born     uint64 // arrays with a later serial were made in this call
}

// define makes a builtin from a text such as "grad w batch?". After a "*" come keywords only.
func define(header string, call func(m *Machine, args []value) value) *builtin {
	words := strings.Fields(header)
	b := &builtin{signature: signature{name: words[0]}, call: call}
	for _, word := range words[1:] {
		if word == "*" {
			b.variadic = true
			continue
		}
		name, optional := strings.CutSuffix(word, "?")
		b.params = append(b.params, name)
		if !b.variadic {
			b.positional++
		}
		if !optional {
			b.required++
		}
	}
	return b
}

// byName indexes builtins by the last part of their names.
func byName(builtins ...*builtin) map[string]*builtin {
	index := map[string]*builtin{}
	for _, b := range builtins {
		index[b.name[strings.LastIndex(b.name, ".")+1:]] = b
	}
	return index
}

// bind makes a value of a method, and is unset if there is none.
func bind(method *builtin, receiver value) value {
	if method == nil {
		return value{}
	}
	bound := *method
	bound.receiver = &list{items: []value{receiver}}
	return value{kind: kindBuiltin, ref: &bound}
}

func (c *compiler) code(name string, params []string, body []syntax.Stmt, locals []*resolve.Binding) *code {
	before := c.nodes
	made := &code{signature: signature{name: name, params: params}, locals: len(locals), body: c.block(body)}
	made.work = 1 + c.nodes - before + len(locals)
	for i, local := range locals {
		if local.Scope == resolve.Cell {
			made.cells = append(made.cells, i)
		}
	}
	return made
}

func (c *compiler) function(f *resolve.Function) expression {
	if f.HasKwargs {
		c.program.fail(f.Pos.Line, "a function cannot take **keywords: name its parameters")
	}
	var params []string
	var captures []expression
	for _, shared := range f.FreeVars {
		captures = append(captures, func(m *Machine) value {
			if shared.Scope == resolve.Free {
				return m.frame.function.captured.items[shared.Index]
			}
			return m.stack[m.frame.base+shared.Index]
		})
	}
	for _, param := range f.Params {
		switch param := param.(type) {
		case *syntax.Ident:
			params, captures = append(params, param.Name), append(captures, constant(value{}))
		case *syntax.BinaryExpr:
			params, captures = append(params, param.X.(*syntax.Ident).Name), append(captures, c.expression(param.Y))
		}
	}
	made := c.code(f.Name, params, f.Body, f.Locals)
	_, end := f.Body[len(f.Body)-1].Span()
	made.lastLine = end.Line
	made.line, made.variadic, made.defaults, made.positional = f.Pos.Line, f.HasVarargs, len(f.FreeVars), len(params)-f.NumKwonlyParams
	return func(m *Machine) value {
		captured := m.collection(kindTuple)
		m.push(captured)
		for _, capture := range captures {
			m.append(captured.list(), capture(m))
		}
		return value{kind: kindFunction, ref: &function{made, m.pop().list()}}
	}
}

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
			m.spread(hold(spread(m)))
		}
		for _, arg := range named {
			m.push(arg(m))
		}
	}, names
}

func (c *compiler) call(e *syntax.CallExpr) expression {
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
	slot := c.program.attributes.slot(name)
	if is, _ := c.isState(dot.X); is {
		c.reads = append(c.reads, attributeRead{slot, line})
	}
	var byKind [len(kindNames)]*builtin
	for kind := range byKind {
		byKind[kind] = methods[kind][name]
	}
	return func(m *Machine) value {
		x := owner(m)
		method := byKind[x.kind]
		if method == nil {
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
		m.fail("%s(%s) was given %d arguments, and takes %d at most", s.name, strings.Join(s.params, ", "), given, s.positional)
	}
	named := slices.Clone(m.stack[first+given:])
	m.stack = m.stack[:first+given]
	for range len(s.params) - given {
		m.push(value{})
	}
	for i, name := range names {
		place := slices.Index(s.params, name)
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
		hold(arg)
	}
	for len(m.stack) < first+f.locals {
		m.push(value{})
	}
	for _, i := range f.cells {
		m.stack[first+i] = m.collection(kindTuple, m.stack[first+i])
	}
	if m.depth++; m.depth > maxCalls {
		m.fail("calls are nested more than %d deep: does %s call itself for ever?", maxCalls, f.name)
	}
	if m.operate(f.work); m.trace != nil {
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
