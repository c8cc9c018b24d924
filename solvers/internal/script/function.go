package script

import (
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
	b := &builtin{name: words[0], call: call}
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
	made := &code{name: name, params: params, locals: len(locals), body: c.block(body)}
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
	made.line, made.lastLine = f.Pos.Line, end.Line
	made.variadic, made.defaults, made.positional = f.HasVarargs, len(f.FreeVars), len(params)-f.NumKwonlyParams
	return func(m *Machine) value {
		captured := m.collection(kindTuple)
		m.push(captured)
		for _, capture := range captures {
			m.append(captured.list(), capture(m))
		}
		return value{kind: kindFunction, ref: &function{made, m.pop().list()}}
	}
}
