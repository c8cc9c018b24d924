package cli

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"sgdtui/internal/format"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/paper"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/metrics"
	"sgdtui/themes"
	"sgdtui/tui/view"
	"sgdtui/tui/view/charts"
)

// plotFlags are the flags of plot, and the options that they come to.
type plotFlags struct {
	set *pflag.FlagSet
	charts.Options
	out, format, size, x, title, view, theme string
	columns, yRanges                         []string
	logY, bounds, trend, panels              bool
	savedRace, folders                       bool
	width, height, fontSize                  float64
}

func addPlotFlags(set *pflag.FlagSet) *plotFlags {
	f := &plotFlags{set: set}
	set.SortFlags = false
	set.StringVarP(&f.out, "out", "o", "",
		"write the figure to `FILE`.svg, .pdf, .png or .gif, or with - to standard output")
	set.StringVar(&f.format, "format", "", "`svg|pdf|png|gif` (default: the ending of --out)")
	set.StringVar(&f.view, "view", "", "of a saved race, draw `"+strings.Join(view.PageNames(), "|")+
		"`; of a study, curves|profile (default: the first)")
	set.BoolVar(&f.panels, "panels", false,
		"a panel for each file, or with --panels=false all in one (default: by whether their problems differ)")
	set.StringSliceVar(&f.columns, "columns", nil,
		"one panel for each of the columns `A,B` (default: gap if there is one, else train_loss)")
	set.StringVar(&f.x, "x", "",
		"x axis: `iteration|epochs|seconds|grad_evals` (default: epochs if the lanes' costs differ)")
	set.BoolVar(&f.LogX, "log-x", false, "logarithmic x axis")
	set.BoolVar(&f.logY, "log-y", false, "logarithmic y axes, or linear with --log-y=false (default: by column)")
	set.StringSliceVar(&f.yRanges, "y-range", nil,
		"the y axis's ends, `LOW:HIGH`, either of which may be left out; one for all the panels, or one for each")
	set.BoolVar(&f.bounds, "bounds", true, "draw the theorems' bounds, unless --bounds=false")
	set.BoolVar(&f.trend, "trend", true, "draw a noisy curve faintly under its trend, unless --trend=false")
	set.IntSliceVar(&f.Lanes, "lanes", nil, "draw only the lanes `1,2`")
	set.StringSliceVar(&f.Labels, "labels", nil, "the names `A,B` of the lanes, or of the files")
	set.StringVar(&f.title, "title", "", "`TEXT` above the figure")
	set.StringVar(&f.size, "size", "",
		"`WIDTH[xHEIGHT]` in in, cm, mm or pt, as in 8.5cm or 10x5in (default 5.5in; for a view 10in)")
	set.Float64Var(&f.fontSize, "font-size", 0, "text size in `POINTS` (default: 8, and more above 7in of width)")
	set.StringVar(&f.theme, "theme", "", "the dashboard's theme `NAME`, in place of the colours for print")
	return f
}

// resolve completes the options, and checks all that needs no file.
func (f *plotFlags) resolve(sources []string) (err error) {
	f.folders = slices.ContainsFunc(sources, isFolder)
	isRace := func(path string) bool { return endingOf(path) == "toml" }
	f.savedRace = !f.folders && (f.view != "" || slices.ContainsFunc(sources, isRace))
	views := view.PageNames()
	if f.folders {
		views = []string{curvesView, profileView}
	}
	if _, known := view.PageNamed(f.view); f.view != "" && !slices.Contains(views, f.view) && (f.folders || !known) {
		return config.Wrongf("unknown view %q; choose from %s", f.view, strings.Join(views, ", "))
	}
	if f.set.Changed("panels") {
		f.Panels = &f.panels
	}
	switch {
	case f.folders && slices.ContainsFunc(sources, func(path string) bool { return !isFolder(path) }):
		return config.Wrongf("give folders or files, not both; a sweep's runs are in its curves.csv")
	case f.savedRace && (endingOf(sources[0]) == "csv" || sources[0] == "-"):
		return config.Wrongf("--view needs a saved race: the .toml file that the key e or run --config-out writes")
	case f.savedRace && len(sources) > 1:
		return config.Wrongf("plot draws one saved race at a time; " +
			"to set races against each other, give their CSV files")
	case f.fontSize != 0 && !(f.fontSize >= 3 && f.fontSize <= 100):
		return config.Wrongf("--font-size is in points, from 3 to 100")
	}
	f.NoBounds, f.Raw = !f.bounds, !f.trend
	if f.set.Changed("log-y") {
		f.LogY = &f.logY
	}
	if f.size != "" {
		f.width, f.height, err = parseSize(f.size)
	}
	return cmp.Or(f.resolveFormat(), err, f.resolveColumns(), f.resolveRanges(), f.resolveTheme())
}

