package cli

import (
	"bytes"
	"context"

	"github.com/spf13/cobra"

	"sgdtui/internal/format"
	"sgdtui/internal/lesson"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/output"
	"sgdtui/tui"
	"sgdtui/tui/handout"
)

func lessonCommand(std streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lesson [NAME|FILE.toml]",
		Short: "Run a guided experiment in the dashboard, or write it as a web page",
		Long: `Run a guided experiment in the dashboard, or with no name list them.
Each stage asks its question and waits for space. Page Down and Page Up move between
the stages, Home opens one afresh, and every other key stays live.
An assignment first writes the file that you are to complete, unless it is there.`,
		Example: `  sgdtui lesson noise-floor
  sgdtui lesson my-lecture.toml --stage 3
  sgdtui lesson momentum --out momentum.html`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: wordsOrFiles(lessonLines),
	}
	flags := cmd.Flags()
	stage := flags.Int("stage", 1, "open at stage `N`; with --out, write that stage alone")
	out := flags.StringP("out", "o", "",
		"write the lesson as one page, `FILE.html` or - for standard output; or a built-in one's own FILE.toml")
	screen := addScreenFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 && (flags.Changed("out") || flags.Changed("stage")) {
			return config.Wrongf("name the lesson, as in: sgdtui lesson noise-floor; sgdtui lesson lists them")
		}
		if len(args) == 0 {
			return printColumns(std.out, append(lessonLines(), "", "Start one with: sgdtui lesson NAME"))
		}
		chosen, err := lesson.Load(args[0])
		switch ending := endingOf(*out); {
		case err != nil:
			return err
		case *stage < 1 || *stage > len(chosen.Stages):
			return config.Wrongf("--stage cannot be %d: %s has %s",
				*stage, chosen.Name, format.Counted(len(chosen.Stages), "stage"))
		case !flags.Changed("out"):
			written, err := chosen.WriteStub()
			if err != nil {
				return err
			}
			if written {
				std.status.say("Wrote " + chosen.SubmissionPath() + " for you to complete.")
			}
			return screen.show(cmd.Context(), std, tui.Options{Lesson: chosen, Stage: *stage})
		case ending == "toml" && chosen.Source() != nil:
			return std.write(*out, output.Bytes(chosen.Source()))
		case ending != "html" && ending != "htm" && (*out != output.Standard || isTerminal(std.out)):
			return config.Wrongf("--out takes a file that ends in .html or, to copy a built-in lesson, in .toml")
		case flags.Changed("theme") || flags.Changed("speed") || flags.Changed("graphics") || flags.Changed("paused"):
			return config.Wrongf("--theme, --speed, --graphics and --paused are for the dashboard, " +
				"and do not go with --out")
		}
		stages := []int{*stage}
		for number := 2; number <= len(chosen.Stages) && !flags.Changed("stage"); number++ {
			stages = append(stages, number)
		}
		return writePage(cmd.Context(), std, chosen, stages, *out)
	}
	return cmd
}

func writePage(ctx context.Context, std streams, l *lesson.Lesson, stages []int, path string) error {
	if err := std.checkOutputs(l.Inputs(), output.Out(path)); err != nil {
		return err
	}
	var page bytes.Buffer // so that standard output too gets all or nothing
	hooks := labs.Hooks{Stdin: rereadable(std.in), Progress: std.status.show}
	if err := handout.Write(ctx, &page, l, stages, hooks); err != nil {
		return err
	}
	return std.write(path, output.Bytes(page.Bytes()))
}
