package script

import (
	"go.starlark.net/resolve"
	"go.starlark.net/syntax"
)

// Program is a loaded method file or problem file. It never changes, so any number of machines may share it.
type Program struct {
	Name, Summary, Paper string
	Options              []*Option // its own

	// Of a method file.
	Cost, Family       string
	Rank               int
	Prox, NeedsPenalty bool
	Defaults           []*Option // for the common options, such as the step
	KeepsTable         bool      // it calls s.table somewhere
	Logs               []string  // the names that it gives s.log
	ReadsAlpha         bool      // it reads s.alpha somewhere

	// Its hints for the automatic step.
	Guess                float64
	Epochs               int
	Stale, Keep          bool
	safe, evals, vectors declared

	// Of a problem file.
	TakesData    bool    // its loss is of rows, and no plain function
	ReadsClasses bool    // it asks for p.classes
	ScalesTarget bool    // its hint that a regression's target may be standardised
	Noise        float64 // its hint for a function's noise
	loss, least  declared

	isProblem   bool
	globals     []value
	start, step value
	attributes  attributes
	logSlots    []int
}

// Load compiles a method file and runs its top level. Its error is an [*Error].
func Load(name, source string) (_ *Program, err error) {
	defer catch(&err)
	p := &Program{Name: name, attributes: newAttributes()}
	file := p.parse(source)
	c := newCompiler(p, file)
	top := p.runTop(c, file)
	top.declare(file)
	c.checkAttributes()
	p.findLogs(file)
	_, p.KeepsTable = p.attributes.slots["table"]
	p.ReadsAlpha = spells(file, "alpha")
	return p, nil
}

// runTop runs the top level, and freezes what it made.
func (p *Program) runTop(c *compiler, file *syntax.File) *Machine {
	module := file.Module.(*resolve.Module)
	p.globals = make([]value, len(module.Globals))
	top := &function{code: c.code("the top level", nil, file.Stmts, module.Locals)}

	m := p.newMachine(Lane{})
	m.arithmeticLimit = topArithmetic
	m.invoke(top, 0, nil)
	walk(p.globals, func(v value) {
		if l := contents(v); l != nil {
			l.frozen = true
		}
		if v.kind == kindDict {
			m.lookUp(v.list(), none) // builds the index now, while nobody shares it
		}
	})
	return m
}

// spells reports whether the word follows a dot, or is a string that getattr might be given.
func spells(file *syntax.File, word string) (found bool) {
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.DotExpr:
			found = found || node.Name.Name == word
		case *syntax.Literal:
			found = found || node.Value == word
		}
		return !found
	})
	return found
}
