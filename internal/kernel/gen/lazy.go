package main

import (
	"github.com/mmcloughlin/avo/operand"
)

var lazyKernels = []kernel{
	{"catchUp", needs{[]quantity{"rows", "reach", "n"}, []extent{vector("w", "n"), vector("drift", "w")}}, catchUp},
}

func catchUp(v isa) {
	variants := func(v isa, width operand.Op, along func(body func(cursor))) {
		lambda := v.broadcast(argument("lambda"))
		either(cpu.anyPositive(v.pair(), low(lambda)),
			func() { catchUpRows(v, width, lambda, along) },
			func() { catchUpRows(v, width, nil, along) })
	}
	shortcut("n", func() {
		pair, start := v.pair(), zeroInteger()
		variants(pair, nil, func(body func(cursor)) { body(cursor{pair, start, single}) })
	})
	variants(v, size("n"), func(body func(cursor)) { v.sweep(size("n"), body) })
}

// catchUpRows is the kernel for one kind of row, along which along runs, and with the threshold
// unless lambda is nil.
func catchUpRows(v isa, width operand.Op, lambda vec, along func(body func(cursor))) {
	rows, stamps, reach := pointer("rows"), pointer("stamp"), pointer("reach")
	now := difference(size("reach"), immediate(1))
	w, drift, latest := pointer("w"), pointer("drift"), v.broadcast(entry(reach, now))
	done, stop := zeroInteger(), newLabel("stop")
	findingRows("w", width, func(f rowFinder) {
		steps(done, size("rows"), 1, func() {
			number := at(rows).Idx(done, indexBytes)
			stamp := at(stamps).Idx(f.below(index(number), size("stamp")), indexBytes)
			missed := v.sub(latest, v.broadcast(entry(reach, f.below(index(stamp), size("reach")))))
			first := f.find(number)
			weights, drifts := address(entry(w, first)), address(entry(drift, first))
			if lambda != nil {
				along(func(c cursor) {
					cpu.jump(cpu.anyPositive(v, v.crossing(c.get(weights), c.get(drifts), missed, lambda)), stop)
				})
			}
			along(func(c cursor) {
				moved := v.deduct(c.get(weights), missed, c.get(drifts))
				if lambda != nil {
					threshold := v.mul(missed, lambda)
					moved = v.soft(moved, v.negate(threshold), threshold)
				}
				c.put(weights, moved)
			})
			cpu.storeInt32(now, stamp)
		})
		place(stop)
		cpu.move(result(0), done)
	})
}

// crossing is positive in the lanes where the drift carries the weight through zero.
func (v isa) crossing(weight, drift, missed, lambda vec) vec {
	sign := v.apply(and, weight, signBit)
	size, pull := v.apply(xor, sign, weight), v.apply(xor, sign, drift)
	overshoot := v.sub(v.mul(missed, v.add(pull, lambda)), size)
	return v.atMost(overshoot, v.atMost(size, v.sub(pull, lambda)))
}
