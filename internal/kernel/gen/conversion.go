package main

import "github.com/mmcloughlin/avo/operand"

// These take whole vectors alone, and their callers leave the rest to the twins.
var conversionKernels = []kernel{
	converting("widen", func(v isa, y, x operand.Mem) { v.store(cpu.loadFloat32s(v, x), y, whole) }, 8, 4),
	converting("addWidened", func(v isa, y, x operand.Mem) {
		v.store(v.add(cpu.loadFloat32s(v, x), y), y, whole)
	}, 8, 4),
	converting("round", func(v isa, y, x operand.Mem) { cpu.storeFloat32s(v, v.load(x, whole), y) }, 4, 8),
	{"scaleBytes", asLongAs("y", "x", "shift", "divisor"), scaleBytes},
}

func converting(name string, step func(v isa, y, x operand.Mem), yBytes, xBytes uint8) kernel {
	return kernel{name, asLongAs("y", "x"), func(v isa) {
		y, x, i := pointer("y"), pointer("x"), zeroInteger()
		steps(i, size("y"), v.lanes, func() { step(v, at(y).Idx(i, yBytes), at(x).Idx(i, xBytes)) })
	}}
}

func scaleBytes(v isa) {
	y, x, shift, divisor, i := pointer("y"), pointer("x"), pointer("shift"), pointer("divisor"), zeroInteger()
	steps(i, size("y"), v.lanes, func() {
		centred := v.sub(cpu.loadBytes(v, at(x).Idx(i, 1)), entry(shift, i))
		v.store(v.div(centred, entry(divisor, i)), entry(y, i), whole)
	})
}
