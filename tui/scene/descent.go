package scene

import (
	"context"
	"math"
	"slices"

	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/theory/descent"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
	"sgdtui/solvers/objective"
)

const (
	// dearestPass is the multiply-adds of a pass over the rows up to which descent is measured. A
	// picture takes thousands of passes.
	dearestPass = 5e5
	// Along a run it is measured at up to mostStops waypoints, and at a point for stepChoices steps.
	mostStops   = 128
	stepChoices = 24
)

// CanDescend reports whether the settings are plain SGD, on a problem for which [NewDescent] serves.
func CanDescend(lab *labs.Lab, settings solvers.Settings) bool {
	shape, method := lab.Train.Shape(), settings.Method()
	isCheap := shape.IsLinear() && float64(shape.Samples*shape.RowCost+16*shape.Dim) <= dearestPass
	isPlain := method.Has("batch") && (method.Scheme == engine.PlainStep || method.Scheme == engine.GrowingBatch)
	return isCheap && isPlain && lab.Problem.Penalty.Kind == objective.NoPenalty
}

// Stop is a step's expected decrease at a place on a run.
type Stop struct {
	Row metrics.Row
	descent.Terms
	weights *float64 // tell a waypoint from that of another run
}

// Descent is the expected decrease along the run of a lane's first seed.
type Descent struct {
	Lane  int
	Stops []Stop
	// ByStep is the terms where it stands for each of the Steps, which run from 0.
	Steps  []float64
	ByStep []descent.Terms
	L      float64 // NaN if F is not smooth
}

// Now is where the lane stands.
func (d *Descent) Now() Stop { return d.Stops[len(d.Stops)-1] }

// NewDescent reuses what it can of the one before, which may be nil. It returns nil if ctx ends.
func NewDescent(ctx context.Context, frame *race.Frame, lane *race.LaneFrame, before *Descent) *Descent {
	lab, run := frame.Lab, &lane.Runs[0]
	d := &Descent{Lane: lane.Number, L: math.NaN()}
	if constants, ok := objective.ConstantsOf(lab.Train); ok {
		d.L = constants.L
	}
	sampling := lane.Settings.Sampling(frame.Spec.Sampling)
	measure := func(row metrics.Row, w []float64) (*descent.Point, error) {
		point, err := descent.At(ctx, lab.Train, w, int(row[metrics.BatchSize]), sampling)
		if err != nil {
			return nil, err
		}
		terms, err := point.Terms(ctx, row[metrics.StepSize])
		d.Stops = append(d.Stops, Stop{row, terms, &w[0]})
		return point, err
	}
	stride, iterations := 1, run.Rows[metrics.Iteration]
	for len(lane.Trail) > stride*mostStops {
		stride *= 2
	}
	for i := 0; i < len(lane.Trail); i += stride {
		waypoint := lane.Trail[i]
		at, isRecorded := slices.BinarySearch(iterations, float64(waypoint.Iteration))
		if !isRecorded || !CanDescend(lab, config.StretchAt(lane.Stretches(), waypoint.Iteration).Settings) {
			continue
		}
		row := run.Rows.Row(at)
		if known := before.stopAt(row, waypoint.Weights); known != nil {
			d.Stops = append(d.Stops, *known)
		} else if _, err := measure(row, waypoint.Weights); err != nil {
			return nil
		}
	}
	point, err := measure(run.Now, run.Weights)
	alpha := run.Now[metrics.StepSize]
	for i := 0; i <= stepChoices && err == nil; i++ {
		var terms descent.Terms
		d.Steps = append(d.Steps, 2*alpha*float64(i)/stepChoices)
		terms, err = point.Terms(ctx, d.Steps[i])
		d.ByStep = append(d.ByStep, terms)
	}
	if err != nil {
		return nil
	}
	return d
}

func (d *Descent) stopAt(row metrics.Row, w []float64) *Stop {
	if d == nil {
		return nil
	}
	at := slices.IndexFunc(d.Stops, func(s Stop) bool {
		return s.weights == &w[0] &&
			s.Row[metrics.StepSize] == row[metrics.StepSize] && s.Row[metrics.BatchSize] == row[metrics.BatchSize]
	})
	if at < 0 {
		return nil
	}
	return &d.Stops[at]
}
