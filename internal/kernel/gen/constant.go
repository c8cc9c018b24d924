package main

import (
	"math"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
)

// A constant is the same float in every lane.
type constant float64

// Asm makes a constant an operand; the processor replaces it by its place in the table.
func (constant) Asm() string { panic("constant was not placed") }

// signBit is −0.
var signBit = constant(math.Copysign(0, -1))

var (
	tableSymbol = operand.NewStaticSymbol("constants")

	// table holds the bits of the constants in the order of first use.
	table []uint64
)

func (c constant) inTable() operand.Mem {
	if inFloat32() {
		return inTable(uint64(math.Float32bits(float32(c))) * (1<<32 + 1))
	}
	return inTable(math.Float64bits(float64(c)))
}

// inTable is where the entries lie, in a row, each repeated to fill the processor's narrowest vector.
func inTable(entries ...uint64) operand.Mem {
	first := 0
	for first < len(table) && !slices.Equal(table[first:min(first+len(entries), len(table))], entries) {
		first++
	}
	if first == len(table) {
		table = append(table, entries...)
	}
	return operand.NewDataAddr(tableSymbol, first*cpu.instructionSets()[0].bytes())
}

func writeTable() {
	asm.StaticGlobal(tableSymbol.Name)
	asm.DataAttributes(attr.RODATA | attr.NOPTR)
	for _, bits := range table {
		for range cpu.instructionSets()[0].lanes {
			asm.AppendDatum(operand.U64(bits))
		}
	}
}
