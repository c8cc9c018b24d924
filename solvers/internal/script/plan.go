package script

// plan is the arithmetic of one pass over a loss, on arrays that stay where they are. Running it again
// on new weights and rows gives the same bits as the file would, with no interpreting. That holds so
// long as the file only computes with its inputs: one that looks at them, as for a branch, has no plan.
type plan struct {
	steps []func()
	bytes int  // of the arrays that it keeps
	ready bool // it is whole
}

// mostPlanBytes is past the size at which interpreting costs anything beside the arithmetic.
const mostPlanBytes = 16 << 20

func (p *plan) run() {
	for _, step := range p.steps {
		step()
	}
}

// plans reports whether the plan under way needs a step that makes z from x and y. What comes from
// constants alone needs none.
func (m *Machine) plans(z, x, y *array) bool {
	if m.plan == nil || !x.varies && !y.varies {
		return false
	}
	m.plan.bytes += objectBytes + 8*(z.size+x.size+y.size)
	if m.plan.bytes > mostPlanBytes {
		m.plan = nil
		return false
	}
	z.varies = true
	return true
}

func (m *Machine) addStep(step func()) { m.plan.steps = append(m.plan.steps, step) }

// observe is the value of a number, for a use that neither a derivative nor a plan can follow.
func (m *Machine) observe(v value) float64 {
	if m.plan != nil && v.isFollowed() {
		m.plan = nil
	}
	return v.num
}

// writePlan calls pass, and writes its arithmetic into p if that is wanted.
func (m *Machine) writePlan(p *plan, wanted bool, pass func()) {
	*p, m.plan = (plan{}), nil
	if wanted {
		m.plan = p
	}
	pass()
	p.ready, m.plan = m.plan != nil, nil
	if !p.ready {
		p.steps = nil
	}
}
