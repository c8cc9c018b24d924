package sweep

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sgdtui/internal/format"
	"sgdtui/internal/sweep/slurm"
)

const (
	// maxFruitless is how many arrays in a row may end without a single new result.
	maxFruitless = 3
	// maxSilences is how many times in a row squeue may fail, as it does while a controller restarts.
	maxSilences = 5
	// The folder is looked at often. Slurm is asked less and less often, as its manual requests.
	folderPause                        = 500 * time.Millisecond
	firstQueuePause, longestQueuePause = time.Second, 30 * time.Second
)

// Cluster runs each round of trials as a Slurm job array. Its nodes must see the sweep's folder,
// the data and the program under the same paths as this machine does.
type Cluster struct {
	// Worker is a command that calls [RunTask] with two further arguments: a path and a task's index.
	Worker  []string
	Options []string // for sbatch
	Tasks   int      // the most in an array; 0 groups trials by their length
	Detach  bool     // stop with a [Detached] error as soon as trials are queued
	Note    func(text string)
}

// Detached is the error of a sweep that stopped following its job, which runs on.
type Detached struct{ Job string }

func (d *Detached) Error() string {
	return fmt.Sprintf("detached from Slurm job %[1]s: the same command attaches again, and scancel %[1]s stops it", d.Job)
}

// watch is one round being followed.
type watch struct {
	Cluster
	sweep *Sweep
	round round
	array slurm.Array
	queue slurm.Queue

	followed     bool   // some job has had a go at the round
	submitted    string // the job that this process queued last
	missingThen  int    // trials, when it did
	fruitless    int
	silences     int
	queuePause   time.Duration
	nextQueueAsk time.Time
}

func (c Cluster) complete(ctx context.Context, s *Sweep, r round) error {
	logs, err := filepath.Abs(s.folder.join(slurmFolder))
	if err != nil {
		return err
	}
	// The name follows from the round alone, so attaching needs no record that a kill could lose.
	name := "sgdtui-" + digest(fmt.Append(nil, logs, s.folder.sweep, r.trials))
	w := &watch{Cluster: c, sweep: s, round: r, array: slurm.Array{Name: name, Logs: logs, Options: c.Options}, queuePause: firstQueuePause}
	err = w.follow(ctx)
	if w.queue.Job != "" && errors.Is(err, context.Canceled) {
		return &Detached{w.queue.Job}
	}
	return err
}

func (w *watch) follow(ctx context.Context) error {
	for {
		missing, err := w.sweep.folder.missing(w.round.trials)
		if err != nil || len(missing) == 0 {
			return err
		}
		if !time.Now().Before(w.nextQueueAsk) {
			if err := w.tend(ctx); err != nil {
				return err
			}
		}
		if w.Detach && w.queue.Job != "" {
			return &Detached{w.queue.Job}
		}
		w.sweep.progress(w.status(), 1-float64(len(missing))/float64(len(w.round.trials)))
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(folderPause):
		}
	}
}

func (w *watch) status() string {
	if w.queue.Running == 0 && w.queue.Reason != "" {
		return fmt.Sprintf("%d tasks wait: %s", w.queue.Waiting, w.queue.Reason)
	}
	return fmt.Sprintf("%s: %d running, %d waiting", w.round.name, w.queue.Running, w.queue.Waiting)
}

// tend asks Slurm about the round's tasks, and queues the missing trials if no task is left.
func (w *watch) tend(ctx context.Context) error {
	queue, err := slurm.Look(ctx, w.array.Name)
	w.nextQueueAsk, w.queuePause = time.Now().Add(w.queuePause), min(w.queuePause*5/4, longestQueuePause)
	if err != nil {
		if w.silences++; w.queue.Job != "" && w.silences < maxSilences {
			return ctx.Err()
		}
		return fmt.Errorf("%w\nonce Slurm answers, the same command goes on", err)
	}
	before := w.queue.Job
	w.queue, w.silences, w.followed = queue, 0, w.followed || before != ""
	if queue.Job != "" && before == "" {
		w.Note(fmt.Sprintf("%s: attached to Slurm job %s", w.round.name, queue.Job))
	}
	// After the last task has ended, a shared file system gets until the next look to show its results.
	if queue.Job != "" || before != "" {
		return nil
	}
	return w.submit(ctx)
}

func (w *watch) submit(ctx context.Context) error {
	missing, err := w.sweep.folder.missing(w.round.trials)
	if err != nil || len(missing) == 0 {
		return err
	}
	if w.fruitless++; len(missing) != w.missingThen {
		w.fruitless = 0
	}
	if w.fruitless == maxFruitless {
		return fmt.Errorf("%d Slurm jobs in a row finished none of the %d trials left; %s", maxFruitless, len(missing), w.lastWords())
	}
	limit, err := slurm.ArrayLimit(ctx)
	if err != nil {
		return err
	}
	if w.array.Tasks = min(w.Tasks, len(missing), limit); w.Tasks == 0 {
		w.array.Tasks = min(w.sweep.tasksFor(missing), limit)
	}
	batch, err := w.sweep.writeBatch(missing, w.array.Tasks)
	if err != nil {
		return err
	}
	w.array.Command = append(slices.Clone(w.Worker), batch)
	job, err := slurm.Submit(ctx, w.array)
	if err != nil {
		return fmt.Errorf("%w\nchange the options after --, or ask for fewer --tasks", err)
	}
	verb := "runs"
	if w.followed {
		verb = "reruns"
	}
	w.Note(fmt.Sprintf("%s: Slurm job %s %s %s in %s", w.round.name, job, verb, format.Counted(len(missing), "trial"), format.Counted(w.array.Tasks, "task")))
	w.submitted, w.missingThen, w.queue = job, len(missing), slurm.Queue{Job: job, Waiting: w.array.Tasks}
	w.queuePause, w.nextQueueAsk = firstQueuePause, time.Now().Add(firstQueuePause)
	return nil
}

// lastWords says why the last job failed, as far as its logs tell.
func (w *watch) lastWords() string {
	for task := range w.array.Tasks {
		path := w.array.Log(w.submitted, task)
		if text, _ := os.ReadFile(path); len(strings.TrimSpace(string(text))) > 0 {
			lines := strings.Split(strings.TrimSpace(string(text)), "\n")
			return fmt.Sprintf("mend this and run the command again:\n%s: %s", path, lines[len(lines)-1])
		}
	}
	return fmt.Sprintf("they left no output:\ncheck that the nodes can write to %s, and see scontrol show job %s", w.array.Logs, w.submitted)
}
