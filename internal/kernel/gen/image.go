package main

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
)

var imageKernels = []kernel{
	{"convolve", shaped(matrix("c", "m", "n"), matrix("b", "k", "n"), optionalBias("n")), convolve},
	{"maxPool", needs{
		[]quantity{"corners", "n"}, []extent{matrix("best", "corners", "n"), matrix("winners", "corners", "n")},
	}, maxPool},
	{"addWindows", needs{sizes: []quantity{"lengths"}}, addWindows},
}

func convolve(v isa) {
	v.multiply(product{
		height: size("m"), depth: size("k"), width: size("n"),
		left: "a", leftStride: size("pitch"), leftPlaces: "places", right: "b", bias: "bias",
	})
}

func maxPool(v isa) {
	rowBytes := bytesOf(size("n"))
	v.panels(size("n"), v.widestPanel(), nil, func(p panel) {
		best, winners, z, corners := p.start("best"), p.start("winners"), spare(p.start("z")), pointer("corners")
		countDown(spare(size("corners")), func() {
			first := computed(computed(wholeNumber(at(corners)), times, rowBytes), plus, z)
			top, corner := p.loadedRow(at(first)), p.broadcast(at(corners))
			leaders := p.zeros(p.vectors)
			ifGiven("others", func() {
				others := pointer("others")
				repeat(size("others"), func() {
					offset := p.broadcast(at(others))
					row := computed(computed(wholeNumber(at(others)), times, rowBytes), plus, first)
					for j, x := range p.loadedRow(at(row)) { // the offsets rise, so the latest to lead is the greatest
						p.update(greater, leaders[j], cpu.keepWhere(p.isa, offset, x, exceeds, top[j]))
						p.update(greater, top[j], x)
					}
					increase(others, immediate(floatBytes))
				})
			})
			for _, leader := range leaders {
				p.update(plus, leader, corner)
			}
			p.storeRow(top, at(best))
			p.storeRow(leaders, at(winners))
			increase(best, rowBytes)
			increase(winners, rowBytes)
			increase(corners, immediate(floatBytes))
		})
	})
}

// addWindows sums a panel of a few rows of one list's windows in registers.
func addWindows(v isa) {
	field := func(name string) operand.Op { return onStack(bytesOf(size("s." + name))) }
	dstPitch, dstStride, listPitch := field("DstPitch"), field("DstStride"), field("ListPitch")
	srcPitch, srcStride, entryPitch := field("SrcPitch"), field("SrcStride"), field("EntryPitch")
	room := v.registers * 13 / 16
	v.panels(onStack(size("s.Width")), room/3, nil, func(p panel) {
		dstRows, srcRows := spare(p.start("dst")), spare(p.start("src"))
		heights := slices.DeleteFunc([]int{1, 2, 3, 5}, func(height int) bool { return height*p.vectors > room })
		inGroups(spare(size("s.Rows")), heights, func(height int) {
			dst, list, lengths := spare(dstRows), spare(immediate(0)), pointer("lengths")
			indices, values := pointer("indices"), pointer("values")
			pitch, stride := integer(srcPitch), integer(srcStride)
			countDown(spare(size("lengths")), func() {
				left := index(at(lengths))
				unless(is(left, ifEqual, immediate(0)), func() {
					sums, place := p.zeros(height*p.vectors), integer(list)
					countDown(left, func() {
						row := wholeNumber(at(indices).Idx(place, 1))
						cpu.compute(times, row, pitch)
						increase(row, srcRows)
						x := p.broadcast(at(values).Idx(place, 1))
						for i := range height {
							if i > 0 {
								increase(row, stride)
							}
							p.each(at(row), func(j int, m operand.Mem) { p.accumulate(sums[i*p.vectors+j], x, p.operand(m)) })
						}
						increase(place, entryPitch)
					})
					row := integer(dst)
					for sum := range slices.Chunk(sums, p.vectors) {
						p.each(at(row), func(j int, m operand.Mem) { p.update(plus, sum[j], p.operand(m)) })
						p.storeRow(sum, at(row))
						increase(row, dstStride)
					}
				})
				increase(dst, dstPitch)
				increase(list, listPitch)
				increase(lengths, immediate(indexBytes))
			})
			skipRows(dstRows, dstStride, height)
			skipRows(srcRows, srcStride, height)
		})
	})
}
