package network

import "sgdtui/solvers/objective"

// Rough prices, in dense multiply-adds, that keep RowCost in proportion to time.
const (
	unitCost    = 30 // an activation and the calls around it
	nonzeroCost = 16 // a scattered access
	cacheBytes  = 1 << 20
)

const (
	blockRows  = 256      // that a workspace takes at once: more would gain nothing in the products
	blockBytes = 32 << 20 // limits the factors of a block of images
)

func (p *Problem) measureShape() objective.Shape {
	first, rows := p.layers[0], p.set.Rows()
	s := objective.Shape{
		Samples: rows, Dim: p.layers[len(p.layers)-1].end(), L2: p.model.L2, PenalizeBias: p.model.PenalizeBias,
		Features: first.Inputs, Width: first.Units, Block: blockRows,
		RowCost:  2 * first.Inputs * max(first.Units, 4),
		Uncached: 8*p.set.Stored() > cacheBytes,
	}
	factors := 0 // numbers that make up one sample's gradient, its input aside
	held := 0    // numbers that a workspace holds for one sample
	for l, layer := range p.layers {
		s.Parts = append(s.Parts, objective.Part{Offset: layer.Offset, Rows: layer.Inputs, Columns: layer.Units})
		if layer.Biased {
			biases := objective.Part{Offset: layer.Index(1, 0), Rows: 1, Columns: layer.Units, Bias: true}
			s.Parts = append(s.Parts, biases)
		}
		factors += layer.ownWidth()
		held += 2 * layer.Outputs()
		switch {
		case layer.Convolves():
			held += layer.Outputs() + layer.ownWidth()
			// Every pixel is filtered, and each winner costs twice as much on each of its two ways back.
			s.RowCost += (layer.In.Height*layer.In.Width*layer.Units + 4*layer.Outputs()) * (layer.Inputs + 8)
		case l > 0:
			factors += layer.Inputs
			s.RowCost += unitCost*layer.Units + 3*layer.Inputs*layer.Units
		default:
			s.RowCost += unitCost * layer.Units
		}
	}
	floatBytes := 8 - 4*count(p.model.Float32)
	s.TableBytes = int64(floatBytes*factors) * int64(rows)
	if first.Convolves() {
		s.Block = min(max(blockBytes/(floatBytes*held), 1), s.Block)
	}
	s.BlockBytes = int64(floatBytes*held) * int64(min(s.Block, rows))
	if sparse := p.sparse; sparse != nil {
		s.Support = func(row int32) []int32 { return sparse.Index[sparse.Start[row]:sparse.Start[row+1]] }
		s.RowCost += p.set.Stored()/rows*(nonzeroCost+2*first.Units) - 2*first.Inputs*max(first.Units, 4)
		// A step is lazy only if its batch is one block, which pays up to this size. Larger blocks
		// would leave the cache between Eval and AddTo.
		s.Block = max(s.Block, min(2*s.Head()/s.RowCost, 1<<14/factors))
	}
	return s
}
