package script

const (
	longVector = 4096 // from this length on, a step's vectors outgrow the fastest cache
	blockSize  = 256  // entries: long enough to repay a kernel's call
	maxTape    = 32   // operations, whose blocks then take 64 KB
)

// tape holds back operations on long vectors until a result is needed. They then run together,
// block by block: intermediate results never leave the cache, and a new vector overwrites the one
// that it replaces. The bits are the same as if each had run alone.
type tape struct {
	pending []operation
	blocks  []float64
	suspect suspect
}

type operation struct {
	op      opcode
	line    int32
	a, b    float64
	z, x, y *array
	out     stream
	in      [2]stream
}

// stream is where an operation finds an array's entries: in full, or one block at a time.
type stream struct {
	data []float64
	mask int // on an offset: 0 for a block, and all ones otherwise
}

func streamOf(a *array) stream {
	if a.scratch {
		return stream{data: a.data}
	}
	return stream{a.data, -1}
}

func (s *stream) at(offset, size int) []float64 { return s.data[offset&s.mask:][:size] }

// schedule computes z now, or puts it on the tape.
func (h *heap) schedule(line int32, op opcode, z, x, y *array, a, b float64) {
	if z.size < longVector || z.size != h.dim {
		z.data = h.buffer(z.size)
		operations[op].run(z.data, x.data, y.data, a, b)
		h.suspect.examine(line, op, z.data, x.data, y.data)
		return
	}
	for _, in := range [...]*array{x, y} {
		if in != z && !in.held && in.owner == h {
			in.dead = true
		}
	}
	h.pending = append(h.pending, operation{op: op, line: line, a: a, b: b, z: z, x: x, y: y})
	if len(h.pending) == maxTape {
		h.flush()
	}
}

// flush runs the tape.
func (h *heap) flush() {
	if len(h.pending) == 0 {
		return
	}
	h.assignRoom()
	for offset := 0; offset < h.dim; offset += blockSize {
		size := min(blockSize, h.dim-offset)
		for i := range h.pending {
			o := &h.pending[i]
			z, x, y := o.out.at(offset, size), o.in[0].at(offset, size), o.in[1].at(offset, size)
			operations[o.op].run(z, x, y, o.a, o.b)
			h.suspect.examine(o.line, o.op, z, x, y)
		}
	}
	for _, o := range h.pending {
		if o.z.scratch {
			o.z.data, o.z.scratch = nil, false
		}
	}
	clear(h.pending)
	h.pending = h.pending[:0]
}

// assignRoom gives each result a block if it is dead, or else the room of a dead array that has
// been read for the last time. An operation may write where it reads.
func (h *heap) assignRoom() {
	if h.blocks == nil {
		h.blocks = make([]float64, maxTape*blockSize)
	}
	for i, o := range h.pending {
		for _, in := range [...]*array{o.x, o.y} {
			if in.dead {
				in.lastUse = i
			}
		}
	}
	blocks := h.blocks
	for i := range h.pending {
		o := &h.pending[i]
		o.in = [2]stream{streamOf(o.x), streamOf(o.y)}
		if !o.z.dead && outsideDomain[o.op] != "" {
			o.z.data = h.buffer(h.dim) // its operands must outlast it, to be examined
		}
		for _, in := range [...]*array{o.x, o.y} {
			if in.dead && in.lastUse == i && in.data != nil && !in.scratch {
				h.release(in.data)
				in.data = nil
			}
		}
		if o.z.dead {
			o.z.data, o.z.scratch, blocks = blocks[:blockSize], true, blocks[blockSize:]
		} else if o.z.data == nil {
			o.z.data = h.buffer(h.dim)
		}
		o.out = streamOf(o.z)
		if o.op == opFill {
			o.in = [2]stream{o.out, o.out}
		}
	}
}
