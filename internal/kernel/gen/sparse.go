package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The package has checked the values of listed rows.
var sparseKernels = []kernel{
	{
		"sparseAffine",
		sparseNeeds([]quantity{"c"}, vector("value", "index"), vector("b", "c"), optionalBias("c")),
		sparseRows{"c", "c", false}.affine,
	},
	{
		"sparseAddOuter",
		sparseNeeds([]quantity{"d"}, vector("value", "index"), vector("c", "d")),
		sparseRows{"d", "d", false}.addOuter,
	},
	{
		"sparseAffineRows",
		sparseNeeds([]quantity{"rows", "start", "n"}, matrix("c", "rows", "n"), vector("b", "n"), optionalBias("n")),
		sparseRows{"c", "n", true}.affine,
	},
	{
		"sparseAddOuterRows",
		sparseNeeds([]quantity{"rows", "start", "n"}, matrix("d", "rows", "n"), vector("c", "n")),
		sparseRows{"d", "n", true}.addOuter,
	},
}

func sparseNeeds(sizes []quantity, slices ...extent) needs {
	return needs{append(sizes, "index"), slices}
}

// nonZerosAtOnce is how far the loops over a single column are unrolled. They use scalar loads:
// gathers are no faster on AMD, nor on Intel with present microcode.
const nonZerosAtOnce = 4

// nonZerosAhead is how far a pass over many rows prefetches.
const nonZerosAhead = 256

// sparseRows are the rows of a sparse kernel, each of which goes with a row of a dense matrix.
type sparseRows struct {
	dense  string
	width  quantity
	listed bool // the parameters rows and start say where they lie; otherwise there is just one
}

// A sparseRow lies between two places in the parameters index and value.
type sparseRow struct {
	rowFinder
	indices, values, next reg.Register
	end                   operand.Op
	ones                  bool        // every value is 1, and need not be read
	streaming             bool        // the next row probably follows this one, and is not in cache
	dense                 operand.Mem // where the dense row starts
}

// each visits the rows. The first dense row starts at dense.
func (s sparseRows) each(f rowFinder, dense reg.Register, visit func(sparseRow)) {
	row := sparseRow{rowFinder: f, indices: pointer("index"), values: pointer("value"), dense: at(dense)}
	if !s.listed {
		row.next, row.end = zeroInteger(), size("index")
		visit(row)
		return
	}
	rows, known := pointer("rows"), spare(difference(size("start"), immediate(1)))
	stride := spare(bytesOf(size(s.width)))
	countDown(spare(size("rows")), func() {
		row.locate(entry(pointer("start"), f.below(index(at(rows)), known)), size("index"))
		visit(row)
		increase(rows, immediate(indexBytes))
		increase(dense, stride)
	})
}

// eachOfAnyValues is each, where listed rows that come with no values hold ones.
func (s sparseRows) eachOfAnyValues(f rowFinder, dense reg.Register, visit func(sparseRow)) {
	if !s.listed {
		s.each(f, dense, visit)
		return
	}
	either(is(size("value"), ifEqual, immediate(0)),
		func() { s.each(f, dense, func(r sparseRow) { visit(r.ofOnes()) }) },
		func() { s.each(f, dense, visit) })
}

// locate reads the row's two ends from start, and checks them against the number of stored entries.
func (r *sparseRow) locate(start operand.Mem, stored operand.Op) {
	r.next, r.end = integer(start), integer(start.Offset(integerBytes))
	cpu.jump(is(r.end, ifAbove, stored), r.outside)
	cpu.jump(is(r.next, ifAbove, r.end), r.outside)
}

func (r sparseRow) ofOnes() sparseRow {
	r.ones = true
	return r
}

// factor loads a value for addMultiple.
func (r sparseRow) factor(v isa, value operand.Mem) vec {
	if r.ones {
		return nil
	}
	return v.load(value, single)
}

// eachNonZero is eachColumn with the place where the matching row of a matrix starts.
func (r sparseRow) eachNonZero(matrix reg.Register, atOnce int, visit func(turn int, value, row operand.Mem)) {
	r.eachColumn(atOnce, func(turn int, value operand.Mem, first reg.Register) {
		visit(turn, value, entry(matrix, first))
	})
}

