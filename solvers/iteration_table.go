package solvers

import (
	"slices"

	"sgdtui/solvers/internal/update"
	"sgdtui/solvers/objective"

	"sgdtui/internal/sysmem"
	"sgdtui/solvers/internal/explicit"
)

// GradientTable is an earlier gradient tᵢ of each sample's loss, without l2.
type GradientTable struct{ memory *update.Memory }

// NewTable takes every sample's gradient at w, and is charged n. It fails if the context ends, or
// the table cannot fit in memory.
func (it *Iteration) NewTable(w []float64) (*GradientTable, error) {
	if err := sysmem.Check("a table of gradients", it.shape.TableBytes); err != nil {
		return nil, err
	}
	memory := &update.Memory{Mean: it.NewVector(), Table: it.tabularGrads().(objective.Tabular).NewTable()}
	return &GradientTable{memory}, it.fill(memory, w)
}

func (it *Iteration) tabularGrads() objective.Gradients {
	if it.tabular == nil {
		it.tabular = explicit.NewTabular(it.setup.Problem)
	}
	return it.tabular
}

// gradsFor is the workspace that a memory, which may be nil, can be taken from.
func (it *Iteration) gradsFor(memory *update.Memory) objective.Gradients {
	if memory != nil && memory.Table != nil {
		return it.tabularGrads()
	}
	return it.grads
}

func (it *Iteration) fill(memory *update.Memory, w []float64) error {
	g := it.gradsFor(memory)
	clear(memory.Mean)
	return it.eachBlock(g, w, it.All(), it.shape.Block, func() {
		if memory.Table != nil {
			memory.Table.Store(g)
		}
		g.AddTo(objective.Plain(memory.Mean), 1/float64(it.shape.Samples))
	})
}

// Mean is the mean of the tᵢ. Refresh changes it in place.
func (t *GradientTable) Mean() []float64 { return t.memory.Mean }

// Anchor is the point of a table that [Iteration.Anchor] made; otherwise nil.
func (t *GradientTable) Anchor() []float64 { return t.memory.Anchor }

// Refresh sets dst to the batch's weighted mean of ∇ℓᵢ(w) − tᵢ, and then tᵢ to ∇ℓᵢ(w). It is charged
// for the batch, and cannot be taken back.
func (t *GradientTable) Refresh(it *Iteration, dst, w []float64, batch Batch) {
	g := it.tabularGrads()
	rows, repeats := t.memory.WithoutRepeats(batch.Rows, it.shape.Samples)
	var shares []float64
	if repeats != nil || batch.Weights != nil {
		it.shares = update.Shares(it.shares[:0], Batch{Rows: rows, Weights: batch.Weights}, repeats)
		shares = it.shares
	}
	clear(dst)
	for block := range slices.Chunk(rows, it.shape.Block) {
		if !g.Eval(objective.Plain(w), block) {
			it.diverged = true
		}
		t.memory.Renew(g, it.shape.Samples)
		if shares != nil {
			g.Weigh(shares[:len(block)])
			shares = shares[len(block):]
		}
		g.AddTo(objective.Plain(dst), 1/float64(len(batch.Rows)))
	}
	it.gradients += int64(len(batch.Rows))
}

// Clone returns a table of its own with the same gradients.
func (t *GradientTable) Clone() *GradientTable { return &GradientTable{t.memory.Clone()} }
