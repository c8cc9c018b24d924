// Package scene works out what the views show of a model and of a method's next step: whatever is too
// slow to do while drawing. It gives places in the data's coordinates, and knows nothing of screens.
package scene

import (
	"context"
	"math"
	"slices"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/picture"
	"sgdtui/internal/race"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/sample"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// coarsestGrid is the fewest points on a side from which contours tell the truth.
const coarsestGrid = 9

func squareGrid(x, y picture.Span, side int) picture.Grid {
	return picture.Grid{X: x, Y: y, Columns: side, Rows: side}
}

// heightsOver gives up once ctx has ended.
func heightsOver(ctx context.Context, grid picture.Grid, height func(at picture.Point) float64) []float64 {
	heights := make([]float64, grid.Len())
	for i := 0; i < len(heights) && ctx.Err() == nil; i++ {
		heights[i] = height(grid.At(i))
	}
	return heights
}

// bisect finds where something that holds at from stops holding, on the way to to.
func bisect(from, to float64, rounds int, holds func(float64) bool) float64 {
	for range rounds {
		if middle := (from + to) / 2; holds(middle) {
			from = middle
		} else {
			to = middle
		}
	}
	return (from + to) / 2
}

// optimumOf is the best weights, or nil if they are not known.
func optimumOf(frame *race.Frame) []float64 {
	if frame.Optimum == nil || frame.Optimum.Stated {
		return nil
	}
	return frame.Optimum.Weights
}

// objectiveAt is P, with the mean loss over the given rows, or over all if they are nil.
func objectiveAt(lab *labs.Lab, w []float64, rows []int32) float64 {
	return smoothAt(lab, w, rows) + lab.Problem.Penalty.Value(w, new(lab.Train.Shape()))
}

// smoothAt is the same without the penalty.
func smoothAt(lab *labs.Lab, w []float64, rows []int32) float64 {
	shape := lab.Train.Shape()
	if rows == nil {
		rows = rowsFor(lab)
	}
	return lab.Train.Score(w, rows).Loss/float64(len(rows)) + shape.Ridge(w)
}

// batchObjectiveAt is P with a batch's weighted mean in place of the mean loss.
func batchObjectiveAt(lab *labs.Lab, w []float64, batch solvers.Batch) float64 {
	if batch.Weights == nil {
		return objectiveAt(lab, w, batch.Rows)
	}
	shape, total := lab.Train.Shape(), 0.0
	for i, row := range batch.Rows {
		total += batch.Weights[row] * lab.Train.Score(w, batch.Rows[i:i+1]).Loss
	}
	return total/float64(len(batch.Rows)) + shape.Ridge(w) + lab.Problem.Penalty.Value(w, &shape)
}

// rowsFor is the fewest rows whose mean loss is the objective's.
func rowsFor(lab *labs.Lab) []int32 {
	if lab.Problem.IsFunction() && lab.Noise() == 0 {
		return []int32{0}
	}
	return sample.Spread(lab.Samples(), lab.Samples())
}

// passCost is about the multiply-adds of a gradient on those rows.
func passCost(lab *labs.Lab) float64 {
	shape := lab.Train.Shape()
	if lab.Problem.IsFunction() { // one evaluation, which RowCost spreads over a batch, serves all the rows
		return float64(engine.DefaultBatch*shape.RowCost + 4*shape.Dim*len(rowsFor(lab)))
	}
	return float64(shape.Samples) * float64(shape.RowCost)
}

// evenHeights replaces heights by levels from 0 to 1, so that the contour at level t holds a share t² of
// the picture. A bowl's contours are then evenly spaced, and any valley shows, however steep its walls.
func evenHeights(heights []float64) {
	const knots = 56
	sorted := slices.DeleteFunc(slices.Clone(heights), func(h float64) bool { return !number.IsFinite(h) })
	slices.Sort(sorted)
	if len(sorted) == 0 {
		return
	}
	var at [knots + 1]float64
	for k := range at {
		at[k] = sorted[(len(sorted)-1)*k*k/(knots*knots)]
	}
	for i, h := range heights {
		k, _ := slices.BinarySearch(at[:], h)
		switch {
		case math.IsNaN(h) || k > knots:
			heights[i] = 1
		case k == 0:
			heights[i] = 0
		default:
			heights[i] = (float64(k) - (at[k]-h)/(at[k]-at[k-1])) / knots
		}
	}
}
