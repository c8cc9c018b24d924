package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"sgdtui/internal/picture/paper"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/output"
	"sgdtui/tui/view/charts"
)

func plotCommand(std streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plot FILE.csv...|FOLDER...|RACE.toml --out FIGURE",
		Short: "Draw races as a figure or an animation: SVG, PDF, PNG or GIF",
		Long: `Draw the CSV files of one or more races, from sgdtui run or the key e, as a figure for
a paper or a slide. Each column gets a panel. Several seeds show as a median and a
quartile band. The file - is standard input. Files of different problems get panels
of their own, under one legend, and so do the problems in a sweep's or a study's folder.

Or replay a saved race and draw one of the dashboard's views: as it ends or, in a
GIF, as it runs.`,
		Example: `  sgdtui plot race.csv --out race.pdf
  sgdtui plot a.csv b.csv --labels before,after --y-range 1e-8:1 --out both.svg
  sgdtui run --data logistic --seeds 5 | sgdtui plot - --size 8.5cm --out gap.pdf
  sgdtui plot convex-study --view profile --size 8.5cm --out profile.pdf
  sgdtui plot race.toml --view model --out model.gif`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return config.Wrongf("plot takes CSV files, folders, a saved race, or - for standard input, as in: " +
					"sgdtui plot race.csv --out race.pdf")
			}
			return nil
		},
	}
	f := addPlotFlags(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return f.plot(cmd.Context(), std, args) }
	return cmd
}

func (f *plotFlags) plot(ctx context.Context, std streams, sources []string) (err error) {
	if err := f.resolve(sources); err != nil {
		return config.Wrong(err)
	}
	if f.out == output.Standard && f.format != "svg" && isTerminal(std.out) {
		return config.Wrongf("a %s figure cannot be shown in a terminal; name a file with --out", f.format)
	}
	if err := std.checkOutputs(sources, output.Out(f.out)); err != nil {
		return err
	}
	var drawn bytes.Buffer // so that standard output too gets all or nothing
	switch {
	case f.folders:
		err = f.plotFolders(std, sources, &drawn)
	case f.savedRace:
		err = f.plotRace(ctx, std, sources[0], &drawn)
	default:
		err = f.plotTables(std, sources, &drawn)
	}
	if err != nil {
		return err
	}
	return std.write(f.out, output.Bytes(drawn.Bytes()))
}

func (f *plotFlags) plotTables(std streams, sources []string, w io.Writer) error {
	var tables []*charts.Table
	for _, source := range sources {
		table, err := readTable(std, source, f.Logs)
		if err != nil {
			return err
		}
		tables = append(tables, table)
	}
	return f.drawTables(tables, w)
}

func (f *plotFlags) drawTables(tables []*charts.Table, w io.Writer) error {
	figure, err := charts.Figure(tables, f.Options)
	if err != nil {
		return err
	}
	return f.drawFigure(figure, w)
}

func (f *plotFlags) drawFigure(figure paper.Figure, w io.Writer) error {
	figure.Title, figure.Width, figure.Height, figure.FontSize = f.title, f.width, f.height, f.fontSize
	page, err := figure.Page()
	if err != nil {
		return err
	}
	return page.Write(w, f.format)
}

func readTable(std streams, source string, logs []string) (*charts.Table, error) {
	rows, name := std.in, "standard input"
	if source != output.Standard {
		file, err := os.Open(source)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		rows, name = file, source
	}
	table, err := charts.Read(rows, logs...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	table.Name = name
	return table, nil
}
