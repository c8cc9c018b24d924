package script

import "slices"

// procedure defines a method that returns None.
func procedure(header string, run func(m *Machine, l *list, args []value)) *builtin {
	return define(header, func(m *Machine, a []value) value {
		run(m, a[0].list(), a[1:])
		return none
	})
}

func clearMethod() *builtin {
	return procedure("clear", func(m *Machine, l *list, _ []value) { m.remove(l, 0, len(l.items)) })
}

func listMethods() []*builtin {
	return []*builtin{
		clearMethod(),
		procedure("append x", func(m *Machine, l *list, a []value) { m.append(l, a[0]) }),
		procedure("extend x", func(m *Machine, l *list, a []value) { m.extend(l, a[0]) }),
		procedure("insert i x", func(m *Machine, l *list, a []value) {
			at := m.count(a[0], "an index")
			if at < 0 {
				at += len(l.items)
			}
			at = min(max(at, 0), len(l.items))
			m.willChange(l, at, len(l.items)+1)
			m.work((len(l.items) - at) * valueBytes)
			l.items, l.grownAt = slices.Insert(l.items, at, m.box(a[1])), m.line
			m.reserve(valueBytes)
		}),
		define("index x", func(m *Machine, a []value) value { return integer(m.mustFind(a[0], a[1])) }),
		define("remove x", func(m *Machine, a []value) value {
			at := m.mustFind(a[0], a[1])
			m.remove(a[0].list(), at, at+1)
			return none
		}),
		define("pop i?", func(m *Machine, a []value) value {
			if !a[1].given() {
				a[1] = integer(-1)
			}
			at := m.place(a[0], a[1])
			item := a[0].list().items[at]
			m.remove(a[0].list(), at, at+1)
			return item
		}),
	}
}

func (m *Machine) mustFind(sequence, x value) int {
	at := m.find(sequence, x)
	if at < 0 {
		m.fail("%s is not in the list", m.repr(x))
	}
	return at
}

func dictMethods() []*builtin {
	every := func(m *Machine, dict value, first float64) value {
		items := dict.list().items
		return m.collection(kindList, picked(items, &span{first, 2, len(items) / 2})...)
	}
	return []*builtin{
		clearMethod(),
		define("keys", func(m *Machine, a []value) value { return every(m, a[0], 0) }),
		define("values", func(m *Machine, a []value) value { return every(m, a[0], 1) }),
		define("items", func(m *Machine, a []value) value { return m.zip([]value{a[0], every(m, a[0], 1)}) }),
		define("get key default?", func(m *Machine, a []value) value { return m.get(a[0], a[1], a[2]) }),
		define("setdefault key default?", func(m *Machine, a []value) value {
			found := m.get(a[0], a[1], a[2])
			m.setIndex(a[0], a[1], found)
			return found
		}),
		define("update pairs", func(m *Machine, a []value) value {
			m.update(a[0], a[1])
			return none
		}),
		define("pop key default?", func(m *Machine, a []value) value {
			at := m.lookUp(a[0].list(), a[1])
			if at < 0 && a[2].kind != kindUnset {
				return a[2]
			}
			found := m.index(a[0], a[1])
			m.operate(m.length(a[0])) // the index must be built again
			m.remove(a[0].list(), at-1, at+1)
			return found
		}),
	}
}

func (m *Machine) get(dict, key, otherwise value) value {
	if at := m.lookUp(dict.list(), key); at >= 0 {
		return dict.list().items[at]
	}
	if otherwise.kind == kindUnset {
		return none
	}
	return otherwise
}

// update adds the entries of a dict, or a list of pairs, to the dict and returns it.
func (m *Machine) update(dict, from value) value {
	if from.kind == kindUnset {
		return dict
	}
	for i := range m.sequenceLength(hold(from)) {
		m.operate(4)
		switch item := m.item(from, i); {
		case from.kind == kindDict:
			m.setIndex(dict, item, m.index(from, item))
		case item.isSequence() && m.length(item) == 2:
			m.setIndex(dict, m.item(item, 0), m.item(item, 1))
		default:
			m.fail("a dict is made of pairs, not of %s", m.counted(item))
		}
	}
	return dict
}
