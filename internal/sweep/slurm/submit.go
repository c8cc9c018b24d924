package slurm

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"sgdtui/internal/format"
)

// Array is a job array in which every task runs one command, with its index as a last argument.
type Array struct {
	Name    string
	Tasks   int
	Command []string
	Logs    string   // the absolute path of a folder for each task's output
	Options []string // the user's own, for sbatch
}

// With --parsable, sbatch prints the job's ID and perhaps ";cluster". A site's wrapper may say more.
var jobID = regexp.MustCompile(`(?m)^(\d+)(?:;(\S+))?\s*$`)

// Submit queues the array. After an error that [IsSilence], it may have been queued all the same.
func Submit(ctx context.Context, a Array) (Job, error) {
	out, err := call(ctx, a.script(), "sbatch", a.arguments()...)
	if err != nil {
		return Job{}, err
	}
	match := jobID.FindStringSubmatch(out)
	if match == nil {
		return Job{}, fmt.Errorf("sbatch gave no job ID, but %q", strings.TrimSpace(out))
	}
	return Job{match[1], match[2]}, nil
}

// Log is the file that holds a task's output, unless the user's options send it elsewhere.
func (a Array) Log(job string, task int) string {
	return filepath.Join(a.Logs, job+"_"+strconv.Itoa(task)+".log")
}

// logsFitPattern is false where the folder has a backslash, which turns off the whole of the
// pattern that sbatch takes as the name of an output file.
func (a Array) logsFitPattern() bool { return !strings.Contains(a.Logs, `\`) }

// arguments has the user's options after the defaults, which they may override.
func (a Array) arguments() []string {
	output := "/dev/null"
	if a.logsFitPattern() {
		output = strings.ReplaceAll(a.Logs, "%", "%%") + "/%A_%a.log"
	}
	defaults := []string{
		"--parsable", "--job-name=" + a.Name, fmt.Sprintf("--array=0-%d", a.Tasks-1),
		"--output=" + output, "--open-mode=append",
	}
	return append(defaults, a.Options...)
}

func (a Array) script() string {
	words := make([]string, len(a.Command))
	for i, word := range a.Command {
		words[i] = format.ShellWord(word)
	}
	script := "#!/bin/sh\n"
	if !a.logsFitPattern() {
		script += "exec >>" + format.ShellWord(a.Logs) + `/"${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID.log" 2>&1` + "\n"
	}
	// Not every cluster confines a job to its cores, so Go is told how many it was given.
	return script + `export GOMAXPROCS="${SLURM_CPUS_ON_NODE:-1}"` + "\n" +
		"exec " + strings.Join(words, " ") + ` "$SLURM_ARRAY_TASK_ID"` + "\n"
}
