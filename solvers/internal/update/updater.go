// Package update takes the step that SGD, averaging, SVRG, SAGA and SAG have in common:
//
//	w ← prox(w − α·(mean_B(∇ℓᵢ(w) − tᵢ) + mean(t) + l2·w))
//
// where t is a [Memory] of each sample's gradient, or 0. It owns l2, the proximal operator,
// averaging and, on sparse data, laziness.
package update

import (
	"slices"

	"sgdtui/internal/fastpath"
	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// Updater owns an iterate. On sparse data the head of w is kept up lazily; see ledger.
type Updater struct {
	shape     *objective.Shape
	linear    *fastpath.Linear // nil for any other model
	penalty   objective.Penalty
	penalized [][2]int // the stretches of w that l2 shrinks
	// threshold is the strength with which the penalty acts as l1 on the head, or 0 if it does not.
	threshold float64

	w      []float64
	memory *Memory   // nil for none
	drift  []float64 // the memory's mean. Between flushes it changes only where a batch has non-zeros
	sum    []float64 // of the iterates being averaged; nil for none
	summed int64
	ledger *ledger
	// While inFloat32, the iterate is w32, and w is stale.
	w32       []float32
	inFloat32 bool

	// These hold nothing between steps.
	correction []float64
	shares     []float64 // of a block's rows
	noDrift    []float64 // zeros
}

// New takes over w.
func New(shape *objective.Shape, linear *fastpath.Linear, penalty objective.Penalty, w []float64) Updater {
	penalty.Confine(w, shape)
	u := Updater{shape: shape, linear: linear, penalty: penalty, w: w}
	for from, to := range shape.Penalized(0, shape.Dim) {
		u.penalized = append(u.penalized, [2]int{from, to})
	}
	// A group of one is an absolute value.
	if penalty.Kind == objective.L1 || penalty.Kind == objective.Group && shape.Width == 1 {
		u.threshold = penalty.Strength
	}
	return u
}

// Lazy reports whether steps on batches of b rows leave alone the weights that they do not read.
// That takes missed steps that add up in closed form, and pays where most weights go unread.
func Lazy(shape *objective.Shape, penalty objective.Penalty, b int) bool {
	closedForm := penalty.Kind != objective.Box && (penalty.Kind != objective.Group || shape.Width == 1)
	mostlyUnread := shape.Support != nil && 2*shape.Head() > b*shape.RowCost
	return closedForm && mostlyUnread && b <= shape.Block && b < shape.Samples
}

// beginLazily readies the weights for a step that is lazy if it may be, and reports whether it is.
func (u *Updater) beginLazily(may bool, alpha float64) bool {
	if may && u.shrinksGently(alpha) {
		u.openLedger()
		return true
	}
	u.Flush()
	return false
}

// shrinksGently reports whether l2 leaves a scale well above 0 in this step.
func (u *Updater) shrinksGently(alpha float64) bool { return alpha*u.shape.L2 <= 0.5 }

// point is where gradients are taken, and where a correction is added.
func (u *Updater) point() objective.Vector {
	if u.ledger == nil {
		return objective.Plain(u.w)
	}
	return objective.Vector{Values: u.w, Scale: u.ledger.scale}
}

// firstEager is the first weight that a step moves at once.
func (u *Updater) firstEager(lazy bool) int {
	if lazy {
		return u.shape.Head()
	}
	return 0
}

// shrinkAndDrift is the first half of a step, which needs no batch: w ← w − α·(mean(t) + l2·w).
func (u *Updater) shrinkAndDrift(alpha float64, lazy bool) {
	first, shrink := u.firstEager(lazy), 1-alpha*u.shape.L2
	if lazy {
		u.ledger.scale *= shrink
	}
	for _, part := range u.penalized {
		from, to := max(part[0], first), part[1]
		switch {
		case from >= to || shrink == 1:
		case u.drift == nil:
			kernel.ScaleTo(u.w[from:to], shrink, u.w[from:to])
		default:
			kernel.AddScaled(u.w[first:from], -alpha, u.drift[first:from])
			kernel.Combine(u.w[from:to], shrink, u.w[from:to], -alpha, u.drift[from:to])
			first = to
		}
	}
	if u.drift != nil {
		kernel.AddScaled(u.w[first:], -alpha, u.drift[first:])
	}
}

// proxAndAverage is the second half, once the correction is in: the proximal operator, and the average.
func (u *Updater) proxAndAverage(alpha float64, lazy bool) {
	first := u.firstEager(lazy)
	if lazy {
		u.postpone(alpha)
	}
	if u.penalty.Kind != objective.NoPenalty && first < len(u.w) {
		u.penalty.ProxFrom(first, u.w, alpha, u.shape)
	}
	if u.sum != nil {
		kernel.AddScaled(u.sum[first:], 1, u.w[first:])
		u.summed++
	}
}

// W is the iterate itself, to be read or changed.
func (u *Updater) W() []float64 {
	u.Flush()
	return u.w
}

// W32 rounds the iterate to float32, and returns it to be read or changed until the next Flush.
func (u *Updater) W32() []float32 {
	if !u.inFloat32 {
		if u.w32 == nil {
			u.w32 = make([]float32, len(u.w))
		}
		kernel.Convert(u.w32, u.W())
		u.inFloat32 = true
	}
	return u.w32
}

// Read copies the iterate to dst. It settles a copy, because a flush would change later rounding.
func (u *Updater) Read(dst []float64) {
	if u.inFloat32 {
		kernel.Convert(dst[:len(u.w)], u.w32)
		return
	}
	copy(dst, u.w)
	u.settleAll(dst, nil)
}

// Memory is what corrects the steps; nil for nothing.
func (u *Updater) Memory() *Memory { return u.memory }

// Correct makes later steps use the memory, which the updater takes over.
func (u *Updater) Correct(memory *Memory) {
	u.Flush()
	u.memory, u.drift = memory, memory.Mean
}

// StartAverage forgets the iterates summed so far. The new average begins with the present iterate
// if told to, and otherwise with the next.
func (u *Updater) StartAverage(withPresent bool) {
	u.Flush()
	u.sum, u.summed = append(u.sum[:0], u.w...), 1
	if !withPresent {
		clear(u.sum)
		u.summed = 0
	}
}

// ReadAverage copies the mean of the summed iterates to dst, or the iterate if there are none.
func (u *Updater) ReadAverage(dst []float64) {
	if u.summed == 0 {
		u.Read(dst)
		return
	}
	copy(dst, u.sum)
	if u.hasPostponed() {
		u.settleAll(slices.Clone(u.w), dst)
	}
	kernel.ScaleTo(dst, 1/float64(u.summed), dst)
	u.penalty.Confine(dst, u.shape)
}

// Clone returns an updater that goes on as this one would.
func (u *Updater) Clone() Updater {
	c := New(u.shape, u.linear, u.penalty, nil)
	c.w, c.sum, c.summed, c.ledger = slices.Clone(u.w), slices.Clone(u.sum), u.summed, u.ledger.clone()
	if u.inFloat32 {
		u.Read(c.w)
	}
	if u.memory != nil {
		c.memory = u.memory.Clone()
		c.drift = c.memory.Mean
	}
	return c
}
