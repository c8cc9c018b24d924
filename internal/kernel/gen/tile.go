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

// tileRegisters are those for the sums of so many rows, for a row of right, and for an entry of left.
func (p panel) tileRegisters(height int) (sums [][]vec, row []vec, factor vec) {
	registers := make([][]vec, height+1)
	for i := range registers {
		for j := range p.vectors {
			registers[i] = append(registers[i], p.fixed(i*p.vectors+j))
		}
	}
	return registers[:height], registers[height], p.fixed((height + 1) * p.vectors)
}

// startRows is startRow for every row of sums.
func (p panel) startRows(sums [][]vec, bias string) {
	p.startRow(sums[0], bias)
	for _, sum := range sums[1:] {
		for j, x := range sum {
			cpu.set(p.isa, x, sums[0][j])
		}
	}
}

// addProducts adds row to each row of sums, times that one's entry.
func (p panel) addProducts(sums [][]vec, row []vec, factor vec, entryOf func(i int) operand.Mem) {
	for i, sum := range sums {
		x := cpu.factor(p.isa, factor, entryOf(i), p.vectors)
		for j := range sum {
			p.accumulate(sum[j], row[j], x)
		}
	}
}

// run computes height rows and moves on past them. It may fill the buffer as it goes.
func (t tile) run(height int, filling bool) {
	sums, row, factor := t.tileRegisters(height)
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
	fresh := func() { t.startRows(sums, t.bias) }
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
		t.addProducts(sums, row, factor, entryOf)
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
		return rows.row, func() { rows.advance(floatBytes) }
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
