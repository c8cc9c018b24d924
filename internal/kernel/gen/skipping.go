package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var skippingKernels = []kernel{
	{"sumListed", needs{sizes: []quantity{"lengths", "m"}}, sumListed},
	{"addTurned", needs{[]quantity{"k", "n"}, []extent{matrix("c", "k", "n")}}, addTurned},
}

func tileBytes() int { return packageConstant("tileBytes") }

func sumListed(v isa) {
	tile := alignedBuffer(packageConstant("tileRows") * tileBytes())
	from, to, stride := pointer("a"), integer(tile), bytesOf(size("stride"))
	repeat(size("m"), func() {
		for offset := 0; offset < tileBytes(); offset += v.bytes() {
			v.store(v.load(at(from).Offset(offset), whole), at(to).Offset(offset), whole)
		}
		increase(from, stride)
		increase(to, immediate(tileBytes()))
	})
	sums, lengths, rows, values := pointer("sums"), pointer("lengths"), pointer("rows"), pointer("values")
	repeat(size("lengths"), func() {
		totals := v.sumList(integer(tile), rows, values, index(at(lengths)))
		unless(is(size("block"), ifEqual, immediate(0)), func() {
			for j, total := range totals {
				v.update(plus, total, at(sums).Offset(j*v.bytes()))
			}
		})
		for j, total := range totals {
			v.store(total, at(sums).Offset(j*v.bytes()), whole)
		}
		increase(sums, immediate(tileBytes()))
		increase(lengths, immediate(indexBytes))
	})
}

// sumList returns the sum of the tile's rows that a list chooses, each times its value, and passes the list.
func (v isa) sumList(tile, rows, values, length reg.Register) []vec {
	const fewestSums = 8 // that hide the latency of a multiply-add
	const turns = 2      // lists are of even length
	vectors := tileBytes() / v.bytes()
	atOnce := (fewestSums + vectors - 1) / vectors
	sums := v.zeros(atOnce * vectors)
	unless(is(length, ifEqual, immediate(0)), func() {
		top := here("entry")
		for turn := range turns {
			row := address(entry(tile, index(at(rows).Offset(turn*indexBytes))))
			value := v.broadcast(at(values).Offset(turn * floatBytes))
			for j, sum := range sums[turn%atOnce*vectors:][:vectors] {
				v.accumulate(sum, value, at(row).Offset(j*v.bytes()))
			}
		}
		increase(rows, immediate(turns*indexBytes))
		increase(values, immediate(turns*floatBytes))
		decrease(length, immediate(turns))
		cpu.jump(ifGreater, top)
	})
	for j, other := range sums[vectors:] {
		v.update(plus, sums[j%vectors], other)
	}
	return sums[:vectors]
}

// addTurned goes along c's rows, since those of a wide layer may all share a few sets of the cache.
func addTurned(v isa) {
	c, sums, stride, s := pointer("c"), pointer("sums"), bytesOf(size("n")), v.broadcast(argument("s"))
	v.maskLastVector(size("n"))
	inGroups(integer(size("k")), []int{1, v.lanes}, func(height int) {
		from, to := integer(sums), oneRow(at(c))
		v.alongRows(size("n"), func(r reach) {
			var square []vec
			for i := range v.lanes {
				square = append(square, v.load(at(from).Offset(i*tileBytes()), whole))
			}
			v.transpose(square)
			eachRow := func(visit func(i int, m operand.Mem)) {
				row := address(to.row(0))
				for i := range height {
					visit(i, at(row))
					increase(row, stride)
				}
			}
			// All are loaded first, since a load waits for a store that lies a multiple of 4,096 bytes before it.
			eachRow(func(i int, m operand.Mem) { square[i] = v.accumulate(v.load(m, r), s, square[i]) })
			eachRow(func(i int, m operand.Mem) { v.store(square[i], m, r) })
			increase(from, immediate(v.lanes*tileBytes()))
		}, to)
		increase(sums, immediate(height*floatBytes))
		skipRows(c, stride, height)
	})
}
