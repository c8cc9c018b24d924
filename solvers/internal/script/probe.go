package script

import (
	"slices"

	"sgdtui/solvers/internal/update"
	"sgdtui/solvers/objective"
)

// Estimate describes the s.g of the next iteration.
type Estimate struct {
	G []float64 // for the batch that the host drew; nil if the iteration leaves no g
	// Linear says that g is a constant plus the mean of the sum of the Terms over one batch of
	// the given size. With no terms, g does not depend on the draw.
	Linear bool
	Terms  []Term
	Batch  int
	By     *objective.Distribution // if the file drew the batch by weights of its own
}

// Term is Weight times a row's loss gradient: that At a point, or else the one kept in a Table.
type Term struct {
	Weight float64
	At     []float64
	Table  *update.Memory
}

// noise is the part of an array that depends on the draw. It never changes.
type noise struct {
	terms []Term
	over  *batch // nil if the dependence is not linear
}

// probe follows the draw, of rows and of random numbers, through a step.
// It follows sums and multiples of vectors exactly. Once the
// draw has reached a number, and with it perhaps a branch, nothing later is known.
type probe struct {
	leaked bool
	// lossOnly is the gradient from s.loss_and_grad, if its loss is all that has leaked.
	lossOnly *array
}

// HasEstimate reports whether the file sets s.g somewhere.
func (m *Machine) HasEstimate() bool { return m.program.attributes.all[slotG].setAt > 0 }

// Probe runs the next iteration as far as is needed to know its g, and takes it back. So its cost does
// not grow with the state. The host must be a scratch one. The result is valid until the next step
// or probe.
func (m *Machine) Probe(host Host) (Estimate, error) {
	c := m.readyProber()
	defer c.undoChanges()
	if err := c.run(host); err != nil || !c.state[slotG].given() {
		return Estimate{}, err
	}
	g := c.state[slotG].array()
	c.flush()
	e := Estimate{G: g.data}
	e.Linear = !c.probe.leaked && (g.noise == nil || g.noise.over != nil)
	if e.Linear && g.noise != nil {
		e.Terms, e.Batch, e.By = g.noise.terms, len(g.noise.over.rows), g.noise.over.by
	}
	return e, nil
}

// readyProber returns a machine that shares this one's lists and tables. Its changes to them must
// be undone before this one goes on.
func (m *Machine) readyProber() *Machine {
	if m.prober == nil {
		m.prober = m.program.newMachine(m.problem)
		m.prober.probe = &probe{}
		m.prober.copiesTables = true
	}
	c := m.prober
	c.started, c.memoryLimit, c.allocated, c.attempt = m.started, m.memoryLimit, 0, m.attempt
	*c.probe, c.drawing, c.pending = probe{}, m.drawing, c.pending[:0]
	c.recycleAfter(0)
	c.listed, c.newlyListed = nil, 0
	clear(c.replaced)
	copy(c.state, m.state)
	m.attempt++
	return c
}

// depend notes whether what is computed next depends on the draw in a way that is not followed.
func (m *Machine) depend(onDraw bool) {
	if onDraw {
		*m.probe = probe{leaked: true}
	}
}

func (p *probe) sawLoss(g *array) {
	if p.leaked {
		g = nil
	}
	*p = probe{leaked: true, lossOnly: g}
}

// settle ends the probe after the last assignment to s.g. If that was direct from s.loss_and_grad,
// the loss had no chance to affect it.
func (p *probe) settle(m *Machine, direct bool) {
	if direct && p.lossOnly != nil && m.state[slotG].ref == p.lossOnly {
		p.leaked = false
	}
	panic(halt{})
}

// maxTerms bounds the work of following a step that adds up many gradients.
const maxTerms = 8

// noiseOf is the noise of an element-wise operation's result.
func noiseOf(op opcode, x, y *noise, a, b float64) *noise {
	if op == opShift {
		op, y = opMix, nil
	}
	switch {
	case x == nil && y == nil:
		return nil
	case x == nil:
		x = &noise{over: y.over}
	case y == nil:
		y = &noise{over: x.over}
	}
	if op != opMix || x.over == nil || x.over != y.over || len(x.terms)+len(y.terms) > maxTerms {
		return &noise{}
	}
	sum := &noise{over: x.over}
	sum.add(a, x.terms)
	sum.add(b, y.terms)
	sum.terms = slices.DeleteFunc(sum.terms, func(t Term) bool { return t.Weight == 0 })
	if len(sum.terms) == 0 {
		return nil
	}
	return sum
}

func (n *noise) add(factor float64, terms []Term) {
	for _, t := range terms {
		t.Weight *= factor
		isAlike := func(other Term) bool { return t.Table == other.Table && slices.Equal(t.At, other.At) }
		if i := slices.IndexFunc(n.terms, isAlike); i >= 0 {
			n.terms[i].Weight += t.Weight
		} else {
			n.terms = append(n.terms, t)
		}
	}
}
