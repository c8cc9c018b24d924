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

	"sgdtui/internal/race"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// Trials are grouped so that a task lasts long enough to be worth scheduling. Their length is
// guessed from a typical core's multiply-adds a second.
const (
	taskSeconds   = 60
	workPerSecond = 4e9
)

// batchFile is the trials of one job array, with all that a task needs to run its share.
type batchFile struct {
	Version int     `toml:"version"`
	Sweep   string  `toml:"sweep"`
	Metric  Metric  `toml:"metric"`
	Tasks   int     `toml:"tasks"`
	Race    string  `toml:"race,multiline"` // a saved race, which holds the text of its method files
	Trials  []Trial `toml:"trial"`
}

// tasksFor is how many tasks the trials are worth.
func (b bench) tasksFor(trials []Trial) int {
	work := 0.0
	for _, trial := range trials {
		settings, _ := solvers.Parse(trial.Settings) // the sweep wrote them
		evals := engine.EvalsPerIteration(b.lab.Train.Shape(), settings)
		limit := partOf(b.budget(), slices.Max(trial.checkpoints()))
		work += min(float64(limit.Iterations), limit.Evals/evals) * b.lab.IterationCost(settings)
	}
	return int(min(max(math.Ceil(work/workPerSecond/taskSeconds), 1), float64(len(trials))))
}

// writeBatch saves the trials for an array of tasks, and returns the file's absolute path.
func (s *Sweep) writeBatch(trials []Trial, tasks int) (string, error) {
	// A task may start in any folder, and has no use for the optimum.
	spec := s.spec
	spec.NoGap, spec.Seeds = true, 1
	saved, err := spec.Marshal("")
	if err != nil {
		return "", err
	}
	text, err := toml.Marshal(batchFile{FormatVersion, s.folder.sweep, s.metric, tasks, string(saved), trials})
	if err != nil {
		return "", err
	}
	name := filepath.Join(slurmFolder, digest(text)+".toml")
	if err := cmp.Or(os.MkdirAll(s.folder.join(slurmFolder), 0o777), s.folder.write(name, text)); err != nil {
		return "", err
	}
	return filepath.Abs(s.folder.join(name))
}

// RunTask runs one task's share of a batch file that a [Cluster] wrote. It skips the trials that
// are done, so a task that is started again goes on where it stopped.
func RunTask(ctx context.Context, path string, task int, hooks race.Hooks) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var batch batchFile
	if err := toml.Unmarshal(text, &batch); err != nil || batch.Version != FormatVersion {
		return fmt.Errorf("%s is not a batch of trials in format version %d: run the sweep's command again with this sgdtui", path, FormatVersion)
	}
	if task < 0 || task >= batch.Tasks {
		return wrongCall("there is no task %d: %s has tasks 0 to %d", task, path, batch.Tasks-1)
	}
	// Dealing trials out in turn gives each task some of every method, so tasks take about as long.
	var share []Trial
	for i := task; i < len(batch.Trials); i += batch.Tasks {
		share = append(share, batch.Trials[i])
	}
	store := newFolder(filepath.Dir(filepath.Dir(path)), batch.Sweep)
	if share, err = store.missing(share); err != nil || len(share) == 0 {
		return err
	}
	spec, err := race.Decode(strings.NewReader(batch.Race), "")
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	// Trials bring their own settings, so the lanes get ones that cost nothing to prepare.
	for i := range spec.Lanes {
		spec.Lanes[i].Method = cheapSettings()
	}
	lab, spec, err := race.Prepare(ctx, spec, hooks)
	if err != nil {
		return err
	}
	defer lab.Close()
	return bench{lab, spec, batch.Metric}.runAll(ctx, store, share, func() {})
}
