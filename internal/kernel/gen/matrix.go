package main

var matrixKernels = []kernel{
	{"affine", shaped(matrix("c", "m", "n"), matrix("a", "m", "k"), matrix("b", "k", "n"), optionalBias("n")), affine},
	{"addOuter", shaped(matrix("c", "k", "n"), matrix("d", "m", "n"), optionalBias("n")), addOuter},
	{"mulTransposed", shaped(matrix("c", "m", "k"), matrix("d", "m", "n"), matrix("b", "k", "n")), mulTransposed},
	{"rowDots", needs{[]quantity{"dst", "n"}, []extent{matrix("a", "dst", "n"), matrix("b", "dst", "n")}}, rowDots},
	{"addColumnSums", needs{[]quantity{"m", "n"}, []extent{vector("y", "n"), matrix("d", "m", "n")}}, addColumnSums},
	{
		"scaleRows",
		needs{[]quantity{"factors", "n"}, []extent{matrix("y", "factors", "n"), matrix("x", "factors", "n")}},
		scaleRows,
	},
}

func shaped(slices ...extent) needs { return needs{[]quantity{"m", "k", "n"}, slices} }

// scalarBias returns the only entry of the parameter bias, or zero, in a 128-bit register.
func (v isa) scalarBias() vec {
	bias := v.pair().zero()
	ifGiven("bias", func() { cpu.broadcast(v.pair(), bias, at(pointer("bias"))) })
	return bias
}

// oneColumn is the short way for a linear model with one output, which is never in float32.
func oneColumn(body func()) {
	if !inFloat32() {
		shortcut("n", body)
	}
}

func affine(v isa) {
	m, k, n := size("m"), size("k"), size("n")
	oneColumn(func() { // b is one column, so vectors run along k instead
		bias := v.scalarBias()
		shortcut("m", func() {
			v.store(v.pair().add(v.dot(pointer("a"), pointer("b"), k), bias), at(pointer("c")), single)
		})
		v.crossDots(crossDots{x: "b", y: "a", xRows: immediate(1), yRows: m, depth: k, xAtOnce: []int{1}, offset: bias})
	})
	v.multiply(product{height: m, depth: k, width: n, left: "a", right: "b", bias: "bias"})
}

func addOuter(v isa) {
	m, k, n := size("m"), size("k"), size("n")
	oneColumn(func() { // c is one column, so treat it as the row dᵀa
		shortcut("m", func() {
			s := v.mul(v.broadcast(argument("s")), v.broadcast(at(pointer("d"))))
			c, a := pointer("c"), pointer("a")
			v.sweep(k, func(here cursor) { here.addScaled(c, s, a) })
			ifGiven("bias", func() { v.addToFirst("bias", low(s)) })
		})
		v.multiply(product{depth: m, width: k, left: "d", oneRow: true, right: "a", scale: "s"})
		ifGiven("bias", func() { v.addColumnSum("bias") })
	})
	v.multiply(product{height: k, depth: m, width: n, left: "a", leftTurned: true, leftStride: size("stride"),
		right: "d", scale: "s"})
	ifGiven("bias", func() { v.addColumnSums("bias") })
}

func addColumnSums(v isa) {
	shortcut("n", func() { v.addColumnSum("y") })
	v.addColumnSums("y")
}

// addToFirst adds the first lane of x to the first entry of a slice parameter.
func (v isa) addToFirst(slice string, x vec) {
	first := at(pointer(slice))
	v.store(v.pair().add(v.pair().load(first, single), x), first, single)
}

// addColumnSum adds s times the sum of d's only column to a slice parameter.
func (v isa) addColumnSum(slice string) {
	v.addToFirst(slice, v.pair().mul(v.sum(pointer("d"), size("m")), v.pair().broadcast(argument("s"))))
}

// addColumnSums adds s times the column sums of d to a slice parameter.
func (v isa) addColumnSums(slice string) {
	stride := bytesOf(size("n"))
	v.panels(size("n"), v.widestPanel(), nil, func(p panel) {
		sums, d := p.zeros(p.vectors), p.start("d")
		repeat(size("m"), func() {
			for j, x := range p.loadedRow(at(d)) {
				p.update(plus, sums[j], x)
			}
			increase(d, stride)
		})
		y, s := at(p.start(slice)), p.broadcast(argument("s"))
		row := p.loadedRow(y)
		for j, x := range row {
			p.accumulate(x, s, sums[j])
		}
		p.storeRow(row, y)
	})
}

func scaleRows(v isa) {
	y, x, factors := pointer("y"), pointer("x"), pointer("factors")
	shortcut("n", func() {
		v.sweep(size("factors"), func(c cursor) { c.put(y, v.mul(c.get(factors), c.get(x))) })
	})
	stride := bytesOf(size("n"))
	v.maskLastVector(size("n"))
	repeat(size("factors"), func() {
		factor, from, to := v.broadcast(at(factors)), oneRow(at(x)), oneRow(at(y))
		v.alongRows(size("n"), func(r reach) { v.store(v.mul(factor, v.load(from.row(0), r)), to.row(0), r) }, from, to)
		increase(factors, immediate(floatBytes))
		increase(x, stride)
		increase(y, stride)
	})
}

// deepestTransposed is the longest row of b for which transposing it beats dot products, whose
// sums across lanes cost the same however short the rows are.
const deepestTransposed = 64

func mulTransposed(v isa) {
	m, k, n := size("m"), size("k"), size("n")
	turned := product{height: m, depth: n, width: k, left: "d", right: "b", rightTurned: true}
	if inFloat32() { // with twice the lanes to sum across, dot products never pay
		v.multiply(turned)
		return
	}
	byDots := newLabel("dots")
	cpu.jump(is(m, ifEqual, immediate(1)), byDots)
	cpu.jump(is(n, ifGreater, immediate(deepestTransposed)), byDots)
	v.multiply(turned)
	leave()

	place(byDots)
	v.crossDots(crossDots{x: "d", y: "b", xRows: m, yRows: k, depth: n, xAtOnce: []int{1, v.registers / 8}})
}
