package main

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var imageKernels = []kernel{
	{"convolve", needs{
		[]quantity{"pixels", "block", "places", "n"}, []extent{matrix("b", "places", "n"), optionalBias("n")},
	}, convolve},
	{"addWindows", needs{sizes: []quantity{"lengths"}}, addWindows},
	{"spreadWindows", needs{sizes: []quantity{"lengths"}}, spreadWindows},
}

// A windowPart is a panel of a few rows of one list's own window, which is held in registers.
type windowPart struct {
	panel
	height    int
	own       operand.Op // where it starts
	ownStride operand.Op
	// eachRow visits the same rows of the window that each entry of the list names, with the entry's value.
	eachRow func(visit func(i int, row operand.Mem, value vec))
}

// A windowSide names the parameter that holds one side's windows, and their pitch and stride.
type windowSide struct{ slice, pitch, stride string }

var (
	dstWindows = windowSide{"dst", "DstPitch", "DstStride"}
	srcWindows = windowSide{"src", "SrcPitch", "SrcStride"}
)

// windowParts runs body on each part of each list that is not empty.
func (v isa) windowParts(own, named windowSide, body func(windowPart)) {
	field := func(name string) operand.Op { return onStack(bytesOf(size("s." + name))) }
	ownPitch, ownStride, listPitch := field(own.pitch), field(own.stride), field("ListPitch")
	namedPitch, namedStride, entryPitch := field(named.pitch), field(named.stride), field("EntryPitch")
	room := v.registers * 13 / 16
	v.panels(onStack(size("s.Width")), room/3, nil, func(p panel) {
		ownRows, namedRows := spare(p.start(own.slice)), spare(p.start(named.slice))
		heights := slices.DeleteFunc([]int{1, 2, 3, 5}, func(height int) bool { return height*p.vectors > room })
		inGroups(spare(size("s.Rows")), heights, func(height int) {
			window, list, lengths := spare(ownRows), spare(immediate(0)), pointer("lengths")
			indices, values := pointer("indices"), pointer("values")
			pitch, stride := integer(namedPitch), integer(namedStride)
			eachRow := func(left reg.Register, visit func(i int, row operand.Mem, value vec)) {
				place := integer(list)
				countDown(left, func() {
					row := wholeNumber(at(indices).Idx(place, 1))
					cpu.compute(times, row, pitch)
					increase(row, namedRows)
					value := p.broadcast(at(values).Idx(place, 1))
					for i := range height {
						if i > 0 {
							increase(row, stride)
						}
						visit(i, at(row), value)
					}
					increase(place, entryPitch)
				})
			}
			countDown(spare(size("lengths")), func() {
				length := index(at(lengths))
				unless(is(length, ifEqual, immediate(0)), func() {
					body(windowPart{p, height, window, ownStride, func(visit func(int, operand.Mem, vec)) {
						eachRow(length, visit)
					}})
				})
				increase(window, ownPitch)
				increase(list, listPitch)
				increase(lengths, immediate(indexBytes))
			})
			skipRows(ownRows, ownStride, height)
			skipRows(namedRows, namedStride, height)
		})
	})
}

func addWindows(v isa) {
	v.windowParts(dstWindows, srcWindows, func(p windowPart) {
		sums := p.zeros(p.height * p.vectors)
		p.eachRow(func(i int, row operand.Mem, value vec) {
			p.each(row, func(j int, m operand.Mem) { p.accumulate(sums[i*p.vectors+j], value, p.operand(m)) })
		})
		row := integer(p.own)
		for sum := range slices.Chunk(sums, p.vectors) {
			p.each(at(row), func(j int, m operand.Mem) { p.update(plus, sum[j], p.operand(m)) })
			p.storeRow(sum, at(row))
			increase(row, p.ownStride)
		}
	})
}

func spreadWindows(v isa) {
	if v.evex { // Stores set its pace, and those of 64 bytes would mostly straddle two cache lines.
		cpu.exit("spreadWindows" + presentPrecision().suffix + avx2.name)
		return
	}
	v.windowParts(srcWindows, dstWindows, func(p windowPart) {
		var held [][]vec
		from := integer(p.own)
		for range p.height {
			held = append(held, p.loadedRow(at(from)))
			increase(from, p.ownStride)
		}
		p.eachRow(func(i int, row operand.Mem, value vec) {
			// Each vector is stored only after the next is loaded, since the last two may overlap.
			store := func() {}
			p.each(row, func(j int, m operand.Mem) {
				sum := p.accumulate(p.load(m, p.reach), value, held[i][j])
				store()
				store = func() { p.store(sum, m, p.reach) }
			})
			store()
		})
	})
}
