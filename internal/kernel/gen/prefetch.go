package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// hints need no vector instructions and cannot fault, so each has one version and no checks.
// Its body is given the widest instruction set.
var hints = []kernel{
	{
		name: "prefetch",
		body: func(isa) { prefetchLines(integer(argument("start")), limited(argument("bytes")), secondLevel) },
	},
	{name: "prefetchRows", body: prefetchRows},
}

// limited returns the most bytes of one slice or row worth asking for: by then the processor has
// seen the pattern and fetches the rest unasked.
func limited(bytes operand.Op) reg.Register { return computed(bytes, lesser, immediate(1024)) }

// prefetchLines asks for every line of a range. The number of steps depends on the length alone,
// not on the alignment, so that the loop's end is predictable. The second-level cache can wait
// for more lines at once than the first.
func prefetchLines(start, bytes reg.Register, into cache) {
	offset := zeroInteger()
	top := here("line")
	cpu.prefetch(at(start).Idx(offset, 1), into)
	increase(offset, immediate(lineBytes))
	cpu.jump(is(offset, ifLess, bytes), top)
	cpu.prefetch(at(start).Idx(bytes, 1).Offset(-1), into)
}

// inWholeVectors rounds a row's bytes up, since a masked load waits for the lines under its unused
// lanes too.
func (v isa) inWholeVectors(bytes operand.Op) reg.Register {
	return computed(computed(bytes, plus, immediate(v.bytes()-1)), and, immediate(-v.bytes()))
}

func prefetchRows(v isa) {
	ifGiven("rows", func() {
		src, rows, stride := pointer("src"), pointer("rows"), bytesOf(size("n"))
		touched := integer(stride)
		unless(is(size("n"), ifEqual, immediate(1)), func() { cpu.move(touched, v.inWholeVectors(stride)) })
		bytes := limited(touched)
		repeat(size("rows"), func() {
			prefetchLines(computed(computed(index(at(rows)), times, stride), plus, src), bytes, secondLevel)
			increase(rows, immediate(indexBytes))
		})
	})
}
