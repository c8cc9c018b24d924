package script

import (
	"fmt"
	"math"
	"strings"
)

// dictKey is equal for equal keys.
type dictKey struct {
	kind kind
	bits uint64
	text string
}

func (m *Machine) key(v value) dictKey {
	switch v.kind {
	case kindNone, kindBool:
		return dictKey{kind: v.kind, bits: uint64(v.num)}
	case kindInt, kindFloat:
		return dictKey{kind: kindFloat, bits: math.Float64bits(m.observe(v) + 0)}
	case kindString:
		m.work(len(v.text()))
		return dictKey{kind: v.kind, text: v.text()}
	case kindTuple:
		m.toLibrary(v) // bounds its size and depth
		var parts strings.Builder
		for _, item := range v.list().items {
			fmt.Fprintf(&parts, "%#v", m.key(item))
			m.checkText(float64(parts.Len()))
		}
		return dictKey{kind: v.kind, text: parts.String()}
	}
	m.fail("%s cannot be a dict's key", v)
	return dictKey{}
}

// lookUp is the place of the key's value among a dict's items, or −1.
func (m *Machine) lookUp(dict *list, key value) int {
	if dict.index == nil {
		index := make(map[dictKey]int, len(dict.items)/2)
		for i := 0; i < len(dict.items); i += 2 {
			index[m.key(dict.items[i])] = i + 1
		}
		dict.index = index // only when whole, since the step may be cancelled meanwhile
	}
	if at, ok := dict.index[m.key(key)]; ok {
		return at
	}
	return -1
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
		procedure("update pairs", func(m *Machine, a []value) { m.update(a[0], a[1]) }),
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
	for i := range m.sequenceLength(markHeld(from)) {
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
