package main

var elementwiseKernels = []kernel{
	ofVectors("add", plus),
	ofVectors("subtract", minus),
	ofVectors("multiply", times),
	ofVectors("divide", over),
	ofVectors("maximum", maximum),
	ofVectors("minimum", minimum),
	withNumber("addNumber", plus),
	withNumber("atLeast", maximum),
	{"mix", asLongAs("z", "x", "y"), mix},
	{"shift", asLongAs("z", "x"), shift},
	ofVector("sqrt", isa.sqrt),
	ofVector("abs", isa.abs),
	ofVector("sign", isa.sign),
}

// ofVector is the kernel that sets y to f(x).
func ofVector(name string, f func(v isa, x vec) vec) kernel {
	return kernel{name, asLongAs("y", "x"), func(v isa) {
		y, x := pointer("y"), pointer("x")
		v.entrywise("y", func(c cursor) { c.put(y, f(c.isa, c.get(x))) })
	}}
}

// ofVectors is the kernel that sets z to x op y.
func ofVectors(name string, op operation) kernel {
	return kernel{name, asLongAs("z", "x", "y"), func(v isa) {
		z, x, y := pointer("z"), pointer("x"), pointer("y")
		v.sweep(size("z"), func(c cursor) { c.put(z, v.apply(op, c.get(x), c.get(y))) })
	}}
}

// withNumber is the kernel that sets y to x op c.
func withNumber(name string, op operation) kernel {
	return kernel{name, asLongAs("y", "x"), func(v isa) {
		y, x, number := pointer("y"), pointer("x"), v.broadcast(argument("c"))
		v.sweep(size("y"), func(c cursor) { c.put(y, v.apply(op, c.get(x), number)) })
	}}
}

func mix(v isa) {
	z, x, y := pointer("z"), pointer("x"), pointer("y")
	a, b, negligible := v.broadcast(argument("a")), v.broadcast(argument("b")), v.broadcast(global("negligible"))
	v.sweep(size("z"), func(c cursor) {
		sum := v.add(v.mul(a, c.get(x)), v.mul(b, c.get(y)))
		c.put(z, v.flushed(sum, negligible))
	})
}

func shift(v isa) {
	z, x := pointer("z"), pointer("x")
	a, offset, negligible := v.broadcast(argument("a")), v.broadcast(argument("c")), v.broadcast(global("negligible"))
	v.sweep(size("z"), func(c cursor) { c.put(z, v.flushed(v.add(v.mul(a, c.get(x)), offset), negligible)) })
}

func (v isa) flushed(x, negligible vec) vec { return v.zeroWhereAtMost(x, v.abs(x), negligible) }

// sign magnifies even the least subnormal beyond 1, and cuts it back.
func (v isa) sign(x vec) vec {
	const large = constant(0x1p1000)
	return v.clamp(v.mul(v.mul(x, large), large), -1, 1)
}
