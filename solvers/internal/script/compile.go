package script

import (
	"go.starlark.net/resolve"
	"go.starlark.net/syntax"
)

// flow says where a statement passes control.
type flow uint8

const (
	onward flow = iota
	broke
	continued
	returned
)

type (
	expression func(m *Machine) value
	statement  func(m *Machine) flow
	target     func(m *Machine, v value)
)

// block is a run of statements.
type block []struct {
	line int32
	run  statement
}

func (b block) run(m *Machine) flow {
	for i := range b {
		m.line = b[i].line
		if m.trace != nil {
			m.trace.enter(m.line)
		}
		if next := b[i].run(m); next != onward {
			return next
		}
	}
	return onward
}

// compiler turns a resolved tree into closures.
type compiler struct {
	program *Program
	nodes   int // compiled so far: the measure of a loop's or a function's work
	depth   int

	entries  map[*syntax.DefStmt]bool  // start and step
	states   map[*resolve.Binding]bool // their parameters
	reads    []attributeRead           // from those parameters
	unpacked syntax.Expr               // a call of loss_and_grad whose result is taken apart at once
	gHidden  bool                      // s.g may be set inside a call
	gFollows bool                      // s.g may be set again after the present statement
}

type attributeRead struct {
	slot int
	line int32
}

func newCompiler(p *Program, file *syntax.File) *compiler {
	c := &compiler{program: p, entries: map[*syntax.DefStmt]bool{}, states: map[*resolve.Binding]bool{}, gFollows: true}
	isEntry := func(name *syntax.Ident) bool {
		binding, ok := name.Binding.(*resolve.Binding)
		return ok && !p.isProblem && binding.Scope == resolve.Global && (name.Name == "start" || name.Name == "step")
	}
	for _, stmt := range file.Stmts {
		if def, ok := stmt.(*syntax.DefStmt); ok && isEntry(def.Name) && len(def.Params) > 0 {
			c.entries[def], c.states[def.Function.(*resolve.Function).Locals[0]] = true, true
		}
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.DefStmt:
			c.gHidden = c.gHidden || !c.entries[node] && setsG(node)
		case *syntax.Ident:
			c.gHidden = c.gHidden || isEntry(node) && node.Binding.(*resolve.Binding).First != node
		}
		return true
	})
	return c
}

// setsG reports whether an assignment within the node may be to s.g.
func setsG(within syntax.Node) (found bool) {
	isG := func(node syntax.Node) bool {
		dot, ok := node.(*syntax.DotExpr)
		found = found || ok && dot.Name.Name == "g"
		return !found
	}
	syntax.Walk(within, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.AssignStmt:
			syntax.Walk(node.LHS, isG)
		case *syntax.ForStmt:
			syntax.Walk(node.Vars, isG)
		case *syntax.ForClause:
			syntax.Walk(node.Vars, isG)
		}
		return !found
	})
	return found
}

func lineOf(node syntax.Node) int32 {
	if made, ok := node.(*syntax.ReturnStmt); ok && !made.Return.IsValid() {
		node = made.Result // a lambda's return statement is not in the text
	}
	return syntax.Start(node).Line
}

// descend counts a node, and returns the function that leaves it.
func (c *compiler) descend(node syntax.Node) func() {
	c.nodes++
	c.depth++
	if c.depth > maxNesting {
		c.program.fail(lineOf(node), "this is nested more than %d deep", maxNesting)
	}
	return func() { c.depth-- }
}

func (c *compiler) block(stmts []syntax.Stmt) block {
	compiled, outer := make(block, len(stmts)), c.gFollows
	lastG := len(stmts) - 1
	for lastG >= 0 && !setsG(stmts[lastG]) {
		lastG--
	}
	for i, stmt := range stmts {
		c.gFollows = outer || i < lastG
		compiled[i].line, compiled[i].run = lineOf(stmt), c.statement(stmt)
	}
	c.gFollows = outer
	return compiled
}

