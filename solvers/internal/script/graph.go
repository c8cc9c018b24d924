package script

// graph records the operations that depend on a problem's weights, for the chain rule to take in
// reverse. Only arrays have nodes: a number that depends on the weights carries an array of one entry.
type graph struct {
	nodes     []*node // in the order of the operations; those past the length are spare
	recording bool
	nodeBytes int
}

// node is how an array was made.
type node struct {
	source source
	result *array
	inputs []*array
	line   int32

	op      opcode
	a, b    float64
	view    view
	product product
	offset  int // where the result lies in the weights, if it is a stretch of them; or else −1

	adjoint value // the derivative by the result, summed over its uses so far
	private bool  // nothing else refers to the adjoint's array
}

// source is a kind of operation.
type source uint8

const (
	fromWeights source = iota
	fromElementwise
	fromGather
	fromScatter
	fromProduct
	fromPiece // of a concatenation
)

const bytesPerNode = 2*objectBytes + 160

func (n *node) x() value { return whole(n.inputs[0]) }
func (n *node) y() value { return whole(n.inputs[1]) }
func (n *node) z() value { return whole(n.result) }

// follows reports whether an operation on x and y is to be recorded.
func (g *graph) follows(x, y *array) bool { return g.recording && (x.node != nil || y.node != nil) }

// record gives z a node, for the caller to fill in.
func (m *Machine) record(from source, z *array, inputs ...*array) *node {
	count := len(m.nodes)
	if count == cap(m.nodes) || m.nodes[:count+1][count] == nil {
		m.nodes = append(m.nodes, &node{})
	}
	m.nodes = m.nodes[:count+1]
	n := m.nodes[count]
	n.source, n.result, n.line, n.offset, n.adjoint = from, z, m.line, -1, value{}
	n.inputs = n.inputs[:0]
	m.nodeBytes += bytesPerNode + 8*z.size
	for _, input := range inputs {
		n.inputs = append(n.inputs, input)
		if input.node == nil {
			m.nodeBytes += 8 * input.size
		}
	}
	if m.nodeBytes > m.memoryLimit {
		m.overwork(m.memoryLimit, "bytes kept for the derivative")
	}
	z.node = n
	return n
}

// isFollowed reports whether v is a number that depends on the weights.
func (v value) isFollowed() bool { return v.kind == kindFloat && v.ref != nil }

// lifted is a followed number as its array. Any other value stays as it is.
func (v value) lifted() value {
	if v.isFollowed() {
		return whole(v.array())
	}
	return v
}

// lowered is an array of one entry as a number.
func (m *Machine) lowered(v value) value {
	if v.array().node == nil {
		return float(v.num * m.entries(v.array())[0])
	}
	a := m.unscaled(v)
	return value{kind: kindFloat, num: a.data[0], ref: a}
}

// backward takes the adjoints of the first so many nodes down to the weights, and returns theirs.
// That is unset if it is 0.
func (m *Machine) backward(nodes int) value {
	for i := nodes - 1; i > 0; i-- {
		if n := m.nodes[i]; n.adjoint.kind != kindUnset {
			m.passBack(n, n.take())
		}
	}
	return m.nodes[0].take()
}

func (n *node) take() (d value) {
	d, n.adjoint = n.adjoint, value{}
	return d
}

// passBack adds to the adjoints of the node's inputs.
func (m *Machine) passBack(n *node, d value) {
	m.line = n.line
	switch x := n.inputs[0]; n.source {
	case fromElementwise:
		m.passElementwise(n, d)
	case fromGather:
		m.passGathered(n.view, x, d)
	case fromScatter:
		m.addAdjoint(x, m.gather(d, n.view, x.rows))
	case fromProduct:
		if x.node != nil {
			m.addAdjoint(x, n.product.byLeft(m, n, d))
		}
		if y := n.inputs[1]; y.node != nil {
			m.addAdjoint(y, n.product.byRight(m, n, d))
		}
	case fromPiece:
		m.passPieces(n, d)
	case fromWeights:
	}
}

func (m *Machine) passElementwise(n *node, d value) {
	op := &operations[n.op]
	if x := n.inputs[0]; x.node != nil {
		m.addAdjoint(x, op.byX(m, n, d))
	}
	if y := n.inputs[1]; y.node != nil && op.byY != nil {
		m.addAdjoint(y, op.byY(m, n, d))
	}
}

func (m *Machine) addAdjoint(to *array, d value) {
	n := to.node
	n.private = n.adjoint.kind != kindUnset
	if n.private {
		d = m.plus(n.adjoint, d)
	}
	n.adjoint = d
}

// ownAdjoint is an array's adjoint, whose entries may be added to in place.
func (m *Machine) ownAdjoint(of *array) *array {
	n := of.node
	if n.adjoint.kind == kindArray && n.private {
		return n.adjoint.array()
	}
	own := m.newVector(of.size, of.rows)
	if n.adjoint.kind == kindArray {
		m.scaleInto(own, own.data, n.adjoint)
	} else {
		clear(own.data)
		if m.plans(own, of, of) {
			m.addStep(func() { clear(own.data) })
		}
	}
	n.adjoint, n.private = whole(own), true
	return own
}
