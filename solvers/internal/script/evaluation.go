package script

import (
	"slices"

	"sgdtui/internal/kernel"
)

// RowReader sets x to the given rows' features, row by row, and y to their targets.
type RowReader func(x, y []float64, rows []int32)

// Evaluation is a problem file's losses at one point, and their derivatives. One goroutine may use it
// at a time. Its errors are of the type [*Error].
type Evaluation struct {
	objective *Objective
	read      RowReader
	m         *Machine
	limits    usage // of the machine, for the loss itself

	w, x, y *array
	rows    []int32
	losses  *array // nil unless the last call succeeded
	kept    uint64 // arrays with a later serial serve one derivative, and are recycled before the next
	nodes   int    // of the loss itself

	forward, backward plan
	unplannable       bool
	seeds             *array // the losses' adjoint in the backward plan
	gradient          value  // its result

	byRow  rowGradients
	oneRow *Evaluation // for the rows' own gradients, where byRow cannot give them
}

// NewEvaluation is for points of so many weights. A function with no data needs no reader.
func (o *Objective) NewEvaluation(weights int, read RowReader) *Evaluation {
	m := o.newMachine(weights)
	return &Evaluation{objective: o, read: read, m: m, limits: m.usage}
}

// At returns the loss of each row at w, or the one value of a function with no data. They are valid
// until the next call. It keeps copies of w and the rows.
func (e *Evaluation) At(w []float64, rows []int32) (losses []float64, err error) {
	defer catch(&err)
	takesData := e.objective.program.TakesData
	again := e.losses != nil && (len(rows) == len(e.rows) || !takesData)
	e.rows, e.byRow.current = append(e.rows[:0], rows...), false
	if again && e.forward.ready {
		copy(e.w.data, w)
		if takesData {
			e.read(e.x.data, e.y.data, rows)
		}
		e.forward.run()
		return e.losses.data, nil
	}
	// A plan serves one number of rows, so it is written only once that has come twice.
	wanted := again && !e.unplannable
	e.m.writePlan(&e.forward, wanted, func() { e.interpret(w) })
	e.unplannable = e.unplannable || wanted && !e.forward.ready
	return e.losses.data, nil
}

func (e *Evaluation) interpret(w []float64) {
	m, program := e.m, e.objective.program
	m.recycleAfter(0)
	m.usage, m.suspect, m.stack, m.depth, m.line = e.limits, suspect{}, m.stack[:0], 0, program.loss.line
	m.graph = graph{nodes: m.nodes[:0], recording: true}
	e.losses, e.backward, e.byRow.plan = nil, plan{}, plan{}

	e.w = m.newVector(len(w), 0)
	copy(e.w.data, w)
	m.record(fromWeights, e.w).offset = 0
	m.push(whole(e.w))
	if program.TakesData {
		e.x, e.y = m.newRows(len(e.rows), e.objective.data.Features)
		e.read(e.x.data, e.y.data, e.rows)
		m.push(whole(e.x))
		m.push(whole(e.y))
	}
	for _, input := range m.stack {
		input.array().varies = true
	}
	m.push(e.objective.p)
	result := m.call(program.loss.function, 0, nil)
	m.line = m.returnedAt(program.loss.function)
	e.checkResult(result)
	e.losses = m.unscaled(m.asArray(result))
	e.kept, e.nodes, e.limits.loops = m.serial, len(m.nodes), m.loops[:0]
}

// newRows is room for X and y.
func (m *Machine) newRows(rows, features int) (x, y *array) {
	return m.newVector(rows*features, rows), m.newVector(rows, 0)
}

func (e *Evaluation) checkResult(v value) {
	m, rows := e.m, len(e.rows)
	switch {
	case !e.objective.program.TakesData:
		if !v.isNumber() {
			m.fail("loss(w, p) must return one number, not %s", v)
		}
	case v.isNumber():
		m.fail("loss must return a vector with each row's own loss, not one number: " +
			"leave out the sum or mean over the rows")
	case v.kind == kindArray && v.array().rows > 0:
		m.fail("loss must return a vector with a number for each of the %d rows, not %s: "+
			"a column A[:, 0] is a vector", rows, v)
	case v.kind != kindArray || v.array().size != rows:
		m.fail("loss must return a vector with a number for each of the %d rows, not %s", rows, m.counted(v))
	}
}

// Cost is about how many multiply-adds the last losses took, and how many bytes they keep.
func (e *Evaluation) Cost() (work, bytes int) {
	const perOperation, perNode = 30, 300
	return e.m.arithmetic + perOperation*e.m.operations + perNode*e.nodes, e.m.nodeBytes
}

// Fail is an error at the line of the loss.
func (e *Evaluation) Fail(cause string) error {
	return e.objective.program.errorAt(e.objective.program.loss.line, "%s", cause)
}

