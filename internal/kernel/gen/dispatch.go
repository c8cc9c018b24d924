package main

import (
	"math"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
)

// needs lists what a kernel's assembly assumes. A call that breaks an assumption goes to the twin,
// which copes with empty shapes and panics on short slices.
type needs struct {
	sizes  []quantity // each is positive and small enough for products not to overflow
	slices []extent
}

// A quantity names an int parameter, or a slice parameter whose length is meant.
type quantity = string

// An extent says that a slice holds at least rows×columns entries.
type extent struct {
	slice         string
	rows, columns quantity // columns is empty for a vector
	optional      bool     // the slice may be empty instead
}

func matrix(slice string, rows, columns quantity) extent {
	return extent{slice: slice, rows: rows, columns: columns}
}

func vector(slice string, length quantity) extent { return extent{slice: slice, rows: length} }

func optionalBias(length quantity) extent { return extent{slice: "bias", rows: length, optional: true} }

// asLongAs says that no other slice is shorter than the first.
func asLongAs(first string, others ...string) needs {
	var n needs
	for _, slice := range others {
		n.slices = append(n.slices, vector(slice, first))
	}
	return n
}

// dispatch writes the function that Go calls. It jumps on with the arguments where they lie, which
// saves small calls a second copy of them.
func dispatch(k kernel, twin string) {
	asm.Attributes(attr.NOSPLIT)
	toTwin := newLabel("twin")
	if len(k.needs.sizes) > 0 {
		bits := zeroInteger()
		for _, name := range k.needs.sizes {
			cpu.compute(or, bits, difference(size(name), immediate(1)))
		}
		cpu.jump(is(bits, ifAbove, immediate(math.MaxInt32)), toTwin)
	}
	for _, e := range k.needs.slices {
		e.check(toTwin)
	}
	for i, set := range slices.Backward(cpu.instructionSets()) {
		cpu.compareByte(global("active"), 1+i)
		unless(ifUnequal, func() { cpu.exit(k.name + set.name) })
	}
	place(toTwin)
	cpu.exit(twin)
}

func (e extent) check(short operand.LabelRef) {
	compare := func() {
		needed := integer(size(e.rows))
		if e.columns != "" {
			cpu.compute(times, needed, size(e.columns))
		}
		cpu.jump(is(size(e.slice), ifLess, needed), short)
	}
	if e.optional {
		ifGiven(e.slice, compare)
	} else {
		compare()
	}
}
