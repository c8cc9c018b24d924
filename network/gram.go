package network

import (
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// Gram returns XᵀDX/n, row by row, where X has a last column of ones if there is a bias, and D has
// a weight for each sample on its diagonal. Samples with no weight cost nothing.
func (p *Problem) Gram(weights []float64) []float64 {
	rows := slices.DeleteFunc(slices.Clone(p.allRows()), func(row int32) bool { return weights[row] == 0 })
	gram := make([]float64, p.inputs()*p.inputs())
	if p.set.Sparse != nil {
		p.addSparseGram(gram, rows, weights)
	} else {
		p.addDenseGram(gram, rows, weights)
	}
	kernel.ScaleTo(gram, 1/float64(p.set.Rows()), gram)
	return gram
}

// addDenseGram adds the gradient of a layer whose delta is its own input, weighted.
func (p *Problem) addDenseGram(gram []float64, rows []int32, weights []float64) {
	inputs := p.inputs()
	pass := p.NewLinearPass(inputs)
	for block := range slices.Chunk(rows, pass.block) {
		pass.g.load(block)
		for i, row := range block {
			delta := pass.g.last().delta[i*inputs : (i+1)*inputs]
			delta[inputs-1] = weights[row]
			kernel.ScaleTo(delta[:p.set.Features], weights[row], p.set.Row(int(row)))
		}
		pass.g.AddTo(objective.Plain(gram), 1)
	}
}

// addSparseGram adds up the lower triangle, and then mirrors it.
func (p *Problem) addSparseGram(gram []float64, rows []int32, weights []float64) {
	inputs := p.inputs()
	for _, row := range rows {
		index, value := p.set.Sparse.Row(int(row))
		for k, j := range index {
			line, scale := gram[int(j)*inputs:][:inputs], weights[row]*value[k]
			for l, i := range index[:k+1] {
				line[i] += scale * value[l]
			}
		}
		if !p.model.NoBias {
			kernel.SparseAddOuter(gram[(inputs-1)*inputs:], 1, index, value, weights[row:row+1])
			gram[len(gram)-1] += weights[row]
		}
	}
	for j := range inputs {
		for i := range j {
			gram[i*inputs+j] = gram[j*inputs+i]
		}
	}
}
