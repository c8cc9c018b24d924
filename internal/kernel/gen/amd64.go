package main

import (
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

// amd64 emits through avo.
type amd64 struct{}

var (
	avx2   = isa{name: "AVX2", lanes: 4, registers: 16, partial: masked}
	avx512 = isa{name: "AVX512", lanes: 8, registers: 32, partial: masked, evex: true}
)

func (amd64) name() string           { return "amd64" }
func (amd64) instructionSets() []isa { return []isa{avx2.inPrecision(), avx512.inPrecision()} }
func (amd64) rowsPerPointer() int    { return 3 }
func (amd64) spare() operand.Op      { return asm.AllocLocal(integerBytes) }

// besides returns x in a form that can share an instruction with other.
func besides(other, x operand.Op) operand.Op {
	if operand.IsMem(other) && operand.IsMem(x) {
		return integer(x)
	}
	return x
}

func (amd64) move(to, from operand.Op) { asm.MOVQ(besides(to, from), to) }

func (amd64) compute(op operation, result, x operand.Op) {
	number, isNumber := x.(operand.I32)
	x = besides(result, x)
	switch {
	case op == times && isNumber:
		asm.IMUL3Q(operand.U32(number), result, result)
	case op == times:
		asm.IMULQ(x, result)
	case op == lesser:
		bound := integer(x)
		asm.CMPQ(result, bound)
		asm.CMOVQGT(bound, result)
	case op == shiftLeft:
		asm.SHLQ(operand.U8(number), result)
	case op == shiftRight:
		asm.SHRQ(operand.U8(number), result)
	default:
		map[operation]func(x, result operand.Op){
			plus: asm.ADDQ, minus: asm.SUBQ, and: asm.ANDQ, or: asm.ORQ,
		}[op](x, result)
	}
}

func (amd64) loadAddress(to reg.Register, m operand.Mem)  { asm.LEAQ(m, to) }
func (amd64) offsettable(m operand.Mem) operand.Mem       { return m }
func (amd64) loadInt32(to reg.Register, m operand.Mem)    { asm.MOVLQSX(m, to) }
func (amd64) storeInt32(from reg.Register, m operand.Mem) { asm.MOVL(from.(reg.GP).As32(), m) }
func (amd64) compare(x, y operand.Op)                     { asm.CMPQ(x, besides(x, y)) }
func (amd64) compareByte(m operand.Mem, y int)            { asm.CMPB(m, operand.U8(y)) }
func (amd64) leaveVectors()                               { asm.VZEROUPPER() }

func (amd64) loadWholeNumber(to reg.Register, m operand.Mem) { asm.VCVTTSD2SIQ(m, to) }

func (amd64) jump(when condition, to operand.LabelRef) {
	map[condition]func(operand.Op){
		always: asm.JMP, ifEqual: asm.JEQ, ifUnequal: asm.JNE, ifLess: asm.JLT, ifAtMost: asm.JLE,
		ifGreater: asm.JGT, ifAtLeast: asm.JGE, ifAbove: asm.JHI, ifNotBelow: asm.JCC,
	}[when](to)
}

func (amd64) exit(function string) {
	if function == "" {
		asm.RET()
		return
	}
	asm.Instruction(&ir.Instruction{Opcode: "RET", Operands: []operand.Op{global(function)}, IsTerminal: true})
}

func (amd64) prefetch(m operand.Mem, into cache) {
	if into == firstLevel {
		asm.PREFETCHT0(m)
	} else {
		asm.PREFETCHT1(m)
	}
}

func (amd64) assemble(file *ir.File) ([]byte, error) {
	if err := pass.Compile.Execute(file); err != nil {
		return nil, err
	}
	for _, f := range file.Functions() {
		if err := checkAVX2(f); err != nil {
			return nil, err
		}
		if strings.Contains(f.Name, float32s.suffix+"AVX") {
			toFloat32(f)
		}
	}
	return printer.NewGoAsm(printer.Config{Name: "gen"}).Print(file)
}

// toFloat32 gives each vector instruction the name of its like for float32, which takes the same operands.
func toFloat32(f *ir.Function) {
	rename := strings.NewReplacer("VMOVDDUP", "VBROADCASTSS", "PD", "PS", "SD", "SS")
	for _, instruction := range f.Instructions() {
		if strings.HasPrefix(instruction.Opcode, "V") {
			instruction.Opcode = rename.Replace(instruction.Opcode)
		}
	}
}

// checkAVX2 catches avo handing AVX2 code one of the registers that only AVX-512 has.
func checkAVX2(f *ir.Function) error {
	if !strings.HasSuffix(f.Name, avx2.name) {
		return nil
	}
	for _, instruction := range f.Instructions() {
		for _, r := range instruction.Registers() {
			if r.Kind() == reg.KindVector && int(reg.ToPhysical(r).PhysicalIndex()) >= avx2.registers {
				return fmt.Errorf("%s needs register %s", f.Name, r.Asm())
			}
		}
	}
	return nil
}
