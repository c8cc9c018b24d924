package main

import (
	"math"
)

var softmaxKernels = []kernel{
	rowwise("shiftRows", greater, constant(math.Inf(-1)), func(_ isa, top vec) vec { return top }, isa.sub),
	rowwise("normalizeRows", plus, 0, func(v isa, sum vec) vec { return v.div(v.one(), sum) }, isa.mul),
}

// rowwise is a kernel that reduces each row of x by op, which leaves neutral out of account, and
// sets the row of y to use(x, derive(that result)).
func rowwise(name string, op operation, neutral constant, derive func(isa, vec) vec,
	use func(isa, vec, value) vec) kernel {
	assumed := needs{[]quantity{"m", "n"}, []extent{matrix("y", "m", "n"), matrix("x", "m", "n")}}
	return kernel{name, assumed, func(v isa) {
		n := size("n")
		v.maskLastVector(n)
		y, x, stride, filler := pointer("y"), pointer("x"), bytesOf(n), v.copyOf(neutral)
		inGroups(integer(size("m")), rowsAtOnce, func(count int) {
			results := make([]vec, count)
			for i := range results {
				results[i] = v.copyOf(filler)
			}
			from := newRowSet(x, stride, count)
			v.alongRows(n, func(r reach) {
				for i, result := range results {
					v.update(op, result, v.loadOver(filler, from.row(i), r))
				}
			}, from)
			for i, result := range results {
				results[i] = v.broadcast(derive(v.pair(), v.reduce(op, result)))
			}
			from, to := newRowSet(x, stride, count), newRowSet(y, stride, count)
			v.alongRows(n, func(r reach) {
				rows := make([]vec, count) // all are loaded first: see addToC
				for i := range rows {
					rows[i] = use(v, v.load(from.row(i), r), results[i])
				}
				for i, row := range rows {
					v.store(row, to.row(i), r)
				}
			}, from, to)
			skipRows(x, stride, count)
			skipRows(y, stride, count)
		})
	}}
}