// Blame says at which line, and why, what was last worked out stopped being finite.
func (e *Evaluation) Blame(what string) (err error) {
	defer catch(&err)
	m := e.m
	m.writePlan(&e.forward, false, func() { e.interpret(slices.Clone(e.w.data)) }) // a plan notes no suspect
	at := slices.IndexFunc(m.nodes[1:], func(n *node) bool { return !allFinite(n.result.data) })
	if at >= 0 && m.suspect.line == 0 {
		m.program.fail(m.nodes[1+at].line, "%s, since a number on this line overflows", what)
	}
	m.blame(what)
	return nil
}

// ready prepares for one derivative. Its work is in proportion to the loss's own, so the limits
// matter only where that is recorded in turn.
func (e *Evaluation) ready() *Machine {
	const slack = 16
	m := e.m
	m.plan = nil
	m.recycleAfter(e.kept)
	m.nodes, m.recording, m.nodeBytes = m.nodes[:e.nodes], false, 0
	for _, n := range m.nodes {
		n.adjoint = value{} // one that failed may have left some
	}
	m.arithmetic, m.arithmeticLimit, m.memoryLimit = 0, slack*e.limits.arithmeticLimit, slack*e.limits.memoryLimit
	return m
}

// seed gives the losses their adjoint: the weights, or ones if there are none.
func (e *Evaluation) seed(weights []float64) *array {
	d := e.m.newVector(e.losses.size, 0)
	setWeights(d.data, weights)
	d.varies = true
	e.m.addAdjoint(e.losses, whole(d))
	return d
}

func setWeights(dst, weights []float64) {
	if len(weights) == 0 {
		fill(dst, 1)
	}
	copy(dst, weights)
}

// addTo adds s·d to dst. An unset d is 0.
func addTo(dst []float64, s float64, d value) {
	if d.kind == kindArray {
		kernel.AddScaled(dst, s*d.num, d.array().data)
	}
}

// AddGradient adds s times the gradient of the losses' weighted sum to dst. No weights stand for ones.
func (e *Evaluation) AddGradient(dst []float64, s float64, weights []float64) (err error) {
	defer catch(&err)
	switch {
	case e.losses.node == nil:
		return nil
	case e.backward.ready:
		setWeights(e.seeds.data, weights)
		e.backward.run()
	default:
		m := e.ready()
		m.writePlan(&e.backward, e.forward.ready, func() {
			e.seeds = e.seed(weights)
			e.gradient = m.backward(e.nodes)
		})
		if e.backward.ready {
			e.kept = m.serial
		}
	}
	addTo(dst, s, e.gradient)
	return nil
}

// AddHessianTimes adds s times that sum's Hessian, times v, to dst: the gradient of the gradient's
// product with v.
func (e *Evaluation) AddHessianTimes(dst []float64, s float64, weights, v []float64) (err error) {
	defer catch(&err)
	m := e.ready()
	if e.losses.node == nil {
		return nil
	}
	e.seed(weights)
	m.recording = true
	g := m.backward(e.nodes)
	m.recording = false
	if g.kind == kindArray && g.array().node != nil {
		copy(m.ownAdjoint(g.array()).data, v)
		addTo(dst, s*g.num, m.backward(len(m.nodes)))
	}
	return nil
}

// AddRowGradient adds s times the gradient of the i-th loss alone to dst.
func (e *Evaluation) AddRowGradient(dst []float64, s float64, i int) (err error) {
	if e.losses.size == 1 {
		return e.AddGradient(dst, s, nil)
	}
	defer catch(&err)
	if !e.byRow.current {
		e.findFactors()
	}
	if !e.byRow.entangled {
		e.addFactors(dst, s, i)
		return nil
	}
	if e.oneRow == nil {
		e.oneRow = e.objective.NewEvaluation(e.w.size, e.read)
	}
	_, err = e.oneRow.At(e.w.data, e.rows[i:i+1])
	check(err)
	return e.oneRow.AddGradient(dst, s, nil)
}

// BlameSlope says at which line the gradient stops being finite.
func (e *Evaluation) BlameSlope(what string) (err error) {
	defer catch(&err)
	m := e.ready()
	e.seed(nil)
	for i := e.nodes - 1; i > 0; i-- {
		n := m.nodes[i]
		if d := n.take(); d.kind != kindUnset {
			m.passBack(n, d)
		}
		if slices.ContainsFunc(n.inputs, hasInfiniteAdjoint) {
			break
		}
	}
	m.fail("%s, since the slope on this line is infinite, as that of sqrt(x) is at 0", what)
	return nil
}

func hasInfiniteAdjoint(a *array) bool {
	return a.node != nil && a.node.adjoint.kind == kindArray && !allFinite(a.node.adjoint.array().data)
}
