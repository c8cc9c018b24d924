// Package cli is the command line: it turns flags into a race and hands that to the dashboard or
// to a command.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	_ "sgdtui/internal/cli/addresses" // both here and not in main, so that the tests start as the program does
	_ "sgdtui/internal/cli/headstart"
	"sgdtui/internal/kernel"
	"sgdtui/internal/race/config"
)

// release is the name of the release, which the linker sets in a build for one.
var release string

// On Windows a double click opens the dashboard, where Cobra would print a notice and exit.
func init() { cobra.MousetrapHelpText = "" }

// streams are a command's standard input, output and error, with the status line that it shows there.
type streams struct {
	in       io.Reader
	out, err io.Writer
	status   *progress
}

// Main runs a command line and returns its exit status: 0, 2 for a wrong call, or 1 for any other error.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	ctx, stop := untilSignal(stdout, stderr)
	defer stop()

	status := newProgress(stderr)
	root := newRoot(streams{stdin, stdout, stderr, status})
	root.SetArgs(args)
	started := false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	err := root.ExecuteContext(ctx)
	status.clear()
	if err == nil {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	status.say(strings.Split("sgdtui: "+err.Error(), "\n")...)
	if _, wrongCall := errors.AsType[*config.SpecError](err); wrongCall || !started {
		return 2
	}
	return 1
}

func newRoot(std streams) *cobra.Command {
	root := dashboardCommand(std)
	root.Version, root.SilenceErrors, root.SilenceUsage = version(), true, true
	root.SetIn(std.in)
	root.SetOut(std.out)
	root.SetErr(std.err)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return config.Wrongf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(runCommand(std), predictCommand(std), sweepCommand(std), studyCommand(std),
		inspectCommand(std), listCommand(std), lessonCommand(std), checkCommand(std), plotCommand(std))
	return root
}

// noArguments refuses stray words, which are mostly a mistyped command or a file without --data.
func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return config.Wrongf("unknown command %q; did you mean %s?", args[0], near[0])
	}
	return config.Wrongf("unexpected argument %q; name a data file with --data, or see %s --help",
		args[0], cmd.CommandPath())
}

// version names all that a replay's bits depend on: the release or commit, the compiler and the kernels.
func version() string {
	built := map[string]string{}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			built[setting.Key] = setting.Value
		}
	}
	commit := fmt.Sprintf("%.12s", cmp.Or(built["vcs.revision"], "unknown"))
	if built["vcs.modified"] == "true" {
		commit += "+changes"
	}
	return fmt.Sprintf("%s (%s, %s kernels)", cmp.Or(release, commit), runtime.Version(), kernel.Path())
}
