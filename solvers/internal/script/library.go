package script

import (
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// Strings, conversions and bit operations are rare in a method, so the library does them, on
// copies that are too small to make anything large.

// opaque stands in for a value that the library lacks.
type opaque struct{ value }

func (o opaque) Type() string          { return kindNames[o.kind].starlark }
func (o opaque) Freeze()               {}
func (o opaque) Truth() starlark.Bool  { return true }
func (o opaque) Hash() (uint32, error) { return 0, nil }

func (m *Machine) checkText(size float64) {
	if size > maxText {
		m.fail("a string may hold %d characters at most", maxText)
	}
}

func (m *Machine) newText(s string) value {
	m.checkText(float64(len(s)))
	m.reserve(len(s))
	return text(s)
}

func (m *Machine) toLibrary(v value) starlark.Value {
	size := 0
	var convert func(v value) starlark.Value
	convert = func(v value) starlark.Value {
		m.operate(4)
		size++
		if v.kind == kindString {
			size += len(v.text())
			m.operate(len(v.text()))
		}
		m.checkText(float64(size - 1))
		switch v.kind {
		case kindNone:
			return starlark.None
		case kindBool:
			return starlark.Bool(v.num != 0)
		case kindInt:
			return starlark.MakeInt64(int64(v.num))
		case kindFloat:
			return starlark.Float(m.observe(v))
		case kindString:
			return starlark.String(v.text())
		case kindList, kindTuple, kindDict:
			var items starlark.Tuple
			for _, item := range v.list().items {
				items = append(items, convert(item))
			}
			return libraryCollection(v.kind, items)
		}
		return opaque{v}
	}
	return convert(v)
}

func libraryCollection(of kind, items starlark.Tuple) starlark.Value {
	switch of {
	case kindTuple:
		return items
	case kindList:
		return starlark.NewList(items)
	}
	dict := starlark.NewDict(len(items) / 2)
	for i := 0; i < len(items); i += 2 {
		_ = dict.SetKey(items[i], items[i+1]) // it was a key already
	}
	return dict
}

func (m *Machine) fromLibrary(v starlark.Value, err error) value {
	if err != nil {
		m.fail("%v", err)
	}
	switch v := v.(type) {
	case starlark.Bool:
		return boolean(bool(v))
	case starlark.Int:
		return m.exactInt(float64(v.Float()))
	case starlark.Float:
		return float(float64(v))
	case starlark.String:
		return m.newText(string(v))
	case starlark.Iterable:
		made := m.collection(kindList)
		if _, ok := v.(starlark.Tuple); ok {
			made.kind = kindTuple
		}
		for item := range starlark.Elements(v) {
			m.append(made.list(), m.fromLibrary(item, nil))
		}
		return made
	}
	return none
}

func (m *Machine) libraryBinary(op syntax.Token, x, y value) value {
	return m.fromLibrary(starlark.Binary(op, m.toLibrary(x), m.toLibrary(y)))
}

func (m *Machine) libraryCall(f starlark.Value, args []value) value {
	converted := m.toLibrary(value{kind: kindTuple, ref: &list{items: args}})
	return m.fromLibrary(starlark.Call(new(starlark.Thread), f, converted.(starlark.Tuple), nil))
}

func libraryFunction(name string) *builtin {
	return define(name+" *", func(m *Machine, args []value) value {
		return m.libraryCall(starlark.Universe[name], args)
	})
}

// stringMethod is s.name, or unset.
func stringMethod(s value, name string) value {
	method, _ := starlark.String(s.text()).Attr(name)
	if method == nil {
		return value{}
	}
	return bind(define(name+" *", func(m *Machine, args []value) value {
		m.toLibrary(args[0]) // bounds its size
		return m.libraryCall(method, args[1:])
	}), s)
}

func (m *Machine) repr(v value) string { return m.toLibrary(v).String() }
