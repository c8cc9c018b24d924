package update

import (
	"math"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// mostLinearBatch is where a model's own block products overtake a loop over rows.
const mostLinearBatch = 32

// overflow is an output that no fit reaches.
const overflow = 1e50

// linearBatch is some numbers for each row of a batch.
type linearBatch struct {
	z, targets, slopes [mostLinearBatch]float64
	// The multiples of the row that are added to the weights, and to the memory's mean.
	moves, renewals [mostLinearBatch]float64
}

// descendLinear is Descend where a sample's gradient is its row times one number. A sample then
// costs less than the calls between a solver and a model, so this loop reads the rows itself.
func (u *Updater) descendLinear(steps *Steps, mayBeLazy bool) (taken int, finite bool) {
	model, b, features, w := u.linear, steps.Batch, u.shape.Features, u.w
	z, targets, slopes := u.batch.z[:b], u.batch.targets[:b], u.batch.slopes[:b]
	moves, renewals := u.batch.moves[:b], u.batch.renewals[:b]
	var remembered []float64
	if u.memory != nil {
		remembered = u.memory.Table.(objective.SlopeTable).Slopes()
	}
	renews, weight, held := u.renews(), 1/float64(b), 1/float64(u.shape.Samples)

	for k, alpha := range steps.Alphas {
		rows, lazy := steps.batch(k)[:b], u.beginLazily(mayBeLazy, alpha)
		for i, row := range rows {
			if targets[i] = model.Targets[row]; lazy && !u.onlyShrinks() {
				u.catchUp(model.Index[model.Start[row]:model.Start[row+1]])
			}
		}
		u.outputs(z, rows)
		model.Slope(slopes, z, targets)
		// While the processor waits for the slopes it can prefetch, and coast along the old mean.
		if u.shape.Uncached {
			u.prefetch(remembered, steps, k)
		}
		u.coast(alpha, lazy)

		finite = true
		for i, row := range rows {
			if moves[i] = slopes[i]; remembered != nil {
				moves[i] -= remembered[row]
			}
			moves[i] *= weight
			finite = finite && math.Abs(z[i]) < overflow
		}
		for i := 0; renews && i < b; i++ { // a row drawn twice is renewed once
			renewals[i], remembered[rows[i]] = held*(slopes[i]-remembered[rows[i]]), slopes[i]
			if steps.Biased {
				moves[i] = renewals[i]
			}
		}
		for i := 0; features < len(w) && i < b; i++ {
			if w[features] -= alpha * moves[i]; renews {
				u.drift[features] += renewals[i]
			}
		}
		times := -alpha
		if lazy {
			times /= u.ledger.scale
			for i := 0; renews && i < b; i++ { // these weights will coast later, along the new mean
				moves[i] -= renewals[i]
			}
		}
		if !lazy || !steps.Biased {
			u.addRows(w[:features], times, rows, moves)
		}
		if renews {
			u.addRows(u.drift[:features], 1, rows, renewals)
		}
		if u.finish(alpha, lazy); !finite {
			return k + 1, false
		}
	}
	return len(steps.Alphas), true
}

func (u *Updater) outputs(z []float64, rows []int32) {
	model, weights, bias := u.linear, u.w[:u.shape.Features], u.w[u.shape.Features:]
	if model.Dense == nil {
		kernel.SparseAffineRows(z, u.point().Scale, &u.sparse, rows, weights, bias, 1)
		return
	}
	for i, row := range rows {
		if z[i] = kernel.Dot(weights, model.Dense[int(row)*len(weights):]); len(bias) > 0 {
			z[i] += bias[0]
		}
	}
}

// addRows adds each row to dst, times its multiple and a common factor.
func (u *Updater) addRows(dst []float64, factor float64, rows []int32, multiples []float64) {
	if u.linear.Dense == nil {
		kernel.SparseAddOuterRows(dst, factor, &u.sparse, rows, multiples, 1)
		return
	}
	for i, row := range rows {
		kernel.AddScaled(dst, factor*multiples[i], u.linear.Dense[int(row)*len(dst):])
	}
}

// prefetch asks for what a later step will read. Finding where a sparse row starts misses the
// cache too, so that is asked for earlier still.
func (u *Updater) prefetch(remembered []float64, steps *Steps, k int) {
	model, soon := u.linear, steps.soon(k)
	if model.Dense != nil {
		kernel.PrefetchRows(model.Dense, soon, u.shape.Features)
	} else {
		kernel.PrefetchSparseRows(&u.sparse, steps.soon(max(k-Lookahead/2/steps.Batch, 0)), soon)
	}
	if kernel.PrefetchRows(model.Targets, soon, 1); remembered != nil {
		kernel.PrefetchRows(remembered, soon, 1)
	}
}
