package update

import (
	"math"
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// mostLinearBatch is where a model's own block products overtake a loop over rows.
const mostLinearBatch = 32

// overflow is an output that no fit reaches.
const overflow = 1e50

// linearBatch is one number for each row of a batch.
type linearBatch struct{ z, targets, slopes []float64 }

// descendLinear is Descend where a sample's gradient is its row times one number. A sample then
// costs less than the calls between a solver and a model, so this loop reads the rows itself.
func (u *Updater) descendLinear(model *objective.Linear, steps *Steps, mayBeLazy bool) (taken int, finite bool) {
	b, features, w := steps.Batch, u.shape.Features, u.w
	for _, part := range []*[]float64{&u.batch.z, &u.batch.targets, &u.batch.slopes} {
		*part = slices.Grow((*part)[:0], b)[:b]
	}
	z, targets, slopes := u.batch.z, u.batch.targets, u.batch.slopes
	var remembered []float64
	if u.memory != nil {
		remembered = u.memory.Table.(objective.SlopeTable).Slopes()
	}
	renews, weight, held := u.renews(), 1/float64(b), 1/float64(u.shape.Samples)
	if steps.Biased {
		weight = 0
	}

	for k, alpha := range steps.Alphas {
		rows, lazy := steps.batch(k), u.beginLazily(mayBeLazy, alpha)
		finite = true
		for i, row := range rows {
			z[i], targets[i] = u.output(model, row, lazy), model.Targets[row]
			finite = finite && math.Abs(z[i]) < overflow
		}
		model.Slope(slopes, z, targets)
		if u.shape.Uncached {
			prefetch(model, features, remembered, steps, k)
		}
		// The processor coasts while it waits for the slopes, so the mean is still the old one.
		u.coast(alpha, lazy)

		for i, row := range rows { // z becomes each row's share of the step
			if z[i] = slopes[i]; remembered != nil {
				z[i] -= remembered[row]
			}
		}
		scale := u.point().Scale
		for i, row := range rows {
			along, renewal := weight*z[i], 0.0
			if renews { // a row drawn twice is renewed once
				renewal, remembered[row] = held*(slopes[i]-remembered[row]), slopes[i]
				if steps.Biased {
					along = renewal
				}
			}
			if features < len(w) {
				if w[features] -= alpha * along; renews {
					u.drift[features] += renewal
				}
			}
			if lazy { // these weights will coast later, along the new mean
				along -= renewal
			}
			if along != 0 {
				addRow(w[:features], -alpha/scale*along, model, row)
			}
			if renews {
				addRow(u.drift[:features], renewal, model, row)
			}
		}
		if u.finish(alpha, lazy); !finite {
			return k + 1, false
		}
	}
	return len(steps.Alphas), true
}

func (u *Updater) output(model *objective.Linear, row int32, lazy bool) float64 {
	features := u.shape.Features
	var z [1]float64
	if model.Dense != nil {
		z[0] = kernel.Dot(model.Dense[int(row)*features:][:features], u.w)
	} else {
		from, to := model.Start[row], model.Start[row+1]
		if lazy {
			u.catchUp(model.Index[from:to])
		}
		kernel.SparseAffine(z[:], u.point().Scale, model.Index[from:to], model.Value[from:to], u.w, nil)
	}
	if features < len(u.w) {
		return z[0] + u.w[features]
	}
	return z[0]
}

func addRow(dst []float64, times float64, model *objective.Linear, row int32) {
	if model.Dense != nil {
		kernel.AddScaled(dst, times, model.Dense[int(row)*len(dst):][:len(dst)])
		return
	}
	from, to := model.Start[row], model.Start[row+1]
	kernel.SparseAddOuter(dst, times, model.Index[from:to], model.Value[from:to], []float64{1})
}

// prefetch asks for what a later step will read. Finding where a sparse row starts misses the
// cache too, so that is asked for earlier still.
func prefetch(model *objective.Linear, features int, remembered []float64, steps *Steps, k int) {
	soon := steps.soon(k)
	kernel.PrefetchRows(model.Targets, soon, 1)
	if remembered != nil {
		kernel.PrefetchRows(remembered, soon, 1)
	}
	if model.Dense != nil {
		kernel.PrefetchRows(model.Dense, soon, features)
		return
	}
	for _, row := range soon {
		kernel.Prefetch(model.Start[row : row+2])
	}
	for _, row := range steps.soon(max(k-Lookahead/2/steps.Batch, 0)) {
		from, to := model.Start[row], model.Start[row+1]
		kernel.Prefetch(model.Index[from:to])
		kernel.Prefetch(model.Value[from:to])
	}
}
