package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// slopes are the derivatives of the losses of one output, by the names of the package's constants.
var slopes = map[string]func(v isa, z, target vec) vec{
	"ResidualLoss": func(v isa, z, target vec) vec { return v.sub(z, target) },
	"LogisticLoss": isa.logisticSlope,
	"HingeLoss": func(v isa, z, target vec) vec {
		against := v.against(target)
		return cpu.keepWhere(v, against, v.mul(against, z), exceeds, v.copyOf(constant(-1)))
	},
	"SquaredHingeLoss": func(v isa, z, target vec) vec {
		against := v.against(target)
		return v.mul(v.add(against, against), v.atLeast(v.mulAdd(against, z, constant(1)), v.zero()))
	},
	"HuberLoss":   func(v isa, z, target vec) vec { return v.clamp(v.sub(z, target), -1, 1) },
	"PoissonLoss": func(v isa, z, target vec) vec { return v.sub(v.exp(z), target) },
}

// descent is the kernel at work on one step.
type descent struct {
	linear
	first           operand.Op  // the place of its batch in the parameter rows
	slopes, changes operand.Mem // for each of those rows
	scale, lag      vec
}

func (l linear) descend() {
	room := packageConstant("MostBatch") * floatBytes
	d := descent{
		l,
		spare(immediate(0)),
		asm.AllocLocal(room),
		asm.AllocLocal(room),
		l.number("d.Scale"),
		l.number("d.Lag"),
	}
	taken, squares, done := spare(immediate(0)), l.zero(), newLabel("done")
	top := here("descend")
	d.findSlopes(squares)
	d.move(l.load(entry(pointer("alphas"), integer(taken)), single))
	increase(d.first, size("d.Batch"))
	increase(taken, immediate(1))
	unless(is(taken, ifAtLeast, size("alphas")), func() {
		unless(l.positive(l.sub(l.number("d.MostSquares"), squares)), func() { cpu.jump(always, done) })
		cpu.jump(l.positive(l.sub(d.scale, l.number("d.LeastScale"))), top)
	})
	place(done)
	l.store(d.scale, argument("d.Scale"), single)
	l.store(d.lag, argument("d.Lag"), single)
	cpu.move(result(0), taken)
	l.store(squares, result(1), single)
}

// eachRow visits the batch: a row's place in it, and its number.
func (d descent) eachRow(visit func(i, row reg.Register)) {
	i := zeroInteger()
	top := here("row")
	visit(i, d.row(computed(i, plus, d.first)))
	increase(i, immediate(1))
	cpu.jump(is(i, ifLess, size("d.Batch")), top)
}

func (d descent) findSlopes(squares vec) {
	cpu.clear(squares)
	d.eachRow(func(i, row reg.Register) {
		z := d.firstOrZero("l.bias")
		plain := newLabel("plain")
		cpu.jump(is(size("l.drift"), ifEqual, immediate(0)), plain)
		either(d.positive(d.lag), func() {
			both := d.products(row, "l.weights", "l.drift")
			d.accumulate(z, d.scale, d.deduct(both[0], d.lag, both[1]))
		}, func() {
			place(plain)
			d.accumulate(z, d.scale, d.products(row, "l.weights")[0])
		})
		d.accumulate(squares, z, z)
		slope, target := d.fresh(), d.load(entry(pointer("l.targets"), row), single)
		among("l.loss", slopes, func(of func(isa, vec, vec) vec) { cpu.set(d.isa, slope, of(d.isa, z, target)) })
		d.store(slope, entry(address(d.slopes), i), single)
		ifGiven("l.remembered", func() { d.update(minus, slope, d.load(entry(pointer("l.remembered"), row), single)) })
		ifGiven("l.rowWeights", func() { d.update(times, slope, d.load(entry(pointer("l.rowWeights"), row), single)) })
		d.store(slope, entry(address(d.changes), i), single)
		d.prefetch(computed(i, plus, d.first)) // while the processor waits for the slope
	})
}

func (d descent) move(alpha vec) {
	d.update(times, d.scale, d.deduct(d.one(), alpha, d.number("d.L2")))
	reach, correction := d.div(alpha, d.scale), d.zero()
	followed := d.mul(reach, d.number("d.Follow"))
	perChange, perRenewal := d.negate(d.mul(followed, d.number("d.Weight"))), d.add(d.lag, followed)
	d.update(plus, d.lag, reach)
	d.eachRow(func(i, row reg.Register) {
		change, held := d.load(entry(address(d.changes), i), single), d.number("d.Held")
		stored := d.mul(perChange, change)
		d.accumulate(correction, change, d.number("d.Weight"))
		either(d.positive(held), func() {
			slope, remembered := d.load(entry(address(d.slopes), i), single), entry(pointer("l.remembered"), row)
			renewal := d.mul(held, d.sub(slope, d.load(remembered, single)))
			d.store(slope, remembered, single)
			d.update(minus, correction, renewal)
			ifGiven("l.bias", func() { d.addToFirst("l.biasDrift", renewal) })
			d.addRow(row, addend{"l.weights", d.accumulate(stored, perRenewal, renewal)}, addend{"l.drift", renewal})
		}, func() { d.addRow(row, addend{"l.weights", stored}) })
	})
	ifGiven("l.bias", func() {
		bias := at(pointer("l.bias"))
		kept := d.mul(d.load(bias, single), d.deduct(d.one(), alpha, d.number("d.BiasL2")))
		direction := d.accumulate(d.firstOrZero("l.biasDrift"), correction, d.number("d.Follow"))
		d.store(d.deduct(kept, alpha, direction), bias, single)
	})
}
