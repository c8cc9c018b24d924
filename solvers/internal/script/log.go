package script

import (
	"regexp"
	"slices"

	"go.starlark.net/syntax"
)

// StepSize is the name under which a file logs the step that it really took.
const StepSize = "step_size"

// mostLogs is how many names a file may log, besides that.
const mostLogs = 6

var logName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]{0,31}$`)

// findLogs lists the names that the file gives s.log. They must be known before a run, to head columns.
func (p *Program) findLogs(file *syntax.File) {
	if slot, ok := p.attributes.slots["log"]; !ok || p.attributes.all[slot].isOwn() {
		return
	}
	own := 0
	syntax.Walk(file, func(node syntax.Node) bool {
		call, ok := node.(*syntax.CallExpr)
		if !ok || !isMethodCall(call, "log") || len(call.Args) == 0 {
			return true
		}
		literal, ok := call.Args[0].(*syntax.Literal)
		if !ok || literal.Token != syntax.STRING || slices.Contains(p.Logs, literal.Value.(string)) {
			return true
		}
		name := literal.Value.(string)
		if !logName.MatchString(name) {
			p.fail(lineOf(call), "s.log needs a short name of letters, digits and _, not %q", name)
		}
		if name != StepSize {
			own++
		}
		if own > mostLogs {
			p.fail(lineOf(call), "a file may log %d numbers at most, and its step_size", mostLogs)
		}
		p.Logs = append(p.Logs, name)
		// The state keeps the number, so that it is cloned and taken back with the rest.
		p.logSlots = append(p.logSlots, p.attributes.slot("log "+name))
		return true
	})
}

func (m *Machine) log(args []value) value {
	at := slices.Index(m.program.Logs, m.word(args[1], "the name"))
	if at < 0 {
		m.fail(`the name must be written out in the call, as in s.log("name", x)`)
	}
	x := args[2]
	if x.kind != kindBool {
		m.number(x, "what is logged")
	}
	m.state[m.program.logSlots[at]] = float(x.num)
	return none
}

// Logged is the latest number that the file has logged under the i-th of its Logs, if there is one.
func (m *Machine) Logged(i int) (float64, bool) {
	v := m.state[m.program.logSlots[i]]
	return v.num, v.given()
}