func (c *compiler) statement(stmt syntax.Stmt) statement {
	defer c.descend(stmt)()
	line := lineOf(stmt)
	switch stmt := stmt.(type) {
	case *syntax.AssignStmt:
		return c.assignment(stmt)
	case *syntax.ExprStmt:
		return c.expressionStatement(stmt)
	case *syntax.IfStmt:
		test, yes, no := c.condition(stmt.Cond), c.block(stmt.True), c.block(stmt.False)
		return func(m *Machine) flow {
			if test(m) {
				return yes.run(m)
			}
			return no.run(m)
		}
	case *syntax.WhileStmt:
		return c.while(stmt)
	case *syntax.ForStmt:
		return c.forLoop(stmt)
	case *syntax.BranchStmt:
		next := map[syntax.Token]flow{syntax.BREAK: broke, syntax.CONTINUE: continued}[stmt.Token]
		return func(*Machine) flow { return next }
	case *syntax.ReturnStmt:
		result := c.optional(stmt.Result)
		return func(m *Machine) flow {
			m.result = result(m)
			m.lastReturn = line
			if m.trace != nil && stmt.Result != nil {
				m.note(line, "", m.result)
			}
			return returned
		}
	case *syntax.DefStmt:
		outer := c.gFollows
		c.gFollows = c.gHidden || !c.entries[stmt] || stmt.Name.Name != "step"
		made, name := c.function(stmt.Function.(*resolve.Function)), c.variable(stmt.Name)
		c.gFollows = outer
		return func(m *Machine) flow {
			name(m, made(m))
			return onward
		}
	}
	c.program.fail(line, "a file cannot load another: it must stand alone")
	return nil
}

func (c *compiler) expressionStatement(stmt *syntax.ExprStmt) statement {
	// A long formula that goes on in a new line without brackets would silently lose that line.
	if sign, ok := leftmost(stmt.X).(*syntax.UnaryExpr); ok && (sign.Op == syntax.PLUS || sign.Op == syntax.MINUS) {
		c.program.fail(lineOf(stmt),
			"this line's value is never used: to continue the line above, put brackets round the whole formula")
	}
	run := c.expression(stmt.X)
	return func(m *Machine) flow {
		run(m)
		return onward
	}
}

func leftmost(e syntax.Expr) syntax.Expr {
	for {
		binary, ok := e.(*syntax.BinaryExpr)
		if !ok {
			return e
		}
		e = binary.X
	}
}

func (c *compiler) condition(e syntax.Expr) func(m *Machine) bool {
	test, line := c.expression(e), lineOf(e)
	return func(m *Machine) bool {
		holds := m.truth(test(m))
		if m.trace != nil {
			m.note(line, "", boolean(holds))
		}
		return holds
	}
}

func (c *compiler) loopBody(stmts []syntax.Stmt) block {
	outer := c.gFollows
	c.gFollows = true
	defer func() { c.gFollows = outer }()
	return c.block(stmts)
}

func (c *compiler) while(stmt *syntax.WhileStmt) statement {
	before, line := c.nodes, lineOf(stmt)
	test, body := c.condition(stmt.Cond), c.loopBody(stmt.Body)
	work := c.nodes - before
	return func(m *Machine) flow { return m.loop(line, work, body, func(int) bool { return test(m) }) }
}

func (c *compiler) forLoop(stmt *syntax.ForStmt) statement {
	over := c.expression(stmt.X)
	before, line := c.nodes, lineOf(stmt)
	name, body := c.target(stmt.Vars), c.loopBody(stmt.Body)
	work := c.nodes - before
	return func(m *Machine) flow {
		items := markHeld(over(m))
		count := m.sequenceLength(items)
		m.push(items)
		next := m.loop(line, work, body, func(i int) bool {
			if m.length(items) != count {
				m.fail("%s cannot grow or shrink while a loop goes through it", items)
			}
			if i < count {
				name(m, m.item(items, i))
			}
			return i < count
		})
		m.pop()
		return next
	}
}

// loop runs the body for as long as advance allows, and recycles the vectors of each turn.
func (m *Machine) loop(line int32, work int, body block, advance func(turn int) bool) flow {
	depth, next := len(m.loops), onward
	m.loops = append(m.loops, activeLoop{line: line})
	for turn := 0; advance(turn); turn++ {
		next = body.run(m)
		if next == broke || next == returned {
			break
		}
		m.line, m.loops[depth].turns = line, turn+1
		m.operate(work)
		m.sweep(m.frame.born, m.stack[m.frame.base:], m.state)
	}
	m.loops = m.loops[:depth]
	if next == returned {
		return returned
	}
	return onward
}
