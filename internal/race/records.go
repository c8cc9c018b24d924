package race

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"sgdtui/internal/format"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/metrics"
	"sgdtui/solvers"
)

func sortRecords(records []metrics.Record) {
	slices.SortFunc(records, func(a, b metrics.Record) int {
		if a.Row[metrics.Iteration] != b.Row[metrics.Iteration] {
			return cmp.Compare(a.Row[metrics.Iteration], b.Row[metrics.Iteration])
		}
		return cmp.Or(cmp.Compare(a.Lane, b.Lane), cmp.Compare(a.Seed, b.Seed))
	})
}

// Settle waits for the optimum and measures against it, so that rows have every column that
// they would have in any other run of the same race.
func (race *Race) Settle(ctx context.Context) error {
	_, _ = race.lab.Optimum(ctx) // a race can do without one
	if ctx.Err() != nil || race.lab.KnownOptimum() == race.best {
		return ctx.Err()
	}
	return race.Refresh(ctx)
}

// Records lists every row held, by iteration, lane and seed. Each run ends on an exact row for
// where it stands, as a replay of [Race.Spec] would.
func (race *Race) Records(ctx context.Context) ([]metrics.Record, error) {
	if err := race.Settle(ctx); err != nil {
		return nil, err
	}
	// Pacing by work, or an interruption, may have left some seeds behind their lane.
	ends := map[*lane]solvers.Budget{}
	for _, l := range race.lanes {
		ends[l] = race.end(l).And(solvers.Iterations(l.iteration()))
	}
	err := race.eachRun(func(l *lane, r *run) error {
		if err := r.advance(ctx, l.Edits, ends[l], nil); err != nil {
			return err
		}
		return r.measure(ctx, true)
	})
	if err != nil {
		return nil, err
	}
	var records []metrics.Record
	for _, l := range race.lanes {
		for _, r := range l.runs {
			records = r.records(records, l, race.budget(), true)
		}
	}
	sortRecords(records)
	return records, nil
}

// A stream's batches last long enough that waiting for the slowest lane costs little, and still seem to flow.
const shortestBatch, longestBatch = 100 * time.Millisecond, 400 * time.Millisecond

// Stream runs the race to its end, and hands its rows to emit a batch at a time, in the order of
// Records. It keeps none of them. If ctx ends first, each run's last row is where it stopped, and
// the error is the context's.
func (race *Race) Stream(ctx context.Context, emit func([]metrics.Record) error) error {
	if err := race.Settle(ctx); err != nil {
		return err
	}
	race.stopConverged = false
	race.hooks.Tell("racing", 0)
	var waiting []metrics.Record
	for horizon, stride := int64(0), int64(1); ; {
		began := time.Now()
		horizon += stride
		stopped := race.eachRun(func(l *lane, r *run) error {
			r.mostRows, r.keepsTrail = math.MaxInt, false // drain empties the history
			return r.advance(ctx, l.Edits, race.end(l).And(solvers.Iterations(horizon)), nil)
		})
		if stopped != nil && ctx.Err() == nil {
			return stopped
		}
		last := stopped != nil || race.Done()
		var err error
		if waiting, err = race.drain(waiting, last); err != nil {
			return err
		}
		// A run that ends on the horizon has its row early; the others' rows there come next time.
		ready := len(waiting)
		for !last && ready > 0 && waiting[ready-1].Row[metrics.Iteration] >= float64(horizon) {
			ready--
		}
		if err := emit(waiting[:ready]); err != nil || last {
			return cmp.Or(err, stopped)
		}
		waiting = slices.Delete(waiting, 0, ready)
		race.hooks.Tell("racing", race.shareDone())
		if took := time.Since(began); took < shortestBatch {
			stride *= 2
		} else if took > longestBatch {
			stride = max(stride/2, 1)
		}
	}
}

// drain moves the recorded rows out of the runs, with the last row of each run that has just
// ended. If last is set they all have.
func (race *Race) drain(records []metrics.Record, last bool) ([]metrics.Record, error) {
	ending := func(l *lane, r *run) bool { return !r.stopped && (last || r.solver.Reached(race.end(l))) }
	err := race.eachRun(func(l *lane, r *run) error {
		if !ending(l, r) {
			return nil
		}
		return r.measure(context.Background(), true) // an interrupted run still gets its last row
	})
	for _, l := range race.lanes {
		for _, r := range l.runs {
			ends := ending(l, r)
			records = r.records(records, l, race.budget(), ends)
			r.stopped = r.stopped || ends
			for c := range r.history {
				r.history[c] = r.history[c][:0]
			}
		}
	}
	sortRecords(records)
	return records, err
}

func (race *Race) shareDone() float64 {
	total := 0.0
	for _, l := range race.lanes {
		end := race.end(l)
		for _, r := range l.runs {
			if r.solver.Reached(end) {
				total++
			} else {
				total += max(float64(r.iteration())/float64(end.Iterations), r.solver.Evals()/end.Evals)
			}
		}
	}
	return total / float64(len(race.lanes)*race.spec.Seeds)
}

// records lists the history and, if asked, the present row after it.
func (r *run) records(dst []metrics.Record, l *lane, budget solvers.Budget, withNow bool) []metrics.Record {
	add := func(row metrics.Row, last bool) {
		iteration := int64(row[metrics.Iteration])
		stretch := config.StretchAt(l.stretches, iteration)
		var events []string
		switch {
		case stretch.From != iteration || stretch.Change == "":
		case iteration == r.iteration() && r.solver.Diverged(): // it overflowed before the edit was made
			stretch = config.StretchAt(l.stretches, iteration-1)
		default:
			events = append(events, stretch.Change)
		}
		if row[metrics.Diverged] == 1 {
			events = append(events, "diverged")
		} else if last && row[metrics.AboveStart] == 1 {
			events = append(events, metrics.EndedAbove)
		}
		if fault := r.solver.Fault(); fault != nil && iteration == r.iteration() {
			events = append(events, "error: "+format.PlainText(fault.Error()))
		}
		dst = append(dst, metrics.Record{
			Lane: l.Number, Seed: r.seed, Method: stretch.Settings.Method().Name, Label: stretch.Settings.Label(),
			Event: strings.Join(events, "; "), Row: row,
		})
	}
	for i := range r.history.Len() {
		add(r.history.Row(i), false)
	}
	if withNow {
		add(r.latest(budget), true)
	}
	return dst
}
