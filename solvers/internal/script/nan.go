package script

import (
	"sgdtui/internal/kernel"
	"sgdtui/internal/kernel/number"
)

// suspect is the first operation that went outside its domain, as 0/0 does. The zero value is none.
type suspect struct {
	line int32
	op   opcode
}

// outsideDomain explains the operations that can make NaN or infinity of ordinary numbers.
var outsideDomain = [opcodes]string{
	opQuotient: "this line divides by an entry that is 0: add a small number to the divisor, such as 1e-8",
	opSqrt:     "this line takes the square root of a negative number",
	opLog:      "this line takes the logarithm of a number that is not positive",
	opPow:      "this line takes a fractional power of a negative number, or a negative power of 0",
}

// examine looks at z, the result of an operation on x and y. An overflow is not its concern.
func (s *suspect) examine(line int32, op opcode, z, x, y []float64) {
	if outsideDomain[op] != "" { // kept apart, so that the other operations pay for no call
		s.search(line, op, z, x, y)
	}
}

func (s *suspect) search(line int32, op opcode, z, x, y []float64) {
	if s.line > 0 || allFinite(z) {
		return
	}
	for i := range z {
		outside := x[i] <= 0
		if op == opQuotient {
			outside = y[i] == 0
		}
		if outside && !number.IsFinite(z[i]) && number.IsFinite(x[i]) && number.IsFinite(y[i]) {
			*s = suspect{line, op}
			return
		}
	}
}

func allFinite(x []float64) bool { return number.IsFinite(kernel.Sum(x)) }

// examined is z, the result of an operation on the number x.
func (m *Machine) examined(op opcode, z, x float64) value {
	if !number.IsFinite(z) {
		m.suspect.examine(m.line, op, []float64{z}, []float64{x}, []float64{x})
	}
	return float(z)
}

// blame fails at the suspect's line, or with none at the present one.
func (m *Machine) blame(what string) {
	if m.suspect.line > 0 {
		m.program.fail(m.suspect.line, "%s, since %s", what, outsideDomain[m.suspect.op])
	}
	m.fail("%s", what)
}

// checkWeights blames the suspect if the step has left weights that are not finite, and puts the old
// ones back. With no suspect they have overflowed, which is divergence and no fault of the file's.
func (m *Machine) checkWeights() error {
	if len(m.pending) > 0 {
		old := [...]value{m.before[slotW], m.before[slotReport]}
		m.sweep(0, old[:], m.state)
	}
	if m.suspect.line == 0 || allFinite(m.state[slotW].array().data) && allFinite(m.Weights()) {
		return nil
	}
	m.state[slotW], m.state[slotReport] = m.before[slotW], m.before[slotReport]
	return m.program.errorAt(m.suspect.line, "the weights are no longer numbers, since %s", outsideDomain[m.suspect.op])
}
