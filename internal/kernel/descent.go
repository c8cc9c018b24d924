package kernel

// MostBatch is the largest batch of a Descent.
const MostBatch = 32

// A Descent is the coefficients and the state of a Linear's steps
//
//	w ← (1 − α·L2)·w − α·(drift + Follow·Σ (Weight·rowWeightᵢ·(ℓᵢ′ − rememberedᵢ) − renewalᵢ)·xᵢ)
//
// Unless Held is 0, each row first adds its renewal Held·(ℓᵢ′ − rememberedᵢ)·xᵢ to the drift, and
// ℓᵢ′ is remembered. A step touches only its rows' entries, since the true weights are
// Scale·(weights − Lag·drift). The bias is stored as it is.
type Descent struct {
	Batch                int
	L2, BiasL2           float64
	Weight, Held, Follow float64
	// The steps end after one that takes Scale to LeastScale, or whose outputs' squares sum to MostSquares.
	LeastScale, MostSquares float64

	Scale, Lag float64
}

// Descend takes a step for each α, on the next batch of rows, and returns how many it took.
// Each α·L2 must be below 1.
func (l *Linear) Descend(d *Descent, alphas []float64, rows []int32) (taken int, finite bool) {
	if d.Batch < 1 || d.Batch > MostBatch || len(rows) < d.Batch*len(alphas) || d.Held != 0 && l.drift == nil {
		panic("kernel: a descent lacks rows or a drift")
	}
	taken, squares := linearDescend(l, d, alphas, rows)
	return taken, squares < d.MostSquares
}

func linearDescendGo(l *Linear, d *Descent, alphas []float64, rows []int32) (taken int, squares float64) {
	var slopes, changes [MostBatch]float64
	for _, alpha := range alphas {
		batch := rows[taken*d.Batch:][:d.Batch]
		squares = 0
		for i, row := range batch {
			z := l.product(row, l.weights)
			if l.drift != nil && d.Lag > 0 {
				z -= d.Lag * l.product(row, l.drift)
			}
			z = l.plusBias(d.Scale * z)
			squares += z * z
			slopes[i] = slopeOf(Loss(l.loss), z, l.targets[row])
			changes[i] = slopes[i]
			if l.remembered != nil {
				changes[i] -= l.remembered[row]
			}
			if l.rowWeights != nil {
				changes[i] *= l.rowWeights[row]
			}
		}
		d.Scale *= 1 - alpha*d.L2
		reach, correction := alpha/d.Scale, 0.0
		for i, row := range batch {
			share, renewal := d.Weight*changes[i], 0.0
			if d.Held > 0 { // a row drawn twice is renewed once
				renewal, l.remembered[row] = d.Held*(slopes[i]-l.remembered[row]), slopes[i]
				l.addRow(l.drift, renewal, row)
				if len(l.bias) > 0 {
					l.biasDrift[0] += renewal
				}
			}
			// The lag so far was along the old drift.
			l.addRow(l.weights, d.Lag*renewal-reach*d.Follow*(share-renewal), row)
			correction += share - renewal
		}
		if len(l.bias) > 0 {
			l.bias[0] = (1-alpha*d.BiasL2)*l.bias[0] - alpha*(sumGo(l.biasDrift)+d.Follow*correction)
		}
		d.Lag += reach
		taken++
		if !(squares < d.MostSquares && d.Scale > d.LeastScale) {
			break
		}
	}
	return taken, squares
}
