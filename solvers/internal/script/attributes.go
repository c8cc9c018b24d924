package script

import (
	"maps"
	"slices"

	"sgdtui/solvers/engine"
)

// The slots of the attributes that every s has. Those from slotAlpha on cannot be set.
const (
	slotW = iota
	slotG
	slotReport
	slotAlpha
	slotK
	slotN
	slotBatch
	slotL
	slotLMax
	slotC
)

var givenAttributes = []attribute{
	slotW: {name: "w"}, slotG: {name: "g"}, slotReport: {name: "report"},
	slotAlpha: {name: "alpha", fixed: "the scheduled step"},
	slotK:     {name: "k", fixed: "the iteration's number"},
	slotN:     {name: "n", fixed: "the number of rows"},
	slotBatch: {name: "batch", fixed: "the lane's batch size"},
	slotL:     {name: "L", fixed: "a constant of the problem"},
	slotLMax:  {name: "Lmax", fixed: "a constant of the problem"},
	slotC:     {name: "c", fixed: "a constant of the problem"},
}

// attribute is a name that follows a dot somewhere in the file.
type attribute struct {
	name  string
	fixed string // what it is, if a file may not set it
	setAt int32  // a line that sets it, or 0
}

// attributes gives each such name a slot in the state, so that s.name costs no search.
type attributes struct {
	all   []attribute
	slots map[string]int
}

func newAttributes() attributes {
	a := attributes{slots: map[string]int{}}
	for _, given := range givenAttributes {
		slot := a.slot(given.name)
		a.all[slot] = given
	}
	return a
}

func (a *attributes) slot(name string) int {
	if slot, ok := a.slots[name]; ok {
		return slot
	}
	added := attribute{name: name}
	if oracles[name] != nil && !slices.Contains(overridable, name) {
		added.fixed = "a built-in function"
	}
	a.slots[name], a.all = len(a.all), append(a.all, added)
	return len(a.all) - 1
}

// overridable are the functions of s that give way to a file's own attribute or option of their name.
var overridable = []string{"rows", "factors", "log"}

// isOwn reports whether the file gives the attribute its value.
func (a attribute) isOwn() bool { return a.setAt > 0 || a.fixed == anOption }

const anOption = "an option"

// exists reports whether anything gives the attribute a value.
func (a attribute) exists() bool {
	return a.fixed != "" || a.setAt > 0 || a.name == "w" || oracles[a.name] != nil
}

// missing explains why s has no such attribute.
func (a *attributes) missing(name string) string {
	known := slices.Collect(maps.Keys(oracles))
	for _, other := range a.all {
		if other.name == name && other.setAt > 0 {
			return "s." + name + " is read before it is set: give it a first value in start(s)"
		}
		if other.exists() {
			known = append(known, other.name)
		}
	}
	advice := suggestion("s.", name, known)
	switch {
	case name == "step" || name == "lr":
		advice = ": the step size is s.alpha"
	case (engine.Option{Name: name}).IsCommon():
		advice = ": " + name + " is an option of every lane, so give yours another name"
	case advice == "":
		advice = ": set it in start(s), or name it in options"
	}
	return "s." + name + " is not defined" + advice
}

// checkAttributes finds misspelt and forbidden attributes before a run reaches them.
func (c *compiler) checkAttributes() {
	p := c.program
	for _, a := range p.attributes.all {
		if a.fixed != "" && a.setAt > 0 {
			p.fail(a.setAt, "s.%s is %s, and cannot be set: choose another name", a.name, a.fixed)
		}
	}
	for _, read := range c.reads {
		if a := p.attributes.all[read.slot]; !a.exists() {
			p.fail(read.line, "%s", p.attributes.missing(a.name))
		}
	}
	if p.attributes.all[slotW].setAt == 0 {
		p.fail(p.step.ref.(*function).line, "nothing sets s.w, so the weights would never move")
	}
}

// stateAttribute is s.name, or unset. It fills in the problem's constants when they are first read.
func (m *Machine) stateAttribute(name string) value {
	slot, ok := m.program.attributes.slots[name]
	if ok && slot >= slotL && slot <= slotC && m.state[slot].kind == kindUnset {
		m.state[slotL], m.state[slotLMax], m.state[slotC] = none, none, none
		if m.problem.Constants != nil {
			if c, known := m.problem.Constants(); known {
				m.state[slotL], m.state[slotLMax], m.state[slotC] = float(c.L), float(c.LMax), float(c.C)
			}
		}
	}
	if ok && (m.state[slot].kind != kindUnset || m.program.attributes.all[slot].isOwn()) {
		return m.state[slot]
	}
	return bind(oracles[name], state)
}

// findAttribute is x.name, or unset.
func (m *Machine) findAttribute(x value, name string) value {
	switch {
	case x.kind == kindState:
		return m.stateAttribute(name)
	case x.kind == kindProblem && name != "normal":
		return x.ref.(*facts).byName[name]
	case x.kind == kindString:
		return stringMethod(x, name)
	case x.kind == kindTable && name == "mean":
		return m.tableMean(x.ref.(*table))
	case x.kind == kindArray && name == "T":
		return m.transpose(x)
	case x.kind == kindArray && name == "shape":
		return m.shape(x.array())
	}
	return bind(methods[x.kind][name], x)
}

func (m *Machine) attribute(x value, name string) value {
	found := m.findAttribute(x, name)
	switch {
	case found.kind != kindUnset:
	case x.kind == kindProblem:
		m.missingFact(x, name)
	case x.kind == kindState && m.host == nil:
		m.fail("s.%s is not known before the run begins: here s has n, batch, alpha, L, Lmax, c and the options", name)
	case x.kind == kindState:
		m.fail("%s", m.program.attributes.missing(name))
	case x.kind == kindArray && name == "copy":
		m.fail("a vector never changes, so it needs no copy")
	case x.isNumeric() && arrayAdvice(name) != "":
		m.fail("%s has no .%s: write %s", x, name, arrayAdvice(name))
	case lacking[name] != "":
		m.fail("the language has no .%s: %s", name, lacking[name])
	default:
		m.fail("%s has no .%s%s", x, name, suggestion(".", name, slices.Collect(maps.Keys(methods[x.kind]))))
	}
	return found
}

func (m *Machine) setAttribute(x value, slot int, v value) {
	if x.kind == kindProblem {
		m.fail("p cannot change: a loss depends on the weights and the rows alone")
	}
	if x.kind != kindState {
		m.fail("cannot set .%s on %s: only s takes new attributes", m.program.attributes.all[slot].name, x)
	}
	if slot <= slotReport && (slot == slotW || v.kind != kindNone) {
		v = whole(m.unscaled(m.weightsLike(v, weightNames[slot])))
	}
	m.state[slot] = markKept(markHeld(v))
}

var weightNames = [...]string{slotW: "s.w", slotG: "s.g", slotReport: "s.report"}
