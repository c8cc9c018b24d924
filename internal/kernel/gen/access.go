package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A reach says which lanes of a vector a load or store touches. Loads zero the others.
type reach int

const (
	whole  reach = iota
	masked       // the lanes that setMask chose; NEON tests a bit for each, but with two lanes needs none
	single       // the first: unlike a masked access, this one forwards to and from Go's scalars
)

func (v isa) load(m operand.Mem, r reach) vec {
	x := v.fresh()
	cpu.load(v, x, m, r)
	return x
}

// loadOver is a load whose unused lanes come from filler.
func (v isa) loadOver(filler vec, m operand.Mem, r reach) vec {
	if r == whole {
		return v.load(m, r)
	}
	return cpu.loadOver(v, filler, m)
}

func (v isa) store(x vec, m operand.Mem, r reach) { cpu.store(v, x, m, r) }

// setMask chooses the first count lanes for masked accesses, where there are such.
func (v isa) setMask(count reg.GPVirtual) {
	if v.partial == masked {
		cpu.setMask(v, count)
	}
}

// A cursor is one vector's place in a sweep over slices.
type cursor struct {
	isa
	offset reg.Register // in bytes
	reach  reach
}

func (c cursor) in(slice reg.Register) operand.Mem { return at(slice).Idx(c.offset, 1) }
func (c cursor) get(slice reg.Register) vec        { return c.load(c.in(slice), c.reach) }
func (c cursor) put(slice reg.Register, x vec)     { c.store(x, c.in(slice), c.reach) }

// sweep runs body on each vector of n entries.
func (v isa) sweep(n operand.Op, body func(cursor)) { v.sweepFrom(zeroInteger(), bytesOf(n), body) }

// sweepFrom runs body on each vector from one offset in bytes up to another.
func (v isa) sweepFrom(offset, end reg.Register, body func(cursor)) {
	steps(offset, end, v.bytes(), func() { body(cursor{v, offset, whole}) })
	left := difference(end, offset)
	unless(ifEqual, func() {
		if v.partial == masked {
			v.setMask(computed(left, shiftRight, floatShift()))
		}
		body(cursor{v, offset, v.partial})
	})
}

// entrywise is a sweep over the length of a slice parameter, with a short way for one entry.
func (v isa) entrywise(slice string, body func(cursor)) {
	if v.partial == masked {
		shortcut(slice, func() { body(cursor{v.pair(), zeroInteger(), single}) })
	}
	v.sweep(size(slice), body)
}

// maskLastVector sets the mask for the last vector, whole or not, of a row of n > 0 entries.
func (v isa) maskLastVector(n operand.Op) {
	if v.partial == masked {
		count := computed(difference(n, immediate(1)), and, immediate(v.lanes-1))
		increase(count, immediate(1))
		v.setMask(count)
	}
}

// lastVector runs body on a row's last vector, after maskLastVector and a comparison of the
// entries that are left with the lanes.
func (v isa) lastVector(body func(reach)) {
	if v.partial == masked {
		body(masked)
		return
	}
	either(ifEqual, func() { body(whole) }, func() { body(single) })
}

// alongRows runs body on each vector of rows n entries long, after maskLastVector. Between vectors
// it advances the given rows.
func (v isa) alongRows(n operand.Op, body func(reach), rows ...rowSet) {
	left := difference(n, immediate(v.lanes))
	unless(ifAtMost, func() {
		top := here("along")
		body(whole)
		for _, r := range rows {
			r.advance(v.bytes())
		}
		decrease(left, immediate(v.lanes))
		cpu.jump(ifGreater, top)
	})
	v.lastVector(body)
}

// A rowSet addresses consecutive rows of a matrix, at a place that moves along them.
type rowSet struct {
	pointers []reg.Register
	stride   reg.Register // in bytes
	along    reg.Register // the place in bytes, where each row has a pointer; otherwise they move
}

func newRowSet(first operand.Op, stride reg.Register, count int) rowSet {
	s := rowSet{pointers: []reg.Register{integer(first)}, stride: stride}
	for i := cpu.rowsPerPointer(); i < count; i += cpu.rowsPerPointer() {
		next := address(s.row(i - 1))
		increase(next, stride)
		s.pointers = append(s.pointers, next)
	}
	if cpu.rowsPerPointer() == 1 && count > 1 {
		s.along = zeroInteger()
	}
	return s
}

// oneRow is the set of just the row that starts at m.
func oneRow(m operand.Mem) rowSet { return rowSet{pointers: []reg.Register{address(m)}} }

func (s rowSet) row(i int) operand.Mem {
	m, beyond := at(s.pointers[i/cpu.rowsPerPointer()]), i%cpu.rowsPerPointer()
	switch {
	case s.along != nil:
		return m.Idx(s.along, 1)
	case beyond > 0:
		return m.Idx(s.stride, uint8(beyond))
	}
	return m
}

// advance moves every row's place along by some bytes.
func (s rowSet) advance(bytes int) {
	if s.along != nil {
		increase(s.along, immediate(bytes))
		return
	}
	for _, p := range s.pointers {
		increase(p, immediate(bytes))
	}
}

// skipRows moves pointer on by count rows.
func skipRows(pointer, stride operand.Op, count int) {
	if count > 1 {
		stride = computed(stride, times, immediate(count))
	}
	increase(pointer, stride)
}
