package network

import (
	"fmt"
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// Score totals the loss and the right answers at w over the given rows. It panics if w is not of the
// length that Shape gives, as Outputs does.
func (p *Problem) Score(w []float64, rows []int32) objective.Score {
	var total objective.Score
	p.eachOutput(w, rows, func(g workspace, _ []float64) {
		score := g.Score()
		total.Loss += score.Loss
		total.Correct += score.Correct
	})
	return total
}

// Outputs returns the last layer's values before any squashing, row after row, for the given rows.
func (p *Problem) Outputs(w []float64, rows []int32) []float64 {
	var outputs []float64
	p.eachOutput(w, rows, func(_ workspace, z []float64) { outputs = append(outputs, z...) })
	return outputs
}

func (p *Problem) eachOutput(w []float64, rows []int32, use func(g workspace, z []float64)) {
	if len(w) != p.shape.Dim {
		panic(fmt.Sprintf("network: the model has %d parameters, and %d were given", p.shape.Dim, len(w)))
	}
	g := p.idle.Get().(workspace)
	defer p.idle.Put(g)
	for block := range slices.Chunk(rows, p.shape.Block) {
		use(g, g.outputsAt(w, block))
	}
}

func (g *gradients[T]) Score() objective.Score {
	g.unpack()
	z := g.z
	if _, binary := g.p.loss.(logisticLoss); binary {
		loss, correct := kernel.LogisticScore(z, g.targets)
		return objective.Score{Loss: loss, Correct: correct}
	}
	g.scratch = resized(g.scratch, len(z))
	score := objective.Score{Loss: g.p.loss.Total(z, g.targets, g.scratch)}
	if g.p.set.Classes != nil {
		score.Correct = countCorrect(z, g.targets)
	}
	return score
}

// Losses implements [objective.RowScorer].
func (g *gradients[T]) Losses(dst []float64) {
	g.unpack()
	z, units := g.z, g.last().Units
	g.scratch = resized(g.scratch, units)
	for i := range dst {
		dst[i] = g.p.loss.Total(z[i*units:(i+1)*units], g.targets[i:i+1], g.scratch)
	}
}
