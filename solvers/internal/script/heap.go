package script

// array is the entries of a vector or a matrix. They never change while a file can reach them.
type array struct {
	data []float64 // nil until the tape has run
	size int
	rows int // 0 for a vector

	// Only the owner writes the fields below, so machines can share an array that has none.
	owner   *heap
	serial  uint64
	mark    uint64 // the last sweep that found it in use
	held    bool   // a variable or a list has had it, so it may be read more than once
	dead    bool   // only the tape will read it again
	scratch bool   // while the tape runs, data is one block
	lastUse int    // its last reader on the tape
	noise   *noise // in a probe: how it depends on the batch
}

func (a *array) columns() int { return a.size / a.rows }

// heap recycles vectors as long as w, which a step would otherwise leave to the garbage collector
// by the dozen. It owns those that only variables hold, so finding the live ones takes no search.
// A vector that enters a list, or that a clone shares, is given up.
type heap struct {
	dim            int
	serial, sweeps uint64
	owned, spare   []*array
	buffers        [][]float64
	tape
}

// hold notes that a variable has the value.
func hold(v value) value {
	if v.kind == kindArray {
		if a := v.array(); !a.held {
			a.held = true
		}
	}
	return v
}

// box notes that a list has the value.
func (h *heap) box(v value) value {
	if hold(v).kind == kindArray {
		if a := v.array(); a.owner == h {
			a.owner = nil
		}
	}
	return v
}

// newArray returns an array with no data yet.
func (h *heap) newArray(size, rows int) *array {
	h.serial++
	if size != h.dim {
		return &array{size: size, rows: rows, serial: h.serial}
	}
	var a *array
	if last := len(h.spare) - 1; last >= 0 {
		a, h.spare = h.spare[last], h.spare[:last]
	} else {
		a = &array{size: size, owner: h}
	}
	a.rows, a.serial, a.held, a.dead = rows, h.serial, false, false
	h.owned = append(h.owned, a)
	return a
}

// buffer returns room for an array, with any contents.
func (h *heap) buffer(size int) (data []float64) {
	last := len(h.buffers) - 1
	if size != h.dim || last < 0 {
		return make([]float64, size)
	}
	data, h.buffers = h.buffers[last], h.buffers[:last]
	return data
}

// sweep recycles the arrays made after since that none of the variables holds.
func (h *heap) sweep(since uint64, locals, state []value) {
	if h.serial == since {
		return
	}
	h.sweeps++
	h.markAll(locals)
	h.markAll(state)
	first := len(h.owned)
	for ; first > 0 && h.owned[first-1].serial > since; first-- {
		if a := h.owned[first-1]; a.owner == h && a.mark != h.sweeps {
			a.dead = true
		}
	}
	h.flush()
	kept := h.owned[:first]
	for _, a := range h.owned[first:] {
		switch {
		case a.owner != h:
		case !a.dead:
			kept = append(kept, a)
		default:
			if a.data != nil {
				h.buffers = append(h.buffers, a.data)
			}
			a.data, a.noise = nil, nil
			h.spare = append(h.spare, a)
		}
	}
	h.owned = kept
}

func (h *heap) markAll(variables []value) {
	for i := range variables {
		if variables[i].kind == kindArray {
			if a := variables[i].array(); a.owner == h {
				a.mark = h.sweeps
			}
		}
	}
}

// disown leaves every array to the garbage collector.
func (h *heap) disown() {
	if len(h.owned) == 0 {
		return // a clone at rest may be cloned by many goroutines
	}
	h.flush()
	for _, a := range h.owned {
		if a.owner == h {
			a.owner = nil
		}
	}
	h.owned = nil
}
