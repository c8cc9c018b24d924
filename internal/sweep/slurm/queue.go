package slurm

import (
	"context"
	"slices"
	"strings"
)

// Job is an array. Its ID is empty if there is none, and its cluster if that is the local one.
type Job struct{ ID, Cluster string }

func (j Job) String() string {
	if j.Cluster == "" {
		return j.ID
	}
	return j.ID + " on " + j.Cluster
}

// CancelCommand is what a user types to stop the job.
func (j Job) CancelCommand() string { return "scancel " + strings.Join(on(j.Cluster, j.ID), " ") }

// Queue is the tasks of one name.
type Queue struct {
	Job              Job // whose tasks have not all ended
	Running, Waiting int
	Reason           string           // why a task waits, as Slurm puts it
	Limits           map[string]Limit // by job ID, what ended one of its tasks
}

// Limit is what a task ran out of. Amount is "0" if Slurm did not say how much it had.
type Limit struct{ Resource, Option, Amount string }

func (l Limit) String() string {
	if l.Amount == "0" {
		return l.Resource + " limit"
	}
	return l.Resource + " limit of " + l.Amount
}

// A task in any other state, such as one that is suspended or being requeued, may yet run.
var endStates = []string{
	"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED",
	"NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "REVOKED", "TIMEOUT",
}

// Look asks each of the clusters for the user's own tasks with the given job name.
func Look(ctx context.Context, name string, clusters []string) (Queue, error) {
	q := Queue{Limits: map[string]Limit{}}
	for _, cluster := range clusters {
		// By default squeue leaves out hidden partitions and suspended jobs, and folds waiting tasks into one line.
		out, err := call(ctx, "", "squeue", on(cluster, "--me", "--name="+name, "--all",
			"--states=all", "--array", "--noheader", "--format=%F|%T|%r|%l|%m")...)
		if err != nil {
			return q, err
		}
		q.read(out, cluster)
	}
	return q, nil
}

func (q *Queue) read(listing, cluster string) {
	for line := range strings.Lines(listing) {
		line = strings.TrimSpace(line)
		if name, ok := strings.CutPrefix(line, "CLUSTER: "); ok {
			cluster = name
		}
		var fields [5]string
		if copy(fields[:], strings.Split(line, "|")) < 3 {
			continue
		}
		id, state, reason, time, memory := fields[0], fields[1], fields[2], fields[3], fields[4]
		switch {
		case state == "TIMEOUT":
			q.Limits[id] = Limit{"time", "--time", time}
		case state == "OUT_OF_MEMORY":
			q.Limits[id] = Limit{"memory", "--mem", memory}
		case slices.Contains(endStates, state):
		case state == "RUNNING" || state == "COMPLETING":
			q.Job = Job{id, cluster}
			q.Running++
		default:
			q.Job = Job{id, cluster}
			q.Waiting++
			if reason != "None" {
				q.Reason = reason
			}
		}
	}
}
