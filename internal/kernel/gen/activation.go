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
	backward("sigmoidBack", func(v isa, d, a vec) vec { return v.mul(d, v.mul(a, v.sub(v.one(), a))) }),
	backward("tanhBack", func(v isa, d, a vec) vec { return v.mul(d, v.deduct(v.one(), a, a)) }),
	backward("reluBack", func(v isa, d, a vec) vec { return v.zeroWhereAtMost(d, a, v.zero()) }),
}

// backward is the kernel that sets d to f(d, a).
func backward(name string, f func(v isa, d, a vec) vec) kernel {
	return kernel{name, asLongAs("d", "a"), func(v isa) {
		d, a := pointer("d"), pointer("a")
		v.entrywise("d", func(c cursor) { c.put(d, f(c.isa, c.get(d), c.get(a))) })
	}}
}

func logisticSlope(v isa) {
	d, z, class := pointer("d"), pointer("z"), pointer("class")
	v.entrywise("d", func(c cursor) {
		y := c.mulAdd(c.get(class), constant(2), constant(-1))
		c.put(d, c.overOnePlusExp(c.negate(y), c.mul(y, c.get(z))))
	})
}

func logisticScore(v isa) {
	z, class, loss, wrong := pointer("z"), pointer("class"), v.zero(), v.zero()
	v.sweep(size("z"), func(c cursor) {
		// Unused lanes are of class 0, and have an output that is surely right.
		output, target := v.loadOver(v.copyOf(constant(math.Inf(-1))), c.in(z), c.reach), c.get(class)
		v.update(plus, wrong, v.abs(v.sub(cpu.keepWhere(v, v.one(), output, exceeds, v.zero()), target)))
		v.update(plus, loss, v.softplus(v.mul(output, v.deduct(v.one(), target, constant(2)))))
	})
	v.store(v.total(loss), result(0), single)
	v.store(v.total(wrong), result(1), single)
}

const (
	underflow  = -746 // below this, eˣ rounds to 0
	overflow   = 710  // above this, eˣ is infinite
	saturation = 40   // above this, 1 + e⁻ˣ rounds to 1

	exponentBias, fractionBits = 1023, 52

	// rounder, added to a small float, rounds it to an integer held in the sum's low bits.
	rounder = 0x1.8p52
)

func (v isa) relu(x vec) vec { return v.atLeast(x, v.zero()) }

func (v isa) exp(x vec) vec { return v.boundedExp(v.clamp(x, underflow, overflow)) }

func (v isa) boundedExp(x vec) vec {
	n, excess := v.splitExp(x)
	return v.timesPowerOfTwo(v.add(excess, constant(1)), n)
}

func (v isa) sigmoid(x vec) vec { return v.overOnePlusExp(v.one(), v.negate(x)) }

// overOnePlusExp is top/(1 + eˣ).
func (v isa) overOnePlusExp(top, x vec) vec {
	n, excess := v.splitExp(v.clamp(x, -saturation, overflow))
	if v.evex {
		return v.div(top, v.add(v.scaleByPowerOfTwo(v.add(excess, constant(1)), n), constant(1)))
	}
	// 2ⁿ may be too large by one doubling, which the other factor takes on.
	return v.div(top, v.accumulate(v.one(), v.mulAdd(excess, constant(2), constant(2)), v.powerOfTwo(n, -1)))
}

// tanh is e/(e + 2) for e = exp(2|x|) − 1, which is formed without cancellation near 0.
func (v isa) tanh(x vec) vec {
	n, excess := v.splitExp(v.atMost(v.abs(v.add(x, x)), v.copyOf(constant(saturation))))
	power := v.powerOfTwo(n, 0)
	e := v.accumulate(v.sub(power, constant(1)), power, excess)
	return v.apply(or, v.apply(and, x, signBit), v.div(e, v.add(e, constant(2))))
}

// softplus is max(x, 0) + log(1 + t) for t = exp(−|x|). The logarithm is 2·artanh(u/2) for
// u = t/(1 + t/2) ≤ 2/3, whose series needs no further reduction.
func (v isa) softplus(x vec) vec {
	t := v.boundedExp(v.atLeast(v.apply(or, x, signBit), v.copyOf(constant(underflow))))
	u := v.div(t, v.mulAdd(t, constant(0.5), constant(1)))
	series := make([]constant, 16)
	for i := range series {
		series[i] = constant(math.Ldexp(1/float64(2*i+3), -2*(i+1)))
	}
	// The floor is too small to change the sum, and keeps the powers of u from going subnormal.
	floored := v.atLeast(u, v.copyOf(constant(0x1p-30)))
	square := v.mul(floored, floored)
	return v.add(v.relu(x), v.mulAdd(u, v.mul(square, v.polynomial(square, series)), u))
}

// splitExp returns the integer n and the excess such that eˣ = 2ⁿ(1 + excess).
func (v isa) splitExp(x vec) (n, excess vec) {
	const ln2High = 0x1.62e42fefa39efp-1 // the float nearest to ln 2
	n = v.sub(v.mulAdd(x, constant(math.Log2E), constant(rounder)), constant(rounder))
	r := v.deduct(v.deduct(v.copyOf(x), n, constant(ln2High)), n, constant(math.Ln2-ln2High))
	// For |r| ≤ ½·ln 2, Taylor's series is exact to rounding after r¹³.
	series, factorial := make([]constant, 12), 1.0
	for i := range series {
		factorial *= float64(i + 2)
		series[i] = constant(1 / factorial)
	}
	return n, v.accumulate(r, v.mul(r, r), v.polynomial(r, series))
}

// polynomial evaluates an even number of rising coefficients at x by Estrin's scheme, whose short
// chain of dependent steps is what a small layer waits for.
func (v isa) polynomial(x vec, coefficients []constant) vec {
	var terms []vec
	for i := 0; i < len(coefficients); i += 2 {
		terms = append(terms, v.mulAdd(x, coefficients[i+1], coefficients[i]))
	}
	for len(terms) > 1 {
		x = v.mul(x, x)
		var joined []vec
		for i := 0; i < len(terms); i += 2 {
			if i+1 < len(terms) {
				v.accumulate(terms[i], x, terms[i+1])
			}
			joined = append(joined, terms[i])
		}
		terms = joined
	}
	return terms[0]
}

// powerOfTwo returns 2 to the power n + more, which must be a normal float.
func (v isa) powerOfTwo(n vec, more constant) vec {
	return v.unary(toExponent, v.add(n, rounder+exponentBias+more))
}

// timesPowerOfTwo returns x·2ⁿ, overflowing and underflowing as that product should.
func (v isa) timesPowerOfTwo(x, n vec) vec {
	if v.evex {
		return v.scaleByPowerOfTwo(x, n)
	}
	half := v.sub(v.mulAdd(n, constant(0.5), constant(rounder)), constant(rounder))
	return v.mul(v.mul(x, v.powerOfTwo(half, 0)), v.powerOfTwo(v.sub(n, half), 0))
}
