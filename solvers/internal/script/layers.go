package script

import "sgdtui/solvers/objective"

// parts are the problem's, or one plain vector.
func (m *Machine) parts() []objective.Part {
	if m.problem.Parts == nil {
		return []objective.Part{{Rows: 1, Columns: m.dim, Bias: true}}
	}
	return m.problem.Parts
}

// formOf is an array with the part's shape and no data.
func formOf(p objective.Part) array {
	if p.Bias {
		return array{size: p.Rows * p.Columns}
	}
	return array{size: p.Rows * p.Columns, rows: p.Rows}
}

func (m *Machine) layers(args []value) value {
	v := markHeld(m.weightsLike(args[1], "what s.layers is given"))
	start, made := 0, m.collection(kindList)
	for _, part := range m.parts() {
		form := formOf(part)
		m.append(made.list(), m.gather(v, stretch(start, form.size), form.rows))
		start += form.size
	}
	return made
}

func (m *Machine) join(args []value) value {
	layers, parts := args[1], m.parts()
	if !layers.isSequence() || m.length(layers) != len(parts) {
		m.fail("s.join takes a list of %d, as s.layers gives, not %s", len(parts), m.counted(layers))
	}
	for i, layer := range layers.list().items {
		form := formOf(parts[i])
		if layer.kind != kindArray || !layer.array().isShapedAs(&form) {
			m.fail("item %d of s.join's list must be %s, not %s", i, whole(&form), layer)
		}
	}
	return m.concatenate(layers.list().items, 0)
}
