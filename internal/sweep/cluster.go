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
	// patience is how long Slurm may fail to answer. By default a backup controller takes over after 120 s.
	patience = 5 * time.Minute
	// lateArrival is how long a job whose sbatch timed out gets to show in the queue.
	lateArrival = 10 * time.Second
	// The folder is looked at often. Slurm is asked less and less often, as its manual requests.
	folderPause                        = 500 * time.Millisecond
	firstQueuePause, longestQueuePause = time.Second, 30 * time.Second
)

// clustersFile lists the other clusters that have taken a job, so that a sweep can attach to it again.
var clustersFile = filepath.Join(slurmFolder, "clusters.txt")

// Cluster runs each round of trials as a Slurm job array. Its nodes must see the sweep's folder,
// the data and the program under the same paths as this machine does.
type Cluster struct {
	// Worker is a command that calls [RunTask] with two further arguments: a path and a task's index.
	Worker  []string
	Options []string // for sbatch
	Tasks   int      // the most in an array; 0 groups trials by their length
	Detach  bool     // stop with a [Detached] error as soon as trials are queued
	Note    func(text string)

	answered bool // squeue has worked, so a later failure is no mistake in how it is called
}

// Detached is the error of a sweep that stopped following its job, which runs on.
type Detached struct{ Job slurm.Job }

func (d *Detached) Error() string {
	return fmt.Sprintf("detached from Slurm job %s: the same command attaches again, and %s stops it",
		d.Job, d.Job.CancelCommand())
}

// watch is one round being followed.
type watch struct {
	*Cluster
	round round
	array slurm.Array
	queue slurm.Queue

	last         slurm.Job   // that had a go at the round
	limit        slurm.Limit // that squeue says it ran into
	missingThen  int         // trials, when this process last queued a job
	fruitless    int
	silentSince  time.Time // zero while Slurm answers
	heldUntil    time.Time // no job is submitted before
	queuePause   time.Duration
	nextQueueAsk time.Time
}

func (c *Cluster) complete(ctx context.Context, r round) error {
	logs, err := filepath.Abs(r.home.join(slurmFolder))
	if err != nil {
		return err
	}
	// The name follows from the round alone, so attaching needs no record that a kill could lose.
	identity := []byte(logs)
	for _, p := range r.parts {
		identity = []byte(digest(fmt.Append(identity, p.folder.sweep, p.trials)))
	}
	array := slurm.Array{Name: "sgdtui-" + string(identity), Logs: logs, Options: c.Options}
	w := &watch{Cluster: c, round: r, array: array, queuePause: firstQueuePause}
	err = w.follow(ctx)
	if w.queue.Job.ID != "" && errors.Is(err, context.Canceled) {
		return &Detached{w.queue.Job}
	}
	return err
}

func (w *watch) follow(ctx context.Context) error {
	for {
		missing, err := w.round.missing()
		if err != nil || len(missing) == 0 {
			return err
		}
		if !time.Now().Before(w.nextQueueAsk) {
			if err := w.tend(ctx); err != nil {
				return err
			}
		}
		if w.Detach && w.queue.Job.ID != "" {
			return &Detached{w.queue.Job}
		}
		w.round.progress(w.status(), 1-float64(countTrials(missing))/float64(countTrials(w.round.parts)))
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(folderPause):
		}
	}
}

func (w *watch) status() string {
	switch {
	case !w.silentSince.IsZero():
		return "waiting for Slurm to answer"
	case w.queue.Running == 0 && w.queue.Reason != "":
		return fmt.Sprintf("%d tasks wait: %s", w.queue.Waiting, w.queue.Reason)
	}
	return fmt.Sprintf("%s: %d running, %d waiting", w.round.name, w.queue.Running, w.queue.Waiting)
}

// clusters are those that may hold the round's job.
func (w *watch) clusters() []string {
	if w.queue.Job.ID != "" && w.queue.Job.Cluster != "all" {
		return []string{w.queue.Job.Cluster}
	}
	return slices.Compact(slices.Sorted(slices.Values(append(w.usedClusters(), slurm.Clusters(w.Options)...))))
}

func (w *watch) usedClusters() []string {
	text, _ := os.ReadFile(w.round.home.join(clustersFile)) // most sweeps have none
	return strings.Fields(string(text))
}

