package main

// A dual is what decides a row's new dual variable.
type dual struct {
	linear
	z, q, old, target vec
}

// implicitSlopes give that variable, by the names of the package's constants.
var implicitSlopes = map[string]func(dual) vec{
	"ResidualLoss": dual.residual,
	"HuberLoss":    func(d dual) vec { return d.clamp(d.residual(), -1, 1) },
	"SquaredHingeLoss": func(d dual) vec {
		against, gain := d.against(d.target), d.div(d.one(), d.add(d.q, constant(0.5)))
		slack := d.mulAdd(against, d.mulAdd(d.q, d.old, d.z), constant(1))
		return d.mul(d.mul(against, gain), d.atLeast(slack, d.zero()))
	},
	"HingeLoss": func(d dual) vec {
		against, gain := d.against(d.target), d.div(d.one(), d.atLeast(d.q, d.copyOf(packageFloat("leastNorm"))))
		return d.mul(against, d.clamp(d.mulAdd(d.mulAdd(against, d.z, constant(1)), gain, d.mul(against, d.old)), 0, 1))
	},
	"LogisticLoss": dual.logistic,
}

func (l linear) ascend() {
	i := zeroInteger()
	top := here("ascend")
	row := l.row(i)
	both, scale := l.products(row, "l.weights", itself), l.number("scale")
	ifGiven("l.bias", func() {
		l.update(plus, both[0], scalar{at(pointer("l.bias"))})
		l.update(plus, both[1], constant(1))
	})
	remembered, next := entry(pointer("l.remembered"), row), l.fresh()
	q, old := l.mul(scale, both[1]), l.load(remembered, single)
	d := dual{l, both[0], q, old, l.load(entry(pointer("l.targets"), row), single)}
	among("l.loss", implicitSlopes, func(solve func(dual) vec) { cpu.set(l.isa, next, solve(d)) })
	l.store(next, remembered, single)
	l.prefetch(i)
	move := l.mul(scale, l.sub(d.old, next))
	l.addRow(row, addend{"l.weights", move})
	ifGiven("l.bias", func() { l.addToFirst("l.bias", move) })
	increase(i, immediate(1))
	cpu.jump(is(i, ifLess, size("count")), top)
}

func (d dual) residual() vec {
	return d.mulAdd(d.sub(d.z, d.add(d.target, d.old)), d.div(d.one(), d.add(d.q, constant(1))), d.old)
}

// logistic works on x, which is the margin negated, and on p = σ(x) as a fraction. The result then
// waits for one division only.
func (d dual) logistic() vec {
	against := d.against(d.target)
	x, gained := d.mul(against, d.z), d.mul(d.q, d.mul(against, d.old)) // how far q·p has taken the margin
	left := spare(immediate(packageConstant("mostNewtonSteps")))
	again := here("newton")
	top, bottom := d.sigmoidPartsAbove(x, -packageFloat("largestMargin"))
	bend := d.mul(top, d.sub(bottom, top))
	under := d.accumulate(d.mul(bottom, bottom), d.q, bend)
	slope := d.div(d.accumulate(d.mul(d.mul(against, top), bottom), bend, d.mul(against, gained)), under)
	move := d.mul(bottom, d.deduct(d.mul(d.q, top), gained, bottom)) // times under
	trusted := newLabel("trusted")
	unless(d.positive(d.deduct(d.abs(move), under, packageFloat("trustedMove"))), func() { cpu.jump(always, trusted) })
	decrease(left, immediate(1))
	cpu.jump(ifEqual, trusted)
	next := d.sub(x, d.div(move, under))
	next = d.zeroWhereAtMost(next, d.mul(x, next), d.copyOf(constant(-0x1p-1022)))
	d.update(plus, gained, d.sub(x, next))
	cpu.set(d.isa, x, next)
	cpu.jump(always, again)
	place(trusted)
	return slope
}