func endingOf(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

func (f *plotFlags) resolveFormat() error {
	known := func(format string) bool { return format == "gif" || slices.Contains(paper.Formats, format) }
	ending := endingOf(f.out)
	switch {
	case f.out == "":
		return config.Wrongf("name the figure with --out FILE.svg, FILE.pdf or FILE.png")
	case f.format == "" && !known(ending):
		return config.Wrongf("--out %s does not tell the format; "+
			"end it in .svg, .pdf, .png or .gif, or give --format", f.out)
	case f.format != "" && !known(f.format):
		return config.Wrongf("unknown format %q; choose svg, pdf, png or gif", f.format)
	case f.format != "" && known(ending) && ending != f.format:
		return config.Wrongf("--format %s does not go with --out %s; leave --format out", f.format, f.out)
	}
	f.format = cmp.Or(f.format, ending)
	if f.format == "gif" && !f.savedRace {
		return config.Wrongf("a GIF plays a saved race, RACE.toml; a CSV file gives .svg, .pdf or .png")
	}
	return nil
}

func (f *plotFlags) resolveColumns() error {
	for _, name := range f.columns {
		y, _ := metrics.Named(name)
		if !slices.Contains(charts.Columns, y) { // a method may have logged it
			if name == "" || len(f.Logs) == metrics.MostLogs {
				return config.Wrongf("unknown column %q; choose from %s", name, charts.ColumnNames(charts.Columns, nil))
			}
			if !slices.Contains(f.Logs, name) {
				f.Logs = append(f.Logs, name)
			}
			y, _ = f.Logs.Column(name)
		}
		if !slices.Contains(f.Columns, y) {
			f.Columns = append(f.Columns, y)
		}
	}
	if x, _ := metrics.Named(f.x); slices.Contains(charts.XColumns, x) {
		f.X = &x
	} else if f.x != "" {
		return config.Wrongf("unknown x axis %q; choose from %s", f.x, charts.ColumnNames(charts.XColumns, nil))
	}
	return nil
}

func (f *plotFlags) resolveRanges() error {
	for _, text := range f.yRanges {
		low, high, valid := strings.Cut(text, ":")
		end := func(text string) float64 {
			text = strings.TrimSpace(text)
			if text == "" {
				return math.NaN()
			}
			x, err := strconv.ParseFloat(text, 64)
			valid = valid && err == nil && math.Abs(x) <= 1e300
			return x
		}
		r := picture.Span{Min: end(low), Max: end(high)}
		if !valid || r.Min >= r.Max {
			return config.Wrongf("--y-range %s is not a range; "+
				"give LOW:HIGH, as in 1e-8:1, with decimals after a point", text)
		}
		if f.logY && (r.Min <= 0 || r.Max <= 0) {
			return config.Wrongf("--y-range %s reaches 0, which --log-y cannot show", text)
		}
		f.YRanges = append(f.YRanges, r)
	}
	return nil
}

func (f *plotFlags) resolveTheme() error {
	f.Theme = themes.Print()
	if f.theme == "" {
		return nil
	}
	all := themes.All(themes.Terminal{Background: themes.Light, TrueColor: true})
	at, err := themes.Find(all, f.theme)
	f.Theme = &all[at]
	return err
}

// chosen keeps the lanes that were asked for, and checks that any labels fit them.
func (f *plotFlags) chosen[Lane any](lanes []Lane, numberOf func(Lane) int) (shown []Lane, _ error) {
	var known []int
	for _, lane := range lanes {
		known = append(known, numberOf(lane))
		if len(f.Lanes) == 0 || slices.Contains(f.Lanes, numberOf(lane)) {
			shown = append(shown, lane)
		}
	}
	err := charts.CheckLanes(f.Lanes, known)
	if err == nil && len(f.Labels) > 0 && len(f.Labels) != len(shown) {
		err = config.Wrongf("--labels has %s; give one for each of the %d lanes",
			format.Counted(len(f.Labels), "label"), len(shown))
	}
	return shown, err
}

// parseSize reads 8.5cm or 10x5in. With only a width, the height is 0.
func parseSize(text string) (width, height float64, err error) {
	numbers := strings.TrimRight(text, "cimnpt")
	units := map[string]float64{"in": paper.Inch, "cm": paper.Centimeter, "mm": paper.Centimeter / 10, "pt": 1}
	unit := units[text[len(numbers):]]
	var sides [2]float64
	for i, side := range strings.SplitN(numbers, "x", len(sides)) {
		number, err := strconv.ParseFloat(strings.TrimSuffix(side, text[len(numbers):]), 64)
		if err != nil || unit == 0 {
			return 0, 0, config.Wrongf("--size %s is not a size; "+
				"give WIDTH or WIDTHxHEIGHT and in, cm, mm or pt, as in 8.5cm or 10x5in", text)
		}
		sides[i] = number * unit
		if !(sides[i] >= paper.Inch && sides[i] <= 30*paper.Inch) {
			return 0, 0, config.Wrongf("--size %s is out of range; a side is from 1 to 30 inches (2.54 to 76.2 cm)",
				text)
		}
	}
	return sides[0], sides[1], nil
}