// tend asks Slurm about the round's tasks, and queues the missing trials if no task is left.
func (w *watch) tend(ctx context.Context) error {
	queue, err := slurm.Look(ctx, w.array.Name, w.clusters())
	w.nextQueueAsk, w.queuePause = time.Now().Add(w.queuePause), min(w.queuePause*5/4, longestQueuePause)
	if err != nil {
		if ctx.Err() == nil && (w.answered || slurm.IsSilence(err)) {
			return w.endure(err)
		}
		return err
	}
	before := w.queue.Job
	w.queue, w.answered = queue, true
	if queue.Job.ID != "" {
		if before.ID == "" {
			w.Note(fmt.Sprintf("%s: attached to Slurm job %s", w.round.name, queue.Job))
		}
		w.last = queue.Job
	}
	if limit, ok := queue.Limits[w.last.ID]; ok {
		w.limit = limit
	}
	// After the last task has ended, a shared file system gets until the next look to show its results.
	if queue.Job.ID != "" || before.ID != "" {
		w.silentSince = time.Time{}
		return nil
	}
	if time.Now().Before(w.heldUntil) {
		return nil
	}
	return w.submit(ctx)
}

// endure lets a failure pass, until Slurm has been failing for too long.
func (w *watch) endure(err error) error {
	if w.silentSince.IsZero() {
		w.silentSince = time.Now()
		w.Note(fmt.Sprintf("%v; trying for up to %g minutes", err, patience.Minutes()))
	}
	if time.Since(w.silentSince) < patience {
		return nil
	}
	return fmt.Errorf("%w\nonce Slurm answers, the same command goes on, with any job that was queued", err)
}

func (w *watch) submit(ctx context.Context) error {
	missing, err := w.round.missing()
	if err != nil || len(missing) == 0 {
		return err
	}
	left := countTrials(missing)
	if left != w.missingThen {
		w.fruitless = 0
	}
	if w.fruitless == maxFruitless {
		return fmt.Errorf("%d Slurm jobs in a row finished none of the %d trials left; %s",
			maxFruitless, left, w.lastWords())
	}
	limit, err := slurm.ArrayLimit(ctx, slurm.Clusters(w.Options))
	if slurm.IsSilence(err) {
		return w.endure(err)
	} else if err != nil {
		return err
	}
	w.array.Tasks = min(w.Tasks, left, limit)
	if w.Tasks == 0 {
		w.array.Tasks = min(tasksFor(missing), limit)
	}
	batch, err := writeBatch(w.round.home, missing, w.array.Tasks)
	if err != nil {
		return err
	}
	w.array.Command = append(slices.Clone(w.Worker), batch)
	job, err := slurm.Submit(ctx, w.array)
	if slurm.IsSilence(err) {
		w.heldUntil = time.Now().Add(lateArrival)
		return w.endure(fmt.Errorf("%w (the queue will show whether it took the job)", err))
	} else if err != nil {
		return fmt.Errorf("%w\nchange the options after --, or ask for fewer --tasks", err)
	}
	return w.queued(job, left)
}

// queued starts to follow a job that sbatch has taken.
func (w *watch) queued(job slurm.Job, trials int) error {
	verb := "runs"
	if w.last.ID != "" {
		verb = "reruns"
	}
	if w.limit.Resource != "" {
		w.Note(fmt.Sprintf("%s: a task of Slurm job %s hit its %s; give sbatch a larger %s",
			w.round.name, w.last, w.limit, w.limit.Option))
	}
	w.Note(fmt.Sprintf("%s: Slurm job %s %s %s in %s",
		w.round.name, job, verb, format.Counted(trials, "trial"), format.Counted(w.array.Tasks, "task")))
	w.last, w.limit, w.queue = job, slurm.Limit{}, slurm.Queue{Job: job, Waiting: w.array.Tasks}
	w.missingThen, w.fruitless, w.silentSince = trials, w.fruitless+1, time.Time{}
	w.queuePause, w.nextQueueAsk = firstQueuePause, time.Now().Add(firstQueuePause)
	if used := w.usedClusters(); job.Cluster != "" && !slices.Contains(used, job.Cluster) {
		return w.round.home.write(clustersFile, []byte(strings.Join(append(used, job.Cluster), "\n")+"\n"))
	}
	return nil
}

// lastWords says why the last job failed, as far as Slurm and the logs tell.
func (w *watch) lastWords() string {
	if w.limit.Resource != "" {
		return fmt.Sprintf("their tasks hit the %s:\nrun the command again with a larger %s after --",
			w.limit, w.limit.Option)
	}
	for task := range w.array.Tasks {
		path := w.array.Log(w.last.ID, task)
		log, _ := os.ReadFile(path) // a task that never started has none
		if text := strings.TrimSpace(string(log)); text != "" {
			return fmt.Sprintf("mend this and run the command again:\n%s: %s",
				path, text[strings.LastIndexByte(text, '\n')+1:])
		}
	}
	return fmt.Sprintf("they left no output:\ncheck that the nodes can write to %s, and see scontrol show job %s",
		w.array.Logs, w.last.ID)
}
