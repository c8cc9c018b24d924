package main

import (
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A processor turns the steps that kernels are written in into one architecture's instructions.
// Both use avo's virtual registers and its way of naming memory.
type processor interface {
	integerUnit
	vectorUnit

	// name is the value of GOARCH.
	name() string
	// instructionSets are in the order of the package's paths, which is of rising speed.
	instructionSets() []isa
	// assemble allocates the registers and returns the text of the file.
	assemble(*ir.File) ([]byte, error)
}

// An integerUnit counts, addresses and branches. Its operands are registers, immediates or memory.
// Only compare, compareByte and the operation minus leave flags that may be relied on.
type integerUnit interface {
	move(to, from operand.Op)
	compute(op operation, result, x operand.Op)
	loadAddress(to reg.Register, m operand.Mem)
	// offsettable returns m in the form that is best for several accesses at offsets from it.
	offsettable(m operand.Mem) operand.Mem
	loadInt32(to reg.Register, m operand.Mem)
	loadWholeNumber(to reg.Register, m operand.Mem)
	storeInt32(from reg.Register, m operand.Mem)
	// spare makes room for an integer that can do without a register, if registers are scarce.
	spare() operand.Op
	// rowsPerPointer is how many rows of a matrix one pointer and a stride can address.
	rowsPerPointer() int

	compare(x, y operand.Op)
	compareByte(m operand.Mem, y int)
	jump(when condition, to operand.LabelRef)
	// exit returns, or if function is not empty goes on to it with the same arguments.
	exit(function string)
	// leaveVectors must come between vector instructions and exit.
	leaveVectors()

	prefetch(m operand.Mem, into cache)
}

// A vectorUnit does the arithmetic, on vectors as wide as v's.
type vectorUnit interface {
	set(v isa, result vec, x value)
	clear(x vec)
	unary(v isa, op operation, result, x vec)
	binary(v isa, op operation, result, x vec, y value)
	// fuse adds x·y to sum, or subtracts it, with one rounding.
	fuse(v isa, op operation, sum, x vec, y value)
	// keepWhere returns x in the lanes where test relates to bound, and 0 in the others.
	keepWhere(v isa, x, test vec, holds relation, bound vec) vec
	// anyPositive returns the condition under which a lane of x is above zero.
	anyPositive(v isa, x vec) condition

	// setMask chooses the first count lanes for masked accesses.
	setMask(v isa, count reg.GPVirtual)
	load(v isa, x vec, m operand.Mem, r reach)
	// loadBytes converts as many unsigned bytes as there are lanes.
	loadBytes(v isa, m operand.Mem) vec
	// loadFloat32s and storeFloat32s convert a whole vector of float64.
	loadFloat32s(v isa, m operand.Mem) vec
	storeFloat32s(v isa, x vec, m operand.Mem)
	// loadOver is a partial load whose unused lanes come from filler.
	loadOver(v isa, filler vec, m operand.Mem) vec
	store(v isa, x vec, m operand.Mem, r reach)
	// broadcast fills x from one float in memory, or from the first lane of a register.
	broadcast(v isa, x vec, from value)
	// factor makes the float at m an operand for a number of calls of fuse. It may use scratch.
	factor(v isa, scratch vec, m operand.Mem, uses int) value

	// interleave returns the even and the odd runs of lanes of x and y: one stage of a transposition.
	interleave(v isa, x, y vec, run int) (even, odd vec)
}

// cpu is the processor that code is being written for.
var cpu processor

type operation int

const (
	plus operation = iota
	minus
	times
	and
	or
	lesser // of floats, with the first operand's NaN, and perhaps the second's

	// Of integers only.
	shiftLeft
	shiftRight

	// Of floats only.
	over
	xor
	greater // as lesser
	minimum // as Go's min
	maximum

	// Of one float.
	root
	magnitude
	opposite
	toExponent // moves the low bits into the exponent
)

// A condition is a test of the flags.
type condition int

const (
	always condition = iota
	ifEqual
	ifUnequal
	ifLess
	ifAtMost
	ifGreater
	ifAtLeast
	ifAbove    // unsigned
	ifNotBelow // unsigned
)

// A relation compares floats. The two differ in what they make of a NaN.
type relation int

const (
	exceeds relation = iota
	isNotAtMost
)

type cache int

const (
	firstLevel cache = iota
	secondLevel
)
