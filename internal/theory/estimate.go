package theory

import (
	"context"
	"math"
	"strconv"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/eigen"
	"sgdtui/internal/sample"
	"sgdtui/internal/theory/descent"
	"sgdtui/solvers"
	"sgdtui/solvers/objective"
)

// The size of the pilot run on which a network's constants are seen.
const (
	pilotWork    = 50_000_000 // multiply-adds for its steps
	lookWork     = 10_000_000 // and for each look at the curvature
	pilotBatch   = 10
	pilotStops   = 9  // each twice as far into the run as the last
	lookProducts = 12 // with the Hessian, for each look
	productCost  = 3  // gradients in a product with the Hessian
	vectorPasses = 16 // over the parameters, in a step or a product

	fewestRows     = 64 // on which a curvature means something
	mostSingleRows = 16
	mostIterations = 5000 // by which a small network has left its start
)

// pilot says how much of a network's problem the estimates read.
type pilot struct {
	rows       int // on which L and M are seen
	singleRows int // whose own smoothness stands for Lₘ
	iterations int64
	cost       float64 // multiply-adds
}

func planPilot(shape solvers.Shape) pilot {
	row, upkeep := productCost*shape.RowCost, vectorPasses*shape.Dim
	step := pilotBatch*shape.RowCost + upkeep
	p := pilot{
		rows:       min(shape.Samples, max(fewestRows, lookWork/lookProducts/row)),
		singleRows: min(max(lookWork/lookProducts/(row+upkeep), 1), mostSingleRows),
		iterations: int64(min(max(pilotWork/step, 1<<(pilotStops-2)), mostIterations)),
	}
	look := float64(p.rows)*float64(row) + float64(upkeep) + float64(p.singleRows)*float64(row+upkeep)
	p.cost = pilotStops*lookProducts*look + float64(p.iterations)*float64(step)
	return p
}

// PilotCost is about how many multiply-adds a network's constants take. It is 0 for a convex problem.
func (p Problem) PilotCost() float64 {
	if p.convex() {
		return 0
	}
	return planPilot(p.Train.Shape()).cost
}

// estimate takes a network's constants as the largest seen at a few points of a short SGD run,
// whose step is safe for the curvature seen so far. Nothing proves that they hold elsewhere.
func (c *Constants) estimate(ctx context.Context, progress func(share float64)) error {
	c.howC, c.howL = "none: the problem is not convex", "none: the model has kinks"
	c.howM = "estimate: the most on a short SGD run"
	unknownForm := c.problem.network() == nil
	if unknownForm {
		c.howC = "unknown: the problem is not known to be convex"
	}
	train := c.problem.Train
	curved, ok := train.(objective.Curved)
	if !ok {
		c.howL, c.howM = "unknown: the problem has no Hessian", "unknown: the problem has no Hessian"
		return nil
	}
	plan := planPilot(train.Shape())
	settings, _ := solvers.Parse("sgd:step=1,batch=" + strconv.Itoa(pilotBatch))
	setup := solvers.Setup{Problem: train, Penalty: c.problem.Penalty, Start: c.problem.Start}
	run, err := solvers.New(ctx, setup, settings)
	if err != nil {
		return err
	}
	rows, hessian := sample.Spread(c.Samples, plan.rows), curved.NewCurvature()
	// sharpness is the size of the largest eigenvalue of some rows' Hessian, with l2.
	sharpness := func(w []float64, rows []int32) float64 {
		hessian.At(w, rows)
		leading := eigen.Matrix{Size: len(w), Times: hessian.Times}.Leading(ctx, lookProducts)
		return math.Abs(leading.Value) + train.Shape().L2
	}
	var l, lMax, m float64
	for left := pilotStops - 1; left >= 0 && !run.Diverged(); left-- {
		progress(1 - float64(left+1)/pilotStops)
		w := run.Weights(nil)
		variance, err := descent.Variance(ctx, train, rows, w, 1)
		if err != nil {
			return err
		}
		m, l = max(m, variance), max(l, sharpness(w, rows))
		for _, i := range sample.Spread(len(rows), plan.singleRows) {
			lMax = max(lMax, l, sharpness(w, rows[i:i+1]))
		}
		settings, noStep := settings.With("step", format.Exact(1/(l+lMax/pilotBatch)))
		if left == 0 || noStep != nil { // the curvature is 0, or not finite
			break
		}
		if err := run.Change(ctx, settings); err != nil {
			return err
		}
		if err := run.Advance(ctx, solvers.Iterations(plan.iterations>>(left-1))); err != nil {
			return err
		}
	}
	c.M = m
	if c.Smooth || unknownForm {
		c.L, c.LMax, c.howL = l, lMax, c.howM
	}
	return ctx.Err()
}
