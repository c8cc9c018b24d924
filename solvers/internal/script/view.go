package script

import "sgdtui/internal/kernel"

// view picks rows × columns of an array's entries: (i, j) is the one at start + i·rowStep + j·step.
// A step of 0 repeats. Gathering through a view is every slice, reshape, transpose and broadcast, and
// scattering through it is every sum. Each is the other's derivative.
type view struct{ start, rows, rowStep, columns, step int }

// stretch is count entries in a row.
func stretch(start, count int) view { return view{start: start, rows: 1, columns: count, step: 1} }

func (v view) size() int { return v.rows * v.columns }

// flattened is the same view as one row, if it can be.
func (v view) flattened() view {
	switch {
	case v.columns == 1 && v.rows == 1:
		return stretch(v.start, 1)
	case v.columns == 1:
		return view{start: v.start, rows: 1, columns: v.rows, step: v.rowStep}
	case v.rowStep == v.columns*v.step:
		return view{start: v.start, rows: 1, columns: v.size(), step: v.step}
	}
	return v
}

// read sets z to the entries of x that the view picks.
func (v view) read(z, x []float64) {
	for i := range v.rows {
		to, at := z[i*v.columns:][:v.columns], v.start+i*v.rowStep
		switch v.step {
		case 0:
			fill(to, x[at])
		case 1:
			copy(to, x[at:])
		default:
			for j := range to {
				to[j] = x[at+j*v.step]
			}
		}
	}
}

// add adds s·x to the entries of z that the view picks.
func (v view) add(z []float64, s float64, x []float64) {
	if v.rowStep == 0 && v.step == 1 && v.rows > 1 {
		kernel.AddColumnSums(z[v.start:][:v.columns], s, x, v.rows, v.columns)
		return
	}
	for i := range v.rows {
		from, at := x[i*v.columns:][:v.columns], v.start+i*v.rowStep
		switch v.step {
		case 0:
			z[at] += s * kernel.Sum(from)
		case 1:
			kernel.AddScaled(z[at:][:v.columns], s, from)
		default:
			for j, entry := range from {
				z[at+j*v.step] += s * entry
			}
		}
	}
}

// spread sets z to zeros, and adds x to the entries that the view picks.
func (v view) spread(z, x []float64) {
	clear(z)
	v.add(z, 1, x)
}

// gather is the entries of x that the view picks, as a matrix of so many rows, or a vector for 0.
func (m *Machine) gather(x value, picks view, rows int) value {
	v, from := picks.flattened(), x.array()
	entries := m.operand(from)
	z := m.newVector(v.size(), rows)
	v.read(z.data, entries)
	if m.plans(z, from, from) {
		m.addStep(func() { v.read(z.data, entries) })
	}
	if m.follows(from, from) {
		n := m.record(fromGather, z, from)
		n.view = v
		if from.node.offset >= 0 && v.rows == 1 && v.step == 1 {
			n.offset = from.node.offset + v.start
		}
	}
	return m.scaled(z, x.num)
}

func (m *Machine) passGathered(v view, x *array, d value) {
	if m.recording {
		m.addAdjoint(x, m.scatter(d, v, x.size, x.rows))
		return
	}
	// In place, so that reading a vector entry by entry costs no more than its length.
	z, from := m.ownAdjoint(x), d.array()
	v.add(z.data, d.num, from.data)
	if m.plans(z, from, from) {
		m.addStep(func() { v.add(z.data, d.num, from.data) })
	}
}

// scatter is zeros of the given shape, with x added to the entries that the view picks.
func (m *Machine) scatter(x value, picks view, size, rows int) value {
	v, from := picks.flattened(), x.array()
	entries := m.operand(from)
	z := m.newVector(size, rows)
	m.work(from.size)
	v.spread(z.data, entries)
	if m.plans(z, from, from) {
		m.addStep(func() { v.spread(z.data, entries) })
	}
	if m.follows(from, from) {
		m.record(fromScatter, z, from).view = v
	}
	return m.scaled(z, x.num)
}

