package sweep

import (
	"context"
	"fmt"
	"math"
	"time"

	"sgdtui/internal/kernel/parallel"
	"sgdtui/internal/race"
	"sgdtui/solvers"
)

// Metric is the loss by which settings are chosen and methods ranked.
type Metric string

// The metrics, named as their columns are.
const (
	Objective Metric = "objective"
	ValLoss   Metric = "val_loss"
)

func (m Metric) column() race.Column {
	if m == ValLoss {
		return race.ValLoss
	}
	return race.Objective
}

// Stage says what a trial is for.
type Stage string

// The stages.
const (
	Tuning  Stage = "tune"  // choosing a method's settings
	Judging Stage = "judge" // running the chosen ones on fresh seeds
)

// checkpoints are the shares of the budget at which a trial is measured. Tuning needs little more
// than the end. Judging also finds when a target was reached, to within a third of a doubling.
func (s Stage) checkpoints() []float64 {
	if s == Tuning {
		return []float64{0.0625, 0.25, 1}
	}
	shares := []float64{0}
	for third := -30; third <= 0; third++ {
		shares = append(shares, math.Exp2(float64(third)/3))
	}
	return shares
}

// Trial is one run to be made.
type Trial struct {
	Stage    Stage  `toml:"stage"`
	Lane     int    `toml:"lane"`
	Settings string `toml:"settings"` // with nothing left automatic
	Seed     int64  `toml:"seed"`
}

// Result is how a trial ended. A loss is +Inf if it diverged, and NaN stands for what does not apply.
type Result struct {
	Trial
	Diverged    bool    `toml:"diverged"`
	Iterations  int64   `toml:"iterations"`
	GradEvals   float64 `toml:"grad-evals"`
	Seconds     float64 `toml:"seconds"`
	Objective   float64 `toml:"objective"`
	ValLoss     float64 `toml:"val-loss"`
	ValAccuracy float64 `toml:"val-accuracy"`
	// The gradient evaluations spent at each checkpoint, and the metric there.
	CurveEvals []float64 `toml:"curve-evals"`
	Curve      []float64 `toml:"curve"`
}

func (r Result) loss(metric Metric) float64 {
	if metric == ValLoss {
		return r.ValLoss
	}
	return r.Objective
}

// bench is all that running a trial takes.
type bench struct {
	lab    *race.Lab
	spec   race.Spec
	metric Metric
}

// runAll runs trials on every core, and stores their results in the folder as they come.
// Finished, which any goroutine may call, hears of each.
func (b bench) runAll(ctx context.Context, store *folder, trials []Trial, finished func()) error {
	room, err := b.room(trials)
	if err != nil {
		return err
	}
	return store.collect(ctx, func(ctx context.Context, keep func(Result)) error {
		return parallel.Each(len(trials), func(i int) error {
			room <- struct{}{}
			defer func() { <-room }()
			if err := ctx.Err(); err != nil {
				return err
			}
			result, err := b.run(ctx, trials[i])
			if err == nil {
				keep(result)
				finished()
			}
			return err
		})
	})
}

// room has a place for each trial that may run at once: one a core, or as many as fit in memory.
func (b bench) room(trials []Trial) (chan struct{}, error) {
	largest := int64(0)
	for _, trial := range trials {
		settings, err := solvers.Parse(trial.Settings)
		if err != nil {
			return nil, err
		}
		largest = max(largest, solvers.Footprint(b.lab.Train.Shape(), settings))
	}
	for places := parallel.Workers(); ; places /= 2 {
		if err := solvers.CheckMemory("one trial", largest*int64(places)); err == nil || places == 1 {
			return make(chan struct{}, places), err
		}
	}
}

func (b bench) run(ctx context.Context, trial Trial) (Result, error) {
	result := Result{Trial: trial}
	settings, err := solvers.Parse(trial.Settings)
	if err != nil {
		return result, err
	}
	lane, ok := b.spec.Lane(trial.Lane)
	if !ok {
		return result, fmt.Errorf("a trial names lane %d, which this sweep does not have", trial.Lane)
	}
	r, err := startRun(ctx, b.lab, lane, settings, trial.Seed)
	if err != nil {
		return result, err
	}
	var row race.Row
	for _, share := range trial.Stage.checkpoints() {
		began, from := time.Now(), r.iterations
		if err := r.advance(ctx, budgetOf(b.lab, b.spec).times(share)); err != nil {
			return result, err
		}
		result.Seconds += time.Since(began).Seconds()
		if r.iterations == from && result.Curve != nil {
			continue
		}
		if row, err = b.lab.Measure(ctx, r.Solver); err != nil {
			return result, err
		}
		if result.Diverged = r.Diverged() || !(row[race.Objective] < math.Inf(1)); result.Diverged {
			break
		}
		result.CurveEvals, result.Curve = append(result.CurveEvals, r.Evals()), append(result.Curve, row[b.metric.column()])
	}
	result.Iterations, result.GradEvals = r.iterations, r.Evals()
	result.Objective, result.ValLoss, result.ValAccuracy = row[race.Objective], row[race.ValLoss], row[race.ValAccuracy]
	if result.Diverged {
		result.Objective, result.ValAccuracy = math.Inf(1), math.NaN()
	}
	if b.lab.Val != nil && (result.Diverged || math.IsNaN(result.ValLoss)) {
		result.ValLoss = math.Inf(1)
	}
	return result, nil
}
