package main

import (
	"math"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"
)

// This file is amd64's vector unit. It names the instructions of float64, and toFloat32 renames them.

// An opcode builds an instruction, as the functions of package x86 do.
type opcode = func(...operand.Op) (*ir.Instruction, error)

var avxOpcodes = map[operation]opcode{
	plus: x86.VADDPD, minus: x86.VSUBPD, times: x86.VMULPD, over: x86.VDIVPD,
	and: x86.VANDPD, or: x86.VORPD, xor: x86.VXORPD, lesser: x86.VMINPD, greater: x86.VMAXPD,
}

// The predicates of VCMPPD.
var avxRelations = map[relation]operand.U8{exceeds: 0x1e, isNotAtMost: 0x16}

// A spread is one float in memory that stands for a whole vector. Only AVX-512 has it.
type spread struct{ operand.Mem }

// avx adds an instruction whose operands may include a constant or a spread.
func (v isa) avx(op opcode, operands ...operand.Op) {
	broadcast := false
	for i, o := range operands {
		switch o := o.(type) {
		case constant:
			operands[i], broadcast = o.inTable(), v.evex
		case spread:
			operands[i], broadcast = o.Mem, true
		}
	}
	instruction, err := op(operands...)
	if err != nil {
		panic(err)
	}
	if broadcast {
		instruction.Suffixes = append([]string{"BCST"}, instruction.Suffixes...)
	}
	asm.Instruction(instruction)
}

// avxResult emits an instruction into a new register.
func (v isa) avxResult(op opcode, operands ...operand.Op) vec {
	result := v.fresh()
	v.avx(op, append(operands, result)...)
	return result
}

func (a amd64) set(v isa, result vec, x value) {
	if c, ok := x.(constant); ok {
		a.broadcast(v, result, c.inTable())
		return
	}
	asm.VMOVUPD(x, result)
}

func (amd64) clear(x vec) { asm.VXORPD(x, x, x) }

func (amd64) unary(v isa, op operation, result, x vec) {
	switch op {
	case root:
		asm.VSQRTPD(x, result)
	case magnitude: // as a float32 too, this NaN has every bit but the sign
		v.avx(x86.VANDPD, constant(math.Float64frombits(math.MaxInt64)), x, result)
	case opposite:
		v.avx(x86.VXORPD, signBit, x, result)
	default:
		asm.VPSLLQ(operand.U8(fractionBits), x, result)
	}
}

func (a amd64) binary(v isa, op operation, result, x vec, y value) {
	if lone, isScalar := y.(scalar); isScalar && op == plus {
		asm.VADDSD(lone.Mem, x, result)
		return
	}
	switch op {
	case minimum: // each order keeps one operand's NaN or −0, and so does the union of their bits
		a.binary(v, or, result, v.atMost(x, y.(vec)), v.atMost(y.(vec), x))
	case maximum:
		a.unary(v, opposite, result, v.apply(minimum, v.negate(x), v.negate(y.(vec))))
	case lesser, greater: // these keep the NaN of the operand that may be memory
		v.avx(avxOpcodes[op], x, y, result)
	default:
		v.avx(avxOpcodes[op], y, x, result)
	}
}

func (amd64) fuse(v isa, op operation, sum, x vec, y value) {
	switch lone, isScalar := y.(scalar); {
	case isScalar:
		asm.VFMADD231SD(lone.Mem, x, sum)
	case op == plus:
		v.avx(x86.VFMADD231PD, y, x, sum)
	default:
		v.avx(x86.VFNMADD231PD, y, x, sum)
	}
}

func (amd64) keepWhere(v isa, x, test vec, holds relation, bound vec) vec {
	if !v.evex {
		return v.apply(and, x, v.avxResult(x86.VCMPPD, avxRelations[holds], bound, test))
	}
	asm.VCMPPD(avxRelations[holds], bound, test, reg.K2)
	kept := v.fresh()
	asm.VMOVUPD_Z(x, reg.K2, kept)
	return kept
}

// Of a 128-bit vector, which stands for a scalar, anyPositive tests only the first lane.
func (amd64) anyPositive(v isa, x vec) condition {
	switch zero := v.zero(); {
	case v == v.pair():
		asm.VUCOMISD(zero, x)
		return ifAbove
	case v.evex:
		asm.VCMPPD(avxRelations[exceeds], zero, x, reg.K2)
		asm.KORTESTB(reg.K2, reg.K2)
	default:
		above := v.avxResult(x86.VCMPPD, avxRelations[exceeds], zero, x)
		asm.VTESTPD(above, above)
	}
	return ifUnequal
}

// mask is the register that masked accesses obey.
func (v isa) mask() reg.Register {
	if v.evex {
		return reg.K1
	}
	return v.fixed(v.registers - 1)
}

func (amd64) setMask(v isa, count reg.GPVirtual) {
	switch {
	case v.evex:
		bits := integer(immediate(-1))
		asm.BZHIQ(count, bits, bits)
		asm.KMOVW(bits.As32(), v.mask())
	default:
		back := integer(count)
		asm.NEGQ(back)
		ramp := inTable(math.MaxUint64, 0)
		asm.VMOVUPD(entry(address(ramp.Offset(avx2.inPrecision().bytes())), back), v.mask())
	}
}

