package main

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

// arm64Registers has a bit for each register that a kernel may use. R18 is the platform's, R26
// is neonMask, and those from R27 on are Go's.
var arm64Registers = map[reg.Kind]uint32{reg.KindGP: (1<<26 - 1) &^ (1 << 18), reg.KindVector: 1<<32 - 1}

func (a *arm64) assemble(file *ir.File) ([]byte, error) {
	analyse := pass.Concat(
		pass.FunctionPass(pass.PruneJumpToFollowingLabel), pass.FunctionPass(pass.PruneDanglingLabels),
		pass.FunctionPass(a.loadTable), pass.FunctionPass(pass.LabelTarget), pass.FunctionPass(pass.CFG),
		pass.FunctionPass(pass.Liveness), pass.Func(pass.IncludeTextFlagHeader),
	)
	if err := analyse.Execute(file); err != nil {
		return nil, err
	}
	for _, f := range file.Functions() {
		numbers, err := allocate(f)
		if err != nil {
			return nil, err
		}
		for _, i := range f.Instructions() {
			i.Opcode, i.Operands = numbers.text(i), nil
		}
	}
	return printer.NewGoAsm(printer.Config{Name: "gen"}).Print(file)
}

// loadTable starts a function that uses constants by finding them.
func (a *arm64) loadTable(f *ir.Function) error {
	readsTable := func(i *ir.Instruction) bool { return slices.Contains(i.InputRegisters(), a.table) }
	if slices.ContainsFunc(f.Instructions(), readsTable) {
		f.Nodes = slices.Insert(f.Nodes, 0,
			ir.Node(instruction("MOVD $%s, R%d", a.table, operand.NewDataAddr(tableSymbol, 0))))
	}
	return nil
}

// An allocation gives each of avo's registers the number of one of arm64's.
type allocation map[reg.ID]int

// allocate gives each register, in order of appearance, the lowest number that no rival has.
// Rivals are live at the same time. avo's own allocator knows only x86's sixteen integer registers.
func allocate(f *ir.Function) (allocation, error) {
	numbers, rivals := allocation{}, map[reg.ID][]reg.ID{}
	var order []reg.ID
	for _, i := range f.Instructions() {
		for _, written := range i.OutputRegisters() {
			id := written.ID()
			order = append(order, id)
			if id.IsPhysical() {
				numbers[id] = int(id.Index())
			}
			for live := range i.LiveOut.OfKind(id.Kind()) {
				rivals[id], rivals[live] = append(rivals[id], live), append(rivals[live], id)
			}
		}
	}
	for _, id := range order {
		if _, done := numbers[id]; done {
			continue
		}
		free := arm64Registers[id.Kind()]
		for _, rival := range rivals[id] {
			if number, taken := numbers[rival]; taken {
				free &^= 1 << number
			}
		}
		if free == 0 {
			return nil, fmt.Errorf("%s needs too many registers", f.Name)
		}
		numbers[id] = bits.TrailingZeros32(free)
	}
	return numbers, nil
}

// text is the instruction as Go's assembler reads it.
func (numbers allocation) text(i *ir.Instruction) string {
	var e encoding
	var fields []any
	for _, o := range i.Operands {
		switch o := o.(type) {
		case encoding:
			e = o
		case reg.Register:
			fields = append(fields, numbers[o.ID()])
		case operand.Mem:
			fields = append(fields, numbers.memory(o))
		default:
			fields = append(fields, strings.Replace(o.Asm(), "$+", "$", 1))
		}
	}
	if e.bits == 0 {
		return fmt.Sprintf(i.Opcode, fields...)
	}
	for place, field := range fields {
		e.bits |= uint32(field.(int)) << []int{0, 5, 16}[place]
	}
	return fmt.Sprintf("WORD $0x%08x // %s", e.bits, fmt.Sprintf(e.text, fields...))
}

func (numbers allocation) memory(m operand.Mem) string {
	const linkBytes = 8 // the return address lies under the locals
	switch {
	case m.Base == reg.StackPointer:
		return fmt.Sprintf("%d(RSP)", linkBytes+m.Disp)
	case m.Base.Kind() != reg.KindGP:
		return m.Asm()
	case m.Index == nil:
		return fmt.Sprintf("%d(R%d)", m.Disp, numbers[m.Base.ID()])
	case m.Scale == 1:
		return fmt.Sprintf("(R%d)(R%d)", numbers[m.Base.ID()], numbers[m.Index.ID()])
	}
	return fmt.Sprintf("(R%d)(R%d<<%d)", numbers[m.Base.ID()], numbers[m.Index.ID()], log2(int(m.Scale)))
}
