package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var narrowKernels = []kernel{
	{"narrowEval", needs{sizes: []quantity{"rows"}}, narrowEval},
	{"narrowSum", needs{sizes: []quantity{"m"}}, narrowSum},
	{"narrowRead", needs{[]quantity{"m", "n"}, []extent{matrix("rows", "m", "n")}}, narrowRead},
}

// A narrow network is being worked out with a sample in each lane; the package's Narrow gives the
// layout. The parameter scratch holds a vector of targets and one of weights for each group.
type narrow struct {
	isa
	groups, lastWidth operand.Op
	toDeltas          reg.Register // bytes from an output to its delta
	layer
}

// A layer is a place in a walk through the network.
type layer struct {
	width      reg.Register // points at the number of its inputs, which that of its units follows
	in, params reg.Register // where its inputs and its parameters start
}

func (l layer) inputs() operand.Mem { return at(l.width) }
func (l layer) units() operand.Mem  { return at(l.width).Offset(integerBytes) }

func newNarrow(v isa, rows quantity) *narrow {
	roundedUp := computed(size(rows), plus, immediate(v.lanes-1))
	return &narrow{
		isa:       v,
		groups:    onStack(computed(roundedUp, shiftRight, immediate(log2(v.lanes)))),
		lastWidth: onStack(address(entry(pointer("widths"), integer(size("widths"))).Offset(-integerBytes))),
		toDeltas:  difference(base("deltas"), base("outputs")),
	}
}

// overLayers visits the layers in order, with their parts of a parameter, and ends after the last.
func (n *narrow) overLayers(params string, visit func()) {
	n.layer = layer{pointer("widths"), pointer("outputs"), pointer(params)}
	top := here("layer")
	visit()
	n.step(plus)
	increase(n.width, immediate(integerBytes))
	cpu.jump(is(n.width, ifLess, n.lastWidth), top)
}

func narrowEval(v isa) {
	n := newNarrow(v, "rows")
	findingRows("targets", nil, func(f rowFinder) {
		n.gather(f)
		n.overLayers("w", func() {
			n.forUnits(n.affine)
			unless(is(address(n.units()), ifEqual, n.lastWidth), n.activate)
		})
		n.slope()
		top, done := here("back"), newLabel("done")
		decrease(n.width, immediate(integerBytes))
		cpu.jump(is(n.width, ifEqual, base("widths")), done)
		n.step(minus)
		n.forUnits(n.passBack)
		n.deactivate()
		cpu.jump(always, top)
		place(done)
	})
}

func narrowSum(v isa) {
	n := newNarrow(v, "m")
	n.overLayers("g", func() { n.forUnits(n.outerProducts) })
}

func narrowRead(v isa) {
	rows, layer, left, stride := pointer("rows"), pointer("layer"), integer(size("m")), bytesOf(size("n"))
	v.maskLastVector(size("n"))
	top := here("group")
	from, to := integer(layer), oneRow(at(rows))
	v.alongRows(size("n"), func(r reach) {
		var square []vec
		for unit := range v.lanes {
			square = append(square, v.load(at(from).Offset(unit*v.bytes()), whole))
		}
		v.transpose(square)
		row, stored := address(to.row(0)), newLabel("stored")
		for i, x := range square {
			cpu.jump(is(left, ifEqual, immediate(i)), stored)
			v.store(x, at(row), r)
			increase(row, stride)
		}
		place(stored)
		increase(from, immediate(v.lanes*v.bytes()))
	}, to)
	skipRows(rows, stride, v.lanes)
	skipRows(layer, stride, v.lanes)
	decrease(left, immediate(v.lanes))
	cpu.jump(ifGreater, top)
}

// bytesFor is the room that so many units take.
func (n *narrow) bytesFor(units operand.Op) reg.GPVirtual {
	return computed(computed(units, times, n.groups), shiftLeft, immediate(log2(n.bytes())))
}

// step moves in and params forwards or backwards by the sizes of the layer at width.
func (n *narrow) step(direction operation) {
	cpu.compute(direction, n.in, n.bytesFor(n.inputs()))
	cpu.compute(direction, n.params, bytesOf(computed(computed(n.inputs(), plus, size("biased")), times, n.units())))
}

// out is where the layer's outputs start.
func (n *narrow) out() reg.GPVirtual { return computed(n.bytesFor(n.inputs()), plus, n.in) }

// forUnits runs body with the layer's number of units, for each of which there is code.
func (n *narrow) forUnits(body func(units int)) {
	var options []int
	for units := range packageConstant("narrowUnits") {
		options = append(options, units+1)
	}
	choose(integer(n.units()), options, body)
}

// vector is the i-th after pointer.
func (n *narrow) vector(pointer reg.Register, i int) operand.Mem {
	return at(pointer).Offset(i * n.bytes())
}

