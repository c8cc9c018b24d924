package cli

import (
	"cmp"
	"context"
	"math"
	"os"
	"strconv"

	"github.com/charmbracelet/colorprofile"
	"github.com/spf13/cobra"

	"sgdtui/internal/race/autosave"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/themes"
	"sgdtui/tui"
	"sgdtui/tui/graphics"
	"sgdtui/tui/terminal"
)

func dashboardCommand(std streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sgdtui [flags]",
		Short: "A terminal laboratory for stochastic optimization",
		Long: `sgdtui races SGD, SVRG, SAGA, averaging and their kin on a neural network or a
linear model, live. With no flags it opens the lecture's race; ? lists the keys.`,
		Example: `  sgdtui
  sgdtui --data moons -m adam -m momentum:beta=0.8 -m svrg
  sgdtui --data penguins.csv --target species --seeds 8
  sgdtui --resume`,
		Args: noArguments,
	}
	flags := addRaceFlags(cmd)
	flags.addResultFlags()
	screen := addScreenFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		spec, err := flags.spec()
		if err != nil {
			return err
		}
		if err := cmp.Or(spec.Check(), flags.results.Check(spec)); err != nil {
			return err
		}
		if err := std.checkOutputs(flags.inputs(spec), flags.results.Named()...); err != nil {
			return err
		}
		if (spec.Source == "-" || spec.ValSource == "-") && isTerminal(std.in) {
			return config.Wrongf("the data is to come from standard input, but nothing is piped in: " +
				"pipe it, or name a file with --data")
		}
		return screen.show(cmd.Context(), std, tui.Options{Spec: spec, Resume: flags.resume, Results: flags.results})
	}
	return cmd
}

// screenFlags are the flags that only the dashboard has.
type screenFlags struct {
	theme, speed, graphics string
	paused                 bool
}

func addScreenFlags(cmd *cobra.Command) *screenFlags {
	f := &screenFlags{}
	cmd.Flags().StringVar(&f.theme, "theme", "",
		"`dark|light|neutral|colorblind|mono` (default by the terminal's background)")
	cmd.Flags().StringVar(&f.speed, "speed", "", "ticks a second, `N|max` (default to suit the race)")
	cmd.Flags().StringVar(&f.graphics, "graphics", string(graphics.Auto),
		"how charts are drawn: `auto|cells|kitty|sixel`")
	cmd.Flags().BoolVar(&f.paused, "paused", false, "open paused")
	complete(cmd, "theme", themeLines()...)
	complete(cmd, "graphics", "auto", "cells", "kitty", "sixel")
	return f
}

func (f *screenFlags) ticksPerSecond() (float64, error) {
	switch f.speed {
	case "":
		return 0, nil
	case "max":
		return math.Inf(1), nil
	}
	speed, err := strconv.ParseFloat(f.speed, 64)
	if err != nil || !(speed >= 1) {
		return 0, config.Wrongf("--speed cannot be %q: it takes ticks a second from 1 up, or max", f.speed)
	}
	return speed, nil
}

func (f *screenFlags) show(ctx context.Context, std streams, options tui.Options) (err error) {
	if options.Speed, err = f.ticksPerSecond(); err != nil {
		return err
	}
	if options.Graphics, err = graphics.ParseProtocol(f.graphics); err != nil {
		return config.Wrong(err)
	}
	if _, err := themes.Find(themes.All(themes.Terminal{}), f.theme); err != nil && f.theme != "" {
		return config.Wrong(err)
	}
	out, _ := std.out.(*os.File)
	if !isTerminal(std.out) {
		return config.Wrongf("the dashboard needs a terminal; " +
			"sgdtui run takes the same flags and writes the race as CSV")
	}
	options.Colors, options.Theme = terminal.Colors(out), f.theme
	if f.theme == "" && options.Colors < colorprofile.ANSI {
		options.Theme = "mono"
	}
	options.Paused, options.Folder, options.Autosave = f.paused, ".", autosave.NewSlot(autosave.Folder())
	options.Hooks = labs.Hooks{Stdin: rereadable(std.in)}
	return tui.Run(ctx, out, options)
}
