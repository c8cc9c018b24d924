package main

import "github.com/mmcloughlin/avo/operand"

// rowsAtOnce lists how many rows may share a loop that sums along each.
var rowsAtOnce = []int{1, 4}

// storeTotals stores the sum of each vector's lanes, plus offset unless that is nil.
func (v isa) storeTotals(sums []vec, m operand.Mem, offset vec) {
	atOnce := 2
	if inFloat32() {
		atOnce = 1
	}
	for j := 0; j < len(sums); j += atOnce {
		var totals vec
		r := whole
		if atOnce == 2 && j+1 < len(sums) {
			totals = v.totals(sums[j], sums[j+1])
		} else {
			totals, r = v.total(sums[j]), single
		}
		if offset != nil {
			totals = v.pair().add(totals, offset)
		}
		v.pair().store(totals, m.Offset(j*floatBytes), r)
	}
}

// crossDots sets each entry of c to the dot product of a row of x and a row of y, plus offset.
type crossDots struct {
	x, y                string
	xRows, yRows, depth operand.Op
	xAtOnce             []int
	offset              vec // 128 bits wide, or nil
}

func (v isa) crossDots(job crossDots) {
	v.maskLastVector(job.depth)
	c, x, stride := pointer("c"), pointer(job.x), bytesOf(job.depth)
	inGroups(integer(job.xRows), job.xAtOnce, func(height int) {
		y := pointer(job.y)
		inGroups(integer(job.yRows), rowsAtOnce, func(width int) {
			sums := v.zeros(height * width)
			xs, ys := newRowSet(x, stride, height), newRowSet(y, stride, width)
			v.alongRows(job.depth, func(r reach) {
				var left []vec
				for i := range height {
					left = append(left, v.load(xs.row(i), r))
				}
				for j := range width {
					right := v.load(ys.row(j), r)
					for i := range height {
						v.accumulate(sums[i*width+j], left[i], right)
					}
				}
			}, xs, ys)
			out := newRowSet(c, bytesOf(job.yRows), height)
			for i := range height {
				v.storeTotals(sums[i*width:][:width], out.row(i), job.offset)
			}
			increase(c, immediate(width*floatBytes))
			skipRows(y, stride, width)
		})
		if height > 1 {
			skipRows(c, bytesOf(job.yRows), height-1)
		}
		skipRows(x, stride, height)
	})
}

func rowDots(v isa) {
	n := size("n")
	dst, a, b := pointer("dst"), pointer("a"), pointer("b")
	shortcut("dst", func() { v.store(v.dot(a, b, n), at(dst), single) })
	v.maskLastVector(n)
	stride := bytesOf(n)
	inGroups(integer(size("dst")), rowsAtOnce, func(count int) {
		sums := v.zeros(count)
		as, bs := newRowSet(a, stride, count), newRowSet(b, stride, count)
		v.alongRows(n, func(r reach) {
			for i, sum := range sums {
				v.accumulate(sum, v.load(as.row(i), r), v.load(bs.row(i), r))
			}
		}, as, bs)
		v.storeTotals(sums, at(dst), nil)
		increase(dst, immediate(count*floatBytes))
		skipRows(a, stride, count)
		skipRows(b, stride, count)
	})
}
