package main

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// arm64 puts its own instructions in avo's functions, since avo knows only x86. Such an
// instruction's opcode is a format, which assemble fills with the operands.
type arm64 struct {
	table reg.Register // the address of the constants, which assemble loads where it is needed
}

var neon = isa{name: "NEON", lanes: 2, registers: 32, partial: single}

func (*arm64) name() string           { return "arm64" }
func (*arm64) instructionSets() []isa { return []isa{neon.inPrecision()} }
func (*arm64) rowsPerPointer() int    { return 1 }
func (*arm64) spare() operand.Op      { return asm.GP64() }
func (*arm64) leaveVectors()          {}

// instruction reads the inputs and writes the result, which is the format's last operand if not nil.
func instruction(format string, result reg.Register, inputs ...operand.Op) *ir.Instruction {
	i := &ir.Instruction{Opcode: format, Operands: inputs, Inputs: inputs}
	if result != nil {
		i.Operands, i.Outputs = slices.Concat(inputs, []operand.Op{result}), []operand.Op{result}
	}
	return i
}

func (*arm64) emit(format string, result reg.Register, inputs ...operand.Op) {
	asm.Instruction(instruction(format, result, inputs...))
}

// inRegister returns x if it is a register, and otherwise loads it.
func inRegister(x operand.Op) reg.Register {
	if r, ok := x.(reg.Register); ok {
		return r
	}
	return integer(x)
}

// reachable returns m in a form that one access of so many bytes can take: a base and either an
// offset or an index, which may be scaled only by that size.
func (a *arm64) reachable(m operand.Mem, bytes int) operand.Mem {
	if m.Symbol == tableSymbol {
		return at(a.tableAddress()).Offset(m.Disp)
	}
	if m.Index == nil || m.Disp == 0 && (m.Scale == 1 || int(m.Scale) == bytes) {
		return m
	}
	sum := asm.GP64()
	a.emit(fmt.Sprintf("ADD R%%d<<%d, R%%d, R%%d", log2(int(m.Scale))), sum, m.Index, m.Base)
	return at(sum).Offset(m.Disp)
}

func (a *arm64) tableAddress() reg.Register {
	if a.table == nil {
		a.table = asm.GP64()
	}
	return a.table
}

// bare returns m with neither offset nor index.
func (a *arm64) bare(m operand.Mem) operand.Mem {
	if m == at(m.Base) && m.Base.Kind() == reg.KindGP {
		return m
	}
	return at(address(m))
}

func (a *arm64) move(to, from operand.Op) {
	if m, ok := to.(operand.Mem); ok {
		a.emit("MOVD R%d, %s", nil, inRegister(from), a.reachable(m, integerBytes))
		return
	}
	if m, ok := from.(operand.Mem); ok {
		from = a.reachable(m, integerBytes)
	}
	a.emit("MOVD "+verb(from)+", R%d", to.(reg.Register), from)
}

// verb is the part of a format that stands for an integer operand.
func verb(x operand.Op) string {
	if operand.IsRegister(x) {
		return "R%d"
	}
	return "%s"
}

var arm64Mnemonics = map[operation]string{
	plus: "ADD", minus: "SUBS", times: "MUL", and: "AND", or: "ORR", shiftLeft: "LSL", shiftRight: "LSR",
}

func (a *arm64) compute(op operation, result, x operand.Op) {
	if operand.IsMem(x) || op == times || op == lesser {
		x = inRegister(x)
	}
	r := inRegister(result)
	if op == lesser {
		a.compare(r, x)
		a.emit("CSEL GT, R%d, R%d, R%d", r, x, r)
	} else {
		a.emit(arm64Mnemonics[op]+" "+verb(x)+", R%d, R%d", r, x, r)
	}
	if operand.IsMem(result) {
		a.move(result, r)
	}
}

func (a *arm64) loadAddress(to reg.Register, m operand.Mem) {
	a.emit("MOVD $%s, R%d", to, a.offsettable(m))
}

func (a *arm64) offsettable(m operand.Mem) operand.Mem {
	return a.reachable(m.Offset(1), 0).Offset(-1) // an offset forces the index into the base
}

func (a *arm64) loadInt32(to reg.Register, m operand.Mem) {
	a.emit("MOVW %s, R%d", to, a.reachable(m, indexBytes))
}

func (a *arm64) loadWholeNumber(to reg.Register, m operand.Mem) {
	a.emit("FCVTZS"+floatLetter()+" F%d, R%d", to, neon.inPrecision().load(m, single))
}

func (a *arm64) storeInt32(from reg.Register, m operand.Mem) {
	a.emit("MOVW R%d, %s", nil, from, a.reachable(m, indexBytes))
}

func (a *arm64) compare(x, y operand.Op) {
	if operand.IsMem(y) {
		y = integer(y)
	}
	a.emit("CMP "+verb(y)+", R%d", nil, y, inRegister(x))
}

func (a *arm64) compareByte(m operand.Mem, y int) {
	x := asm.GP64()
	a.emit("MOVBU %s, R%d", x, m)
	a.compare(x, immediate(y))
}

var arm64Branches = map[condition]string{
	always: "B", ifEqual: "BEQ", ifUnequal: "BNE", ifLess: "BLT", ifAtMost: "BLE",
	ifGreater: "BGT", ifAtLeast: "BGE", ifAbove: "BHI", ifNotBelow: "BHS",
}

func (*arm64) jump(when condition, to operand.LabelRef) {
	i := instruction(arm64Branches[when]+" %s", nil, to)
	i.IsBranch, i.IsConditional = true, when != always
	asm.Instruction(i)
}

func (*arm64) exit(function string) {
	i := instruction("RET", nil)
	if function != "" {
		i = instruction("RET %s", nil, global(function))
	}
	i.IsTerminal = true
	asm.Instruction(i)
}

func (a *arm64) prefetch(m operand.Mem, into cache) {
	m = a.offsettable(m)
	if m.Disp < 0 || m.Disp%integerBytes != 0 {
		m = a.bare(m)
	}
	a.emit("PRFM %s, "+map[cache]string{firstLevel: "PLDL1KEEP", secondLevel: "PLDL2KEEP"}[into], nil, m)
}
