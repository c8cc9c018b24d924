package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var skippingKernels = []kernel{{"addListed", needs{}, addListed}}

// listed is the kernel at work on one tile of a, which gives as many rows of c as it has columns.
// A column of those rows is summed in registers, and a vector's worth of columns is then turned.
type listed struct {
	isa
	columns    int        // of a tile
	tile, sums operand.Op // buffers whose rows are that long
}

func (l listed) rowBytes() int { return l.columns * floatBytes }

func addListed(v isa) {
	l := listed{isa: v, columns: packageConstant("tileBytes") / floatBytes}
	l.tile, l.sums = alignedBuffer(packageConstant("tileRows")*l.rowBytes()), alignedBuffer(v.lanes*l.rowBytes())
	done := onStack(immediate(0))
	top := here("tile")
	first := computed(difference(size("k"), immediate(l.columns)), lesser, done) // the last tile overlaps
	l.copyTile(first, difference(done, first))
	stride := bytesOf(size("n"))
	c := computed(computed(first, times, stride), plus, base("c"))
	lengths, rows, values := pointer("lengths"), pointer("rows"), pointer("values")
	columns := rowSet{pointers: []reg.Register{c}}
	v.maskLastVector(size("n"))
	v.alongRows(size("n"), func(r reach) {
		sums := integer(l.sums)
		countDown(spare(immediate(v.lanes)), func() {
			l.sumColumn(sums, rows, values, index(at(lengths)))
			increase(sums, immediate(l.rowBytes()))
			increase(lengths, immediate(indexBytes))
		})
		l.addTurned(integer(c), stride, r)
	}, columns)
	increase(done, immediate(l.columns))
	cpu.jump(is(done, ifLess, size("k")), top)
}

// copyTile copies the columns of a from first on, with zeros for those that are already done.
func (l listed) copyTile(first, done reg.Register) {
	from, to, stride := address(entry(pointer("a"), first)), integer(l.tile), bytesOf(size("stride"))
	repeat(size("m"), func() {
		for offset := 0; offset < l.rowBytes(); offset += l.bytes() {
			l.store(l.load(at(from).Offset(offset), whole), at(to).Offset(offset), whole)
		}
		l.sweep(done, func(c cursor) { c.put(to, l.zero()) })
		increase(from, stride)
		increase(to, immediate(l.rowBytes()))
	})
}

// sumColumn stores the sum of the tile's rows that a list chooses, each times its value, and passes the list.
func (l listed) sumColumn(to, rows, values, length reg.Register) {
	const fewestSums = 8 // that hide the latency of a multiply-add
	const turns = 2      // lists are of even length
	vectors := l.columns / l.lanes
	atOnce := (fewestSums + vectors - 1) / vectors
	sums, tile := l.zeros(atOnce*vectors), integer(l.tile)
	unless(is(length, ifEqual, immediate(0)), func() {
		top := here("entry")
		for turn := range turns {
			row := address(entry(tile, index(at(rows).Offset(turn*indexBytes))))
			value := l.broadcast(at(values).Offset(turn * floatBytes))
			for j, sum := range sums[turn%atOnce*vectors:][:vectors] {
				l.accumulate(sum, value, at(row).Offset(j*l.bytes()))
			}
		}
		increase(rows, immediate(turns*indexBytes))
		increase(values, immediate(turns*floatBytes))
		decrease(length, immediate(turns))
		cpu.jump(ifGreater, top)
	})
	for j, sum := range sums[:vectors] {
		for other := j + vectors; other < len(sums); other += vectors {
			l.update(plus, sum, sums[other])
		}
		l.store(sum, at(to).Offset(j*l.bytes()), whole)
	}
}

// addTurned adds s times the rows of sums to columns of c. A square is loaded before any of it is
// stored, since a load waits for a store that lies a multiple of 4,096 bytes before it.
func (l listed) addTurned(c, stride reg.Register, r reach) {
	from, s := integer(l.sums), l.broadcast(argument("s"))
	repeat(immediate(l.columns/l.lanes), func() {
		var square []vec
		for i := range l.lanes {
			square = append(square, l.load(at(from).Offset(i*l.rowBytes()), whole))
		}
		l.transpose(square)
		row := integer(c)
		for i, x := range square {
			square[i] = l.accumulate(l.load(at(row), r), s, x)
			increase(row, stride)
		}
		for _, x := range square {
			l.store(x, at(c), r)
			increase(c, stride)
		}
		increase(from, immediate(l.bytes()))
	})
}
