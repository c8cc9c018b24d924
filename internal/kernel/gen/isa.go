package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An isa is an instruction set at one vector width. Its methods are what kernels compute with.
type isa struct {
	name      string
	lanes     int
	registers int
	partial   reach // how it reaches part of a vector
	evex      bool  // is AVX-512
}

// A vec is a vector register.
type vec = reg.Register

// A value is a vec, a vector in memory or a constant.
type value = operand.Op

// A scalar is a float in memory, as the last operand of accumulate or a sum. Only the first lane counts then.
type scalar struct{ operand.Mem }

func (v isa) bytes() int { return v.lanes * floatBytes }

// narrowed is the same instruction set on shorter vectors.
func (v isa) narrowed(lanes int) isa {
	v.lanes = lanes
	return v
}

// pair is the instruction set on 128 bits, where scalars are kept too.
func (v isa) pair() isa { return v.narrowed(16 / floatBytes) }

func (v isa) spec() reg.Spec {
	return map[int]reg.Spec{16: reg.S128, 32: reg.S256, 64: reg.S512}[v.bytes()]
}

func (v isa) fresh() vec { return asm.Vec(v.spec()) }

// fixed is physical register i, for code that needs nearly all of them.
func (v isa) fixed(i int) vec { return reg.Vector.Lookup(reg.Index(i), v.spec()) }

// view is the low part of x that has this width.
func (v isa) view(x vec) vec {
	switch r := x.(reg.Vec); v.bytes() {
	case 16:
		return r.AsX()
	case 32:
		return r.AsY()
	}
	return x
}

// low is the 128 bits of x that scalar instructions take.
func low(x vec) vec { return x.(reg.Vec).AsX() }

// apply puts x op y in a new register.
func (v isa) apply(op operation, x vec, y value) vec {
	result := v.fresh()
	cpu.binary(v, op, result, x, y)
	return result
}

// update sets x to x op y, in place.
func (v isa) update(op operation, x vec, y value) { cpu.binary(v, op, x, x, y) }

func (v isa) unary(op operation, x vec) vec {
	result := v.fresh()
	cpu.unary(v, op, result, x)
	return result
}

func (v isa) broadcast(from value) vec {
	x := v.fresh()
	cpu.broadcast(v, x, from)
	return x
}

// copyOf puts x in a new register.
func (v isa) copyOf(x value) vec {
	result := v.fresh()
	cpu.set(v, result, x)
	return result
}

func (v isa) zero() vec {
	x := v.fresh()
	cpu.clear(x)
	return x
}

func (v isa) zeros(count int) []vec {
	all := make([]vec, count)
	for i := range all {
		all[i] = v.zero()
	}
	return all
}

func (v isa) one() vec               { return v.copyOf(constant(1)) }
func (v isa) add(x vec, y value) vec { return v.apply(plus, x, y) }
func (v isa) sub(x vec, y value) vec { return v.apply(minus, x, y) }
func (v isa) mul(x vec, y value) vec { return v.apply(times, x, y) }
func (v isa) div(x vec, y value) vec { return v.apply(over, x, y) }
func (v isa) negate(x vec) vec       { return v.unary(opposite, x) }
func (v isa) abs(x vec) vec          { return v.unary(magnitude, x) }
func (v isa) sqrt(x vec) vec         { return v.unary(root, x) }

// atLeast and atMost bound x, and keep its NaNs.
func (v isa) atLeast(x, bound vec) vec { return v.apply(greater, x, bound) }
func (v isa) atMost(x, bound vec) vec  { return v.apply(lesser, x, bound) }

func (v isa) clamp(x vec, lower, upper constant) vec {
	return v.atMost(v.atLeast(x, v.copyOf(lower)), v.copyOf(upper))
}

// accumulate adds x·y to sum, in place, and returns it.
func (v isa) accumulate(sum, x vec, y value) vec {
	cpu.fuse(v, plus, sum, x, y)
	return sum
}

// addMultiple is accumulate, where a nil x stands for 1.
func (v isa) addMultiple(sum, x vec, y value) vec {
	if x != nil {
		return v.accumulate(sum, x, y)
	}
	v.update(plus, sum, y)
	return sum
}

// deduct subtracts x·y from sum, in place, and returns it.
func (v isa) deduct(sum, x vec, y value) vec {
	cpu.fuse(v, minus, sum, x, y)
	return sum
}

// mulAdd returns x·y + z.
func (v isa) mulAdd(x vec, y, z value) vec { return v.accumulate(v.copyOf(z), x, y) }

// zeroWhereAtMost returns x, but 0 in the lanes where test ≤ bound.
func (v isa) zeroWhereAtMost(x, test, bound vec) vec {
	return cpu.keepWhere(v, x, test, isNotAtMost, bound)
}

// addAll sums a power of two of vectors, in pairs.
func (v isa) addAll(terms []vec) vec {
	if len(terms) == 1 {
		return terms[0]
	}
	return v.add(v.addAll(terms[:len(terms)/2]), v.addAll(terms[len(terms)/2:]))
}

// fold joins the 128-bit parts of x by op.
func (v isa) fold(op operation, x vec) vec {
	if v == v.pair() {
		return x
	}
	half := v.narrowed(v.lanes / 2)
	return half.fold(op, half.apply(op, half.view(x), v.upperHalf(x)))
}

// reduce joins x's lanes by op, into every lane of a 128-bit register.
func (v isa) reduce(op operation, x vec) vec {
	x = v.fold(op, x)
	for range log2(v.pair().lanes) {
		even, odd := cpu.interleave(v.pair(), x, x, 1)
		x = v.pair().apply(op, even, odd)
	}
	return x
}

func (v isa) total(x vec) vec { return v.reduce(plus, x) }

// totals returns a 128-bit register with the sums of x's lanes and of y's. It needs float64.
func (v isa) totals(x, y vec) vec { return v.fold(plus, v.add(cpu.interleave(v, x, y, 1))) }

// transpose turns a square of registers, in place.
func (v isa) transpose(rows []vec) {
	for run := 1; run < v.lanes; run *= 2 {
		for i := range rows {
			if i&run == 0 {
				rows[i], rows[i+run] = cpu.interleave(v, rows[i], rows[i+run], run)
			}
		}
	}
}
