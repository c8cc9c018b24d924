package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A panel is a few vectors' worth of a matrix's columns. Where they do not fill the last vector,
// it lies further back and overlaps the one before. Both then get the same results, provided that
// all of a row is loaded before any is stored. Only a panel of one vector needs a mask.
type panel struct {
	isa
	column  operand.Op // the first, in bytes
	vectors int
	last    reg.Register // where the last of several vectors lies, in bytes from the first
	reach   reach
}

// each visits the panel's vectors in the row whose part starts at m.
func (p panel) each(m operand.Mem, visit func(j int, m operand.Mem)) {
	if p.vectors == 1 {
		visit(0, m)
		return
	}
	if m.Index != nil {
		m = at(address(m))
	}
	for j := range p.vectors - 1 {
		visit(j, m.Offset(j*p.bytes()))
	}
	visit(p.vectors-1, m.Idx(p.last, 1))
}

// loadRow loads the panel's part of a row, which starts at m.
func (p panel) loadRow(row []vec, m operand.Mem) {
	p.each(m, func(j int, m operand.Mem) { cpu.load(p.isa, row[j], m, p.reach) })
}

// loadedRow is loadRow into new registers.
func (p panel) loadedRow(m operand.Mem) (row []vec) {
	p.each(m, func(_ int, m operand.Mem) { row = append(row, p.load(m, p.reach)) })
	return row
}

// operand is one of the panel's vectors, left in memory where it is whole.
func (p panel) operand(m operand.Mem) value {
	if p.reach == whole {
		return m
	}
	return p.load(m, p.reach)
}

func (p panel) storeRow(row []vec, m operand.Mem) {
	p.each(m, func(j int, m operand.Mem) { p.store(row[j], m, p.reach) })
}

// start is the address of the panel's part of the first row of a slice parameter.
func (p panel) start(slice string) reg.GPVirtual { return computed(base(slice), plus, p.column) }

// startRow sets row to the panel's part of the parameter bias, or to zero if there is none.
func (p panel) startRow(row []vec, bias string) {
	for _, x := range row {
		cpu.clear(x)
	}
	if bias != "" {
		ifGiven(bias, func() { p.loadRow(row, at(p.start(bias))) })
	}
}

// panels covers width columns, which must be at least one, with panels of up to widest vectors,
// which must be at least three. Unless it is nil, prepare runs before each, and may change the mask.
func (v isa) panels(width operand.Op, widest int, prepare func(column operand.Op), body func(panel)) {
	column := spare(immediate(0))
	top := here("panel")
	if prepare != nil {
		prepare(column)
	}
	either(is(width, ifAtMost, immediate(v.lanes)), func() { v.lonePanel(width, column, body) }, func() {
		most := widest * v.bytes()
		last := difference(bytesOf(width), column)
		unless(is(last, ifAtMost, immediate(most)), func() {
			either(is(last, ifAtMost, immediate(most+v.bytes())),
				func() { cpu.move(last, immediate(most-v.bytes())) }, // so that no vector is left alone
				func() { cpu.move(last, immediate(most)) })
		})
		decrease(last, immediate(v.bytes()))
		var thresholds []int
		for j := range widest - 1 {
			thresholds = append(thresholds, j*v.bytes()+1)
		}
		choose(last, thresholds, func(least int) { body(panel{v, column, least/v.bytes() + 2, last, whole}) })
		increase(last, immediate(v.bytes()))
		increase(column, last)
		cpu.jump(is(column, ifLess, bytesOf(width)), top)
	})
}

// lonePanel covers a width of at most one vector.
func (v isa) lonePanel(width, column operand.Op, body func(panel)) {
	on := func(v isa) {
		v.setMask(integer(width))
		if v.partial != masked {
			cpu.compare(width, immediate(v.lanes))
		}
		v.lastVector(func(r reach) { body(panel{v, column, 1, nil, r}) })
	}
	if !v.evex {
		on(v)
		return
	}
	// Unused lanes still cost: they reach into the next row, and often the next cache line.
	half := v.narrowed(v.lanes / 2)
	either(is(width, ifAtMost, immediate(half.lanes)), func() { on(half) }, func() { on(v) })
}