// concatenate puts numbers and arrays end to end, as a matrix of so many rows, or a vector for 0.
func (m *Machine) concatenate(pieces []value, rows int) value {
	size, followed := 0, false
	for _, piece := range pieces {
		piece = piece.lifted()
		if piece.kind == kindArray {
			size += piece.array().size
			followed = followed || m.follows(piece.array(), piece.array())
		} else {
			size++
		}
	}
	z := m.newVector(size, rows)
	rest, inputs := z.data, []*array(nil)
	for _, piece := range pieces {
		if followed {
			inputs = append(inputs, m.unscaled(m.asArray(piece)))
		}
		piece := piece.lifted()
		if piece.kind != kindArray {
			rest[0], rest = piece.num, rest[1:]
			continue
		}
		entries := m.operand(piece.array())
		m.scaleInto(z, rest[:len(entries)], piece)
		rest = rest[len(entries):]
	}
	if followed {
		m.record(fromPiece, z, inputs...)
	}
	return whole(z)
}

// scaleInto sets a part of z to the entries of x, with its factor.
func (m *Machine) scaleInto(z *array, part []float64, x value) {
	from := x.array()
	kernel.ScaleTo(part, x.num, from.data)
	if m.plans(z, from, from) {
		m.addStep(func() { kernel.ScaleTo(part, x.num, from.data) })
	}
}

func (m *Machine) passPieces(n *node, d value) {
	start := 0
	for _, piece := range n.inputs {
		if piece.node != nil {
			m.addAdjoint(piece, m.gather(d, stretch(start, piece.size), piece.rows))
		}
		start += piece.size
	}
}

// asArray makes a number a vector of one entry.
func (m *Machine) asArray(v value) value {
	v = v.lifted()
	if v.kind == kindArray {
		return v
	}
	z := m.newVector(1, 0)
	z.data[0] = v.num
	return whole(z)
}

// grid is an array's shape, with a vector as one row.
func (a *array) grid() (rows, columns int) {
	if a.rows == 0 {
		return 1, a.size
	}
	return a.rows, a.columns()
}

func (a *array) isShapedAs(b *array) bool { return a.size == b.size && a.rows == b.rows }

// broadcast repeats two arrays to one shape, by NumPy's rule.
func (m *Machine) broadcast(x, y value) (value, value) {
	a, b := x.array(), y.array()
	xRows, xColumns := a.grid()
	yRows, yColumns := b.grid()
	if xRows != yRows && min(xRows, yRows) > 1 || xColumns != yColumns && min(xColumns, yColumns) > 1 {
		advice := ""
		if a.rows == b.size && b.rows == 0 || b.rows == a.size && a.rows == 0 {
			advice = ": a vector goes with a matrix's columns, and x[:, None] with its rows"
		}
		m.fail("%s and %s do not match entry by entry%s", x, y, advice)
	}
	rows, columns := max(xRows, yRows), max(xColumns, yColumns)
	resultRows := rows * min(a.rows+b.rows, 1)
	expanded := func(v value) value {
		if v.array().size == rows*columns && v.array().rows == resultRows {
			return v
		}
		ownRows, ownColumns := v.array().grid()
		return m.gather(v, view{0, rows, ownColumns * min(ownRows-1, 1), columns, min(ownColumns-1, 1)}, resultRows)
	}
	return expanded(x), expanded(y)
}

func (m *Machine) transpose(x value) value {
	a := x.array()
	if a.rows == 0 {
		return x
	}
	return m.gather(x, view{0, a.columns(), 1, a.rows, a.columns()}, a.columns())
}

// entry is a vector's i-th number, or a matrix's i-th row.
func (m *Machine) entry(x value, i int) value {
	switch a := x.array(); {
	case a.rows > 0:
		return m.gather(x, stretch(i*a.columns(), a.columns()), 0)
	case a.node != nil:
		return m.lowered(m.gather(x, stretch(i, 1), 0))
	}
	return float(x.num * m.entries(x.array())[i])
}

// total is the sum of all of an array's entries.
func (m *Machine) total(x value) value {
	a := x.array()
	if a.node != nil {
		return m.lowered(m.scatter(x, view{rows: 1, columns: a.size}, 1, 0))
	}
	m.work(a.size)
	return float(x.num * kernel.Sum(m.entries(a)))
}
