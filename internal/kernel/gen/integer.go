package main

import (
	"math/bits"
	"strings"

	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	integerBytes = 8
	indexBytes   = 4
	lineBytes    = 64
)

func log2(power int) int { return bits.TrailingZeros(uint(power)) }

func immediate(x int) operand.Op { return operand.I32(x) }

// floatShift takes a count of floats to their bytes.
func floatShift() operand.Op { return immediate(log2(floatBytes)) }

// integer copies x to a new register.
func integer(x operand.Op) reg.GPVirtual {
	r := asm.GP64()
	cpu.move(r, x)
	return r
}

func zeroInteger() reg.GPVirtual { return integer(immediate(0)) }

// spare copies x to a place for an integer that can do without a register.
func spare(x operand.Op) operand.Op {
	s := cpu.spare()
	cpu.move(s, x)
	return s
}

// onStack copies x to a place for an integer that no inner loop uses.
func onStack(x operand.Op) operand.Op {
	local := asm.AllocLocal(integerBytes)
	cpu.move(local, x)
	return local
}

// alignedBuffer makes room on the stack that starts a cache line, and returns its address.
func alignedBuffer(bytes int) operand.Op {
	return onStack(lineAfter(asm.AllocLocal(bytes + lineBytes)))
}

// lineAfter is the first address from m on that starts a cache line.
func lineAfter(m operand.Mem) reg.GPVirtual {
	return computed(address(m.Offset(lineBytes-1)), and, immediate(-lineBytes))
}

func increase(x, by operand.Op) { cpu.compute(plus, x, by) }

// decrease leaves the flags of comparing x with by.
func decrease(x, by operand.Op) { cpu.compute(minus, x, by) }

// computed puts x op y in a new register.
func computed(x operand.Op, op operation, y operand.Op) reg.GPVirtual {
	r := integer(x)
	cpu.compute(op, r, y)
	return r
}

func difference(x, y operand.Op) reg.GPVirtual { return computed(x, minus, y) }

// bytesOf returns the size in bytes of count floats.
func bytesOf(count operand.Op) reg.GPVirtual {
	return computed(count, shiftLeft, floatShift())
}

// address puts the address of m in a new register.
func address(m operand.Mem) reg.GPVirtual {
	r := asm.GP64()
	cpu.loadAddress(r, m)
	return r
}

// index loads an int32.
func index(m operand.Mem) reg.GPVirtual {
	i := asm.GP64()
	cpu.loadInt32(i, m)
	return i
}

// wholeNumber loads a float that is a whole number.
func wholeNumber(m operand.Mem) reg.GPVirtual {
	i := asm.GP64()
	cpu.loadWholeNumber(i, m)
	return i
}

func at(pointer reg.Register) operand.Mem { return operand.Mem{Base: pointer} }

// entry is float i after pointer.
func entry(pointer, i reg.Register) operand.Mem { return at(pointer).Idx(i, uint8(floatBytes)) }

// global is a variable or function of the package.
func global(name string) operand.Mem {
	return operand.NewDataAddr(operand.Symbol{Name: "·" + name}, 0)
}

func resolve(c gotypes.Component) operand.Mem {
	basic, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

// parameter finds a parameter, or with a name such as c.Step a field of the struct that it points to.
func parameter(name string) gotypes.Component {
	if owner, field, isField := strings.Cut(name, "."); isField {
		return asm.Param(owner).Dereference(integer(argument(owner))).Field(field)
	}
	return asm.Param(name)
}

// argument is where a number or pointer parameter lies.
func argument(name string) operand.Mem { return resolve(parameter(name)) }

// result is where the kernel's result i goes.
func result(i int) operand.Mem { return resolve(asm.ReturnIndex(i)) }

// base is where the pointer of a slice parameter lies.
func base(slice string) operand.Mem { return resolve(parameter(slice).Base()) }

// pointer loads the pointer of a slice parameter.
func pointer(slice string) reg.GPVirtual { return integer(base(slice)) }

func size(name quantity) operand.Mem {
	p := parameter(name)
	if length, err := p.Len().Resolve(); err == nil {
		return length.Addr
	}
	return resolve(p)
}
