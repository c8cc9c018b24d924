// Package slurm submits and watches job arrays, through Slurm's own commands.
package slurm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// call runs one of Slurm's commands and returns what it printed.
func call(ctx context.Context, stdin, name string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	// These variables would hide jobs from squeue, and keep sbatch from returning. The other
	// commands are told their cluster, one at a time.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "SQUEUE_") || strings.HasPrefix(variable, "SBATCH_WAIT=") ||
			name != "sbatch" && strings.HasPrefix(variable, "SLURM_CLUSTERS=")
	})
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	switch {
	case err == nil:
		return string(out), nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	}
	var said []string
	for line := range strings.Lines(stderr.String()) {
		line = strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(line, name+": "), "error: "))
		if line != "" {
			said = append(said, line)
		}
	}
	return "", fmt.Errorf("%s failed: %s", name, cmp.Or(strings.Join(said, "; "), err.Error()))
}

var silence = regexp.MustCompile(`(?i)timed out|unable to contact|connection (refused|failure|reset)|` +
	`standby mode|zero bytes were|temporarily|not connected|socket error`)

// IsSilence reports whether a command failed for want of an answer from Slurm's controller.
func IsSilence(err error) bool { return err != nil && silence.MatchString(err.Error()) }

// Installed says which of the commands that this package uses is missing, if any is.
func Installed() error {
	for _, name := range []string{"sbatch", "squeue", "scontrol"} {
		if _, err := exec.LookPath(name); err != nil {
			return fmt.Errorf("there is no %s on the PATH: "+
				"run this on a Slurm cluster's login node, or leave out --slurm", name)
		}
	}
	return nil
}

// ArrayLimit is the most tasks that each of the clusters takes in one array.
func ArrayLimit(ctx context.Context, clusters []string) (int, error) {
	var configs strings.Builder
	for _, cluster := range clusters {
		if cluster == "all" {
			cluster = "" // scontrol takes one cluster
		}
		config, err := call(ctx, "", "scontrol", on(cluster, "show", "config")...)
		if err != nil {
			return 0, err
		}
		configs.WriteString(config + "\n")
	}
	return parseArrayLimit(configs.String())
}

// MaxArraySize bounds the indices, which start at 0; max_array_tasks may bound their number further.
var arrayLimits = regexp.MustCompile(`(?mi)^MaxArraySize\s*=\s*(\d+)|^SchedulerParameters\s*=.*\bmax_array_tasks=(\d+)`)

func parseArrayLimit(config string) (int, error) {
	var limits []int
	for _, match := range arrayLimits.FindAllStringSubmatch(config, -1) {
		if limit, err := strconv.Atoi(match[1] + match[2]); err == nil {
			limits = append(limits, limit)
		}
	}
	switch {
	case limits == nil:
		return 0, errors.New("scontrol show config does not give MaxArraySize: " +
			"ask the cluster's administrator, or leave out --slurm")
	case slices.Min(limits) == 0:
		return 0, errors.New("this cluster has job arrays turned off: run the sweep inside one job, without --slurm")
	}
	return slices.Min(limits), nil
}
