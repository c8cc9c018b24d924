package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"gonum.org/v1/plot/vg"

	"sgdtui/internal/picture/figure"
	"sgdtui/internal/race/output"
)

// plotFlags are the flags of plot that need reading before they become options.
type plotFlags struct {
	out, format, size string
	logX, logY        bool
	fontSize          float64
}

func plotCommand(std streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plot FILE.csv --out FIGURE",
		Short: "Draw a race's CSV file as a figure: SVG, PDF or PNG",
		Long: `Draw a race's CSV file, from sgdtui run or the key e, as a figure for a paper or a
slide. Each column gets a panel. Several seeds show as a median and a quartile band.
The file - is standard input.`,
		Example: `  sgdtui plot race.csv --out race.pdf
  sgdtui plot race.csv --columns train_loss,val_accuracy --x seconds --out race.svg
  sgdtui run --data logistic --seeds 5 | sgdtui plot - --size 8.5cm --out gap.pdf`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usagef("plot takes one CSV file, or - for standard input, as in: sgdtui plot race.csv --out race.pdf")
			}
			return nil
		},
	}
	var given plotFlags
	var options figure.Options
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&given.out, "out", "o", "", "write the figure to `FILE`.svg, .pdf or .png, or with - to standard output")
	flags.StringVar(&given.format, "format", "", "`svg|pdf|png` (default: the ending of --out)")
	flags.StringSliceVar(&options.Columns, "columns", nil, "one panel for each of the columns `A,B` (default: gap if there is one, else train_loss)")
	flags.StringVar(&options.X, "x", "", "x axis: `iteration|epochs|seconds|grad_evals` (default: epochs if the lanes' costs differ)")
	flags.BoolVar(&given.logX, "log-x", false, "logarithmic x axis")
	flags.BoolVar(&given.logY, "log-y", false, "logarithmic y axes, or linear with --log-y=false (default: by column)")
	flags.IntSliceVar(&options.Lanes, "lanes", nil, "draw only the lanes `1,2`")
	flags.StringVar(&options.Title, "title", "", "`TEXT` above the figure")
	flags.StringVar(&given.size, "size", "", "`WIDTH[xHEIGHT]` in in, cm, mm or pt, as in 8.5cm or 10x5in (default 5.5in)")
	flags.Float64Var(&given.fontSize, "font-size", 0, "text size in `POINTS` (default: 9, and more above 7in of width)")

	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if options.LogX = &given.logX; flags.Changed("log-y") {
			options.LogY = &given.logY
		}
		if err := given.resolve(&options); err != nil {
			return usageError{err}
		}
		return plot(std, args[0], given, options)
	}
	return cmd
}

// resolve settles the format, completes the options, and checks all that needs no file.
func (f *plotFlags) resolve(options *figure.Options) (err error) {
	ending := strings.ToLower(strings.TrimPrefix(filepath.Ext(f.out), "."))
	switch {
	case f.out == "":
		return usagef("name the figure with --out FILE.svg, FILE.pdf or FILE.png")
	case f.format == "" && figure.CheckFormat(ending) != nil:
		return usagef("--out %s does not tell the format; end it in .svg, .pdf or .png, or give --format", f.out)
	case f.format != "" && figure.CheckFormat(ending) == nil && ending != f.format:
		return usagef("--format %s does not go with --out %s; leave --format out", f.format, f.out)
	case f.fontSize != 0 && !(f.fontSize >= 3 && f.fontSize <= 100):
		return usagef("--font-size is in points, from 3 to 100")
	}
	f.format, options.FontSize = cmp.Or(f.format, ending), vg.Points(f.fontSize)
	if f.size != "" {
		options.Width, options.Height, err = parseSize(f.size)
	}
	return cmp.Or(err, figure.CheckFormat(f.format), options.Check())
}

// parseSize reads 8.5cm or 10x5in. With only a width, the height is 0.
func parseSize(text string) (width, height vg.Length, err error) {
	numbers := strings.TrimRight(text, "cimnpt")
	unit := map[string]vg.Length{"in": vg.Inch, "cm": vg.Centimeter, "mm": vg.Millimeter, "pt": 1}[text[len(numbers):]]
	var sides [2]vg.Length
	for i, side := range strings.SplitN(numbers, "x", len(sides)) {
		number, err := strconv.ParseFloat(strings.TrimSuffix(side, text[len(numbers):]), 64)
		if err != nil || unit == 0 {
			return 0, 0, usagef("--size %s is not a size; give WIDTH or WIDTHxHEIGHT and in, cm, mm or pt, as in 8.5cm or 10x5in", text)
		}
		if sides[i] = vg.Length(number) * unit; !(sides[i] >= vg.Inch && sides[i] <= 30*vg.Inch) {
			return 0, 0, usagef("--size %s is out of range; a side is from 1 to 30 inches (2.54 to 76.2 cm)", text)
		}
	}
	return sides[0], sides[1], nil
}

func plot(std streams, source string, given plotFlags, options figure.Options) error {
	rows, name := std.in, "standard input"
	if source != "-" {
		file, err := os.Open(source)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		rows, name = file, source
	}
	if given.out == "-" && given.format != "svg" && isTerminal(std.out) {
		return usagef("a %s figure cannot be shown in a terminal; name a file with --out", given.format)
	}
	if err := std.checkOutputs([]string{source}, output.Named{Flag: "--out", Path: given.out}); err != nil {
		return err
	}
	table, err := figure.Read(rows)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if err := options.CheckFor(table); err != nil {
		return usagef("%s: %w", name, err)
	}
	// Drawing in memory first means that a failure leaves an older figure as it was.
	var drawn bytes.Buffer
	if err := figure.Write(&drawn, given.format, table, options); err != nil {
		return err
	}
	if given.out == "-" {
		_, err := drawn.WriteTo(std.out)
		return err
	}
	return output.WriteBytes(given.out, drawn.Bytes())
}
