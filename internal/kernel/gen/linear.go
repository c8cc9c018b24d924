package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The package's NewLinear has checked the sizes.
var linearKernels = []kernel{
	{"linearDot", needs{}, linearDot},
	{"linearAdd", needs{}, func(v isa) { linearAdd(v, addend{"l.weights", "move"}) }},
	{"linearAddToBoth", needs{}, func(v isa) {
		unless(is(size("l.drift"), ifEqual, immediate(0)), func() {
			linearAdd(v, addend{"l.weights", "move"}, addend{"l.drift", "renewal"})
		})
		linearAdd(v, addend{"l.weights", "move"})
	}},
}

// onLinearRow runs one of two bodies on the row that the parameter names, and returns.
func onLinearRow(dense func(row reg.Register, features operand.Op), sparse func(sparseRow)) {
	findingRows("l.weights", nil, func(f rowFinder) {
		row := f.below(integer(argument("row")), size("l.targets"))
		unless(is(size("l.start"), ifUnequal, immediate(0)), func() {
			dense(address(entry(pointer("l.dense"), computed(row, times, f.limit))), f.limit)
			leave()
		})
		r := sparseRow{rowFinder: f, indices: pointer("l.index"), values: pointer("l.value")}
		r.locate(entry(pointer("l.start"), row), size("l.index"))
		sparse(r)
	})
}

func linearDot(v isa) {
	pair := v.pair()
	// products returns the row's product with each of some vectors.
	products := func(r sparseRow, vectors ...reg.Register) (totals []vec) {
		sums := pair.zeros(len(vectors) * nonZerosAtOnce)
		r.eachColumn(nonZerosAtOnce, func(turn int, value operand.Mem, column reg.Register) {
			x := pair.load(value, single)
			for i, vector := range vectors {
				pair.accumulate(sums[i*nonZerosAtOnce+turn], x, scalar{entry(vector, column)})
			}
		})
		for i := range vectors {
			totals = append(totals, pair.addAll(sums[i*nonZerosAtOnce:][:nonZerosAtOnce]))
		}
		return totals
	}
	onLinearRow(func(row reg.Register, features operand.Op) {
		v.store(v.dot(pointer("l.weights"), row, features), result(0), single)
	}, func(r sparseRow) {
		weights, lag := pointer("l.weights"), pair.load(argument("lag"), single)
		plain := newLabel("plain")
		cpu.jump(is(size("l.drift"), ifEqual, immediate(0)), plain)
		either(cpu.anyPositive(pair, lag), func() {
			both := products(r, weights, pointer("l.drift"))
			v.store(pair.deduct(both[0], lag, both[1]), result(0), single)
		}, func() {
			place(plain)
			v.store(products(r, weights)[0], result(0), single)
		})
	})
}

// An addend names a vector, and the multiple of the row that it gains.
type addend struct{ vector, multiple string }

func linearAdd(v isa, addends ...addend) {
	load := func(v isa) (vectors []reg.Register, multiples []vec) {
		for _, a := range addends {
			vectors, multiples = append(vectors, pointer(a.vector)), append(multiples, v.broadcast(argument(a.multiple)))
		}
		return vectors, multiples
	}
	onLinearRow(func(row reg.Register, features operand.Op) {
		vectors, multiples := load(v)
		v.sweep(features, func(c cursor) {
			for i, vector := range vectors {
				c.addScaled(vector, multiples[i], row)
			}
		})
	}, func(r sparseRow) {
		pair := v.pair()
		vectors, multiples := load(pair)
		r.eachColumn(nonZerosAtOnce, func(_ int, value operand.Mem, column reg.Register) {
			x := pair.load(value, single)
			for i, vector := range vectors {
				m := entry(vector, column)
				pair.store(pair.accumulate(pair.load(m, single), multiples[i], x), m, single)
			}
		})
	})
}

func linearPrefetch(v isa) {
	later := integer(argument("later"))
	cpu.prefetch(entry(pointer("l.targets"), later), secondLevel)
	ifGiven("l.remembered", func() { cpu.prefetch(entry(pointer("l.remembered"), later), secondLevel) })
	either(is(size("l.start"), ifEqual, immediate(0)), func() {
		stride := bytesOf(size("l.weights"))
		prefetchLines(computed(computed(later, times, stride), plus, base("l.dense")), limited(v.inWholeVectors(stride)))
	}, func() {
		start, soon := pointer("l.start"), integer(argument("soon"))
		cpu.prefetch(entry(start, later), secondLevel)
		cpu.prefetch(entry(start, later).Offset(integerBytes), secondLevel)
		unless(is(soon, ifNotBelow, size("l.targets")), func() {
			first := integer(entry(start, soon))
			bytes := limited(bytesOf(difference(entry(start, soon).Offset(integerBytes), first)))
			prefetchLines(address(at(pointer("l.index")).Idx(first, indexBytes)), computed(bytes, shiftRight, immediate(1)))
			prefetchLines(address(entry(pointer("l.value"), first)), bytes)
		})
	})
}
