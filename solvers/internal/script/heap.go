package script

import (
	"slices"

	"sgdtui/solvers/objective"
)

// array is the entries of a vector or a matrix. They never change while a file can reach them.
type array struct {
	data   []float64 // nil until the tape has run
	size   int
	rows   int   // 0 for a vector
	varies bool  // a plan computes it anew
	node   *node // how it was made, if it depends on a problem file's weights

	// Only the owner writes the fields below, so machines can share an array that has none.
	owner   *heap
	serial  uint64
	mark    uint64 // the last sweep that found it in use
	held    bool   // a variable or a list has had it, so it may be read more than once
	listed  bool   // a list has had it, so only a search can tell that it is out of use
	dead    bool   // only the tape will read it again
	scratch bool   // while the tape runs, data is one block
	lastUse int    // its last reader on the tape
	noise   *noise // in a probe: how it depends on the batch
}

func (a *array) columns() int { return a.size / a.rows }

// heap recycles arrays and batches, which a step would otherwise leave to the garbage collector
// by the dozen. Finding the live ones among those that only variables hold takes no search, and
// the others are searched for now and then. A vector that a clone shares is given up.
type heap struct {
	dim            int
	serial, sweeps uint64
	owned, spare   []*array
	listed         []*array // owned too, once a sweep has found that a list has had them
	// The bytes listed since the last search, and how many would repay the next.
	newlyListed, searchCost int
	pools                   []pool
	batches                 [reusedBatches]*batch // the first that a step draws
	tape
	graph
}

// pool is spare room for arrays of one size.
type pool struct {
	size    int
	buffers [][]float64
}

const (
	maxPools      = 24 // more sizes than a network's layers need
	reusedBatches = 4  // more than any built-in method draws in a step
)

// markHeld notes that a variable has the value.
func markHeld(v value) value {
	if v.kind == kindArray {
		if a := v.array(); !a.held {
			a.held = true
		}
	}
	return v
}

// markListed notes that a list has the value.
func (h *heap) markListed(v value) value {
	if markHeld(v).kind == kindArray {
		if a := v.array(); a.owner == h {
			a.listed = true
		}
	}
	return markKept(v)
}

// giveUp leaves an array to the garbage collector, so that its entries stay as they are.
func (h *heap) giveUp(a *array) {
	if a.owner == h {
		a.owner = nil
	}
}

// markKept notes that the value may outlast the step.
func markKept(v value) value {
	if b, ok := v.ref.(*batch); ok && !b.kept {
		b.kept = true
	}
	return v
}

// newBatch returns a copy of what was drawn, as the step's nth batch.
func (h *heap) newBatch(nth int, drawn objective.Batch) *batch {
	if nth >= len(h.batches) {
		return &batch{rows: slices.Clone(drawn.Rows), weights: drawn.Weights}
	}
	if h.batches[nth] == nil || h.batches[nth].kept {
		h.batches[nth] = &batch{}
	}
	b := h.batches[nth]
	b.rows, b.weights = append(b.rows[:0], drawn.Rows...), drawn.Weights
	return b
}

// newArray returns an array with no data yet.
func (h *heap) newArray(size, rows int) *array {
	h.serial++
	var a *array
	if last := len(h.spare) - 1; last >= 0 {
		a, h.spare = h.spare[last], h.spare[:last]
	} else {
		a = &array{owner: h}
	}
	a.size, a.rows, a.serial, a.held, a.listed, a.dead = size, rows, h.serial, false, false, false
	h.owned = append(h.owned, a)
	return a
}

// buffer returns room for an array, with any contents.
func (h *heap) buffer(size int) (data []float64) {
	p := h.poolOf(size)
	if p == nil || len(p.buffers) == 0 {
		return make([]float64, size)
	}
	last := len(p.buffers) - 1
	data, p.buffers = p.buffers[last], p.buffers[:last]
	return data
}

func (h *heap) release(data []float64) {
	if p := h.poolOf(len(data)); p != nil {
		p.buffers = append(p.buffers, data)
	} else if len(h.pools) < maxPools {
		h.pools = append(h.pools, pool{len(data), [][]float64{data}})
	}
}

func (h *heap) poolOf(size int) *pool {
	for i := range h.pools {
		if h.pools[i].size == size {
			return &h.pools[i]
		}
	}
	return nil
}

// ownedBytes is the memory of the arrays and the spare room that the heap has.
func (h *heap) ownedBytes() (total int) {
	for _, a := range slices.Concat(h.owned, h.listed) {
		total += objectBytes + 8*a.size
	}
	for _, p := range h.pools {
		total += 8 * p.size * len(p.buffers)
	}
	return total
}

// sweep recycles the arrays made after since that none of the variables holds.
func (h *heap) sweep(since uint64, locals, state []value) {
	if h.serial == since || h.recording {
		return
	}
	h.sweeps++
	h.markAll(locals)
	h.markAll(state)
	first := len(h.owned)
	for ; first > 0 && h.owned[first-1].serial > since; first-- {
		if a := h.owned[first-1]; a.owner == h && a.mark != h.sweeps && !a.listed {
			a.dead = true
		}
	}
	h.flush()
	kept := h.owned[:first]
	for _, a := range h.owned[first:] {
		switch {
		case a.owner != h:
		case a.listed:
			h.awaitSearch(a)
		case !a.dead:
			kept = append(kept, a)
		default:
			h.recycle(a)
		}
	}
	h.owned = kept
}

// awaitSearch keeps only a few vectors' worth, since a loop may list any number before its step ends.
func (h *heap) awaitSearch(a *array) {
	const vectors, leastRoom = 8, 128 << 10
	h.newlyListed += objectBytes + 8*a.size
	if h.newlyListed > leastRoom+vectors*8*h.dim {
		h.giveUp(a)
	} else {
		h.listed = append(h.listed, a)
	}
}

func (h *heap) recycle(a *array) {
	if a.data != nil {
		h.release(a.data)
	}
	a.data, a.noise, a.node, a.varies = nil, nil, nil, false
	h.spare = append(h.spare, a)
}

// recycleAfter recycles every array that was made after since.
func (h *heap) recycleAfter(since uint64) {
	for last := len(h.owned) - 1; last >= 0 && h.owned[last].serial > since; last-- {
		if a := h.owned[last]; a.owner == h {
			h.recycle(a)
		}
		h.owned = h.owned[:last]
	}
}

// sweepLists recycles the listed arrays that the state does not reach, once there are enough new
// ones to repay the search. It must follow a step's last sweep.
func (h *heap) sweepLists(state []value) {
	const perVisit, perItem = 4 << 10, 256 // the bytes of garbage that cost as much as that part of a search
	if h.newlyListed <= h.searchCost {
		return
	}
	h.sweeps, h.newlyListed, h.searchCost = h.sweeps+1, 0, 0
	walk(state, func(v value) {
		h.markAll([]value{v})
		h.searchCost += perVisit
		if contents(v) != nil {
			h.searchCost += perItem * len(contents(v).items)
		}
	})
	h.listed = slices.DeleteFunc(h.listed, func(a *array) bool {
		unused := a.owner == h && a.mark != h.sweeps
		if unused {
			h.recycle(a)
		}
		return unused || a.owner != h
	})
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
	if len(h.owned)+len(h.listed) == 0 {
		return // a clone at rest may be cloned by many goroutines
	}
	h.flush()
	for _, a := range slices.Concat(h.owned, h.listed) {
		h.giveUp(a)
	}
	h.owned, h.listed = nil, nil
}
