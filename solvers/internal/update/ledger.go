package update

import (
	"math"
	"slices"
	"sort"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// ledger lets a step on sparse data cost only the batch's non-zeros. The head of the iterate is
// stored as v = w/scale, and l2 and the Tikhonov penalty just change scale. What is left of step t
// for a weight with drift d, under the l1 penalty λ, is
//
//	v ← soft(v − cₜ·d, cₜ·λ),  cₜ = αₜ/(scale after shrinking).
//
// The ledger writes cₜ down, and a feature's weights take the steps they missed, in closed form,
// when a batch next reads them.
type ledger struct {
	scale   float64
	stamp   []int32 // for each feature, how many of the steps it has taken
	stamped bool    // whether any has taken some
	age     int     // steps since the last flush, of which a run that lags alike is written down as one
	// Running totals after 0, 1, … steps. The last two serve averaging: the iterates on a
	// straight stretch add up to a difference of them.
	reach  []float64 // Σ cₜ
	mass   []float64 // Σ scaleₜ
	moment []float64 // Σ scaleₜ·reachₜ
}

// minScale limits the cancellation in differences of mass to three digits.
const minScale = 1.0 / 1024

func (l *ledger) steps() int { return len(l.reach) - 1 }

func (l *ledger) clone() *ledger {
	if l == nil {
		return nil
	}
	c := *l
	c.stamp, c.reach = slices.Clone(l.stamp), slices.Clone(l.reach)
	c.mass, c.moment = slices.Clone(l.mass), slices.Clone(l.moment)
	return &c
}

// window is the most steps between flushes: enough to make their cost small, and no more, as the
// totals lose precision and cache space with length.
func (u *Updater) window() int {
	const fewest, most = 256, 1 << 18
	return min(max(u.shape.Head()/2, fewest), most)
}

func (u *Updater) hasPostponed() bool { return u.ledger != nil && u.ledger.steps() > 0 }

// onlyShrinks reports whether the scale alone says all about the steps that a feature missed.
func (u *Updater) onlyShrinks() bool {
	return u.drift == nil && u.sum == nil && u.threshold == 0
}

// lagsAlike reports whether every weight has missed the same steps, all along the drift.
func (u *Updater) lagsAlike() bool { return u.sum == nil && u.threshold == 0 && !u.ledger.stamped }

// postpone writes the present step into the ledger, whose scale has been shrunk already.
func (u *Updater) postpone(alpha float64) {
	l := u.ledger
	now := l.steps()
	reach := l.reach[now] + alpha/l.scale
	if u.penalty.Kind == objective.Tikhonov {
		l.scale /= 1 + alpha*u.penalty.Strength
	}
	l.reach = append(l.reach, reach)
	if u.sum != nil {
		l.mass = append(l.mass, l.mass[now]+l.scale)
		l.moment = append(l.moment, l.moment[now]+l.scale*reach)
	}
	u.ageLedger(1)
}

func (u *Updater) ageLedger(steps int) {
	u.ledger.age += steps
	if u.ledger.age == u.window() || u.ledger.scale <= minScale {
		u.Flush()
	}
}

func (u *Updater) openLedger() {
	if u.ledger == nil {
		totals := func() []float64 { return make([]float64, 1, u.window()+1) }
		u.ledger = &ledger{
			scale: 1, stamp: make([]int32, u.shape.Features), reach: totals(), mass: totals(), moment: totals(),
		}
	}
}

func (u *Updater) catchUpRows(rows []int32) {
	for _, row := range rows {
		u.catchUp(u.shape.Support(row))
	}
}

// catchUp brings the weights of these features up to date. It leaves to a kernel those whose missed
// steps add up to a single one.
func (u *Updater) catchUp(features []int32) {
	if u.onlyShrinks() {
		return
	}
	u.ledger.stamped = true
	if u.sum != nil {
		u.settle(u.w, u.sum, features, true)
		return
	}
	l, drift := u.ledger, u.drift
	if drift == nil {
		if u.noDrift == nil {
			u.noDrift = make([]float64, len(u.w))
		}
		drift = u.noDrift
	}
	for {
		features = features[kernel.CatchUp(u.w, drift, l.stamp, l.reach, u.threshold, features, u.shape.Width):]
		if len(features) == 0 {
			return
		}
		u.settle(u.w, nil, features[:1], true)
		features = features[1:]
	}
}

// Flush brings every weight up to date and empties the ledger.
func (u *Updater) Flush() {
	if u.inFloat32 {
		u.Read(u.w)
		u.inFloat32 = false
	}
	if !u.hasPostponed() {
		return
	}
	u.settleAll(u.w, u.sum)
	l := u.ledger
	clear(l.stamp)
	l.stamped, l.age = false, 0
	l.scale, l.reach, l.mass, l.moment = 1, l.reach[:1], l.mass[:1], l.moment[:1]
}

// settleAll turns stored values w, and their sum unless that is nil, into the true ones.
// It leaves the ledger alone.
func (u *Updater) settleAll(w, sum []float64) {
	if !u.hasPostponed() {
		return
	}
	head := w[:u.shape.Head()]
	switch {
	case u.onlyShrinks():
	case u.lagsAlike():
		kernel.AddScaled(head, -u.ledger.reach[u.ledger.steps()], u.drift)
	default:
		var features [256]int32
		for from := 0; from < u.shape.Features; from += len(features) {
			chunk := features[:min(len(features), u.shape.Features-from)]
			for i := range chunk {
				chunk[i] = int32(from + i)
			}
			u.settle(w, sum, chunk, false)
		}
	}
	kernel.ScaleTo(head, u.ledger.scale, head)
}

// settle applies the steps that the features missed, and stamps them if told to.
func (u *Updater) settle(w, sum []float64, features []int32, stamp bool) {
	l, width, lambda := u.ledger, u.shape.Width, u.threshold
	now := l.steps()
	if sum != nil && u.drift == nil && lambda == 0 { // the stored weights stood still
		mass, stamps := l.mass[:now+1], l.stamp
		for _, feature := range features {
			missed := mass[now] - mass[stamps[feature]]
			if stamp {
				stamps[feature] = int32(now)
			}
			if width == 1 {
				sum[feature] += missed * w[feature]
			} else {
				kernel.AddScaled(sum[int(feature)*width:][:width], missed, w[int(feature)*width:])
			}
		}
		return
	}
	for _, feature := range features {
		from := int(l.stamp[feature])
		if stamp {
			l.stamp[feature] = int32(now)
		}
		for j := int(feature) * width; j < int(feature+1)*width; j++ {
			drift := 0.0
			if u.drift != nil {
				drift = u.drift[j]
			}
			v, area := l.travel(w[j], drift, lambda, from, sum != nil)
			w[j] = v
			if sum != nil {
				sum[j] += area
			}
		}
	}
}

// travel takes one stored weight through the steps after from. If asked, it also returns the sum
// of the true weights on the way. The path is straight but for the step that reaches or crosses 0.
func (l *ledger) travel(v, drift, lambda float64, from int, summing bool) (end, area float64) {
	now := l.steps()
	for from < now {
		rate := drift + math.Copysign(lambda, v)
		if v == 0 {
			rate = soft(drift, lambda)
		}
		to := now
		if lambda > 0 && v*rate > 0 {
			distance := l.reach[from] + v/rate
			if distance <= l.reach[now] {
				to = from + sort.SearchFloat64s(l.reach[from+1:], distance)
			}
		}
		if summing {
			mass := l.mass[to] - l.mass[from]
			area += v*mass - rate*(l.moment[to]-l.moment[from]-l.reach[from]*mass)
		}
		v -= rate * (l.reach[to] - l.reach[from])
		if to == now {
			break
		}
		c := l.reach[to+1] - l.reach[to]
		v = soft(v-c*drift, c*lambda)
		if summing {
			area += v * (l.mass[to+1] - l.mass[to])
		}
		from = to + 1
	}
	return v, area
}

func soft(x, threshold float64) float64 { return x - min(max(x, -threshold), threshold) }
