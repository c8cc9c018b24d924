package main

import (
	"cmp"
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A product multiplies left (height×depth) by right (depth×width) into the parameter c, one tile
// of registers at a time: each step of a tile multiplies a row of right by single entries of left.
//
// A large product goes through the depth in blocks. The first tile of a panel copies its part of
// right to a buffer, which stays in the first-level cache for the other tiles.
type product struct {
	height, depth, width operand.Op
	left, right          string
	leftTurned           bool // left is stored depth×height
	rightTurned          bool // right is stored width×depth
	oneRow               bool // height is 1, which leaves registers for wider panels

	leftStride operand.Op // the entries between left's stored rows, if they are not packed

	bias  string // the parameter that starts every row of sums, if any
	scale string // if named, the sums times this parameter are added to c
}

const (
	bufferBytes  = 24 << 10 // leaves room for left and c in the smallest first-level cache
	tallestTile  = 12
	mostPointers = 8 // to the rows of left, that a tile can afford
)

// widestPanel leaves tiles enough rows for multiply-adds rather than loads to set the pace.
func (v isa) widestPanel() int { return max(3, v.registers/8) }

func (v isa) bufferRowBytes() int { return v.widestPanel() * v.bytes() }

// blockDepth is how many rows the buffer holds.
func (v isa) blockDepth() int { return bufferBytes / v.bufferRowBytes() }

// tileHeights lists the heights that tiles of a panel come in.
func (p panel) tileHeights() []int {
	most := min(tallestTile, mostPointers*cpu.rowsPerPointer(), p.registers*3/4/p.vectors)
	var heights []int
	for h := 1; h <= most; h++ {
		// A narrow product is over so soon that a second tile would be a good part of its time.
		if p.vectors == 1 || h < 6 || h%2 == 0 {
			heights = append(heights, h)
		}
	}
	return heights
}

// A block is the part of a product's depth that is being worked on.
type block struct {
	product
	from, steps      operand.Op // its first row of right, and how many it has
	aStride, cStride operand.Op // in bytes
	buffer           operand.Op // nil if there is never one
	bufferStride     int
	buffered         operand.Op // nil or 0 if right is read in place

	// Tiles prefetch the next block of right as they go, so many bytes a step.
	ahead                reg.Register
	aheadStep, aheadStop operand.Op
}

func (v isa) multiply(job product) {
	b := block{product: job, steps: job.depth, bufferStride: v.bufferRowBytes(), cStride: spare(bytesOf(job.width))}
	if job.oneRow {
		v.panels(job.width, 2*v.widestPanel(), nil, func(p panel) { b.firstTile(p).run(1, false) })
		return
	}
	b.aStride = bytesOf(cmp.Or(job.leftStride, job.depth))
	b.buffer = alignedBuffer(bufferBytes)
	b.from, b.steps, b.buffered = onStack(immediate(0)), spare(job.depth), onStack(immediate(0))
	var prepare func(column operand.Op)
	if job.rightTurned {
		prepare = func(column operand.Op) { v.turnIntoBuffer(&b, column) }
		cpu.move(b.steps, immediate(v.blockDepth()/v.lanes*v.lanes))
	} else {
		unless(is(job.height, ifLess, immediate(2*tallestTile)), func() {
			unless(is(computed(job.depth, times, b.cStride), ifAtMost, immediate(bufferBytes)), func() {
				cpu.move(b.buffered, immediate(1))
				cpu.move(b.steps, immediate(v.blockDepth()))
			})
		})
	}
	top := here("block")
	left := difference(job.depth, b.from)
	cpu.move(b.steps, computed(left, lesser, b.steps))
	if !job.leftTurned && !job.rightTurned {
		b.lookAhead(v, left)
	}
	v.panels(job.width, v.widestPanel(), prepare, b.tiles)
	increase(b.from, b.steps)
	cpu.jump(is(b.from, ifLess, job.depth), top)
}

// lookAhead aims the prefetching at the block after this one, if the rows that are left reach it.
func (b *block) lookAhead(v isa, left operand.Op) {
	const usualHeight = 48 // of left: with as many rows, the prefetching ends as the block does
	tileHeight := slices.Max(panel{isa: v, vectors: v.widestPanel()}.tileHeights())
	start := computed(computed(b.from, times, b.cStride), plus, base(b.right))
	b.ahead, b.aheadStep, b.aheadStop = start, spare(immediate(0)), onStack(start)
	unless(is(left, ifAtMost, b.steps), func() {
		bytes := computed(b.steps, times, b.cStride)
		increase(b.ahead, bytes)
		cpu.move(b.aheadStop, computed(b.ahead, plus, bytes))
		cpu.move(b.aheadStep, immediate(v.bufferRowBytes()*tileHeight/usualHeight))
	})
}

// tiles computes a panel from top to bottom.
func (b *block) tiles(p panel) {
	t, rows, heights := b.firstTile(p), spare(b.height), p.tileHeights()
	useBuffer := func() {
		cpu.move(t.b, b.buffer)
		cpu.move(t.bStride, immediate(b.bufferStride))
	}
	if b.rightTurned {
		useBuffer()
	} else if p.vectors > 1 {
		unless(is(b.buffered, ifEqual, immediate(0)), func() {
			tallest := heights[len(heights)-1]
			t.run(tallest, true)
			decrease(rows, immediate(tallest))
			useBuffer()
		})
	}
	inGroups(rows, heights, func(height int) { t.run(height, false) })
}

func (b *block) firstTile(p panel) tile {
	t := tile{
		block:   b,
		panel:   p,
		a:       spare(base(b.left)),
		b:       spare(p.start(b.right)),
		bStride: spare(b.cStride),
		c:       p.start("c"),
	}
	if b.from == nil {
		return t
	}
	increase(t.b, computed(b.from, times, b.cStride))
	if b.leftTurned {
		increase(t.a, computed(b.from, times, b.aStride))
	} else {
		increase(t.a, bytesOf(b.from))
	}
	return t
}

// turnIntoBuffer writes a block of a panel's worth of the stored rows of right as columns of the buffer.
func (v isa) turnIntoBuffer(b *block, column operand.Op) {
	buffer, stride, rowBytes := integer(b.buffer), bytesOf(b.depth), v.bufferRowBytes()
	rows := difference(b.width, computed(column, shiftRight, floatShift()))
	right := computed(computed(column, times, b.depth), plus, base(b.right))
	increase(right, bytesOf(b.from))
	v.maskLastVector(b.steps)
	done := newLabel("turned")
	repeat(immediate(v.widestPanel()), func() {
		from, to := oneRow(at(right)), integer(buffer)
		v.alongRows(b.steps, func(r reach) {
			square, loaded, row := v.zeros(v.lanes), newLabel("loaded"), address(from.row(0))
			for i, x := range square {
				if i > 0 {
					cpu.jump(is(rows, ifEqual, immediate(i)), loaded)
					increase(row, stride)
				}
				cpu.load(v, x, at(row), r)
			}
			place(loaded)
			v.transpose(square)
			for i, x := range square {
				v.store(x, at(to).Offset(i*rowBytes), whole)
			}
			increase(to, immediate(v.lanes*rowBytes))
		}, from)
		decrease(rows, immediate(v.lanes))
		cpu.jump(ifAtMost, done)
		skipRows(right, stride, v.lanes)
		increase(buffer, immediate(v.bytes()))
	})
	place(done)
}
