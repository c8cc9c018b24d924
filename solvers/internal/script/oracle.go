package script

import (
	"math"
	"slices"
)

// oracleMethods are what a step can ask of the problem. Their first argument is s.
func oracleMethods() []*builtin {
	return []*builtin{
		oracle("s.sample size? p?", (*Machine).sample),
		oracle("s.grad w batch?", (*Machine).grad),
		oracle("s.loss w batch?", (*Machine).loss),
		oracle(lossAndGradHeader, (*Machine).lossAndGrad),
		oracle("s.hessp w v batch?", (*Machine).hessp),
		oracle("s.prox w alpha", (*Machine).prox),
		oracle("s.ridge w", (*Machine).ridge),
		oracle("s.table w", (*Machine).table),
		oracle("s.random", func(m *Machine, _ []value) value { return float(m.random()) }),
		oracle("s.normal", (*Machine).normal),
		oracle("s.layers v", (*Machine).layers),
		oracle("s.join layers", (*Machine).join),
		oracle("s.rows batch?", (*Machine).readRows),
		oracle("s.factors w batch?", (*Machine).factors),
		oracle("s.log name x", (*Machine).log),
	}
}

// oracle defines a builtin that needs a host.
func oracle(header string, call func(m *Machine, args []value) value) *builtin {
	b := define(header, nil)
	b.call = func(m *Machine, args []value) value {
		if m.host == nil {
			m.fail("%s can only be called from start or step", b.name)
		}
		return call(m, args)
	}
	return b
}

const lossAndGradHeader = "s.loss_and_grad w batch?"

// weightsLike is v, which must be a vector as long as w.
func (m *Machine) weightsLike(v value, what string) value {
	if v.kind != kindArray || v.array().size != m.dim || v.array().rows > 0 {
		m.fail("%s must be a vector of %d, like the weights, not %s", what, m.dim, m.counted(v))
	}
	return v
}

// point is the array at which the problem is to be evaluated, with its entries computed.
func (m *Machine) point(v value) *array {
	a := m.unscaled(m.weightsLike(v, "the first argument, w,"))
	m.entries(a)
	return a
}

// newGradient reads the arguments w and batch, and makes room for their gradient.
func (m *Machine) newGradient(args []value) (g, w *array, b *batch) {
	w, b, g = m.point(args[1]), m.rows(args[2]), m.newVector(m.dim, 0)
	if b.drawn {
		m.giveUp(w) // its entries must outlast the probe
		g.noise = &noise{terms: []Term{{Weight: 1, At: w.data}}, over: b}
	}
	m.trace.sawGradient(w.data, b != m.everyRow)
	return g, w, b
}

func (m *Machine) grad(args []value) value {
	g, w, b := m.newGradient(args)
	check(m.host.Grad(g.data, w.data, b.weighted()))
	return whole(g)
}

func (m *Machine) loss(args []value) value {
	w, b := m.point(args[1]), m.rows(args[2])
	loss, err := m.host.Loss(w.data, b.weighted())
	check(err)
	m.depend(b.drawn)
	return float(loss)
}

func (m *Machine) lossAndGrad(args []value) value {
	return m.collection(kindTuple, m.lossAndGradUnpacked(args).list().items...)
}

// lossAndGradUnpacked gives a tuple that must be taken apart at once. No list then has the
// gradient, so its room is used again, which saves a sixth of a small iteration of sps.
func (m *Machine) lossAndGradUnpacked(args []value) value {
	g, w, b := m.newGradient(args)
	evaluate := Host.Probe
	if m.state[slotW].ref == w {
		evaluate = Host.LossAndGrad
	}
	loss, err := evaluate(m.host, g.data, w.data, b.weighted())
	check(err)
	if b.drawn {
		m.probe.sawLoss(g)
	}
	m.unpacked.items = append(m.unpacked.items[:0], float(loss), whole(g))
	return value{kind: kindTuple, ref: &m.unpacked}
}

// curvature is the Hessian that was last asked for, since conjugate gradients ask for one many times.
type curvature struct {
	times func(dst, v []float64) error
	at    *array
	over  *batch
}

func (m *Machine) hessp(args []value) value {
	w, b := m.point(args[1]), m.rows(args[3])
	v := m.weightsLike(args[2], "the second argument, v,")
	if m.curvature.at != w || m.curvature.over != b {
		m.giveUp(w)
		m.curvature = curvature{m.host.Hessian(w.data, b.weighted()), w, b}
	}
	z := m.newVector(m.dim, 0)
	check(m.curvature.times(z.data, m.entries(v.array())))
	m.depend(b.drawn)
	return m.scaled(z, v.num)
}

func (m *Machine) prox(args []value) value {
	w, alpha := m.point(args[1]), m.number(args[2], "the second argument, alpha,")
	if alpha < 0 {
		m.fail("the step of s.prox cannot be negative, as %g is", alpha)
	}
	if w.held {
		from := w.data
		w = m.newVector(m.dim, 0)
		copy(w.data, from)
	}
	if m.trace != nil {
		m.trace.V, m.trace.ProxStep = slices.Clone(w.data), alpha
	}
	m.host.Prox(w.data, alpha)
	return whole(w)
}

func (m *Machine) ridge(args []value) value {
	w, z := m.point(args[1]), m.newVector(m.dim, 0)
	m.host.Ridge(z.data, w.data)
	return whole(z)
}

func (m *Machine) random() float64 {
	m.depend(m.probe != nil)
	return m.host.Random()
}

func (m *Machine) normal([]value) value {
	z := m.newVector(m.dim, 0)
	m.drawNormal(z.data, m.random)
	return whole(z)
}

// drawNormal sets z to independent standard normal numbers, by Box and Muller's method.
func (m *Machine) drawNormal(z []float64, uniform func() float64) {
	m.work(slowFunction * len(z))
	for pair := range slices.Chunk(z, 2) {
		radius := math.Sqrt(-2 * math.Log(1-uniform()))
		sin, cos := math.Sincos(2 * math.Pi * uniform())
		copy(pair, []float64{radius * cos, radius * sin})
	}
}

func (m *Machine) table(args []value) value {
	w := m.point(args[1])
	m.rows(none)
	m.reserve(m.tableBytes())
	made, err := m.host.NewTable(w.data)
	check(err)
	return value{kind: kindTable, ref: &table{Memory: made, born: m.attempt}}
}

func (m *Machine) tableBytes() int { return int(m.problem.TableBytes) + 8*m.dim + objectBytes }

func (m *Machine) tableMean(t *table) value {
	mean := m.newVector(m.dim, 0)
	copy(mean.data, t.Mean)
	m.depend(t.drawn)
	return whole(mean)
}

func (m *Machine) refresh(args []value) value {
	t := args[0].ref.(*table)
	change, w, b := m.newGradient(args)
	m.depend(t.drawn)
	if b.drawn && !t.drawn {
		m.saveTable(t)
		// The probe's result refers to the table as it is now.
		change.noise.terms = append(change.noise.terms, Term{Weight: -1, Table: t.Memory})
		t.drawn, t.borrowed = true, true
	}
	m.willRefresh(t)
	m.host.Refresh(t.Memory, change.data, w.data, b.weighted())
	return whole(change)
}
