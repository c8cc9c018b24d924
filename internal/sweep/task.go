package sweep

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/solvers"
)

// Trials are grouped so that a task lasts long enough to be worth scheduling. Their length is
// guessed from a typical core's multiply-adds a second.
const (
	taskSeconds   = 60
	workPerSecond = 4e9
)

// batchFile is the trials of one job array, with all that a task needs to run its share.
type batchFile struct {
	Version int         `toml:"version"`
	Tasks   int         `toml:"tasks"`
	Parts   []batchPart `toml:"part"`
}

// batchPart is the trials of one sweep.
type batchPart struct {
	Folder string  `toml:"folder"` // from the one that holds the batches' folder
	Sweep  string  `toml:"sweep"`
	Metric Metric  `toml:"metric"`
	Race   string  `toml:"race,multiline"` // a saved race, which holds the text of its method files
	Trials []Trial `toml:"trial"`
}

// tasksFor is how many tasks the trials are worth.
func tasksFor(parts []part) int {
	work := 0.0
	for _, p := range parts {
		for _, trial := range p.trials {
			settings, _ := solvers.Parse(trial.Settings) // the sweep wrote them
			evals := settings.EvalsPerIteration(p.lab.Train.Shape())
			limit := partOf(p.budget(), slices.Max(trial.checkpoints()))
			work += min(float64(limit.Iterations), limit.Evals/evals) * p.lab.IterationCost(settings)
		}
	}
	return int(min(max(math.Ceil(work/workPerSecond/taskSeconds), 1), float64(countTrials(parts))))
}

// writeBatch saves the trials for an array of tasks, and returns the file's absolute path.
func writeBatch(home *folder, parts []part, tasks int) (string, error) {
	batch := batchFile{Version: FormatVersion, Tasks: tasks}
	for _, p := range parts {
		// A task may start in any folder, and has no use for the optimum.
		p.spec.NoGap, p.spec.Seeds = true, 1
		saved, err := p.spec.Marshal("")
		if err != nil {
			return "", err
		}
		within, err := filepath.Rel(home.path, p.folder.path)
		if err != nil {
			return "", err
		}
		batch.Parts = append(batch.Parts, batchPart{within, p.folder.sweep, p.metric, string(saved), p.trials})
	}
	text, err := toml.Marshal(batch)
	if err != nil {
		return "", err
	}
	name := filepath.Join(slurmFolder, digest(text)+".toml")
	if err := cmp.Or(os.MkdirAll(home.join(slurmFolder), 0o777), home.write(name, text)); err != nil {
		return "", err
	}
	return filepath.Abs(home.join(name))
}

// RunTask runs one task's share of a batch file that a [Cluster] wrote. It skips the trials that
// are done, so a task that is started again goes on where it stopped.
func RunTask(ctx context.Context, path string, task int, hooks labs.Hooks) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var batch batchFile
	if err := toml.Unmarshal(text, &batch); err != nil || batch.Version != FormatVersion {
		return fmt.Errorf("%s is not a batch of trials in format version %d: "+
			"run the sweep's command again with this sgdtui", path, FormatVersion)
	}
	if task < 0 || task >= batch.Tasks {
		return config.Wrongf("there is no task %d: %s has tasks 0 to %d", task, path, batch.Tasks-1)
	}
	// Dealing trials out in turn gives each task some of every method, so tasks take about as long.
	dealt, hooks := 0, hooks.Sharing()
	for _, written := range batch.Parts {
		var share []Trial
		for _, trial := range written.Trials {
			if dealt%batch.Tasks == task {
				share = append(share, trial)
			}
			dealt++
		}
		store := newFolder(filepath.Join(filepath.Dir(filepath.Dir(path)), written.Folder), written.Sweep)
		if err := written.run(ctx, store, share, hooks); err != nil {
			return err
		}
	}
	return nil
}

func (written batchPart) run(ctx context.Context, store *folder, trials []Trial, hooks labs.Hooks) (err error) {
	if len(trials) == 0 {
		return nil
	}
	trials, err = store.missing(trials)
	if err != nil || len(trials) == 0 {
		return err
	}
	spec, err := config.Decode(strings.NewReader(written.Race), "")
	if err != nil {
		return err
	}
	// Trials bring their own settings, so the lanes get ones that cost nothing to prepare.
	for i := range spec.Lanes {
		spec.Lanes[i].Method = cheapSettings()
	}
	lab, spec, err := labs.Prepare(ctx, spec, hooks)
	if err != nil {
		return err
	}
	defer lab.Close()
	return runParts(ctx, []part{{bench{lab, spec, written.Metric}, store, trials}}, func() {})
}
