package race

import (
	"context"
	"time"

	"sgdtui/internal/format"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/race/naming"
	"sgdtui/internal/theory/optimum"
	"sgdtui/solvers"
)

// Frame is a picture of a race at one moment. Nothing in it ever changes, so it can be read while
// the race runs on.
type Frame struct {
	Lab     *labs.Lab
	Spec    config.Spec
	Optimum *optimum.Result // nil unless the rows have gaps
	Lanes   []LaneFrame
	Done    bool

	race *Race
}

// Solver is a copy of a lane's first seed where it stands now, which may be past the frame. It is nil
// if the lane or the problem has gone. Any goroutine may call it, and waits for the step in hand.
func (f *Frame) Solver(lane int) *solvers.Solver {
	if f.race == nil {
		return nil
	}
	f.race.moving.Lock()
	defer f.race.moving.Unlock()
	if l := f.race.lane(lane); l != nil && f.race.lab == f.Lab {
		return l.runs[0].solver.Clone()
	}
	return nil
}

// LaneNames are the names that the screen gives the lanes, in their order.
func (f *Frame) LaneNames() []string {
	identities := make([]naming.Identity, len(f.Lanes))
	for i := range f.Lanes {
		identities[i] = naming.IdentityOf(f.Lanes[i].Number, f.Lanes[i].Settings)
	}
	return naming.Names(identities)
}

// LaneFrame is one lane of a Frame.
type LaneFrame struct {
	config.Lane
	Settings solvers.Settings // the present ones
	metrics.Summary
	// Position is the lane's median row with its iteration, work, step and batch up to the moment.
	// Measuring may lag them.
	Position metrics.Row
	Runs     []RunFrame // one for each seed
	Diverged int        // how many of them diverged
	// AboveStart is how many of the others are above their start. Once the lane is done, they have failed.
	AboveStart int
	// Fault is the error with which the method has stopped a seed, the first such; otherwise nil.
	Fault error
	// Converged says that every seed's gap has fallen as far as can be measured.
	Converged bool
	Done      bool
	Trail     []Waypoint // of the first seed

	stretches []config.Stretch
}

// Failed is the number of seeds that have diverged, or ended above their start.
func (l *LaneFrame) Failed() int {
	if l.Done {
		return l.Diverged + l.AboveStart
	}
	return l.Diverged
}

// Title is the lane's present method, after its label if it has one, as plain text.
func (l *LaneFrame) Title() string {
	if l.Settings.Label() == "" {
		return format.PlainText(l.Settings.Method().Name)
	}
	return format.PlainText(l.Settings.Label() + " (" + l.Settings.Method().Name + ")")
}

// Stretches is [Lane.Stretches] with no work to do. Callers must not change it.
func (l *LaneFrame) Stretches() []config.Stretch {
	if l.stretches == nil {
		return l.Lane.Stretches()
	}
	return l.stretches
}

// RunFrame is one seed of a lane.
type RunFrame struct {
	Seed int64
	metrics.Curve
	Weights []float64 // the reported weights at Curve.Now
	Fault   error
	start   float64 // the objective before any iteration
}

// Frame takes a picture. With current set, every run is measured where it stands. Otherwise that is
// done only as often as keeps it to a twentieth of the time.
func (race *Race) Frame(ctx context.Context, current bool) (*Frame, error) {
	const restPerMeasuring = 19
	affordable := time.Since(race.measured) > restPerMeasuring*race.measuring
	began := time.Now()
	err := race.eachRun(func(l *lane, r *run) error {
		r.stopped = race.finished(l, r)
		wanted := current || affordable || r.stopped || r.weights == nil
		if r.fresh || !wanted {
			return nil
		}
		return r.measure(ctx, r.stopped || r.needsExactStart())
	})
	if err != nil {
		return nil, err
	}
	if affordable {
		race.measuring, race.measured = time.Since(began), time.Now()
	}

	frame := &Frame{Lab: race.lab, Spec: race.Spec(), Optimum: race.best, Done: race.Done(), race: race}
	for i, l := range race.lanes {
		frame.Lanes = append(frame.Lanes, race.laneFrame(l, frame.Spec.Lanes[i]))
	}
	return frame, nil
}

func (race *Race) laneFrame(l *lane, described config.Lane) LaneFrame {
	f := LaneFrame{
		Lane: described, Summary: l.summary(race.budget()), Trail: l.runs[0].trail,
		Converged: true, Done: true, stretches: l.stretches,
	}
	lead := l.runs[0]
	for _, r := range l.runs {
		curve := metrics.Curve{Rows: r.history, Now: r.latest(race.budget())}
		f.Runs = append(f.Runs, RunFrame{r.seed, curve, r.weights, r.solver.Fault(), r.start})
		f.Done, f.Converged = f.Done && r.stopped, f.Converged && r.converged
		if r.solver.Diverged() || r.now[metrics.Diverged] == 1 {
			f.Diverged++
		} else if r.now[metrics.AboveStart] == 1 {
			f.AboveStart++
		}
		if f.Fault == nil {
			f.Fault = r.solver.Fault()
		}
		if r.iteration() > lead.iteration() {
			lead = r
		}
	}
	f.Settings, f.Position = lead.solver.Settings(), f.Median.Now
	race.lab.Position(&f.Position, lead.solver)
	if f.Done {
		f.Position[metrics.StepSize] = lead.latest(race.budget())[metrics.StepSize]
	}
	f.Position[metrics.Iteration] = float64(lead.iteration())
	return f
}

func (l *lane) summary(budget solvers.Budget) metrics.Summary {
	tracks, thinned := make([]metrics.Track, len(l.runs)), 0
	for i, r := range l.runs {
		now := r.latest(budget)
		tracks[i] = metrics.Track{Rows: &r.history, Now: &now, Iteration: float64(r.iteration()), Stopped: r.stopped}
		thinned += r.thinned
	}
	return l.summarizer.Update(tracks, thinned)
}
