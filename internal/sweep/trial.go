package sweep

import (
	"context"
	"fmt"
	"math"
	"time"

	"sgdtui/internal/kernel"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/search"
	"sgdtui/solvers"
)

// Stage says what a trial is for.
type Stage string

// The stages.
const (
	Scouting Stage = "scout" // a short run, to rule out useless steps
	Tuning   Stage = "tune"  // choosing a method's settings
	Judging  Stage = "judge" // running the chosen ones on fresh seeds
)

// A run that has to find when it reached a target is measured so often in each of its last doublings of work.
// A judged run is measured more often in the very last, since its figures are cited.
const (
	checkpointsPerDoubling, timedDoublings = 4, 10
	judgedPerDoubling, judgedDoublings     = 16, 4
)

// Trial is one run to be made.
type Trial struct {
	Stage    Stage  `toml:"stage"`
	Lane     int    `toml:"lane"`     // 0 in a folder, where it makes no difference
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
	for doubling := -timedDoublings; doubling < 0; doubling++ {
		often := checkpointsPerDoubling
		if t.Stage == Judging && doubling >= -judgedDoublings {
			often = judgedPerDoubling
		}
		for i := range often {
			shares = append(shares, math.Exp2(float64(doubling)+float64(i)/float64(often)))
		}
	}
	return append(shares, 1)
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
	ValLosses  []float64 `toml:"curve-val-loss,omitempty"`  // if that is the metric
	ValErrors  []float64 `toml:"curve-val-error,omitempty"` // if the accuracy is
	// Only judged runs have these.
	Test  *labs.TestScore `toml:"test,omitempty"`
	Steps []int64         `toml:"curve-iterations,omitempty"`
	Times []float64       `toml:"curve-seconds,omitempty"`
}

func (r Result) finished() bool { return !r.Diverged && r.Fault == "" }

// bench is all that running a trial takes.
type bench struct {
	lab    *labs.Lab
	spec   config.Spec
	metric Metric
}

func (b bench) budget() solvers.Budget { return b.spec.Budget(b.lab.Samples()) }

func (b bench) run(ctx context.Context, trial Trial) (Result, error) {
	result := Result{Trial: trial, Kernels: kernel.Path()}
	settings, err := solvers.Parse(trial.Settings)
	if err != nil {
		return result, err
	}
	lane, ok := b.spec.Lane(trial.Lane)
	if !ok && trial.Lane != 0 {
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
	var row metrics.Row
	checkpoints := trial.checkpoints()
	for i, share := range checkpoints {
		began, from := time.Now(), solver.Iterations()
		if err := solver.Advance(ctx, partOf(setup.Budget, share)); err != nil {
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
			row, err = b.lab.Losses(ctx, solver, b.metric != Objective)
		}
		if err != nil {
			return result, err
		}
		// A judged run may come back, as it does in a race; a search spends no more on it.
		if row[metrics.Diverged] == 1 && trial.Stage != Judging {
			break
		}
		result.record(row, solver, b.metric)
	}
	return b.ended(result, row, solver), nil
}

// ended completes a result with the last row that was measured.
func (b bench) ended(result Result, row metrics.Row, solver *solvers.Solver) Result {
	result.Iterations = solver.Iterations()
	result.GradEvals = solver.Evals()
	result.Diverged = row[metrics.Diverged] == 1
	if result.finished() && result.Stage != Scouting {
		result.Diverged = metrics.AboveItsStart(row[metrics.Objective], result.Objectives[0])
	}
	if result.finished() && result.Stage == Judging { // so no choice can depend on the test rows
		result.Test = b.lab.Test(solver.Weights(nil))
	}
	result.Objective = row[metrics.Objective]
	result.ValLoss = row[metrics.ValLoss]
	result.ValAccuracy = row[metrics.ValAccuracy]
	if !result.finished() {
		result.Objective, result.ValAccuracy = math.Inf(1), math.NaN()
	}
	if b.lab.Val == nil || result.Stage == Scouting {
		result.ValLoss, result.ValAccuracy = math.NaN(), math.NaN()
	} else if !result.finished() || math.IsNaN(result.ValLoss) {
		result.ValLoss = math.Inf(1)
	}
	return result
}

// record adds a checkpoint to the curves.
func (r *Result) record(row metrics.Row, solver *solvers.Solver, metric Metric) {
	r.Evals, r.Objectives = append(r.Evals, solver.Evals()), append(r.Objectives, infIfNaN(row[metrics.Objective]))
	switch metric {
	case ValLoss:
		r.ValLosses = append(r.ValLosses, infIfNaN(row[metrics.ValLoss]))
	case ValAccuracy:
		r.ValErrors = append(r.ValErrors, infIfNaN(metric.flipAccuracy(row[metrics.ValAccuracy])))
	}
	if r.Stage == Judging {
		r.Steps, r.Times = append(r.Steps, solver.Iterations()), append(r.Times, r.Seconds)
	}
}

func infIfNaN(loss float64) float64 {
	if math.IsNaN(loss) {
		return math.Inf(1)
	}
	return loss
}
