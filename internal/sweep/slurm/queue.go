package slurm

import (
	"context"
	"slices"
	"strings"
)

// Queue is the tasks of one name that have not ended.
type Queue struct {
	Job              string // the ID of their array; empty if there are none
	Running, Waiting int
	Reason           string // why a task waits, as Slurm puts it
}

// A task in any other state, such as one that is suspended or being requeued, may yet run.
var endStates = []string{
	"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "REVOKED", "TIMEOUT",
}

// Look asks for the user's own tasks with the given job name.
func Look(ctx context.Context, name string) (Queue, error) {
	// By default squeue leaves out hidden partitions and suspended jobs, and folds waiting tasks into one line.
	out, err := call(ctx, "", "squeue", "--me", "--name="+name, "--all", "--states=all", "--array", "--noheader", "--format=%F|%T|%r")
	return parseQueue(out), err
}

func parseQueue(listing string) (q Queue) {
	for line := range strings.Lines(listing) {
		fields := strings.SplitN(strings.TrimSpace(line), "|", 3)
		if len(fields) < 3 || slices.Contains(endStates, fields[1]) {
			continue
		}
		q.Job = fields[0]
		if fields[1] == "RUNNING" || fields[1] == "COMPLETING" {
			q.Running++
			continue
		}
		if q.Waiting++; fields[2] != "None" {
			q.Reason = fields[2]
		}
	}
	return q
}
