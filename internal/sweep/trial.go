package sweep

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"sgdtui/internal/kernel"
	"sgdtui/internal/kernel/parallel"
	"sgdtui/internal/race"
	"sgdtui/internal/search"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// Metric is the loss by which settings are chosen and methods ranked.
type Metric string

// The metrics, named as their columns are.
const (
	Objective Metric = "objective"
	ValLoss   Metric = "val_loss"
)

// Stage says what a trial is for.
type Stage string

// The stages.
const (
	Scouting Stage = "scout" // a short run, to rule out useless steps
	Tuning   Stage = "tune"  // choosing a method's settings
	Judging  Stage = "judge" // running the chosen ones on fresh seeds
)

// A judged run is measured this often in each of its last doublings of work.
const checkpointsPerDoubling, judgedDoublings = 4, 10

// Trial is one run to be made.
type Trial struct {
	Stage    Stage  `toml:"stage"`
	Lane     int    `toml:"lane"`
	Settings string `toml:"settings"` // with nothing left automatic
	Seed     int64  `toml:"seed"`
	Timed    bool   `toml:"timed,omitempty"` // it tunes for the work to a target
}

// checkpoints are the shares of the budget at which a trial is measured. Tuning needs little more
// than the start and the end, unless it has to find when a target was reached, as judging does.
func (t Trial) checkpoints() []float64 {
	switch {
	case t.Stage == Scouting:
		return []float64{search.ScoutShare}
	case t.Stage == Tuning && !t.Timed:
		return []float64{0, 0.0625, 0.25, 0.5, 1}
	}
	shares := []float64{0}
	for i := -checkpointsPerDoubling * judgedDoublings; i <= 0; i++ {
		shares = append(shares, math.Exp2(float64(i)/checkpointsPerDoubling))
	}
	return shares
}

// Result is how a trial ended. A loss is +Inf if it did not finish, and NaN stands for what does not apply.
type Result struct {
	Trial
	Diverged    bool    `toml:"diverged"`        // or it ended above its start
	Fault       string  `toml:"fault,omitempty"` // the error with which a method file stopped
	Kernels     string  `toml:"kernels"`
	Iterations  int64   `toml:"iterations"`
	GradEvals   float64 `toml:"grad-evals"`
	Seconds     float64 `toml:"seconds"`
	Objective   float64 `toml:"objective"`
	ValLoss     float64 `toml:"val-loss"`
	ValAccuracy float64 `toml:"val-accuracy"`
	// At each checkpoint: the gradient evaluations spent, and the losses there.
	Evals      []float64 `toml:"curve-evals"`
	Objectives []float64 `toml:"curve-objective"`
	ValLosses  []float64 `toml:"curve-val-loss,omitempty"` // if that is the metric
}

func (r Result) finished() bool { return !r.Diverged && r.Fault == "" }

func (r Result) loss(metric Metric) float64 {
	if metric == ValLoss {
		return r.ValLoss
	}
	return r.Objective
}

func (r Result) curve(metric Metric) []float64 {
	if metric == ValLoss {
		return r.ValLosses
	}
	return r.Objectives
}

// evalsTo is the work at the first checkpoint that is as low as the target, or +Inf.
func (r Result) evalsTo(target float64, metric Metric) float64 {
	at := slices.IndexFunc(r.curve(metric), func(loss float64) bool { return loss <= target })
	if at < 0 || !r.finished() {
		return math.Inf(1)
	}
	return r.Evals[at]
}

// bench is all that running a trial takes.
type bench struct {
	lab    *race.Lab
	spec   race.Spec
	metric Metric
}

func (b bench) budget() solvers.Budget { return b.spec.Budget(b.lab.Samples()) }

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
		largest = max(largest, engine.Footprint(b.lab.Train.Shape(), settings))
	}
	for places := parallel.Workers(); ; places /= 2 {
		if err := engine.CheckMemory("one trial", largest*int64(places)); err == nil || places == 1 {
			return make(chan struct{}, places), err
		}
	}
}

func (b bench) run(ctx context.Context, trial Trial) (Result, error) {
	result := Result{Trial: trial, Kernels: kernel.Path()}
	settings, err := solvers.Parse(trial.Settings)
	if err != nil {
		return result, err
	}
	lane, ok := b.spec.Lane(trial.Lane)
	if !ok {
		return result, fmt.Errorf("a trial names lane %d, which this sweep does not have", trial.Lane)
	}
	setup, err := setupFor(b.lab, lane, trial.Seed, b.budget())
	if err != nil {
		return result, err
	}
	solver, err := solvers.New(ctx, setup, settings)
	if err != nil {
		return result, err
	}
	var row race.Row
	checkpoints := trial.checkpoints()
	for i, share := range checkpoints {
		began, from := time.Now(), solver.Iterations()
		if err := solver.Run(ctx, partOf(setup.Budget, share)); err != nil {
			return result, err
		}
		result.Seconds += time.Since(began).Seconds()
		if fault := solver.Fault(); fault != nil {
			result.Fault = fault.Error()
			break
		}
		if i == len(checkpoints)-1 && trial.Stage != Scouting {
			row, err = b.lab.Measure(ctx, solver)
		} else if i == 0 || solver.Iterations() > from {
			row, err = b.lab.Losses(ctx, solver, b.metric == ValLoss)
		}
		if err != nil {
			return result, err
		}
		// A judged run may come back, as it does in a race; a search spends no more on it.
		if row[race.Diverged] == 1 && trial.Stage != Judging {
			break
		}
		result.Evals, result.Objectives = append(result.Evals, solver.Evals()), append(result.Objectives, infIfNaN(row[race.Objective]))
		if b.metric == ValLoss {
			result.ValLosses = append(result.ValLosses, infIfNaN(row[race.ValLoss]))
		}
	}
	result.Iterations, result.GradEvals, result.Diverged = solver.Iterations(), solver.Evals(), row[race.Diverged] == 1
	if result.finished() && trial.Stage != Scouting {
		result.Diverged = race.AboveItsStart(row[race.Objective], result.Objectives[0])
	}
	result.Objective, result.ValLoss, result.ValAccuracy = row[race.Objective], row[race.ValLoss], row[race.ValAccuracy]
	if !result.finished() {
		result.Objective, result.ValAccuracy = math.Inf(1), math.NaN()
	}
	if b.lab.Val == nil || trial.Stage == Scouting {
		result.ValLoss, result.ValAccuracy = math.NaN(), math.NaN()
	} else if !result.finished() || math.IsNaN(result.ValLoss) {
		result.ValLoss = math.Inf(1)
	}
	return result, nil
}

func infIfNaN(loss float64) float64 {
	if math.IsNaN(loss) {
		return math.Inf(1)
	}
	return loss
}
