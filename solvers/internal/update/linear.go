package update

import (
	"math"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// Past these batches, of sparse rows and of dense ones, a model's own block products overtake a loop over rows.
const mostLinearBatch, mostDenseBatch = 32, 4

func (u *Updater) stepsRowByRow(b int) bool {
	return u.linear != nil && b < u.shape.Samples && b <= mostLinearBatch && (u.linear.Dense == nil || b <= mostDenseBatch)
}

// linearBatch is some numbers for each row of a batch.
type linearBatch struct{ z, targets, slopes, former [mostLinearBatch]float64 }

// descendLinear is Descend where a sample's gradient is its row times one number. A sample then
// costs less than the calls between a solver and a model, so this loop reads the rows itself.
func (u *Updater) descendLinear(steps *Steps, mayBeLazy bool) (taken int, finite bool) {
	model, b, features, w := u.linear, steps.Batch, u.shape.Features, u.w
	z, targets, slopes, former := u.batch.z[:b], u.batch.targets[:b], u.batch.slopes[:b], u.batch.former[:b]
	var remembered []float64
	if clear(former); u.memory != nil {
		remembered = u.memory.Table.(objective.SlopeTable).Slopes()
	}
	x := kernel.NewLinear(model.Dense, u.sparse, model.Targets, remembered, w[:features], u.drift)
	renews, weight, held := u.renews(), 1/float64(b), 1/float64(u.shape.Samples)
	biased := features < len(w)

	for k, alpha := range steps.Alphas {
		rows, lazy := steps.batch(k)[:b], u.beginLazily(mayBeLazy, alpha)
		scale, lag := 1.0, 0.0
		if lazy {
			scale, lag = u.ledger.scale, u.readyRows(rows)
		}
		for i, row := range rows {
			output := scale * x.Dot(row, lag)
			if biased {
				output += w[features]
			}
			if z[i], targets[i] = output, model.Targets[row]; remembered != nil {
				former[i] = remembered[row]
			}
		}
		model.Slope(slopes, z, targets)
		// While the processor waits for the slopes it can prefetch, and coast along the old mean.
		for i := k * b; u.shape.Uncached && i < (k+1)*b; i++ {
			x.Prefetch(steps.Rows[i+max(b, Lookahead/2)], steps.Rows[i+max(b, Lookahead)])
		}
		u.coast(alpha, lazy)
		times := -alpha
		if lazy {
			times /= u.ledger.scale
		}

		finite = true
		for i, row := range rows {
			finite = finite && math.Abs(z[i]) < objective.Overflow
			move := weight * (slopes[i] - former[i])
			if renews { // a row drawn twice is renewed once
				renewal := held * (slopes[i] - remembered[row])
				if remembered[row] = slopes[i]; steps.Biased {
					move = renewal
				}
				if biased {
					u.drift[features] += renewal
				}
				stored := times * move
				if lazy { // these weights will coast along the new mean, through this step and the lag
					stored = times*(move-renewal) + lag*renewal
				}
				x.AddToBoth(row, stored, renewal)
			} else {
				x.Add(row, times*move)
			}
			if biased {
				w[features] -= alpha * move
			}
		}
		if u.finish(alpha, lazy); !finite {
			return k + 1, false
		}
	}
	return len(steps.Alphas), true
}

// readyRows makes the stored weights that these rows read true, but for a lag: so many times the
// drift is still to be taken from them. Where the missed steps are all along the drift, no weight
// need ever catch up, which saves reading and writing its stamp.
func (u *Updater) readyRows(rows []int32) (lag float64) {
	if l := u.ledger; u.lagsAlike() {
		return l.reach[l.steps()]
	}
	for _, row := range rows {
		u.catchUp(u.linear.Index[u.linear.Start[row]:u.linear.Start[row+1]])
	}
	return 0
}