// gather turns the rows on their side. Lanes past the last row repeat it, with a weight of 0.
func (n *narrow) gather(f rowFinder) {
	rows, targets, to := pointer("rows"), pointer("scratch"), pointer("outputs")
	last := lastRowNumber()
	features := spare(at(pointer("widths")))
	eachRow := func(load func(row reg.Register) vec) (loaded []vec) {
		for i := range n.lanes {
			loaded = append(loaded, load(f.find(rowNumber(rows, i, last))))
		}
		return loaded
	}
	countDown(spare(n.groups), func() {
		all := pointer("targets")
		column := eachRow(func(row reg.Register) vec { return n.load(entry(all, row), single) })
		n.store(n.merge(column, func(even, _ vec) vec { return even }), n.vector(targets, 0), whole)
		n.store(n.one(), n.vector(targets, 1), whole)
		n.sweep(features, func(c cursor) {
			x := computed(base("x"), plus, c.offset)
			square := eachRow(func(row reg.Register) vec {
				return n.load(entry(x, computed(row, times, features)), c.reach)
			})
			n.transpose(square)
			first := computed(computed(c.offset, shiftLeft, immediate(log2(n.lanes))), plus, to)
			for i, feature := range square {
				n.store(feature, n.vector(first, i), whole)
			}
		})
		increase(to, computed(features, shiftLeft, immediate(log2(n.bytes()))))
		increase(targets, immediate(2*n.bytes()))
		increase(rows, immediate(n.lanes*indexBytes))
	})
	n.maskLastVector(size("rows"))
	cpu.compare(computed(size("rows"), and, immediate(n.lanes-1)), immediate(0))
	n.lastVector(func(r reach) { n.store(n.load(n.vector(targets, -1), r), n.vector(targets, -1), whole) })
}

// merge makes one vector of up to a vector's worth, as a transposition that joins the even and odd
// runs of each stage. Lane i comes from vectors[i].
func (n *narrow) merge(vectors []vec, join func(even, odd vec) vec) vec {
	for run := 1; run < n.lanes; run *= 2 {
		var joined []vec
		for i := 0; i < len(vectors); i += 2 {
			joined = append(joined, join(cpu.interleave(n.isa, vectors[i], vectors[min(i+1, len(vectors)-1)], run)))
		}
		vectors = joined
	}
	return vectors[0]
}

// weight makes weight j of a row an operand.
func (n *narrow) weight(row reg.Register, j int) value {
	return cpu.factor(n.isa, n.fresh(), at(row).Offset(j*floatBytes), 1)
}

func (n *narrow) affine(units int) {
	a, z := integer(n.in), n.out()
	biases := computed(computed(n.inputs(), times, immediate(units*floatBytes)), plus, n.params)
	repeat(n.groups, func() {
		sums, row := n.zeros(units), integer(n.params)
		unless(is(size("biased"), ifEqual, immediate(0)), func() {
			for j, sum := range sums {
				cpu.broadcast(n.isa, sum, at(biases).Offset(j*floatBytes))
			}
		})
		repeat(n.inputs(), func() {
			input := n.load(at(a), whole)
			for j, sum := range sums {
				n.accumulate(sum, input, n.weight(row, j))
			}
			increase(a, immediate(n.bytes()))
			increase(row, immediate(units*floatBytes))
		})
		for j, sum := range sums {
			n.store(sum, n.vector(z, j), whole)
		}
		increase(z, immediate(units*n.bytes()))
	})
}

// eachVector visits every group's vectors of a layer of so many units, which starts at first.
func (n *narrow) eachVector(first reg.Register, units operand.Op, visit func(output, delta operand.Mem)) {
	repeat(computed(units, times, n.groups), func() {
		visit(at(first), at(first).Idx(n.toDeltas, 1))
		increase(first, immediate(n.bytes()))
	})
}

func (n *narrow) activate() {
	among("activation", activations, func(a activation) {
		n.eachVector(n.out(), n.units(), func(z, _ operand.Mem) {
			n.store(a.forward(n.isa, n.load(z, whole)), z, whole)
		})
	})
}

// deactivate multiplies the deltas of the layer's inputs by the activation's slope.
func (n *narrow) deactivate() {
	among("activation", activations, func(a activation) {
		n.eachVector(integer(n.in), n.inputs(), func(output, delta operand.Mem) {
			n.store(a.backward(n.isa, n.load(delta, whole), n.load(output, whole)), delta, whole)
		})
	})
}

// passBack sets the deltas of the layer's inputs to its own, times its weights.
func (n *narrow) passBack(units int) {
	below, own := computed(n.in, plus, n.toDeltas), computed(n.out(), plus, n.toDeltas)
	repeat(n.groups, func() {
		var deltas []vec
		for j := range units {
			deltas = append(deltas, n.load(n.vector(own, j), whole))
		}
		row := integer(n.params)
		repeat(n.inputs(), func() {
			sum := n.zero()
			for j, delta := range deltas {
				n.accumulate(sum, delta, n.weight(row, j))
			}
			n.store(sum, at(below), whole)
			increase(below, immediate(n.bytes()))
			increase(row, immediate(units*floatBytes))
		})
		increase(own, immediate(units*n.bytes()))
	})
}

// outerProducts writes the layer's gradient. Each row runs over into the next, which then replaces it.
func (n *narrow) outerProducts(units int) {
	g, deltas := integer(n.params), computed(n.out(), plus, n.toDeltas)
	writeRow := func(nextInput func() vec) {
		sums, delta := n.zeros(units), integer(deltas)
		repeat(n.groups, func() {
			input := nextInput()
			for j, sum := range sums {
				n.accumulate(sum, input, n.vector(delta, j))
			}
			increase(delta, immediate(units*n.bytes()))
		})
		for j := 0; j < units; j += n.lanes {
			totals := n.merge(sums[j:min(j+n.lanes, units)], func(even, odd vec) vec { return n.add(even, odd) })
			n.store(totals, at(g).Offset(j*floatBytes), whole)
		}
		increase(g, immediate(units*floatBytes))
	}
	first, stride := integer(n.in), computed(n.inputs(), shiftLeft, immediate(log2(n.bytes())))
	repeat(n.inputs(), func() {
		a := integer(first)
		writeRow(func() vec {
			defer increase(a, stride)
			return n.load(at(a), whole)
		})
		increase(first, immediate(n.bytes()))
	})
	unless(is(size("biased"), ifEqual, immediate(0)), func() { writeRow(n.one) })
}
