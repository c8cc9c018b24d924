package script

import (
	"iter"
	"math"
	"strconv"
	"strings"

	"go.starlark.net/resolve"
	"go.starlark.net/syntax"
)

// declared is a function that the file gives the engine, with the line to blame for its result.
type declared struct {
	function value
	line     int32
}

// A hint past these would make the trials endless, or overflow a count of bytes.
const mostEpochs, mostVectors = 100, 1e8

var hintNames = []string{"guess", "keep", "safe", "epochs", "stale", "evals", "vectors"}

// globals yields those that the top level has set, each with the machine at its line.
func (m *Machine) globals(file *syntax.File) iter.Seq2[string, value] {
	return func(yield func(string, value) bool) {
		for i, global := range file.Module.(*resolve.Module).Globals {
			v := m.program.globals[i]
			m.line = global.First.NamePos.Line
			if v.kind != kindUnset && !yield(global.First.Name, v) {
				return
			}
		}
	}
}

// declare reads what a method file says of itself.
func (m *Machine) declare(file *syntax.File) {
	p := m.program
	p.Summary = docstring(file)
	for name, v := range m.globals(file) {
		switch name {
		case "start":
			p.start = m.entryPoint(v, name)
		case "step":
			p.step = m.entryPoint(v, name)
		case "loss":
			p.loss.function = v
		case "paper":
			p.Paper = printable(m.word(v, name))
		case "cost":
			p.Cost = printable(m.word(v, name))
		case "family":
			p.Family = printable(m.word(v, name))
		case "rank":
			p.Rank = int(v.num) // any other use of so common a name is harmless
		case "prox":
			p.NeedsPenalty = v == text("required")
			if !p.NeedsPenalty && v.kind != kindBool {
				m.fail(`prox must be True, False or "required", not %s`, v)
			}
			p.Prox = m.truth(v)
		case "options":
			m.eachEntry(v, name, m.declareOption)
		case "hints":
			m.eachEntry(v, name, m.declareHint)
		}
	}
	if !p.step.given() && p.loss.function.kind == kindFunction {
		p.fail(1, "this is a problem file, which goes after --problem: a method file has a function step(s)")
	}
	if !p.step.given() {
		p.fail(1, "the file needs a function step(s), which does one iteration")
	}
}

// docstring is the first paragraph of the file's.
func docstring(file *syntax.File) string {
	if len(file.Stmts) == 0 {
		return ""
	}
	if first, ok := file.Stmts[0].(*syntax.ExprStmt); ok {
		if literal, ok := first.X.(*syntax.Literal); ok && literal.Token == syntax.STRING {
			paragraph, _, _ := strings.Cut(strings.TrimSpace(literal.Value.(string)), "\n\n")
			return printable(paragraph)
		}
	}
	return ""
}

func (m *Machine) entryPoint(v value, name string) value {
	if f, ok := v.ref.(*function); !ok || f.positional == 0 {
		m.fail("%s must be a function of the state: def %[1]s(s):", name)
	}
	return v
}

func (m *Machine) eachEntry(dict value, what string, declare func(name string, v value)) {
	if dict.kind != kindDict {
		m.fail(`%s must be a dict, as in {"name": 0.9}, not %s`, what, dict)
	}
	line := m.line
	for items := dict.list().items; len(items) > 0; items = items[2:] {
		m.line = line
		declare(m.word(items[0], "a name in "+what), items[1])
	}
}

func (m *Machine) declareHint(name string, v value) {
	p, what := m.program, "the hint "+name
	switch name {
	case "guess":
		p.Guess = m.number(v, what)
	case "epochs":
		p.Epochs = min(max(m.count(v, what), 0), mostEpochs)
	case "keep":
		p.Keep = m.truth(v)
	case "stale":
		p.Stale = m.truth(v)
	case "safe":
		p.safe = m.newDeclared(v, what)
	case "evals":
		p.evals = m.newDeclared(v, what)
	case "vectors":
		p.vectors = m.newDeclared(v, what)
	default:
		m.fail("there is no hint %q: choose from %s", name, strings.Join(hintNames, ", "))
	}
}

func (m *Machine) newDeclared(v value, what string) declared {
	f, ok := v.ref.(*function)
	if !ok {
		m.fail("%s must be a function, not %s", what, v)
	}
	return declared{v, f.line}
}

// onLane returns a machine whose s has the lane's settings, and no weights. Automatic options
// that cannot be worked out yet are left unset.
func (p *Program) onLane(lane Lane) *Machine {
	m := p.newMachine(lane)
	m.state[slotN], m.state[slotBatch] = integer(lane.Samples), integer(lane.Batch)
	if step, err := strconv.ParseFloat(lane.Option("step"), 64); err == nil {
		m.state[slotAlpha] = float(step)
	}
	ofTheRun := map[string]value{"iterations": float(lane.Iterations), "schedule": text(lane.Option("schedule"))}
	for name, v := range ofTheRun {
		if slot, ok := p.attributes.slots[name]; ok {
			m.state[slot] = v
		}
	}
	for _, o := range p.Options {
		m.state[o.slot] = o.read(lane.Option(o.Name))
	}
	for _, o := range p.Options {
		orNaN(func() float64 { return m.optionValue(o).num })
	}
	return m
}

// orNaN is the result of f, or NaN if it fails. [Program.Start] reports such a failure.
func orNaN(f func() float64) (x float64) {
	x = math.NaN()
	defer catch(new(error))
	return f()
}

// evaluate calls the function, whose result must be a number. It gives NaN if the file has none.
func (m *Machine) evaluate(r declared, args ...value) value {
	if !r.function.given() {
		return float(math.NaN())
	}
	m.reset()
	m.operationLimit, m.arithmeticLimit = ruleOperations, ruleArithmetic
	m.stack, m.depth, m.line = append(m.stack[:0], args...), 0, r.line
	result := m.call(r.function, 0, nil)
	m.number(result, "the result")
	return result
}

// checkHints runs every hint that is a function, and returns the number of vectors declared.
func (m *Machine) checkHints() (vectors int) {
	m.evaluate(m.program.safe, float(2), float(1))
	m.evaluate(m.program.evals, state)
	return vectorCount(m.evaluate(m.program.vectors, state).num)
}

func vectorCount(x float64) int {
	if !(x > 0) {
		return 0
	}
	return int(min(x, mostVectors))
}

// Automatic returns the values of the file's own options, NaN where one cannot be worked out.
func (p *Program) Automatic(lane Lane) []float64 {
	m, values := p.onLane(lane), make([]float64, len(p.Options))
	for i, o := range p.Options {
		values[i] = orNaN(func() float64 { return m.optionValue(o).num })
	}
	return values
}

// SafeStep is the step that the file's theory gives for a batch's smoothness, and the part of
// that which sampling adds. It is NaN if there is none.
func (p *Program) SafeStep(smoothness, noise float64) float64 {
	m := p.newMachine(Lane{})
	return orNaN(func() float64 { return m.evaluate(p.safe, float(smoothness), float(noise)).num })
}

// Evals is an iteration's mean charge as the file declares it, or NaN.
func (p *Program) Evals(lane Lane) float64 { return p.hint(p.evals, lane) }

// Vectors is how many vectors the file declares that it keeps.
func (p *Program) Vectors(lane Lane) int { return vectorCount(p.hint(p.vectors, lane)) }

func (p *Program) hint(r declared, lane Lane) float64 {
	if !r.function.given() {
		return math.NaN()
	}
	return orNaN(func() float64 { return p.onLane(lane).evaluate(r, state).num })
}
