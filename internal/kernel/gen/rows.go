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

// longRow is the length from which rows overlap in time only if the next is asked for.
const longRow = 128

// copyRows is a kernel that copies from src to dst, of which one is packed and the other indexed.
func copyRows(name, packed, indexed string) kernel {
	assumed := needs{[]quantity{"rows", "n"}, []extent{matrix(packed, "rows", "n"), vector(indexed, "n")}}
	copyAll := func(width operand.Op, copyRow func(dst, src rowSet, number reg.Register)) {
		rows, next, matrix, stride := pointer("rows"), pointer(packed), pointer(indexed), bytesOf(size("n"))
		findingRows(indexed, width, func(f rowFinder) {
			repeat(size("rows"), func() {
				places := map[string]rowSet{packed: oneRow(at(next)), indexed: oneRow(entry(matrix, f.find(at(rows))))}
				copyRow(places["dst"], places["src"], rows)
				increase(next, stride)
				increase(rows, immediate(indexBytes))
			})
		})
	}
	return kernel{name, assumed, func(v isa) {
		move := func(dst, src rowSet, r reach) { v.store(v.load(src.row(0), r), dst.row(0), r) }
		shortcut("n", func() { copyAll(nil, func(dst, src rowSet, _ reg.Register) { move(dst, src, single) }) })
		n := size("n")
		v.maskLastVector(n)
		unless(is(n, ifAtLeast, immediate(longRow)), func() {
			copyAll(n, func(dst, src rowSet, _ reg.Register) {
				v.alongRows(n, func(r reach) { move(dst, src, r) }, dst, src)
			})
		})
		last := lastRowNumber()
		copyAll(n, func(dst, src rowSet, number reg.Register) {
			ahead := oneRow(entry(pointer(indexed), computed(index(rowNumber(number, 1, last)), times, n)))
			v.alongRows(n, func(r reach) {
				cpu.prefetch(ahead.row(0), firstLevel)
				move(dst, src, r)
			}, dst, src, ahead)
		})
	}}
}

// lastRowNumber is the address of the last entry of the parameter rows.
func lastRowNumber() operand.Op {
	return spare(address(at(pointer("rows")).Idx(integer(size("rows")), indexBytes).Offset(-indexBytes)))
}

// rowNumber is the place of the i-th row number from first on, or of the last if there are too few.
func rowNumber(first reg.Register, i int, last operand.Op) operand.Mem {
	return at(computed(address(at(first).Offset(i*indexBytes)), lesser, last))
}
