package problems

import (
	"math"
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/sample"
	"sgdtui/solvers/engine"
	"sgdtui/solvers/internal/script"
)

// survey tries the loss on a few rows, to find what a row costs and how many make a block.
func (p *Problem) survey(w []float64) error {
	const (
		mostRows, blockBytes = 256, 4 << 20
		passes               = 3 // a gradient costs about so many losses
	)
	e, shape := p.newEvaluation(), &p.shape
	count := 3
	if p.Inputs() == count { // a square X would hide a mix-up of its axes
		count++
	}
	rows := sample.Spread(shape.Samples, count)
	if _, err := e.At(w, rows); err != nil {
		return err
	}
	work, bytes := e.Cost()
	if p.set == nil { // one evaluation serves any number of rows
		shape.Block, shape.RowCost = shape.Samples, passes*work/engine.DefaultBatch+4*shape.Dim
		return nil
	}
	if _, err := e.At(w, rows[:1]); err != nil {
		return err
	}
	ownWork, ownBytes := e.Cost()
	others := max(len(rows)-1, 1)
	rowBytes := max((bytes-ownBytes)/others, 8*p.set.Features)
	shape.Block = min(max(blockBytes/rowBytes, 1), mostRows)
	shape.RowCost = passes*(max(work-ownWork, 0)/others+ownWork/mostRows) + shape.Dim

	near := slices.Clone(w) // a start of zeros would hide much
	for j := range near {
		near[j] += 0.01 * math.Sin(float64(j+1))
	}
	if mixesRows(e, w, rows) || mixesRows(e, near, rows) {
		return e.Fail("a row's loss changes with the other rows of its batch: " +
			"use no sum or mean over the rows, and p.n in place of len(y)")
	}
	return nil
}

// mixesRows reports whether rows have other losses together than alone.
func mixesRows(e *script.Evaluation, w []float64, rows []int32) bool {
	together, _ := e.At(w, rows)
	for i, loss := range slices.Clone(together) {
		if alone, err := e.At(w, rows[i:i+1]); err == nil && math.Abs(alone[0]-loss) > 1e-8*math.Abs(loss)+1e-12 {
			return true
		}
	}
	return false
}

// Check says at which line, and why, the file fails at w or has a loss or gradient there that is not
// finite. It takes a pass over the rows.
func (p *Problem) Check(w []float64) error { return p.check(w, "") }

func (p *Problem) check(w []float64, where string) error {
	e, gradient := p.newEvaluation(), make([]float64, len(w))
	for block := range slices.Chunk(sample.Sequence(p.shape.Samples), p.shape.Block) {
		losses, err := e.At(w, block)
		if err != nil {
			return err
		}
		if !number.IsFinite(kernel.Sum(losses)) {
			return e.Blame("the loss is not finite" + where)
		}
		if err := e.AddGradient(gradient, 1, nil); err != nil {
			return err
		}
		if !number.IsFinite(kernel.Sum(gradient)) {
			return e.BlameSlope("the gradient is not finite" + where)
		}
	}
	return nil
}
