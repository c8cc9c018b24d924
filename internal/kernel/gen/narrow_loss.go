package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A group is one vector's worth of samples at a narrow network's outputs.
type group struct {
	*narrow
	outputs        reg.Register
	target, weight vec
}

// narrowLosses set a group's deltas, by the names of the package's constants.
var narrowLosses = map[string]func(group){
	"ResidualLoss":     ofOneOutput(slopes["ResidualLoss"]),
	"LogisticLoss":     ofOneOutput(slopes["LogisticLoss"]),
	"SquaredHingeLoss": ofOneOutput(slopes["SquaredHingeLoss"]),
	"HuberLoss":        ofOneOutput(slopes["HuberLoss"]),
	"PoissonLoss":      ofOneOutput(slopes["PoissonLoss"]),
	"SigmoidSquaredLoss": func(g group) {
		g.setDeltas(func(z vec, _ operand.Mem) vec {
			a := g.sigmoid(z)
			return g.sigmoidBack(g.sub(a, g.nextOneHot()), a)
		})
	},
	"SoftmaxLoss": func(g group) {
		top, sum := g.copyOf(constant(math.Inf(-1))), g.zero()
		g.eachOutput(func(z vec, _ operand.Mem) { g.update(greater, top, z) })
		g.eachOutput(func(z vec, delta operand.Mem) {
			e := g.exp(g.sub(z, top))
			g.update(plus, sum, e)
			g.store(e, delta, whole)
		})
		share := g.div(g.one(), sum)
		g.setDeltas(func(_ vec, delta operand.Mem) vec {
			return g.sub(g.mul(share, g.load(delta, whole)), g.nextOneHot())
		})
	},
}

func ofOneOutput(slope func(v isa, z, target vec) vec) func(group) {
	return func(g group) { g.setDeltas(func(z vec, _ operand.Mem) vec { return slope(g.isa, z, g.target) }) }
}

// slope sets the deltas of the network's outputs, which are the inputs of the layer after the last,
// and gives the kernel its result.
func (n *narrow) slope() {
	squares := n.zero()
	among("loss", narrowLosses, func(setDeltas func(group)) {
		outputs, targets := integer(n.in), pointer("scratch")
		repeat(n.groups, func() {
			g := group{n, outputs, n.load(n.vector(targets, 0), whole), n.load(n.vector(targets, 1), whole)}
			setDeltas(g)
			g.eachOutput(func(z vec, _ operand.Mem) { n.accumulate(squares, n.mul(z, g.weight), z) })
			increase(outputs, computed(n.inputs(), shiftLeft, immediate(log2(n.bytes()))))
			increase(targets, immediate(2*n.bytes()))
		})
	})
	n.store(n.total(squares), result(0), single)
}

func (g group) eachOutput(visit func(z vec, delta operand.Mem)) {
	output := integer(g.outputs)
	repeat(g.inputs(), func() {
		visit(g.load(at(output), whole), at(output).Idx(g.toDeltas, 1))
		increase(output, immediate(g.bytes()))
	})
}

func (g group) setDeltas(slope func(z vec, delta operand.Mem) vec) {
	g.eachOutput(func(z vec, delta operand.Mem) { g.store(g.mul(slope(z, delta), g.weight), delta, whole) })
}

// nextOneHot is 1 where the target is the present class. It counts the target down for the next.
func (g group) nextOneHot() vec {
	hit := g.zeroWhereAtMost(g.one(), g.copyOf(constant(0.5)), g.abs(g.target))
	g.update(minus, g.target, constant(1))
	return hit
}
