package main

import "math"

const (
	underflow  = -746 // below this, eˣ rounds to 0
	overflow   = 710  // above this, eˣ is infinite
	saturation = 40   // above this, 1 + e⁻ˣ rounds to 1

	exponentBias, fractionBits = 1023, 52

	// rounder, added to a small float, rounds it to an integer held in the sum's low bits.
	rounder = 0x1.8p52
)

func (v isa) exp(x vec) vec { return v.boundedExp(v.clamp(x, underflow, overflow)) }

func (v isa) boundedExp(x vec) vec {
	n, excess := v.splitExp(x)
	return v.timesPowerOfTwo(v.add(excess, constant(1)), n)
}

func (v isa) sigmoid(x vec) vec { return v.div(v.sigmoidParts(x)) }

// sigmoidParts returns 1/(1 + e⁻ˣ) as a fraction.
func (v isa) sigmoidParts(x vec) (top, bottom vec) { return v.sigmoidPartsAbove(x, -overflow) }

// sigmoidPartsAbove takes any lesser x to be least.
func (v isa) sigmoidPartsAbove(x vec, least constant) (top, bottom vec) {
	power, r := v.reduceExp(v.clamp(x, least, saturation), -1)
	even, odd := v.pade(r)
	top = v.mulAdd(r, odd, even)
	return top, v.mulAdd(power, v.deduct(even, r, odd), top)
}

// tanh is (e − 1)/(e + 1) for e = exp(2|x|), which is formed without cancellation near 0.
func (v isa) tanh(x vec) vec {
	power, r := v.reduceExp(v.atMost(v.abs(v.add(x, x)), v.copyOf(constant(saturation))), 1)
	even, odd := v.pade(r)
	odd = v.mul(odd, r)
	less, more := v.sub(power, constant(1)), v.add(power, constant(1))
	top, bottom := v.accumulate(v.mul(more, odd), less, even), v.accumulate(v.mul(less, odd), more, even)
	return v.apply(or, v.apply(and, x, signBit), v.div(top, bottom))
}

// reduceExp returns a power of two and |r| ≤ ½·ln 2 such that e^(sign·x) = power·e^(sign·r).
// The power must not be subnormal, and is infinite from 2¹⁰²⁴ on.
func (v isa) reduceExp(x vec, sign constant) (power, r vec) {
	const biased = constant(rounder + exponentBias)
	rounded := v.mulAdd(x, sign*math.Log2E, biased)
	return v.unary(toExponent, rounded), v.lessLn2s(x, v.sub(rounded, biased), sign)
}

// lessLn2s returns x − sign·n·ln 2, as if ln 2 had twice the digits.
func (v isa) lessLn2s(x, n vec, sign constant) vec {
	const ln2High = 0x1.62e42fefa39efp-1 // the float nearest to ln 2
	return v.deduct(v.deduct(v.copyOf(x), n, sign*ln2High), n, sign*(math.Ln2-ln2High))
}

// pade returns the parts of eʳ = (even + r·odd)/(even − r·odd), which is exact to rounding for
// |r| ≤ ½·ln 2. Where there is a division anyway, that takes half the work of a series.
func (v isa) pade(r vec) (even, odd vec) {
	square := v.mul(r, r)
	horner := func(highest constant, others ...constant) vec {
		var sum value = highest
		for _, c := range others {
			sum = v.mulAdd(square, sum, c)
		}
		return sum.(vec)
	}
	return horner(1.0/665280, 1.0/792, 5.0/44, 1), horner(1.0/15840, 1.0/66, 0.5)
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
	n = v.sub(v.mulAdd(x, constant(math.Log2E), constant(rounder)), constant(rounder))
	r := v.lessLn2s(x, n, 1)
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

// powerOfTwo returns 2ⁿ, which must be a normal float.
func (v isa) powerOfTwo(n vec) vec {
	return v.unary(toExponent, v.add(n, constant(rounder+exponentBias)))
}

// timesPowerOfTwo returns x·2ⁿ, overflowing and underflowing as that product should.
func (v isa) timesPowerOfTwo(x, n vec) vec {
	if v.evex {
		return v.scaleByPowerOfTwo(x, n)
	}
	half := v.sub(v.mulAdd(n, constant(0.5), constant(rounder)), constant(rounder))
	return v.mul(v.mul(x, v.powerOfTwo(half)), v.powerOfTwo(v.sub(n, half)))
}
