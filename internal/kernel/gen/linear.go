package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The package has checked the sizes, but not the numbers of rows and columns.
var linearKernels = []kernel{
	{"linearDescend", needs{sizes: []quantity{"alphas"}}, onLinear(linear.descend)},
	{"linearAscend", needs{sizes: []quantity{"count"}}, onLinear(linear.ascend)},
}

// linear is a kernel at work on the parameter l. It computes on scalars, and wide is for dense rows.
type linear struct {
	isa
	wide   isa
	finder rowFinder
}

func onLinear(body func(linear)) func(isa) {
	return func(v isa) { findingRows("l.weights", nil, func(f rowFinder) { body(linear{v.pair(), v, f}) }) }
}

// number loads a float parameter or field.
func (l linear) number(name string) vec { return l.load(argument(name), single) }

// row loads and checks entry i of the parameter rows.
func (l linear) row(i reg.Register) reg.Register {
	return l.finder.below(index(at(pointer("rows")).Idx(i, indexBytes)), size("l.targets"))
}

// positive is the condition that the scalar x is above zero.
func (l linear) positive(x vec) condition { return cpu.anyPositive(l.isa, l.broadcast(x)) }

// onRow runs the body for the row's kind.
func (l linear) onRow(row reg.Register, dense func(x reg.Register), sparse func(sparseRow)) {
	either(is(size("l.start"), ifEqual, immediate(0)), func() {
		dense(address(entry(pointer("l.dense"), computed(row, times, l.finder.limit))))
	}, func() {
		r := sparseRow{rowFinder: l.finder, indices: pointer("l.index"), values: pointer("l.value")}
		r.locate(entry(pointer("l.start"), row), size("l.index"))
		either(is(size("l.value"), ifEqual, immediate(0)), func() { sparse(r.ofOnes()) }, func() { sparse(r) })
	})
}

// itself stands for the row, among the vectors that it is multiplied by.
const itself = ""

// products returns the row's product with each of the named vectors.
func (l linear) products(row reg.Register, names ...string) []vec {
	totals, vectors := l.zeros(len(names)), make([]reg.Register, len(names))
	for i, name := range names {
		if name != itself {
			vectors[i] = pointer(name)
		}
	}
	l.onRow(row, func(x reg.Register) {
		for i, vector := range vectors {
			if vector == nil {
				vector = x
			}
			cpu.set(l.isa, totals[i], l.wide.dot(vector, x, l.finder.limit))
		}
	}, func(r sparseRow) {
		sums, one := l.zeros(len(vectors)*nonZerosAtOnce), l.one()
		r.eachColumn(nonZerosAtOnce, func(turn int, value operand.Mem, column reg.Register) {
			x := r.factor(l.isa, value)
			for i, vector := range vectors {
				switch sum := sums[i*nonZerosAtOnce+turn]; {
				case vector != nil:
					l.addMultiple(sum, x, scalar{entry(vector, column)})
				case x == nil:
					l.update(plus, sum, one)
				default:
					l.accumulate(sum, x, x)
				}
			}
		})
		for i, total := range totals {
			cpu.set(l.isa, total, l.addAll(sums[i*nonZerosAtOnce:][:nonZerosAtOnce]))
		}
	})
	return totals
}

// An addend names a vector, and has the multiple of a row that it gains.
type addend struct {
	vector   string
	multiple vec
}

func (l linear) addRow(row reg.Register, addends ...addend) {
	var vectors []reg.Register
	for _, a := range addends {
		vectors = append(vectors, pointer(a.vector))
	}
	l.onRow(row, func(x reg.Register) {
		var multiples []vec
		for _, a := range addends {
			multiples = append(multiples, l.wide.broadcast(a.multiple))
		}
		l.wide.sweep(l.finder.limit, func(c cursor) {
			for i, vector := range vectors {
				c.addScaled(vector, multiples[i], x)
			}
		})
	}, func(r sparseRow) {
		r.eachColumn(nonZerosAtOnce, func(_ int, value operand.Mem, column reg.Register) {
			x := r.factor(l.isa, value)
			for i, vector := range vectors {
				m := entry(vector, column)
				l.store(l.addMultiple(l.load(m, single), x, addends[i].multiple), m, single)
			}
		})
	})
}

// firstOrZero loads the only entry of a slice, or 0 if it has none.
func (l linear) firstOrZero(slice string) vec {
	x := l.zero()
	ifGiven(slice, func() { cpu.load(l.isa, x, at(pointer(slice)), single) })
	return x
}

// prefetch asks for the rows that come some way after entry i of the parameter rows. Finding where a
// sparse row starts misses the cache too, so that is asked for first.
func (l linear) prefetch(i reg.Register) {
	ahead := packageConstant("RowsAhead")
	unless(is(computed(i, plus, immediate(ahead)), ifAtLeast, size("rows")), func() {
		number := at(address(at(pointer("rows")).Idx(i, indexBytes)))
		later := index(number.Offset(ahead * indexBytes))
		cpu.prefetch(entry(pointer("l.targets"), later), firstLevel)
		ifGiven("l.remembered", func() { cpu.prefetch(entry(pointer("l.remembered"), later), firstLevel) })
		either(is(size("l.start"), ifEqual, immediate(0)), func() {
			stride := bytesOf(l.finder.limit)
			row := computed(computed(later, times, stride), plus, base("l.dense"))
			prefetchLines(row, limited(l.wide.inWholeVectors(stride)), secondLevel)
		}, func() {
			start := pointer("l.start")
			cpu.prefetch(entry(start, later), firstLevel)
			cpu.prefetch(entry(start, later).Offset(integerBytes), firstLevel)
			soon := index(number.Offset(ahead / 2 * indexBytes))
			unless(is(soon, ifNotBelow, size("l.targets")), func() {
				first := integer(entry(start, soon))
				bytes := limited(bytesOf(difference(entry(start, soon).Offset(integerBytes), first)))
				indices := address(at(pointer("l.index")).Idx(first, indexBytes))
				prefetchLines(indices, computed(bytes, shiftRight, immediate(1)), firstLevel)
				ifGiven("l.value", func() {
					prefetchLines(address(entry(pointer("l.value"), first)), bytes, firstLevel)
				})
			})
		})
	})
}
