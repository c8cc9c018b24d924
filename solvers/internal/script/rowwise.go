package script

import "sgdtui/internal/kernel"

// rowGradients finds each row's own gradient from one pass back over the whole batch.
//
// An array is row-wise if it is cut into one part for each row, and only that row's loss depends on
// the part. The losses are, and so is the input of any operation that keeps rows apart. Such an
// array's adjoint is then every row's own already. Where a shared array comes in, as W does in X·W,
// the two factors are kept in place of their product, which would add the rows up.
type rowGradients struct {
	factors   []factor
	current   bool // they are those of the present losses
	entangled bool // the loss has an operation that this cannot follow
	plan      plan
}

// factor is what each row adds to the adjoint of a shared array: the outer product of its rows of a
// and d, or with no a, its row of d through its row of the view.
type factor struct {
	shared, a *array
	d         value
	view      view
}

func (e *Evaluation) findFactors() {
	r := &e.byRow
	r.current = true
	if r.plan.ready {
		r.plan.run()
		return
	}
	m := e.ready()
	r.entangled, r.factors = false, r.factors[:0]
	if e.losses.node == nil {
		return
	}
	m.writePlan(&r.plan, e.forward.ready, func() {
		e.seed(nil)
		for i := e.nodes - 1; i >= 0 && !r.entangled; i-- {
			if d := m.nodes[i].take(); d.kind != kindUnset {
				r.entangled = !r.passBack(m, m.nodes[i], d, e.losses.size)
			}
		}
	})
	e.kept = m.serial
	if e.forward.ready && !r.plan.ready { // the next losses must start afresh, or these arrays would pile up
		e.forward.ready, e.unplannable = false, true
	}
}

// passBack is [Machine.passBack] for a row-wise node. It reports whether it could follow the operation.
func (r *rowGradients) passBack(m *Machine, n *node, d value, rows int) bool {
	m.line = n.line
	switch n.source {
	case fromElementwise:
		m.passElementwise(n, d)
		return true
	case fromGather:
		x := n.inputs[0]
		v, ok := n.view.cut(rows)
		if ok && v.keepsApart(x.size) && x.node.offset < 0 {
			m.passBack(n, d)
		} else {
			r.factors = append(r.factors, factor{shared: x, d: d, view: v})
		}
		return ok
	case fromScatter:
		if v, ok := n.view.cut(rows); ok && v.keepsApart(n.result.size) {
			m.passBack(n, d)
			return true
		}
	case fromProduct:
		if n.product.rows != rows {
			return false
		}
		x, y := n.inputs[0], n.inputs[1]
		if x.node != nil {
			m.addAdjoint(x, n.product.byLeft(m, n, d))
		}
		if y.node != nil {
			r.factors = append(r.factors, factor{shared: y, a: x, d: d})
		}
		return true
	case fromWeights, fromPiece:
	}
	return false
}

// cut is the same view with so many rows, if it can have them.
func (v view) cut(rows int) (view, bool) {
	if v.rows == 1 && v.columns%rows == 0 {
		width := v.columns / rows
		return view{v.start, rows, width * v.step, width, v.step}, true
	}
	return v, v.rows == rows
}

// keepsApart reports whether each of the view's rows lies in its own equal part of so many entries.
func (v view) keepsApart(size int) bool {
	last := v.start + (v.columns-1)*v.step
	return size == v.rows*v.rowStep && min(v.start, last) >= 0 && max(v.start, last) < v.rowStep
}

// addFactors adds s times row i's gradient to dst.
func (e *Evaluation) addFactors(dst []float64, s float64, i int) {
	m, rows, indirect := e.m, e.losses.size, false
	for _, f := range e.byRow.factors {
		var to []float64
		if offset := f.shared.node.offset; offset >= 0 {
			to = dst[offset:][:f.shared.size]
		} else {
			if !indirect {
				e.ready()
			}
			to, indirect = m.ownAdjoint(f.shared).data, true
		}
		width := f.d.array().size / rows
		d := f.d.array().data[i*width:][:width]
		if f.a == nil {
			view{f.view.start + i*f.view.rowStep, 1, 0, width, f.view.step}.add(to, s*f.d.num, d)
		} else {
			inputs := f.a.size / rows
			kernel.AddOuter(to, nil, s*f.d.num, f.a.data[i*inputs:][:inputs], d, 1, inputs, width)
		}
	}
	if indirect {
		addTo(dst, 1, m.backward(e.nodes))
	}
}
