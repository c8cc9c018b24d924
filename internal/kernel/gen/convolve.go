package main

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A pooling is the kernel convolve at work on a panel of filters. A few pixels at a time are summed in
// registers, and each is then set against the best so far of its block.
type pooling struct {
	panel
	rowBytes, pitch operand.Op
	filters         operand.Op // the panel's, packed so that they stay in the first-level cache
	leaders         operand.Op // a buffer for each filter's best so far, and for the pixel that has it

	pixels, pixelsLeft operand.Op
	toCome             operand.Op // the pixels of the present block
	best, winners      operand.Op // its rows
}

func convolve(v isa) {
	work := pooling{
		rowBytes: onStack(bytesOf(size("n"))), pitch: onStack(bytesOf(size("pitch"))),
		filters: onStack(lineAfter(at(pointer("room")))), leaders: alignedBuffer(2 * v.widestPanel() * v.bytes()),
	}
	v.panels(size("n"), v.widestPanel(), nil, func(p panel) {
		work.panel, work.best, work.winners = p, onStack(p.start("best")), onStack(p.start("winners"))
		work.pixels, work.pixelsLeft = onStack(base("pixels")), onStack(size("pixels"))
		work.toCome = onStack(size("block"))
		work.pack()
		tallest := min(mostPointers, slices.Max(p.tileHeights()))
		inGroups(work.pixelsLeft, slices.Compact([]int{1, 4, tallest}), work.tile)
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

func (p pooling) tile(height int) {
	sums, row, factor := p.tileRegisters(height)
	p.startRows(sums, "bias")
	p.filter(sums, row, factor)
	pixels, toCome, leaders := integer(p.pixels), integer(p.toCome), at(integer(p.leaders))
	for i, sum := range sums {
		cpu.broadcast(p.isa, factor, at(pixels).Offset(i*floatBytes))
		either(is(toCome, ifEqual, size("block")),
			func() { p.lead(leaders, sum, factor) }, func() { p.challenge(leaders, sum, factor) })
		decrease(toCome, immediate(1))
		unless(ifUnequal, func() {
			p.endBlock(leaders, height)
			cpu.move(toCome, size("block"))
		})
	}
	cpu.move(p.toCome, toCome)
	increase(p.pixels, immediate(height*floatBytes))
}

// filter adds the next pixels' windows, times the filters, to sums.
func (p pooling) filter(sums [][]vec, row []vec, factor vec) {
	var windows []reg.Register
	pixels := integer(p.pixels)
	for i := range sums {
		window := wholeNumber(at(pixels).Offset(i * floatBytes))
		cpu.compute(times, window, p.pitch)
		increase(window, base("a"))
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

// leader is where the buffer has vector j of the best so far, and of their pixels.
func (p pooling) leader(leaders operand.Mem, j int) (top, pixel operand.Mem) {
	return leaders.Offset(2 * j * p.bytes()), leaders.Offset((2*j + 1) * p.bytes())
}

// lead starts a block with its first pixel.
func (p pooling) lead(leaders operand.Mem, z []vec, pixel vec) {
	for j, x := range z {
		top, topPixel := p.leader(leaders, j)
		p.store(x, top, whole)
		p.store(pixel, topPixel, whole)
	}
}

// challenge lets a pixel lead where it is above the best so far. A block's pixels rise, so the latest
// to lead is the greatest.
func (p pooling) challenge(leaders operand.Mem, z []vec, pixel vec) {
	for j, x := range z {
		top, topPixel := p.leader(leaders, j)
		old := p.load(top, whole)
		ahead := cpu.keepWhere(p.isa, pixel, x, exceeds, old)
		p.store(p.atLeast(old, x), top, whole)
		p.store(p.atLeast(p.load(topPixel, whole), ahead), topPixel, whole)
	}
}

// endBlock writes the block's rows, during a tile of some height, and moves on past them.
func (p pooling) endBlock(leaders operand.Mem, height int) {
	write := func(r reach) {
		for which, row := range []operand.Op{p.best, p.winners} {
			p.each(at(integer(row)), func(j int, m operand.Mem) {
				p.store(p.load(leaders.Offset((2*j+which)*p.bytes()), whole), m, r)
			})
			increase(row, p.rowBytes)
		}
	}
	if p.reach == whole {
		write(whole)
		return
	}
	// Some processors take a dozen cycles over a masked store, and later rows will cover what spills over.
	enough := computed(computed(size("block"), times, immediate(p.lanes)), plus, immediate(height))
	either(is(enough, ifGreater, p.pixelsLeft), func() { write(p.reach) }, func() { write(whole) })
}
