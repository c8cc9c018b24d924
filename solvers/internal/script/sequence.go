package script

import (
	"fmt"
	"math"
)

func (m *Machine) length(x value) int {
	switch x.kind {
	case kindList, kindTuple:
		return len(x.list().items)
	case kindDict:
		return len(x.list().items) / 2
	case kindString:
		return len(x.text())
	case kindRange:
		return x.ref.(*span).count
	case kindBatch:
		return len(x.ref.(*batch).rows)
	case kindArray:
		if a := x.array(); a.rows > 0 {
			return a.rows
		}
		return x.array().size
	}
	m.fail("%s has no items", x)
	return 0
}

// sequenceLength is the length of something that a loop can go through.
func (m *Machine) sequenceLength(x value) int {
	if x.kind == kindString || x.isNumber() {
		m.fail("cannot go through %s: use a list or range(n)", x)
	}
	return m.length(x)
}

// counted describes a value with its length.
func (m *Machine) counted(x value) string {
	if x.kind >= kindList && x.kind <= kindBatch {
		return fmt.Sprintf("%s of %d", x, m.length(x))
	}
	return x.String()
}

// item is the i-th of a sequence, or of a dict's keys. An array must have been held.
func (m *Machine) item(x value, i int) value {
	switch x.kind {
	case kindDict:
		return x.list().items[2*i]
	case kindRange:
		r := x.ref.(*span)
		return value{kind: kindInt, num: r.start + float64(i)*r.step}
	case kindBatch:
		b := x.ref.(*batch)
		m.lookInto(b, "a row's number")
		return integer(int(b.rows[i]))
	case kindArray:
		return m.entry(x, i)
	case kindString:
		return text(x.text()[i : i+1])
	}
	return x.list().items[i]
}

// spread pushes the items of a sequence.
func (m *Machine) spread(x value) {
	count := m.sequenceLength(x)
	m.reserve(min(count, maxInt/valueBytes) * valueBytes)
	for i := range count {
		m.push(m.item(x, i))
	}
}

// place checks an index, which may count from the end.
func (m *Machine) place(x, index value) int { return m.placeAmong(m.length(x), x, index) }

func (m *Machine) placeAmong(count int, x, index value) int {
	if index.kind == kindArray || index.isSequence() || index.kind == kindBatch {
		m.fail("an index must be a number or a slice, not %s: "+
			"write where(test, x, 0), or vector([x[i] for i in places])", index)
	}
	i := m.count(index, "an index")
	if i < -count || i >= count {
		m.fail("there is no item %d in %s", i, m.counted(x))
	}
	return (i + count) % count
}

func (m *Machine) index(x, index value) value {
	if x.kind == kindArray && index.kind == kindTuple && m.length(index) == 2 {
		both := index.list().items
		return m.part(x, key{parts: both[:1]}, key{parts: both[1:]})
	}
	if x.kind != kindDict {
		return m.item(x, m.place(x, index))
	}
	at := m.lookUp(x.list(), index)
	if at < 0 {
		m.fail("the dict has no key %s", m.repr(index))
	}
	return x.list().items[at]
}

const neverChanges = "a vector never changes: compute a new one, with arithmetic, where() or vector([...])"

func (m *Machine) setIndex(x, key, v value) {
	var at int
	switch x.kind {
	case kindList:
		at = m.place(x, key)
	case kindDict:
		l := x.list()
		at = m.lookUp(l, key)
		if at < 0 {
			m.append(l, key)
			m.append(l, v)
			m.reserve(objectBytes)
			l.index[m.key(key)] = len(l.items) - 1
			return
		}
	case kindArray:
		m.fail(neverChanges)
	default:
		m.fail("cannot set an item of %s", x)
	}
	m.willChange(x.list(), at, at+1)
	x.list().items[at] = m.markListed(v)
}

// slice is x[from:to:by], where any of the three may be None.
func (m *Machine) slice(x, from, to, by value) value {
	if x.kind == kindDict {
		m.fail("cannot slice %s", x)
	}
	places := m.slicePlaces(m.length(x), from, to, by)
	return m.pick(x, &places)
}

// slicePlaces is where a slice of so many items falls.
func (m *Machine) slicePlaces(count int, from, to, by value) span {
	stride := 1
	if by.given() {
		stride = m.count(by, "a slice's stride")
	}
	low, high := 0, count
	if stride < 0 {
		low, high = -1, count-1
	}
	bound := func(v value, otherwise int) float64 {
		if !v.given() {
			return float64(otherwise)
		}
		i := m.count(v, "a slice's bound")
		if i < 0 {
			i += count
		}
		return float64(min(max(i, low), high))
	}
	first, last := low, high
	if stride < 0 {
		first, last = high, low
	}
	return m.newSpan(bound(from, first), bound(to, last), float64(stride))
}

func (m *Machine) newSpan(from, to, by float64) span {
	if by == 0 {
		m.fail("a stride cannot be 0")
	}
	return span{from, by, int(max(0, math.Ceil((to-from)/by)))}
}

// pick is the items of x at the places.
func (m *Machine) pick(x value, places *span) value {
	switch x.kind {
	case kindRange:
		r := x.ref.(*span)
		return value{kind: kindRange, ref: &span{r.start + places.start*r.step, r.step * places.step, places.count}}
	case kindString:
		return m.newText(string(picked([]byte(x.text()), places)))
	case kindBatch:
		b := x.ref.(*batch)
		m.depend(b.drawn)
		m.reserve(objectBytes + 4*places.count)
		return value{kind: kindBatch, ref: &batch{rows: picked(b.rows, places), weights: b.weights, by: b.by}}
	}
	return m.collection(x.kind, picked(x.list().items, places)...)
}

func picked[T any](items []T, places *span) []T {
	chosen := make([]T, places.count)
	for i := range chosen {
		chosen[i] = items[int(places.start)+i*int(places.step)]
	}
	return chosen
}
