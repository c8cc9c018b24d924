package scene

import (
	"context"
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/internal/picture"
	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// mostRedrawn is the most rows of a lane's stream that are drawn again to find its table's ages.
const mostRedrawn = 3e7

// Remembers reports whether the method corrects a batch's gradient as SVRG or SAGA does.
func Remembers(settings solvers.Settings) bool {
	scheme := settings.Method().Scheme
	return scheme == engine.AnchorCorrected || scheme == engine.TableCorrected
}

// Arrow is a vector's shadow on a plane, and its whole length.
type Arrow struct {
	picture.Point
	Length float64
}

// Memory is a lane's next estimate, g = Fresh − Old + Mean. The plane holds Fresh, along its x axis, and ∇F.
type Memory struct {
	Lab      *labs.Lab
	Lane     int
	Number   int64 // of the iteration, from 1
	Anchored bool  // it keeps an anchor, and not a table
	Finite   bool  // if not, there are no arrows

	// Fresh is the batch's gradient at w, Old the same rows' at the anchor or in the table, and Mean that
	// of all rows there. With a table, the gradient of l2 goes with Mean.
	Fresh, Old, Mean, G, True Arrow
	// The distances from ∇F of the batch's plain gradient, and of g.
	PlainError, Error float64
	// What Fresh and g would be with other batches.
	FreshCloud, Cloud []picture.Point

	Bytes int64 // that the method keeps
	// Age is the iterations since the anchor was set, and Cycle those between anchors.
	Age, Cycle int
	// Ages has the iterations since each row's entry in the table was renewed. It is nil if they are not known.
	Ages []int64
}

// NewMemory rehearses the iteration. It returns nil if ctx ends, or the lane has gone or keeps no memory.
func NewMemory(ctx context.Context, frame *race.Frame, lane *race.LaneFrame) *Memory {
	solver := frame.Solver(lane.Number)
	if solver == nil || !Remembers(solver.Settings()) {
		return nil
	}
	shape, settings := frame.Lab.Train.Shape(), solver.Settings()
	m := &Memory{Lab: frame.Lab, Lane: lane.Number, Number: solver.Iterations() + 1, Bytes: shape.TableBytes}
	m.Anchored = settings.Method().Scheme == engine.AnchorCorrected
	if m.Anchored {
		m.Cycle, m.Bytes = settings.Count("inner"), 2*8*int64(shape.Dim)
		m.Age = (m.Cycle - solver.CycleLeft()) % m.Cycle
	} else {
		m.Ages = tableAges(ctx, frame, lane, solver)
	}
	evals := 3 * solver.BatchSize()
	if m.Anchored && m.Age == 0 || solver.Iterations() == 0 { // each rehearsal fills the memory
		evals += shape.Samples
	}
	cloud := min(affordableCloud(shape, settings, float64(evals)), mostInCloud/2)
	trace, err := solvers.TraceNext(ctx, solver, int(cloud))
	if err == nil && trace.G != nil {
		solver.Inspect(ctx, func(_ solvers.Rule, it *solvers.Iteration) { err = m.takeApart(it, trace) })
	}
	if err != nil {
		return nil
	}
	return m
}

// takeApart uses up the iteration, which must be a copy's.
func (m *Memory) takeApart(it *solvers.Iteration, trace *solvers.Trace) error {
	plain, full, ridge := it.NewVector(), it.NewVector(), it.NewVector()
	if err := it.Grad(plain, trace.W, it.Sample(it.BatchSize())); err != nil {
		return err
	}
	if err := it.Grad(full, trace.W, it.All()); err != nil {
		return err
	}
	fresh, mean := slices.Clone(plain), slices.Clone(full) // a memory that is about to be filled is filled at w
	switch kept := it.Correction(); {
	case m.Anchored && m.Age > 0:
		it.Ridge(ridge, kept.Anchor())
		kernel.Combine(mean, 1, kept.Mean(), 1, ridge)
	case !m.Anchored:
		it.Ridge(ridge, trace.W)
		kernel.AddScaled(fresh, -1, ridge)
		if it.K() > 1 {
			kernel.Combine(mean, 1, kept.Mean(), 1, ridge)
		}
	}
	old := difference(fresh, difference(trace.G, mean))

	along := unit(fresh)
	across := slices.Clone(full)
	removeAlong(across, along)
	if kernel.Norm(across) < 1e-9*kernel.Norm(full) { // what is left is rounding
		clear(across)
	}
	across = unit(across)
	shadow := func(v []float64) Arrow {
		return Arrow{picture.Point{X: kernel.Dot(v, along), Y: kernel.Dot(v, across)}, kernel.Norm(v)}
	}
	m.Fresh, m.Old, m.Mean, m.G, m.True = shadow(fresh), shadow(old), shadow(mean), shadow(trace.G), shadow(full)
	m.PlainError, m.Error = kernel.Norm(difference(plain, full)), kernel.Norm(difference(trace.G, full))
	m.Finite = m.Fresh.Length+m.Old.Length+m.Mean.Length+m.True.Length < largest

	others := it.OtherDraws()
	for _, g := range trace.Cloud {
		if err := others.Grad(plain, trace.W, others.Sample(it.BatchSize())); err != nil {
			return err
		}
		if !m.Anchored {
			kernel.AddScaled(plain, -1, ridge)
		}
		m.FreshCloud, m.Cloud = append(m.FreshCloud, shadow(plain).Point), append(m.Cloud, shadow(g).Point)
	}
	return nil
}

// Bulk is two corners of a square that holds most of a cloud round ∇F.
func (m *Memory) Bulk(cloud []picture.Point) []picture.Point {
	distances := []float64{0}
	for _, at := range cloud {
		distances = append(distances, at.Distance(m.True.Point))
	}
	slices.Sort(distances)
	radius := distances[len(distances)*2/3] // a table's few stale rows would set a mean
	return []picture.Point{{X: m.True.X - radius, Y: m.True.Y - radius}, {X: m.True.X + radius, Y: m.True.Y + radius}}
}

// Stops are the corners of the chain of arrows, from the origin to g.
func (m *Memory) Stops() [4]picture.Point {
	return [4]picture.Point{{}, m.Fresh.Point, {X: m.Fresh.X - m.Old.X, Y: m.Fresh.Y - m.Old.Y}, m.G.Point}
}

// tableAges draws the lane's batches again, which spares the run from noting them. It gives nil if that
// takes too long, or does not lead to where the solver stands, as after a method that draws otherwise.
func tableAges(ctx context.Context, frame *race.Frame, lane *race.LaneFrame, solver *solvers.Solver) []int64 {
	done, stretches := solver.Iterations(), lane.Stretches()
	setup, err := frame.Lab.Setup(lane.Lane, frame.Spec.Seed)
	if err != nil {
		return nil
	}
	again, err := solvers.New(ctx, setup, stretches[0].Settings)
	begun := config.StretchAt(stretches, done).Begun
	renewed, drawn := slices.Repeat([]int64{begun}, frame.Lab.Samples()), 0.0
	for i, stretch := range stretches {
		until := done
		if i+1 < len(stretches) {
			until = min(stretches[i+1].From, done)
		}
		if i > 0 && err == nil && stretch.From <= done {
			err = again.Change(ctx, stretch.Settings)
		}
		if err != nil {
			return nil
		}
		size := again.BatchSize()
		drawn += float64(max(until-stretch.From, 0)) * float64(size)
		if drawn > mostRedrawn {
			return nil
		}
		again.Inspect(ctx, func(_ solvers.Rule, it *solvers.Iteration) {
			for k := stretch.From; k < until; k++ {
				for _, row := range it.Sample(size).Rows {
					renewed[row] = max(k, begun)
				}
				it.Again()
			}
		})
	}
	if !slices.Equal(rowsAhead(ctx, again), rowsAhead(ctx, solver)) {
		return nil
	}
	for row, at := range renewed {
		renewed[row] = done - at
	}
	return renewed
}

// rowsAhead is enough of a solver's next rows to tell its place in its stream.
func rowsAhead(ctx context.Context, solver *solvers.Solver) (rows []int32) {
	solver.Inspect(ctx, func(_ solvers.Rule, it *solvers.Iteration) {
		ahead := it.Rehearsal(0)
		for range 32 {
			rows = append(rows, ahead.Sample(1).Rows...)
		}
	})
	return rows
}
