package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var rowKernels = []kernel{
	copyRows("gatherRows", "dst", "src"),
	copyRows("scatterRows", "src", "dst"),
}

// A rowFinder turns 32-bit row numbers into checked places in a matrix.
type rowFinder struct {
	width   operand.Op   // nil for a single column
	limit   reg.Register // the first entry at which no whole row starts
	outside operand.LabelRef
}

// findingRows runs body with a finder for the slice parameter, whose rows are width long.
func findingRows(slice string, width operand.Op, body func(rowFinder)) {
	f := rowFinder{limit: integer(size(slice)), outside: newLabel("outside")}
	if width != nil {
		f.width = spare(width)
		decrease(f.limit, width)
		increase(f.limit, immediate(1))
	}
	body(f)
	leave()
	place(f.outside)
	cpu.leaveVectors()
	cpu.exit("panicOutside")
}

// find returns the first entry of the row whose number lies at m.
func (f rowFinder) find(m operand.Mem) reg.Register {
	first := index(m)
	if f.width != nil {
		cpu.compute(times, first, f.width)
	}
	return f.below(first, f.limit)
}

// below returns i, having checked it against limit.
func (f rowFinder) below(i reg.Register, limit operand.Op) reg.Register {
	cpu.jump(is(i, ifNotBelow, limit), f.outside) // unsigned, so a negative number is outside too
	return i
}

// copyRows is a kernel that copies from src to dst, of which one is packed and the other indexed.
func copyRows(name, packed, indexed string) kernel {
	assumed := needs{[]quantity{"rows", "n"}, []extent{matrix(packed, "rows", "n"), vector(indexed, "n")}}
	copyAll := func(width operand.Op, copyRow func(dst, src rowSet)) {
		rows, next, matrix, stride := pointer("rows"), pointer(packed), pointer(indexed), bytesOf(size("n"))
		findingRows(indexed, width, func(f rowFinder) {
			repeat(size("rows"), func() {
				places := map[string]rowSet{packed: oneRow(at(next)), indexed: oneRow(entry(matrix, f.find(at(rows))))}
				copyRow(places["dst"], places["src"])
				increase(next, stride)
				increase(rows, immediate(indexBytes))
			})
		})
	}
	return kernel{name, assumed, func(v isa) {
		move := func(dst, src rowSet, r reach) { v.store(v.load(src.row(0), r), dst.row(0), r) }
		shortcut("n", func() { copyAll(nil, func(dst, src rowSet) { move(dst, src, single) }) })
		n := integer(size("n"))
		v.maskLastVector(n)
		copyAll(n, func(dst, src rowSet) { v.alongRows(n, func(r reach) { move(dst, src, r) }, dst, src) })
	}}
}
