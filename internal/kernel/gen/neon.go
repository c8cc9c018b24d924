package main

import (
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// This file is arm64's vector unit.

// An encoding is an instruction that is written as a number, since Go's assembler lacks most of
// NEON's arithmetic. The text goes beside it as a comment, which .ci/arm64 checks with llvm-mc.
type encoding struct {
	bits uint32 // with every register 0
	text string // in Arm's syntax, with the registers Rd, Rn and Rm in that order
}

// Asm makes an encoding an operand.
func (e encoding) Asm() string { return e.text }

const (
	twoFloats   = " v%d.2d, v%d.2d"
	threeFloats = twoFloats + ", v%d.2d"
	threeBits   = " v%d.16b, v%d.16b, v%d.16b"
)

var (
	neonOperations = map[operation]encoding{
		plus:       {0x4e60d400, "fadd" + threeFloats},
		minus:      {0x4ee0d400, "fsub" + threeFloats},
		times:      {0x6e60dc00, "fmul" + threeFloats},
		over:       {0x6e60fc00, "fdiv" + threeFloats},
		lesser:     {0x4ee0f400, "fmin" + threeFloats},
		minimum:    {0x4ee0f400, "fmin" + threeFloats},
		greater:    {0x4e60f400, "fmax" + threeFloats},
		maximum:    {0x4e60f400, "fmax" + threeFloats},
		and:        {0x4e201c00, "and" + threeBits},
		or:         {0x4ea01c00, "orr" + threeBits},
		xor:        {0x6e201c00, "eor" + threeBits},
		root:       {0x6ee1f800, "fsqrt" + twoFloats},
		magnitude:  {0x4ee0f800, "fabs" + twoFloats},
		opposite:   {0x6ee0f800, "fneg" + twoFloats},
		toExponent: {0x4f745400, "shl" + twoFloats + ", #52"},
	}
	neonFused = map[operation]encoding{
		plus:  {0x4e60cc00, "fmla" + threeFloats},
		minus: {0x4ee0cc00, "fmls" + threeFloats},
	}
	neonFusedByLane = encoding{0x4fc01000, "fmla" + twoFloats + ", v%d.d[0]"}
	neonAtLeast     = encoding{0x6e60e400, "fcmge" + threeFloats}
	neonExceeds     = encoding{0x6ee0e400, "fcmgt" + threeFloats}
	neonAndNot      = encoding{0x4e601c00, "bic" + threeBits}
	neonEven        = encoding{0x4ec01800, "uzp1" + threeFloats}
	neonOdd         = encoding{0x4ec05800, "uzp2" + threeFloats}
	neonZero        = encoding{0x6f00e400, "movi v%d.2d, #0"}
	neonLoadAt      = encoding{0x3ce06800, "ldr q%d, [x%d, x%d]"}
	neonStoreAt     = encoding{0x3ca06800, "str q%d, [x%d, x%d]"}
	neonFromFloat32 = encoding{0x0e617800, "fcvtl v%d.2d, v%d.2s"}
	neonToFloat32   = encoding{0x0e616800, "fcvtn v%d.2s, v%d.2d"}
	neonFromInteger = encoding{0x6e61d800, "ucvtf" + twoFloats}
	neonWidenings   = []encoding{
		{0x2f08a400, "ushll v%d.8h, v%d.8b, #0"},
		{0x2f10a400, "ushll v%d.4s, v%d.4h, #0"},
		{0x2f20a400, "ushll v%d.2d, v%d.2s, #0"},
	}
)

// access says what an encoded instruction does with its first register.
type access int

const (
	writes access = 1 << iota
	reads
)

// neonMask has a bit for each lane that a masked access touches.
const neonMask = "R26"

// floatLetter ends the names of Go's scalar instructions, and names a lane.
func floatLetter() string { return map[int]string{4: "S", 8: "D"}[floatBytes] }

func (e encoding) emit(first reg.Register, how access, inputs ...operand.Op) {
	if inFloat32() && strings.Contains(e.text, twoFloats) {
		e.bits &^= 1 << 22 // the size of a lane
		e.text = strings.NewReplacer(".2d", ".4s", ".d[", ".s[").Replace(e.text)
	}
	i := instruction("", nil, inputs...)
	i.Operands = append([]operand.Op{e, first}, inputs...)
	if how&reads != 0 {
		i.Inputs = i.Operands[1:]
	}
	if how&writes != 0 {
		i.Outputs = []operand.Op{first}
	}
	asm.Instruction(i)
}

func (e encoding) of(x, y vec) vec {
	result := neon.inPrecision().fresh()
	e.emit(result, writes, x, y)
	return result
}

// A firstLane is a register whose first lane stands for a whole vector.
type firstLane struct{ operand.Op }

// vectorOf returns x if it is a register, and otherwise loads it.
func (a *arm64) vectorOf(x value) vec {
	if r, ok := x.(vec); ok {
		return r
	}
	return neon.inPrecision().copyOf(x)
}

func (a *arm64) set(v isa, result vec, x value) {
	switch x := x.(type) {
	case constant:
		a.load(v, result, x.inTable(), whole)
	case scalar:
		a.load(v, result, x.Mem, single)
	case operand.Mem:
		a.load(v, result, x, whole)
	default:
		a.emit("VMOV V%d.B16, V%d.B16", result, x)
	}
}

func (*arm64) clear(x vec) { neonZero.emit(x, writes) }

func (*arm64) unary(_ isa, op operation, result, x vec) { neonOperations[op].emit(result, writes, x) }

func (a *arm64) binary(_ isa, op operation, result, x vec, y value) {
	neonOperations[op].emit(result, writes, x, a.vectorOf(y))
}

func (a *arm64) fuse(_ isa, op operation, sum, x vec, y value) {
	if lane, ok := y.(firstLane); ok {
		neonFusedByLane.emit(sum, reads|writes, x, lane.Op)
		return
	}
	neonFused[op].emit(sum, reads|writes, x, a.vectorOf(y))
}

func (*arm64) keepWhere(v isa, x, test vec, holds relation, bound vec) vec {
	if holds == exceeds {
		return v.apply(and, x, neonExceeds.of(test, bound))
	}
	return neonAndNot.of(x, neonAtLeast.of(bound, test))
}

func (a *arm64) anyPositive(v isa, x vec) condition {
	above, bits := v.reduce(or, neonExceeds.of(x, v.zero())), asm.GP64()
	a.emit("FMOVD F%d, R%d", bits, above)
	a.compare(bits, immediate(0))
	return ifUnequal
}

func (a *arm64) setMask(_ isa, count reg.GPVirtual) {
	a.emit("MOVD $-1, "+neonMask, nil)
	a.emit("LSL R%d, "+neonMask, nil, count)
	a.emit("MVN "+neonMask+", "+neonMask, nil)
}

// eachMaskedLane has access follow a test of each lane but the first, with the lane's address.
func (a *arm64) eachMaskedLane(v isa, m operand.Mem, access func(lane int, address reg.Register)) {
	for lane := 1; lane < v.lanes; lane++ {
		place := address(m.Offset(lane * floatBytes))
		a.emit(fmt.Sprintf("TBZ $%d, %s, 2(PC)", lane, neonMask), nil)
		access(lane, place)
	}
}

func (a *arm64) loadBytes(v isa, m operand.Mem) vec {
	bytes, x := asm.GP64(), v.fresh()
	a.emit(map[int]string{2: "MOVHU", 4: "MOVWU"}[v.lanes]+" %s, R%d", bytes, a.reachable(m, v.lanes))
	a.emit("FMOVD R%d, F%d", x, bytes)
	for _, widen := range neonWidenings[:log2(floatBytes)] {
		widen.emit(x, writes, x)
	}
	neonFromInteger.emit(x, writes, x)
	return x
}

func (*arm64) loadFloat32s(v isa, m operand.Mem) vec {
	x := v.load(m, single)
	neonFromFloat32.emit(x, writes, x)
	return x
}

func (*arm64) storeFloat32s(v isa, x vec, m operand.Mem) {
	rounded := v.fresh()
	neonToFloat32.emit(rounded, writes, x)
	v.store(rounded, m, single)
}

func (a *arm64) load(v isa, x vec, m operand.Mem, r reach) {
	switch r {
	case masked:
		a.load(v, x, m, single)
		a.eachMaskedLane(v, m, func(lane int, place reg.Register) {
			i := instruction(fmt.Sprintf("VLD1 (R%%d), V%%d.S[%d]", lane), x, place)
			i.Inputs = i.Operands
			asm.Instruction(i)
		})
	case single:
		a.emit("FMOV"+floatLetter()+" %s, F%d", x, a.reachable(m, floatBytes))
	default:
		a.loadWhole(x, a.reachable(m, v.bytes()))
	}
}

func (a *arm64) loadWhole(x vec, m operand.Mem) {
	if m.Index != nil {
		neonLoadAt.emit(x, writes, m.Base, m.Index)
	} else {
		a.emit("FMOVQ %s, F%d", x, m)
	}
}

func (a *arm64) store(v isa, x vec, m operand.Mem, r reach) {
	switch r {
	case masked:
		a.store(v, x, m, single)
		a.eachMaskedLane(v, m, func(lane int, place reg.Register) {
			a.emit(fmt.Sprintf("VST1 V%%d.S[%d], (R%%d)", lane), nil, x, place)
		})
	case single:
		a.emit("FMOV"+floatLetter()+" F%d, %s", nil, x, a.reachable(m, floatBytes))
	default:
		a.storeWhole(x, a.reachable(m, v.bytes()))
	}
}

func (a *arm64) storeWhole(x vec, m operand.Mem) {
	if m.Index != nil {
		neonStoreAt.emit(x, reads, m.Base, m.Index)
	} else {
		a.emit("FMOVQ F%d, %s", nil, x, m)
	}
}

func (a *arm64) loadOver(v isa, filler vec, m operand.Mem) vec {
	return neonEven.of(v.load(m, single), filler)
}

func (a *arm64) broadcast(v isa, x vec, from value) {
	m, inMemory := from.(operand.Mem)
	lanes := fmt.Sprint(floatLetter(), v.lanes)
	if inMemory && m.Base.Kind() == reg.KindGP {
		a.emit("VLD1R %s, [V%d."+lanes+"]", x, a.bare(m))
		return
	}
	if inMemory {
		from = v.load(m, single)
	}
	a.emit("VDUP V%d."+floatLetter()+"[0], V%d."+lanes, x, from)
}

func (a *arm64) factor(v isa, scratch vec, m operand.Mem, _ int) value {
	a.load(v, scratch, m, single)
	return firstLane{scratch}
}

func (*arm64) interleave(_ isa, x, y vec, _ int) (even, odd vec) {
	return neonEven.of(x, y), neonOdd.of(x, y)
}
