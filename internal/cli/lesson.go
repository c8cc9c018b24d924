package cli

import (
	"github.com/spf13/cobra"

	"sgdtui/internal/format"
	"sgdtui/internal/lesson"
	"sgdtui/tui"
)

func lessonCommand(std streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lesson [NAME|FILE.toml]",
		Short: "Run a guided experiment in the dashboard",
		Long: `Run a guided experiment in the dashboard, or with no name list them.
Each stage asks its question and waits for space. Page Down and Page Up move between
the stages, Home opens one afresh, and every other key stays live.`,
		Example: `  sgdtui lesson noise-floor
  sgdtui lesson my-lecture.toml`,
		Args: cobra.MaximumNArgs(1),
		ValidArgsFunction: func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			return withPrefix(lessonLines(), typed), cobra.ShellCompDirectiveDefault
		},
	}
	stage := cmd.Flags().Int("stage", 1, "open at stage `N`")
	screen := addScreenFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return printColumns(std.out, append(lessonLines(), "", "Start one with: sgdtui lesson NAME"))
		}
		chosen, err := lesson.Load(args[0])
		if err != nil {
			return err
		}
		if *stage < 1 || *stage > len(chosen.Stages) {
			return usagef("--stage cannot be %d: %s has %s", *stage, chosen.Name, format.Counted(len(chosen.Stages), "stage"))
		}
		return screen.show(cmd.Context(), std, tui.Options{Lesson: chosen, Stage: *stage})
	}
	return cmd
}
