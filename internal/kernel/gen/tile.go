package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A tile is the next rows of a panel of a block of a product.
type tile struct {
	*block
	panel
	a, b, bStride operand.Op   // where it starts in left and right, and the bytes between right's rows
	c             reg.Register // its first row
}

// run computes height rows and moves on past them. It may fill the buffer as it goes.
func (t tile) run(height int, filling bool) {
	registers := make([][]vec, height+1)
	for i := range registers {
		for j := range t.vectors {
			registers[i] = append(registers[i], t.fixed(i*t.vectors+j))
		}
	}
	sums, row, factor := registers[:height], registers[height], t.fixed((height+1)*t.vectors)
	t.begin(sums)
	t.sum(sums, row, factor, filling)
	if t.scale != "" {
		t.addToC(sums, row, factor)
	} else {
		t.eachRowOfC(t.c, sums, t.storeRow)
	}
	switch {
	case t.oneRow:
	case t.leftTurned:
		increase(t.a, immediate(height*floatBytes))
	default:
		skipRows(t.a, t.aStride, height)
	}
}

// eachRowOfC visits the tile's rows, and leaves c after them.
func (t tile) eachRowOfC(c reg.Register, sums [][]vec, visit func(sum []vec, m operand.Mem)) {
	for _, sum := range sums {
		visit(sum, at(c))
		increase(c, t.cStride)
	}
}

func (t tile) begin(sums [][]vec) {
	fresh := func() {
		t.startRow(sums[0], t.bias)
		for _, sum := range sums[1:] {
			for j, x := range sum {
				cpu.set(t.isa, x, sums[0][j])
			}
		}
	}
	if t.from == nil || t.scale != "" {
		fresh()
		return
	}
	either(is(t.from, ifEqual, immediate(0)), fresh, func() { t.eachRowOfC(integer(t.c), sums, t.loadRow) })
}

func (t tile) sum(sums [][]vec, row []vec, factor vec, filling bool) {
	if t.leftTurned && t.vectors > 1 {
		unless(is(t.buffered, ifEqual, immediate(0)), func() { t.prefetchC(sums) })
	}
	prefetching := t.ahead != nil && t.vectors > 1
	if prefetching {
		cpu.compute(lesser, t.ahead, t.aheadStop)
	}
	var buffer reg.Register
	if filling {
		buffer = integer(t.buffer)
	}
	b := integer(t.b)
	entryOf, advance := t.walkLeft(len(sums))
	repeat(t.steps, func() {
		t.loadRow(row, at(b))
		if filling {
			t.storeRow(row, at(buffer))
			increase(buffer, immediate(t.bufferStride))
		}
		for i, sum := range sums {
			x := cpu.factor(t.isa, factor, entryOf(i), t.vectors)
			for j := range sum {
				t.accumulate(sum[j], row[j], x)
			}
		}
		if prefetching {
			cpu.prefetch(at(t.ahead), secondLevel)
			increase(t.ahead, t.aheadStep)
		}
		increase(b, t.bStride)
		advance()
	})
}

// prefetchC asks for the rows that the sums will be added to.
func (t tile) prefetchC(sums [][]vec) {
	t.eachRowOfC(integer(t.c), sums, func(_ []vec, m operand.Mem) {
		bytes := t.vectors * t.bytes()
		for offset := 0; offset < bytes; offset += lineBytes {
			cpu.prefetch(m.Offset(offset), firstLevel)
		}
		cpu.prefetch(m.Offset(bytes-floatBytes), firstLevel)
	})
}

// walkLeft returns where each row's present entry of left lies, and how to go one deeper.
func (t tile) walkLeft(height int) (entryOf func(i int) operand.Mem, advance func()) {
	if !t.leftTurned {
		stride, _ := t.aStride.(reg.Register) // a lone row has none
		rows := newRowSet(t.a, stride, height)
		if t.leftPlaces == "" {
			return rows.row, func() { rows.advance(floatBytes) }
		}
		places := t.firstPlace()
		return rows.row, func() {
			jump := index(at(places).Offset(indexBytes))
			decrease(jump, index(at(places)))
			rows.advanceBy(bytesOf(jump))
			increase(places, immediate(indexBytes))
		}
	}
	a := integer(t.a)
	return func(i int) operand.Mem { return at(a).Offset(i * floatBytes) }, func() {
		if t.vectors > 1 {
			cpu.prefetch(at(a).Offset((2*height-1)*floatBytes), firstLevel) // for the next tile
		}
		increase(a, t.aStride)
	}
}

// addToC adds scale·sums to the tile's rows of c. With a mask, all are loaded before any is stored,
// since a load that overlaps the unused lanes of a masked store has to wait for it.
func (t tile) addToC(sums [][]vec, old []vec, scale vec) {
	cpu.broadcast(t.isa, scale, argument(t.scale))
	add := func(sum []vec, m operand.Mem) {
		t.loadRow(old, m)
		for j, x := range old {
			t.accumulate(x, scale, sum[j])
		}
	}
	if t.reach != masked {
		t.eachRowOfC(t.c, sums, func(sum []vec, m operand.Mem) {
			add(sum, m)
			t.storeRow(old, m)
		})
		return
	}
	t.eachRowOfC(integer(t.c), sums, func(sum []vec, m operand.Mem) {
		add(sum, m)
		cpu.set(t.isa, sum[0], old[0])
	})
	t.eachRowOfC(t.c, sums, t.storeRow)
}
