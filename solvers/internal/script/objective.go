package script

import (
	"maps"
	"math"
	"slices"

	"sgdtui/internal/kernel/number"

	"go.starlark.net/syntax"
)

// LoadProblem compiles a problem file and runs its top level. Its error is an [*Error].
func LoadProblem(name, source string) (_ *Program, err error) {
	defer catch(&err)
	p := &Program{Name: name, attributes: newAttributes(), isProblem: true}
	file := p.parse(source)
	p.runTop(newCompiler(p, file), file).declareProblem(file)
	return p, nil
}

func (m *Machine) declareProblem(file *syntax.File) {
	p := m.program
	p.Summary, p.ReadsClasses = docstring(file), spells(file, "classes")
	for name, v := range m.globals(file) {
		switch name {
		case "start":
			if parameters(v) != 1 {
				m.fail("start must be a function of the problem: def start(p):")
			}
			p.start = v
		case "loss":
			p.TakesData = parameters(v) == 4
			if !p.TakesData && parameters(v) != 2 {
				m.fail("loss must be def loss(w, X, y, p): for rows of data, or def loss(w, p): for a plain function")
			}
			p.loss = declared{v, m.line}
		case "least":
			p.least = declared{v, m.line}
		case "paper":
			p.Paper = printable(m.word(v, name))
		case "options":
			m.eachEntry(v, name, m.declareProblemOption)
		case "hints":
			m.eachEntry(v, name, m.declareProblemHint)
		case "step":
			p.step = v
		}
	}
	switch {
	case !p.loss.function.given() && p.step.kind == kindFunction:
		p.fail(1, "this is a method file, which goes after -m: a problem file has a function loss")
	case !p.loss.function.given():
		p.fail(1, "a problem file needs a function loss(w, X, y, p), or loss(w, p) if it has no data")
	case !p.start.given():
		p.fail(1, "a problem file needs a function start(p), which returns the first weights")
	}
}

// parameters is how many a function has, or 0 for any other value.
func parameters(v value) int {
	if f, ok := v.ref.(*function); ok {
		return f.positional
	}
	return 0
}

func (m *Machine) declareProblemOption(name string, v value) {
	o := m.namedOption(name, v)
	if o.rule.function.given() {
		m.fail("the default of a problem's option cannot be a function")
	}
	m.checkOption(&o, slices.Contains(problemFacts, name))
	m.program.Options = append(m.program.Options, &o)
}

func (m *Machine) declareProblemHint(name string, v value) {
	switch name {
	case "noise":
		m.program.Noise = m.number(v, "the hint noise")
		if !(v.num >= 0) || math.IsInf(v.num, 1) {
			m.fail("the hint noise must be a number from 0 up")
		}
	case "scale_target":
		m.program.ScalesTarget = m.truth(v)
	default:
		m.fail("there is no hint %q: a problem's hints are noise and scale_target", name)
	}
}

// problemFacts are what every p has.
var problemFacts = []string{"n", "features", "classes", "normal"}

// Data is the size of a problem's training rows. A function with no data has only Samples.
type Data struct{ Samples, Features, Classes int }

// Objective is a problem file with values for its options. It never changes.
type Objective struct {
	program *Program
	data    Data
	p       value
}

// facts are the attributes of p.
type facts struct{ byName map[string]value }

// Objective gives the file its data's size, and the text of each option.
func (p *Program) Objective(data Data, option func(name string) string) *Objective {
	known := map[string]value{
		"n": integer(data.Samples), "features": integer(data.Features), "classes": integer(data.Classes),
	}
	for _, o := range p.Options {
		known[o.Name] = o.read(option(o.Name))
	}
	return &Objective{p, data, value{kind: kindProblem, ref: &facts{known}}}
}

func (m *Machine) missingFact(p value, name string) {
	known := append(slices.Collect(maps.Keys(p.ref.(*facts).byName)), "normal")
	advice := suggestion("p.", name, known)
	if advice == "" {
		advice = ": p has n, features, classes and the file's options"
	}
	m.fail("p.%s is not defined%s", name, advice)
}

// newMachine has the limits of a method's iteration. No vector is as long as its dim, so none waits
// on the tape.
func (o *Objective) newMachine(weights int) *Machine {
	m := o.program.newMachine(Lane{Samples: o.data.Samples, Dim: weights})
	m.dim = 0
	return m
}

// Start runs the file's start, whose p.normal draws from the given uniform numbers.
func (o *Objective) Start(random func() float64) (w []float64, err error) {
	defer catch(&err)
	m := o.newMachine(mostWeights / baseVectors)
	m.seeded = random
	v := m.apply(o.program.start, o.p)
	m.line = m.returnedAt(o.program.start)
	if v.isSequence() {
		v = m.vector(v)
	}
	switch {
	case v.kind != kindArray || v.array().rows > 0:
		m.fail("start must return a vector, such as zeros(3) or vector([1, 2]), not %s", v)
	case v.array().size > mostWeights:
		m.fail("a problem may have %d weights at most, not %d", int(mostWeights), v.array().size)
	}
	w = m.entries(m.unscaled(v))
	if !allFinite(w) {
		m.blame("the starting weights are not finite")
	}
	return slices.Clone(w), nil
}

// returnedAt is the line at which f, which has just been called, ended.
func (m *Machine) returnedAt(f value) int32 {
	if code := f.ref.(*function); m.lastReturn < code.line || m.lastReturn > code.lastLine {
		return code.lastLine
	}
	return m.lastReturn
}

func (m *Machine) problemNormal(args []value) value {
	if m.seeded == nil {
		m.fail("p.normal can only be called from start, since a loss must be the same each time")
	}
	z := m.newVector(m.readShape(args[1], 0))
	m.drawNormal(z.data, m.seeded)
	return whole(z)
}

// Least is the value that the file states as its least, or NaN.
func (o *Objective) Least() (_ float64, err error) {
	defer catch(&err)
	m, least := o.newMachine(0), o.program.least
	v := least.function
	m.line = least.line
	if v.kind == kindFunction {
		v = m.apply(v, o.p)
	}
	if !v.given() {
		return math.NaN(), nil
	}
	if x := m.number(v, "least"); !number.IsFinite(x) {
		m.fail("least must be a finite number, not %v", x)
	}
	return v.num, nil
}
