package script

import (
	"context"
	"slices"

	"sgdtui/solvers/internal/update"
)

// Machine is one run of a program. One goroutine may step it at a time.
type Machine struct {
	program *Program
	problem Lane
	state   []value // the attributes of s, by slot
	started bool
	copied  int // the bytes of state that it had when it was cloned
	heap
	usage

	// What it takes to undo the present step.
	attempt      uint64
	before       []value
	journal      []change
	replaced     map[*table]table
	copiesTables bool // before it changes them, since the last step took long enough to afford that

	host         Host
	cancellation context.Context // the host's, even after its Commit
	stack        []value
	frame        frame
	depth        int
	line         int32
	result       value // of the return statement that is running
	everyRow     *batch
	drawing      drawing
	curvature    curvature
	unpacked     list // see lossAndGradUnpacked

	lastReturn int32          // the line of the last return statement
	seeded     func() float64 // the random numbers of a problem's start

	plan   *plan    // that is being written
	prober *Machine // which takes its probes
	probe  *probe
	trace  *tracer
}

func (p *Program) newMachine(problem Lane) *Machine {
	m := &Machine{program: p, problem: problem, state: make([]value, len(p.attributes.all))}
	m.attempt, m.replaced, m.dim = 1, map[*table]table{}, problem.Dim
	m.setLimits(0)
	m.reset()
	return m
}

// Start begins a run at a copy of w. The file's own start runs in the first step. It fails if one
// of the file's automatic options or hints does.
func (p *Program) Start(lane Lane, w []float64) (_ *Machine, err error) {
	defer catch(&err)
	settings := p.onLane(lane)
	m := p.newMachine(lane)
	m.state[slotW], m.state[slotN] = m.copyOf(w), settings.state[slotN]
	for _, o := range p.Options {
		m.state[o.slot] = settings.optionValue(o)
	}
	m.setLimits(settings.checkHints())
	return m, nil
}

func (m *Machine) copyOf(entries []float64) value {
	return whole(&array{data: slices.Clone(entries), size: len(entries), held: true})
}

// Adopt gives the machine the state of a run that is under way, in place of the file's start. The
// values are ints, float64s, []float64s, tables and []anys of those. It does not change them.
func (m *Machine) Adopt(attributes map[string]any) {
	m.started = true
	for name, given := range attributes {
		if slot, ok := m.program.attributes.slots[name]; ok {
			m.state[slot] = m.adopted(given)
		}
	}
}

func (m *Machine) adopted(given any) value {
	switch given := given.(type) {
	case int:
		return integer(given)
	case float64:
		return float(given)
	case []float64:
		return m.copyOf(given)
	case *update.Memory:
		return value{kind: kindTable, ref: &table{Memory: given, borrowed: true}}
	case []any:
		l := &list{}
		for _, item := range given {
			l.items = append(l.items, m.adopted(item))
		}
		return value{kind: kindList, ref: l}
	}
	return value{}
}

func (m *Machine) push(v value) { m.stack = append(m.stack, v) }

func (m *Machine) pop() (v value) {
	last := len(m.stack) - 1
	v, m.stack = m.stack[last], m.stack[:last]
	return v
}

// Step does one iteration. If it fails, with an [*Error] or the host's error, the weights are as
// they were. So is all other state, unless the step had called the host's Commit or spoilt the weights.
func (m *Machine) Step(host Host) error {
	m.before = append(m.before[:0], m.state...)
	allocated := m.allocated
	err := m.run(host)
	if err != nil {
		copy(m.state, m.before)
		m.undoChanges()
		m.allocated, m.pending = allocated, m.pending[:0]
	}
	if len(m.replaced) > 0 {
		clear(m.replaced)
	}
	const workPerByte = 16 // of a step, beside which a copy of a table costs little
	m.copiesTables = m.arithmetic > workPerByte*m.tableBytes()+arithmeticPerPause
	if err == nil {
		err = m.checkWeights()
	}
	m.sweep(0, nil, m.state)
	m.sweepLists(m.state)
	return err
}

func (m *Machine) run(host Host) (err error) {
	defer catch(&err)
	m.attempt++
	m.reset()
	m.host, m.stack, m.depth, m.journal = host, m.stack[:0], 0, m.journal[:0]
	m.cancellation, m.curvature = host.Context(), curvature{}
	m.state[slotAlpha] = float(host.Alpha())
	m.state[slotK] = integer(int(host.K()))
	m.state[slotBatch] = integer(host.BatchSize())
	if !m.started && m.program.start.given() {
		m.apply(m.program.start, state)
	}
	m.apply(m.program.step, state)
	m.started = true
	return nil
}

// willRefresh must precede a change to the table. A table is too large to save at every step, so a
// quick step gives up its chance of being cancelled instead.
func (m *Machine) willRefresh(t *table) {
	switch {
	case t.born == m.attempt && !t.borrowed:
	case t.borrowed || m.copiesTables:
		m.saveTable(t)
		t.Memory, t.borrowed, t.born = t.Clone(), false, m.attempt
	default:
		m.host.Commit()
	}
}

func (m *Machine) saveTable(t *table) {
	if _, saved := m.replaced[t]; !saved {
		m.replaced[t] = *t
	}
}

// Weights are s.report if that is set, or else s.w. They are valid until the next step.
func (m *Machine) Weights() []float64 {
	if report := m.state[slotReport]; report.given() {
		return report.array().data
	}
	return m.state[slotW].array().data
}

// Clone returns a machine that goes on exactly as this one would. The two share their vectors.
func (m *Machine) Clone() *Machine {
	m.disown()
	return m.fork(false)
}

// Bytes is the size of the state that a clone began with. Clones are what a race stores.
func (m *Machine) Bytes() int64 { return int64(m.copied) }

// fork copies the machine's lists. A fork that borrows copies a table only to change it, and is
// valid until this machine's next step.
func (m *Machine) fork(borrow bool) *Machine {
	c := m.program.newMachine(m.problem)
	c.started, c.allocated, c.memoryLimit, c.suspect = m.started, m.allocated, m.memoryLimit, m.suspect
	c.drawing = m.drawing
	copies := map[any]any{}
	var lists []*list
	copyList := func(l *list) *list {
		lists = append(lists, &list{items: slices.Clone(l.items), grownAt: l.grownAt})
		return lists[len(lists)-1]
	}
	walk(m.state, func(v value) {
		c.copied += m.bytes(v)
		if l := contents(v); l != nil && l.frozen || l == nil && v.kind != kindTable {
			return
		}
		switch original := v.ref.(type) {
		case *list:
			copies[original] = copyList(original)
		case *function:
			copies[original] = &function{original.code, copyList(original.captured)}
		case *builtin:
			bound := *original
			bound.receiver, copies[original] = copyList(original.receiver), &bound
		case *table:
			if borrow {
				copies[original] = &table{Memory: original.Memory, borrowed: true}
			} else {
				copies[original] = &table{Memory: original.Clone()}
			}
		}
	})
	copy(c.state, m.state)
	for _, l := range append(lists, &list{items: c.state}) {
		for i, v := range l.items {
			if v.kind > kindString && copies[v.ref] != nil {
				l.items[i].ref = copies[v.ref]
			}
		}
	}
	return c
}
