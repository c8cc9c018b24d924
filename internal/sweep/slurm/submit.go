package slurm

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Array is a job array in which every task runs one command, with its index as a last argument.
type Array struct {
	Name    string
	Tasks   int
	Command []string
	Logs    string   // the absolute path of a folder for each task's output
	Options []string // the user's own, for sbatch
}

// reserved are the options of sbatch that would keep an array from being followed, and why.
var reserved = []struct{ long, short, why string }{
	{"--array", "-a", "give --tasks N instead"},
	{"--job-name", "-J", "the name is how a sweep finds its jobs again"},
	{"--clusters", "-M", "set SLURM_CLUSTERS instead, which squeue reads too"},
	{"--wait", "-W", "a sweep waits unless given --detach"},
	{"--wrap", "", "a sweep writes its own script"},
	{"--test-only", "", "a sweep needs its jobs to run"},
}

// CheckOptions refuses those of the user's options for sbatch that clash with Submit's.
func CheckOptions(options []string) error {
	if len(options) > 0 && !strings.HasPrefix(options[0], "-") {
		return fmt.Errorf("%q is not an option for sbatch: give options such as --partition=short", options[0])
	}
	for _, option := range options {
		name, _, _ := strings.Cut(option, "=")
		for _, r := range reserved {
			if name == r.long || r.short != "" && strings.HasPrefix(option, r.short) {
				return fmt.Errorf("%s cannot be passed to sbatch: %s", r.long, r.why)
			}
		}
	}
	return nil
}

// With --parsable, sbatch prints the job's ID and perhaps ";cluster". A site's wrapper may say more.
var jobID = regexp.MustCompile(`(?m)^(\d+)(;.*)?$`)

// Submit queues the array and returns its job ID.
func Submit(ctx context.Context, a Array) (string, error) {
	out, err := call(ctx, a.script(), "sbatch", a.arguments()...)
	if err != nil {
		return "", err
	}
	match := jobID.FindStringSubmatch(out)
	if match == nil {
		return "", fmt.Errorf("sbatch gave no job ID, but %q: check the options passed to it", strings.TrimSpace(out))
	}
	return match[1], nil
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
	return slices.Concat(
		[]string{"--parsable", "--job-name=" + a.Name, fmt.Sprintf("--array=0-%d", a.Tasks-1), "--output=" + output, "--open-mode=append"},
		a.Options)
}

func (a Array) script() string {
	words := make([]string, len(a.Command))
	for i, word := range a.Command {
		words[i] = Quote(word)
	}
	script := "#!/bin/sh\n"
	if !a.logsFitPattern() {
		script += "exec >>" + Quote(a.Logs) + `/"${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID.log" 2>&1` + "\n"
	}
	// Not every cluster confines a job to its cores, so Go is told how many it was given.
	return script + `export GOMAXPROCS="${SLURM_CPUS_ON_NODE:-1}"` + "\n" +
		"exec " + strings.Join(words, " ") + ` "$SLURM_ARRAY_TASK_ID"` + "\n"
}

var plainWord = regexp.MustCompile(`^[\w./-]+$`)

// Quote makes any text one word for a POSIX shell.
func Quote(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
