package script

import (
	"slices"
	"strings"
)

// list holds the items of a list or a tuple, or a dict's keys and values in turn.
type list struct {
	items   []value
	index   map[dictKey]int // of a dict's values; nil until it is needed
	frozen  bool            // it was made at the top level, and every run shares it
	savedIn uint64          // the attempt at a step in which it may change without a record
	grownAt int32           // the line that last added to it
}

// change records what a list was, so that a step can be taken back.
type change struct {
	list  *list
	items []value
	at    int // the place of old, if it lies within items
	old   value
}

// maxChanges is the length of the journal from which whole lists are saved instead of single items.
const maxChanges = 256

// willChange must precede any change to the items from first up to last.
func (m *Machine) willChange(l *list, first, last int) {
	if l.frozen {
		m.fail("what is made at the top level cannot change: keep it on s, in start(s)")
	}
	if l.savedIn == m.attempt {
		return
	}
	saved := change{list: l, items: l.items, at: first}
	if first < len(l.items) {
		saved.old = l.items[first]
	}
	m.journal = append(m.journal, saved)
	if last > first+1 || len(m.journal) > maxChanges {
		m.work(len(l.items) * valueBytes)
		l.items, l.savedIn = slices.Clone(l.items), m.attempt
	}
}

// undoChanges takes back what the step has done to lists and tables.
func (m *Machine) undoChanges() {
	for _, saved := range slices.Backward(m.journal) {
		saved.list.items, saved.list.index = saved.items, nil
		if saved.at < len(saved.items) {
			saved.items[saved.at] = saved.old
		}
	}
	for t, old := range m.replaced {
		*t = old
	}
}

// collection makes a list, a tuple or a dict of copies of the items.
func (m *Machine) collection(of kind, items ...value) value {
	m.reserve(objectBytes + len(items)*valueBytes)
	l := &list{items: slices.Clone(items), savedIn: m.attempt, grownAt: m.line}
	for _, item := range items {
		m.markListed(item)
	}
	return value{kind: of, ref: l}
}

func (m *Machine) append(l *list, v value) {
	m.willChange(l, len(l.items), len(l.items))
	l.items, l.grownAt = append(l.items, m.markListed(v)), m.line
	m.reserve(valueBytes)
}

func (m *Machine) extend(l *list, more value) {
	count := m.sequenceLength(markHeld(more))
	m.reserve(min(count, maxInt/valueBytes) * valueBytes)
	m.willChange(l, len(l.items), len(l.items))
	l.items, l.grownAt = slices.Grow(l.items, count), m.line
	for i := range count {
		l.items = append(l.items, m.markListed(m.item(more, i)))
	}
}

// listOf copies any sequence.
func (m *Machine) listOf(of kind, items value) value {
	made := m.collection(of)
	if items.kind != kindUnset {
		m.extend(made.list(), items)
	}
	return made
}

func (m *Machine) remove(l *list, from, to int) {
	m.willChange(l, from, len(l.items))
	m.work((len(l.items) - from) * valueBytes)
	l.items, l.index = slices.Delete(l.items, from, to), nil
}

func (m *Machine) repeat(x value, times float64) value {
	size := max(times, 0) * float64(m.length(x))
	if size == 0 {
		times = 0
	}
	if x.kind == kindString {
		m.checkText(size)
		return m.newText(strings.Repeat(x.text(), int(times)))
	}
	m.reserve(int(min(size*valueBytes, maxInt)))
	items := slices.Repeat(x.list().items, int(times))
	return value{kind: x.kind, ref: &list{items: items, savedIn: m.attempt, grownAt: m.line}}
}

// procedure defines a method that returns None.
func procedure(header string, run func(m *Machine, args []value)) *builtin {
	return define(header, func(m *Machine, a []value) value {
		run(m, a)
		return none
	})
}

func clearMethod() *builtin {
	return procedure("clear", func(m *Machine, a []value) { m.remove(a[0].list(), 0, len(a[0].list().items)) })
}

func listMethods() []*builtin {
	return []*builtin{
		clearMethod(),
		procedure("append x", func(m *Machine, a []value) { m.append(a[0].list(), a[1]) }),
		procedure("extend x", func(m *Machine, a []value) { m.extend(a[0].list(), a[1]) }),
		procedure("insert i x", func(m *Machine, a []value) {
			l, at := a[0].list(), m.count(a[1], "an index")
			if at < 0 {
				at += len(l.items)
			}
			at = min(max(at, 0), len(l.items))
			m.willChange(l, at, len(l.items)+1)
			m.work((len(l.items) - at) * valueBytes)
			l.items, l.grownAt = slices.Insert(l.items, at, m.markListed(a[2])), m.line
			m.reserve(valueBytes)
		}),
		define("index x", func(m *Machine, a []value) value { return integer(m.mustFind(a[0], a[1])) }),
		procedure("remove x", func(m *Machine, a []value) {
			at := m.mustFind(a[0], a[1])
			m.remove(a[0].list(), at, at+1)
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