// eachColumn visits the row's entries: where the value lies, and what the finder makes of its
// column. Calls with different turns may overlap in time.
func (r sparseRow) eachColumn(atOnce int, visit func(turn int, value operand.Mem, first reg.Register)) {
	loop := func(turns int) {
		steps(r.next, r.end, turns, func() {
			indices, values := at(r.indices).Idx(r.next, indexBytes), entry(r.values, r.next)
			if turns > 1 {
				indices, values = cpu.offsettable(indices), cpu.offsettable(values)
			}
			if turns > 1 && r.streaming {
				cpu.prefetch(indices.Offset(nonZerosAhead*indexBytes), firstLevel)
			}
			if turns > 1 && r.streaming && !r.ones {
				cpu.prefetch(values.Offset(nonZerosAhead*floatBytes), firstLevel)
			}
			for turn := range turns {
				visit(turn, values.Offset(turn*floatBytes), r.find(indices.Offset(turn*indexBytes)))
			}
		})
	}
	if atOnce > 1 {
		loop(atOnce)
	}
	loop(1)
}

// panels covers the columns of the matrix parameter, which has as many as the dense rows.
func (s sparseRows) panels(v isa, matrix string, body func(panel, rowFinder)) {
	findingRows(matrix, size(s.width), func(f rowFinder) {
		v.panels(size(s.width), 2*v.widestPanel(), nil, func(p panel) { body(p, f) })
	})
}

func (s sparseRows) affine(v isa) {
	shortcut(s.width, func() {
		pair := v.pair()
		b, bias, scale := pointer("b"), v.scalarBias(), pair.broadcast(argument("s"))
		findingRows("b", nil, func(f rowFinder) {
			s.eachOfAnyValues(f, pointer("c"), func(r sparseRow) {
				sums := pair.zeros(nonZerosAtOnce)
				r.streaming = s.listed
				r.eachNonZero(b, len(sums), func(turn int, value, row operand.Mem) {
					pair.addMultiple(sums[turn], r.factor(pair, value), scalar{row})
				})
				pair.store(pair.mulAdd(pair.addAll(sums), scale, bias), r.dense, single)
			})
		})
	})
	s.panels(v, "b", func(p panel, f rowFinder) {
		b := p.start("b")
		s.each(f, p.start("c"), func(r sparseRow) {
			atOnce := max(1, nonZerosAtOnce/p.vectors)
			sums := p.zeros(atOnce * p.vectors)
			r.eachNonZero(b, atOnce, func(turn int, value, row operand.Mem) {
				x := cpu.factor(p.isa, p.fresh(), value, p.vectors)
				p.each(row, func(j int, m operand.Mem) { p.accumulate(sums[turn*p.vectors+j], p.load(m, p.reach), x) })
			})
			result, scale := p.zeros(p.vectors), p.broadcast(argument("s"))
			ifGiven("bias", func() { p.loadRow(result, at(p.start("bias"))) })
			for i, sum := range sums {
				p.accumulate(result[i%p.vectors], scale, sum)
			}
			p.storeRow(result, r.dense)
		})
	})
}

func (s sparseRows) addOuter(v isa) {
	shortcut(s.width, func() {
		pair := v.pair()
		c, scale := pointer("c"), pair.broadcast(argument("s"))
		findingRows("c", nil, func(f rowFinder) {
			s.eachOfAnyValues(f, pointer("d"), func(r sparseRow) {
				scaled := pair.mul(scale, pair.load(r.dense, single))
				r.eachNonZero(c, nonZerosAtOnce, func(_ int, value, row operand.Mem) {
					pair.store(pair.addMultiple(pair.load(row, single), r.factor(pair, value), scaled), row, single)
				})
			})
		})
	})
	s.panels(v, "c", func(p panel, f rowFinder) {
		c, scale := p.start("c"), p.broadcast(argument("s"))
		s.each(f, p.start("d"), func(r sparseRow) {
			scaled := p.loadedRow(r.dense)
			for _, x := range scaled {
				p.update(times, x, scale)
			}
			r.eachNonZero(c, 1, func(_ int, value, row operand.Mem) {
				row = at(address(row))
				x, sums := cpu.factor(p.isa, p.fresh(), value, p.vectors), p.loadedRow(row)
				for j, sum := range sums {
					p.accumulate(sum, scaled[j], x)
				}
				p.storeRow(sums, row)
			})
		})
	})
}
