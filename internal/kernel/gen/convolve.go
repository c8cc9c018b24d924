package main

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A pooling is the kernel convolve at work on a panel of filters, for the next few blocks. The same pixel
// of each is summed in registers, and then set against its block's best so far.
type pooling struct {
	panel
	best, winners, corners operand.Op // of the next block
	blocksLeft             operand.Op
	rowBytes, pitch        operand.Op
	filters                operand.Op // the panel's, packed so that they stay in the first-level cache
	leaders                operand.Op // a buffer for each sum's best so far, and that pixel's offset
}

func convolve(v isa) {
	work := pooling{
		rowBytes: onStack(bytesOf(size("n"))), pitch: onStack(bytesOf(size("pitch"))),
		filters: onStack(lineAfter(at(pointer("room")))), leaders: alignedBuffer(2 * v.registers * v.bytes()),
	}
	v.panels(size("n"), v.widestPanel(), nil, func(p panel) {
		work.panel, work.best, work.winners = p, onStack(p.start("best")), onStack(p.start("winners"))
		work.corners, work.blocksLeft = onStack(base("corners")), onStack(size("corners"))
		work.pack()
		tallest := min(mostPointers, slices.Max(p.tileHeights()))
		inGroups(work.blocksLeft, slices.Compact([]int{1, 2, 4, tallest}), work.blocks)
	})
}

func (p pooling) pack() {
	from, to := p.start("b"), integer(p.filters)
	repeat(size("places"), func() {
		for j, x := range p.loadedRow(at(from)) {
			p.store(x, at(to).Offset(j*p.bytes()), whole)
		}
		increase(from, p.rowBytes)
		increase(to, immediate(p.vectors*p.bytes()))
	})
}

func (p pooling) blocks(height int) {
	sums, row, factor := p.tileRegisters(height)
	offset, left := spare(base("offsets")), spare(size("offsets"))
	countDown(left, func() {
		p.startRows(sums, "bias")
		p.filter(sums, row, factor, offset)
		cpu.broadcast(p.isa, factor, at(integer(offset)))
		either(is(left, ifEqual, size("offsets")), func() {
			p.eachLeader(sums, func(sum vec, top, leader operand.Mem) {
				p.store(sum, top, whole)
				p.store(factor, leader, whole)
			})
		}, func() {
			p.eachLeader(sums, func(sum vec, top, leader operand.Mem) { p.challenge(sum, factor, top, leader) })
		})
		increase(offset, immediate(floatBytes))
	})
	if p.reach == whole {
		p.storeLeaders(height, whole)
		return
	}
	// Some processors take a dozen cycles over a masked store, and later rows will cover what spills over.
	either(is(p.blocksLeft, ifLess, immediate(height+p.lanes)),
		func() { p.storeLeaders(height, p.reach) }, func() { p.storeLeaders(height, whole) })
}

// filter adds the windows at an offset from the blocks' corners, times the filters, to sums.
func (p pooling) filter(sums [][]vec, row []vec, factor vec, offset operand.Op) {
	first := wholeNumber(at(integer(offset)))
	cpu.compute(times, first, p.pitch)
	increase(first, base("a"))
	var windows []reg.Register
	corners := integer(p.corners)
	for i := range sums {
		window := wholeNumber(at(corners).Offset(i * floatBytes))
		cpu.compute(times, window, p.pitch)
		increase(window, first)
		windows = append(windows, window)
	}
	b, places := integer(p.filters), pointer("places")
	repeat(size("places"), func() {
		place := index(at(places))
		for j, x := range row {
			cpu.load(p.isa, x, at(b).Offset(j*p.bytes()), whole)
		}
		p.addProducts(sums, row, factor, func(i int) operand.Mem { return entry(windows[i], place) })
		increase(b, immediate(p.vectors*p.bytes()))
		increase(places, immediate(indexBytes))
	})
}

// eachLeader visits each sum with its places in the buffer.
func (p pooling) eachLeader(sums [][]vec, visit func(sum vec, top, leader operand.Mem)) {
	buffer := at(integer(p.leaders))
	for i, sum := range slices.Concat(sums...) {
		visit(sum, buffer.Offset(2*i*p.bytes()), buffer.Offset((2*i+1)*p.bytes()))
	}
}

// challenge lets x lead where it is above the best so far. Offsets rise, so the latest leader's is the greatest.
func (p pooling) challenge(x, offset vec, top, leader operand.Mem) {
	old := p.load(top, whole)
	ahead := cpu.keepWhere(p.isa, offset, x, exceeds, old)
	p.store(p.atLeast(old, x), top, whole)
	p.store(p.atLeast(p.load(leader, whole), ahead), leader, whole)
}

// storeLeaders writes the blocks' rows and moves on past them.
func (p pooling) storeLeaders(height int, r reach) {
	buffer, corners := at(integer(p.leaders)), integer(p.corners)
	best, winners := integer(p.best), integer(p.winners)
	for i := range height {
		corner, first := p.broadcast(at(corners).Offset(i*floatBytes)), buffer.Offset(2*i*p.vectors*p.bytes())
		p.each(at(best), func(j int, m operand.Mem) { p.store(p.load(first.Offset(2*j*p.bytes()), whole), m, r) })
		p.each(at(winners), func(j int, m operand.Mem) {
			p.store(p.add(corner, first.Offset((2*j+1)*p.bytes())), m, r)
		})
		increase(best, p.rowBytes)
		increase(winners, p.rowBytes)
	}
	cpu.move(p.best, best)
	cpu.move(p.winners, winners)
	increase(p.corners, immediate(height*floatBytes))
}
