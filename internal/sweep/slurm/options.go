package slurm

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// option is one of sbatch's, by its long name and its letter, if it has one.
type option struct{ long, letter string }

// reserved are the options that would keep an array from being followed, and why.
var reserved = []struct {
	option
	why string
}{
	{option{"--array", "a"}, "give --tasks N instead"},
	{option{"--job-name", "J"}, "the name is how a sweep finds its jobs again"},
	{option{"--wait", "W"}, "a sweep waits unless given --detach"},
	{option{"--quiet", "Q"}, "it hides the job's ID"},
	{option{"--wrap", ""}, "a sweep writes its own script"},
	{option{"--test-only", ""}, "a sweep needs its jobs to run"},
}

// flagLetters take no value, so another option's letter may follow them in the same word.
const flagLetters = "hHOQsvVW"

// in finds the option's last value among the words. Like sbatch, it takes any start of a long name.
func (o option) in(words []string) (value string, found bool) {
	for i, word := range words {
		var attached string
		if name, rest, _ := strings.Cut(word, "="); len(name) > 2 && strings.HasPrefix(o.long, name) {
			attached = rest
		} else if letters, ok := strings.CutPrefix(word, "-"); ok && o.letter != "" {
			letters = strings.TrimLeft(letters, strings.ReplaceAll(flagLetters, o.letter, ""))
			attached, ok = strings.CutPrefix(letters, o.letter)
			if !ok {
				continue
			}
		} else {
			continue
		}
		value, found = attached, true
		if value == "" && i+1 < len(words) {
			value = words[i+1]
		}
	}
	return value, found
}

// CheckOptions refuses those of the user's options for sbatch that clash with Submit's.
func CheckOptions(options []string) error {
	if len(options) > 0 && !strings.HasPrefix(options[0], "-") {
		return fmt.Errorf("%q is not an option for sbatch: give options such as --partition=short", options[0])
	}
	for _, r := range reserved {
		if _, found := r.in(options); found {
			return fmt.Errorf("%s cannot be passed to sbatch: %s", r.long, r.why)
		}
	}
	return nil
}

// Clusters are those to which sbatch may send a job, given these options and the environment.
// The empty name stands for the local cluster.
func Clusters(options []string) []string {
	names, found := option{"--clusters", "M"}.in(options)
	if !found {
		names = os.Getenv("SBATCH_CLUSTERS") + "," + os.Getenv("SLURM_CLUSTERS")
	}
	clusters := strings.FieldsFunc(names, func(r rune) bool { return r == ',' })
	if len(clusters) == 0 {
		return []string{""}
	}
	return slices.Compact(slices.Sorted(slices.Values(clusters)))
}

// on adds the option that sends a command to a cluster.
func on(cluster string, args ...string) []string {
	if cluster == "" {
		return args
	}
	return append([]string{"--clusters=" + cluster}, args...)
}
