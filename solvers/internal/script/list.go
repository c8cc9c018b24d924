package script

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// list holds the items of a list or a tuple, or a dict's keys and values in turn.
type list struct {
	items   []value
	index   map[dictKey]int // of a dict's values; nil until it is needed
	frozen  bool            // it was made at the top level, and every run shares it
	safe    uint64          // the attempt at a step in which it may change without a record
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
	if l.safe == m.attempt {
		return
	}
	saved := change{list: l, items: l.items, at: first}
	if first < len(l.items) {
		saved.old = l.items[first]
	}
	m.journal = append(m.journal, saved)
	if last > first+1 || len(m.journal) > maxChanges {
		m.work(len(l.items) * valueBytes)
		l.items, l.safe = slices.Clone(l.items), m.attempt
	}
}

func (m *Machine) undoChanges() {
	for _, saved := range slices.Backward(m.journal) {
		saved.list.items, saved.list.index = saved.items, nil
		if saved.at < len(saved.items) {
			saved.items[saved.at] = saved.old
		}
	}
}

// collection makes a list, a tuple or a dict of copies of the items.
func (m *Machine) collection(of kind, items ...value) value {
	m.reserve(objectBytes + len(items)*valueBytes)
	l := &list{items: slices.Clone(items), safe: m.attempt, grownAt: m.line}
	for _, item := range items {
		m.box(item)
	}
	return value{kind: of, ref: l}
}

func (m *Machine) append(l *list, v value) {
	m.willChange(l, len(l.items), len(l.items))
	l.items, l.grownAt = append(l.items, m.box(v)), m.line
	m.reserve(valueBytes)
}

func (m *Machine) extend(l *list, more value) {
	count := m.sequenceLength(hold(more))
	m.reserve(min(count, maxInt/valueBytes) * valueBytes)
	m.willChange(l, len(l.items), len(l.items))
	l.items, l.grownAt = slices.Grow(l.items, count), m.line
	for i := range count {
		l.items = append(l.items, m.box(m.item(more, i)))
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
	return value{kind: x.kind, ref: &list{items: slices.Repeat(x.list().items, int(times)), safe: m.attempt, grownAt: m.line}}
}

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
		m.depend(b.drawn)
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
func (m *Machine) place(x, index value) int {
	count := m.length(x)
	i := m.count(index, "an index")
	if i < -count || i >= count {
		m.fail("there is no item %d in %s", i, m.counted(x))
	}
	return (i + count) % count
}

func (m *Machine) index(x, key value) value {
	if x.kind != kindDict {
		return m.item(x, m.place(x, key))
	}
	at := m.lookUp(x.list(), key)
	if at < 0 {
		m.fail("the dict has no key %s", m.repr(key))
	}
	return x.list().items[at]
}

func (m *Machine) setIndex(x, key, v value) {
	var at int
	switch x.kind {
	case kindList:
		at = m.place(x, key)
	case kindDict:
		l := x.list()
		if at = m.lookUp(l, key); at < 0 {
			m.append(l, key)
			m.append(l, v)
			m.reserve(objectBytes)
			l.index[m.key(key)] = len(l.items) - 1
			return
		}
	case kindArray:
		m.fail("a vector never changes: compute a new one, with arithmetic or vector([...])")
	default:
		m.fail("cannot set an item of %s", x)
	}
	m.willChange(x.list(), at, at+1)
	x.list().items[at] = m.box(v)
}

// slice is x[from:to:by], where any of the three may be None.
func (m *Machine) slice(x, from, to, by value) value {
	if x.kind == kindDict || x.kind == kindArray {
		m.fail("cannot slice %s", x)
	}
	count, stride := m.length(x), 1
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
	return m.pick(x, m.newSpan(bound(from, first), bound(to, last), float64(stride)))
}

func (m *Machine) newSpan(from, to, by float64) *span {
	if by == 0 {
		m.fail("a stride cannot be 0")
	}
	return &span{from, by, int(max(0, math.Ceil((to-from)/by)))}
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
		return value{kind: kindBatch, ref: &batch{rows: picked(b.rows, places)}}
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
		return dictKey{kind: kindFloat, bits: math.Float64bits(v.num + 0)}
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
		dict.index = make(map[dictKey]int, len(dict.items)/2)
		for i := 0; i < len(dict.items); i += 2 {
			dict.index[m.key(dict.items[i])] = i + 1
		}
	}
	if at, ok := dict.index[m.key(key)]; ok {
		return at
	}
	return -1
}