func (amd64) load(v isa, x vec, m operand.Mem, r reach) {
	switch {
	case r == whole:
		asm.VMOVUPD(m, x)
	case r == single:
		asm.VMOVSD(m, low(x))
	case v.evex:
		asm.VMOVUPD_Z(m, v.mask(), x)
	default:
		asm.VMASKMOVPD(m, v.mask(), x)
	}
}

func (amd64) loadBytes(v isa, m operand.Mem) vec {
	integers := v.narrowed(v.lanes*4/floatBytes).avxResult(x86.VPMOVZXBD, m)
	if inFloat32() {
		return v.avxResult(x86.VCVTDQ2PS, integers)
	}
	return v.avxResult(x86.VCVTDQ2PD, integers)
}

func (amd64) loadFloat32s(v isa, m operand.Mem) vec { return v.avxResult(x86.VCVTPS2PD, m) }

func (amd64) storeFloat32s(v isa, x vec, m operand.Mem) {
	half, convert := v.narrowed(v.lanes/2), x86.VCVTPD2PSY
	if v.evex {
		convert = x86.VCVTPD2PS
	}
	half.store(half.avxResult(convert, x), m, whole)
}

func (amd64) loadOver(v isa, filler vec, m operand.Mem) vec {
	x := v.load(m, masked)
	if v.evex {
		asm.VBLENDMPD(x, filler, v.mask(), x)
	} else {
		asm.VBLENDVPD(v.mask(), x, filler, x)
	}
	return x
}

func (amd64) store(v isa, x vec, m operand.Mem, r reach) {
	switch {
	case r == whole:
		asm.VMOVUPD(x, m)
	case r == single:
		asm.VMOVSD(low(x), m)
	case v.evex:
		asm.VMOVUPD(x, v.mask(), m)
	default:
		asm.VMASKMOVPD(x, v.mask(), m)
	}
}

func (amd64) broadcast(v isa, x vec, from value) {
	if v == v.pair() {
		asm.VMOVDDUP(from, x)
	} else {
		asm.VBROADCASTSD(from, x)
	}
}

func (a amd64) factor(v isa, scratch vec, m operand.Mem, uses int) value {
	if v.evex && uses == 1 {
		return spread{m}
	}
	a.broadcast(v, scratch, m)
	return scratch
}

func (amd64) interleave(v isa, x, y vec, run int) (even, odd vec) {
	switch {
	case inFloat32() && run < 4:
		return v.avxResult(x86.VSHUFPS, operand.U8(0x88), y, x), v.avxResult(x86.VSHUFPS, operand.U8(0xdd), y, x)
	case run == 1:
		return v.avxResult(x86.VUNPCKLPD, y, x), v.avxResult(x86.VUNPCKHPD, y, x)
	case v.bytes() == 64:
		return v.avxResult(x86.VSHUFF64X2, operand.U8(0x88), y, x), v.avxResult(x86.VSHUFF64X2, operand.U8(0xdd), y, x)
	case v.evex:
		return v.avxResult(x86.VSHUFF64X2, operand.U8(0), y, x), v.avxResult(x86.VSHUFF64X2, operand.U8(3), y, x)
	}
	even, odd = v.fresh(), v.fresh()
	asm.VPERM2F128(operand.U8(0x20), y, x, even)
	asm.VPERM2F128(operand.U8(0x31), y, x, odd)
	return even, odd
}

// upperHalf is the top of a vector of more than 128 bits, which only amd64 has.
func (v isa) upperHalf(x vec) vec {
	upper := v.narrowed(v.lanes / 2).fresh()
	switch {
	case v.bytes() == 64:
		asm.VEXTRACTF64X4(operand.U8(1), x, upper)
	case v.evex:
		asm.VEXTRACTF64X2(operand.U8(1), x, upper)
	default:
		asm.VEXTRACTF128(operand.U8(1), x, upper)
	}
	return upper
}

// estimateInverseRoot gives some bits of 1/√x, for a normal x above 0. It needs AVX.
func (v isa) estimateInverseRoot(x vec) (estimate vec, bits int) {
	if v.evex {
		return v.avxResult(x86.VRSQRT14PD, x), 14
	}
	// AVX2 estimates only for a float32, so x is split into a power of 4 and a rest from ½ to 2.
	// Shifted by the difference of the exponents' widths, the upper half of a lane is a float32.
	const wider, singleBias = operand.U8(3), 127
	pattern := func(bits uint64) constant { return constant(math.Float64frombits(bits)) }
	fraction := v.apply(and, v.avxResult(x86.VPSLLQ, wider, x), pattern(0x00ffffff<<32))
	rest := v.apply(or, fraction, pattern(0x3f000000_3f000000))
	halved := v.apply(and, v.avxResult(x86.VPSRLQ, operand.U8(1), x), pattern(exponentBias<<fractionBits))
	power := v.avxResult(x86.VPSUBQ, halved, v.copyOf(pattern((exponentBias-singleBias+exponentBias/2)<<fractionBits)))
	asm.VRSQRTPS(rest, rest)
	return v.avxResult(x86.VPADDQ, power, v.avxResult(x86.VPSRLQ, wider, rest)), 11
}

// scaleByPowerOfTwo returns x·2ⁿ. It needs AVX-512.
func (v isa) scaleByPowerOfTwo(x, n vec) vec { return v.avxResult(x86.VSCALEFPD, n, x) }
