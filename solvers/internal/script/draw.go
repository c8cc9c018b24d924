package script

import "sgdtui/solvers/objective"

// drawing is the distribution that the file last drew by, with the vector that it was made from.
type drawing struct {
	sizes value
	by    *objective.Distribution
}

func (m *Machine) sample(args []value) value {
	size := int(m.state[slotBatch].num)
	if args[1].given() {
		size = m.count(args[1], "a batch's size")
		if size < 1 {
			m.fail("a batch needs at least one row, not %d", size)
		}
	}
	by := m.distribution(args[2])
	if size >= m.problem.Samples {
		return value{kind: kindBatch, ref: m.wholeSet()}
	}
	m.reserve(objectBytes + 4*size)
	m.rowsDrawn += size
	if limit := baseRows + rowsPerRow*m.problem.Samples; m.rowsDrawn > limit {
		m.overwork(limit, "rows drawn")
	}
	var drawn objective.Batch
	if by != nil {
		drawn = m.host.SampleBy(by, size)
	} else {
		drawn = m.host.Sample(size)
	}
	b := m.newBatch(m.draws, drawn)
	b.drawn, b.by = m.probe != nil, by
	m.draws++
	return value{kind: kindBatch, ref: b}
}

// distribution draws rows in proportion to a vector's entries. It is nil if there is no vector.
func (m *Machine) distribution(sizes value) *objective.Distribution {
	if !sizes.given() {
		return nil
	}
	if sizes.kind != kindArray || sizes.array().rows > 0 || sizes.array().size != m.problem.Samples {
		m.fail("p must be a vector of %d, with a weight for each row, not %s", m.problem.Samples, m.counted(sizes))
	}
	if sizes != m.drawing.sizes {
		const perRow = 20
		m.work(perRow * m.problem.Samples)
		by, err := objective.NewDistribution(m.entries(m.unscaled(markHeld(sizes))))
		if err != nil {
			m.fail("cannot draw by p: %v", err)
		}
		m.giveUp(sizes.array()) // so that no other vector takes its place
		m.drawing = drawing{sizes, by}
	}
	return m.drawing.by
}

func (m *Machine) wholeSet() *batch {
	if m.everyRow == nil {
		m.everyRow = &batch{rows: m.host.All().Rows}
	}
	return m.everyRow
}

// lookInto precedes showing a file which rows a batch has. What it does with them is beyond any
// weights, so that is refused where the file does not know that they were drawn unevenly.
func (m *Machine) lookInto(b *batch, what string) {
	if b.weights != nil && b.by == nil {
		m.fail("%s would lose the weights of sampling=importance, and be biased: give this lane another sampling, "+
			"or use s.grad on slices such as batch[j:j + 1]", what)
	}
	m.depend(b.drawn)
}

// rows reads a batch argument, and counts the work of one pass over it.
func (m *Machine) rows(v value) (b *batch) {
	switch v.kind {
	case kindUnset, kindNone:
		b = m.wholeSet()
	case kindBatch:
		b = v.ref.(*batch)
	case kindList, kindTuple, kindRange:
		if m.host.SamplesByImportance() { // a long row would then take a step that is meant for it weighed down
			m.fail("a list of row numbers has no weights, " +
				"and the step and s.Lmax of sampling=importance rely on them: " +
				"draw with s.sample(), or give this lane another sampling")
		}
		m.reserve(4 * m.length(v))
		b = &batch{rows: make([]int32, m.length(v))}
		for i := range b.rows {
			row := m.count(m.item(v, i), "a row's number")
			if row < 0 || row >= m.problem.Samples {
				m.fail("there is no row %d: they run from 0 to %d", row, m.problem.Samples-1)
			}
			b.rows[i] = int32(row)
		}
	default:
		m.fail("the batch must come from s.sample() or be a list of row numbers, not %s", v)
	}
	if len(b.rows) == 0 {
		m.fail("the batch is empty")
	}
	m.work(len(b.rows) * m.problem.RowCost)
	return b
}

// readRows is s.rows.
func (m *Machine) readRows(args []value) value {
	b, features := m.rows(args[1]), m.host.Inputs()
	if features == 0 {
		m.fail("this problem has no rows of data for s.rows to give")
	}
	m.lookInto(b, "s.rows")
	x, y := m.newRows(len(b.rows), features)
	m.host.ReadRows(x.data, y.data, b.rows)
	return m.collection(kindTuple, whole(x), whole(y))
}

func (m *Machine) factors(args []value) value {
	w, b, shapes := m.point(args[1]), m.rows(args[2]), m.host.FactorShapes()
	if shapes == nil {
		m.fail("this problem has no fully connected layers for s.factors to give")
	}
	m.depend(b.drawn)
	m.trace.sawGradient(w.data, b != m.everyRow)
	made, rows := m.collection(kindList), len(b.rows)
	m.push(made)
	var inputs, deltas [][]float64
	for _, shape := range shapes {
		a, d := m.newVector(rows*shape.Rows, rows), m.newVector(rows*shape.Columns, rows)
		inputs, deltas = append(inputs, a.data), append(deltas, d.data)
		m.append(made.list(), m.collection(kindTuple, whole(a), whole(d)))
	}
	check(m.host.Factors(inputs, deltas, w.data, b.weighted()))
	return m.pop()
}
