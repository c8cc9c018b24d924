package main

import (
	"math"
)

var activationKernels = []kernel{
	ofVector("exp", isa.exp),
	ofVector("sigmoid", isa.sigmoid),
	ofVector("tanh", isa.tanh),
	ofVector("softplus", isa.softplus),
	ofVector("relu", isa.relu),
	{"logisticSlope", asLongAs("d", "z", "class"), logisticSlope},
	{"logisticScore", asLongAs("z", "class"), logisticScore},
	backward("sigmoidBack", isa.sigmoidBack),
	backward("tanhBack", isa.tanhBack),
	backward("reluBack", isa.reluBack),
}

// An activation is a function, and the product of d and its slope where its output is a.
type activation struct {
	forward  func(v isa, x vec) vec
	backward func(v isa, d, a vec) vec
}

// activations go by the names of the package's constants.
var activations = map[string]activation{
	"SigmoidUnits": {isa.sigmoid, isa.sigmoidBack},
	"TanhUnits":    {isa.tanh, isa.tanhBack},
	"ReLUUnits":    {isa.relu, isa.reluBack},
}

func (v isa) relu(x vec) vec { return v.atLeast(x, v.zero()) }

func (v isa) sigmoidBack(d, a vec) vec { return v.mul(d, v.mul(a, v.sub(v.one(), a))) }
func (v isa) tanhBack(d, a vec) vec    { return v.mul(d, v.deduct(v.one(), a, a)) }
func (v isa) reluBack(d, a vec) vec    { return v.zeroWhereAtMost(d, a, v.zero()) }

// backward is the kernel that sets d to f(d, a).
func backward(name string, f func(v isa, d, a vec) vec) kernel {
	return kernel{name, asLongAs("d", "a"), func(v isa) {
		d, a := pointer("d"), pointer("a")
		v.entrywise("d", func(c cursor) { c.put(d, f(c.isa, c.get(d), c.get(a))) })
	}}
}

func logisticSlope(v isa) {
	d, z, class := pointer("d"), pointer("z"), pointer("class")
	v.entrywise("d", func(c cursor) { c.put(d, c.logisticSlope(c.get(z), c.get(class))) })
}

// against is 1 for class 0, and −1 for class 1.
func (v isa) against(class vec) vec { return v.deduct(v.one(), class, constant(2)) }

func (v isa) logisticSlope(z, class vec) vec {
	against := v.against(class)
	top, bottom := v.sigmoidParts(v.mul(against, z))
	return v.div(v.mul(against, top), bottom)
}

func logisticScore(v isa) {
	z, class, loss, wrong := pointer("z"), pointer("class"), v.zero(), v.zero()
	v.sweep(size("z"), func(c cursor) {
		// Unused lanes are of class 0, and have an output that is surely right.
		output, target := v.loadOver(v.copyOf(constant(math.Inf(-1))), c.in(z), c.reach), c.get(class)
		v.update(plus, wrong, v.abs(v.sub(cpu.keepWhere(v, v.one(), output, exceeds, v.zero()), target)))
		v.update(plus, loss, v.softplus(v.mul(output, v.against(target))))
	})
	v.store(v.total(loss), result(0), single)
	v.store(v.total(wrong), result(1), single)
}
