package main

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var vectorKernels = []kernel{
	{"dot", asLongAs("x", "y"), dot},
	{"sum", needs{}, sum},
	{"addScaled", asLongAs("y", "x"), addScaled},
	{"scaleTo", asLongAs("y", "x"), scaleTo},
	{"combine", asLongAs("z", "x", "y"), combine},
	{"softThreshold", needs{}, softThreshold},
	{"adaptive", asLongAs("w", "g", "m", "v"), adaptive},
}

func dot(v isa) { v.store(v.dot(pointer("x"), pointer("y"), size("x")), result(0), single) }
func sum(v isa) { v.store(v.sum(pointer("x"), size("x")), result(0), single) }

// dot returns the product of two vectors of n entries, in a first lane.
func (v isa) dot(x, y reg.Register, n operand.Op) vec {
	return v.totalOver(n, []reg.Register{x, y}, func(sum vec, of []vec) { v.accumulate(sum, of[0], of[1]) })
}

// sum returns the sum of n entries, in a first lane.
func (v isa) sum(x reg.Register, n operand.Op) vec {
	return v.totalOver(n, []reg.Register{x}, func(sum vec, of []vec) { v.update(plus, sum, of[0]) })
}

// totalOver totals the sums to which add has added each vector of some slices of n entries.
func (v isa) totalOver(n operand.Op, slices []reg.Register, add func(sum vec, of []vec)) vec {
	run := func(c cursor, sums ...vec) {
		var starts []operand.Mem
		for _, slice := range slices {
			starts = append(starts, cpu.offsettable(c.in(slice)))
		}
		for j, sum := range sums {
			var of []vec
			for _, start := range starts {
				of = append(of, v.load(start.Offset(j*v.bytes()), c.reach))
			}
			add(sum, of)
		}
	}
	sums := v.zeros(4) // separate chains hide the latency of a multiply-add
	offset, end := zeroInteger(), bytesOf(n)
	steps(offset, end, len(sums)*v.bytes(), func() { run(cursor{v, offset, whole}, sums...) })
	rest := v.zero()
	v.sweepFrom(offset, end, func(c cursor) { run(c, rest) })
	return v.total(v.add(v.addAll(sums), rest))
}

// addScaled is the step of a sweep that adds s·x to y.
func (c cursor) addScaled(y reg.Register, s vec, x reg.Register) {
	c.put(y, c.accumulate(c.get(y), c.view(s), c.get(x)))
}

func addScaled(v isa) {
	y, s, x := pointer("y"), v.broadcast(argument("s")), pointer("x")
	v.entrywise("y", func(c cursor) { c.addScaled(y, s, x) })
}

func scaleTo(v isa) {
	y, s, x := pointer("y"), v.broadcast(argument("s")), pointer("x")
	v.entrywise("y", func(c cursor) { c.put(y, c.mul(c.view(s), c.get(x))) })
}

func combine(v isa) {
	z, x, y := pointer("z"), pointer("x"), pointer("y")
	a, b := v.broadcast(argument("a")), v.broadcast(argument("b"))
	v.entrywise("z", func(c cursor) {
		c.put(z, c.accumulate(c.mul(c.view(a), c.get(x)), c.view(b), c.get(y)))
	})
}

func softThreshold(v isa) {
	x, upper := pointer("x"), v.broadcast(argument("t"))
	lower := v.negate(upper)
	v.sweep(size("x"), func(c cursor) { c.put(x, v.soft(c.get(x), lower, upper)) })
}

// soft returns how far x lies outside the bounds.
func (v isa) soft(x, lower, upper vec) vec { return v.sub(x, v.atMost(upper, v.atLeast(lower, x))) }

func adaptive(v isa) {
	field := func(name string) vec { return v.broadcast(argument("c." + name)) }
	beta1, beta2, gain := field("Beta1"), field("Beta2"), field("Gain")
	keep, step, eps := field("Keep"), field("Step"), field("Eps")
	weight := v.sub(v.one(), beta1)
	negligible := v.broadcast(global(map[int]string{4: "negligible32", 8: "negligible"}[floatBytes]))
	w, g, first, second := pointer("w"), pointer("g"), pointer("m"), pointer("v")
	update := func(c cursor, rootPlus func(x vec) vec) {
		gradient, weights := c.get(g), c.get(w)
		mean := v.accumulate(v.mul(beta1, c.get(first)), weight, gradient)
		square := v.accumulate(v.mul(beta2, c.get(second)), v.mul(gain, gradient), gradient)
		mean = v.flushed(mean, negligible)
		square = v.zeroWhereAtMost(square, square, negligible)
		c.put(first, mean)
		c.put(second, square)
		c.put(w, v.deduct(v.mul(keep, weights), step, v.div(mean, rootPlus(square))))
	}
	byDivider := func(x vec) vec { return v.add(v.sqrt(x), eps) }
	bySeries := func(x vec) vec { return v.rootPlus(x, eps, negligible) }
	// The divider is the bottleneck, so the other units take as many of the roots as they have time for.
	ways := map[isa][]func(vec) vec{avx512: {bySeries}, avx2: {byDivider, bySeries, byDivider}, neon: {byDivider}}[v]
	if inFloat32() {
		ways = []func(vec) vec{byDivider}
	}
	offset, end := zeroInteger(), bytesOf(size("w"))
	if len(ways) > 1 {
		steps(offset, end, len(ways)*v.bytes(), func() {
			for i, way := range ways {
				update(cursor{v, computed(offset, plus, immediate(i*v.bytes())), whole}, way)
			}
		})
	}
	v.sweepFrom(offset, end, func(c cursor) { update(c, ways[0]) })
}

// rootPlus returns √x + y, where x is 0 or above least. It refines an estimate r of 1/√x by the series
// of 1/√(1 − e) for e = 1 − x·r². The bounds keep r finite and positive when x is 0 or infinite.
func (v isa) rootPlus(x, y, least vec) vec {
	const largest = 0x1.fp1023
	bounded := v.atMost(v.atLeast(x, least), v.copyOf(constant(largest)))
	r, bits := v.estimateInverseRoot(bounded)
	e := v.deduct(v.one(), v.mul(bounded, r), r)
	coefficients := []constant{1.0 / 2, 3.0 / 8, 5.0 / 16, 35.0 / 128}[:fractionBits/bits]
	series := v.copyOf(coefficients[len(coefficients)-1])
	for _, c := range slices.Backward(coefficients[:len(coefficients)-1]) {
		series = v.mulAdd(e, series, c)
	}
	return v.mulAdd(x, v.accumulate(r, v.mul(r, e), series), y)
}
