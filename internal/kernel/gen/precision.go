package main

// A kernel whose twin has a type parameter is written twice from its one description: for float64,
// and for float32 under a name that ends in 32.

// A precision is a type of float.
type precision struct {
	name   string
	suffix string // of its kernels' names
	bytes  int
}

var (
	float64s = precision{"float64", "", 8}
	float32s = precision{"float32", "32", 4}

	// floatBytes is the size of the floats that code is being written for.
	floatBytes = float64s.bytes
)

func inFloat32() bool { return floatBytes == float32s.bytes }

func presentPrecision() precision {
	if inFloat32() {
		return float32s
	}
	return float64s
}

// during runs body with this as the present precision.
func (p precision) during(body func()) {
	defer func(before int) { floatBytes = before }(floatBytes)
	floatBytes = p.bytes
	body()
}

// inPrecision is an instruction set of float64 with the lanes that it has in the present precision.
func (v isa) inPrecision() isa {
	if inFloat32() {
		v.lanes, v.partial = 2*v.lanes, masked
	}
	return v
}
