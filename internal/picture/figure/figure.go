// Package figure draws a race's CSV file as a figure for a paper or a slide.
package figure

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"gonum.org/v1/plot/vg"

	"sgdtui/data"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race"
)

// Options say what to draw. Each zero value chooses for itself.
type Options struct {
	Columns       []string // one panel each; by default gap if there is one, else train_loss
	X             string   // by default epochs if the lanes' iterations differ in cost, else iteration
	LogX, LogY    *bool    // by default x is linear, and y is logarithmic except for accuracy and nonzeros
	Lanes         []int    // by number; all by default
	Title         string
	Width, Height vg.Length
	FontSize      vg.Length
}

// Write draws the table in the format svg, pdf or png. A column with no values gets no panel.
func Write(w io.Writer, format string, table *Table, options Options) error {
	if err := CheckFormat(format); err != nil {
		return err
	}
	f, err := compose(table, options)
	if err != nil {
		return err
	}
	// Viewers of SVG find fonts of their own for other scripts.
	if letter, missing := missingGlyph(f.texts()); missing && format != "svg" {
		return fmt.Errorf("the figure's font has no %q; leave it out, or write SVG", letter)
	}
	page, err := f.layOut(options)
	if err != nil {
		return err
	}
	canvas := newCanvas(format, page.size, f.title)
	page.draw(canvas)
	_, err = canvas.WriteTo(w)
	return err
}

// Check reports an option that no table could satisfy.
func (o Options) Check() error {
	_, _, err := o.quantities()
	return err
}

// CheckFor also reports a lane or a column that the table has no values for.
func (o Options) CheckFor(table *Table) error {
	xs, ys, err := o.quantities()
	if err != nil {
		return err
	}
	if table, err = table.only(o.Lanes); err != nil {
		return err
	}
	for _, axis := range []struct{ asked, all []quantity }{{xs, xQuantities}, {ys, yQuantities}} {
		for _, q := range axis.asked {
			if !table.has(q.column) {
				return fmt.Errorf("%s has no values here; these have: %s", q.column, cmp.Or(names(table.filled(axis.all)), "none"))
			}
		}
	}
	return nil
}

// quantities is what the options name for each axis, which may be nothing.
func (o Options) quantities() (xs, ys []quantity, err error) {
	if o.X != "" {
		x, err := lookUp(o.X, "x axis", xQuantities)
		if err != nil {
			return nil, nil, err
		}
		xs = append(xs, x)
	}
	for _, name := range o.Columns {
		y, err := lookUp(name, "column", yQuantities)
		if err != nil {
			return nil, nil, err
		}
		if !slices.Contains(ys, y) {
			ys = append(ys, y)
		}
	}
	return xs, ys, nil
}

// figure is all that is to be drawn, in the data's units.
type figure struct {
	title  string
	x      axis
	panels []*panel
	edits  []edit
	legend []entry
	notes  []entry // what the marks mean
}

func compose(table *Table, options Options) (*figure, error) {
	xs, ys, err := options.quantities()
	if err != nil {
		return nil, err
	}
	if table, err = table.only(options.Lanes); err != nil {
		return nil, err
	}
	if len(ys) == 0 {
		ys = table.filled(yQuantities)
		ys = ys[:min(1, len(ys))]
	}
	if ys = table.filled(ys); len(ys) == 0 {
		return nil, errors.New("there are no values to draw, such as train_loss or gap")
	}
	x := xQuantities[0]
	if len(xs) > 0 {
		x = xs[0]
	} else if table.costsDiffer() {
		x = xQuantities[1]
	}
	if err := table.checkRises(x.column); err != nil {
		return nil, err
	}

	f := &figure{title: data.PlainText(options.Title), x: xAxis(table, x, choice(options.LogX, false))}
	for _, y := range ys {
		f.panels = append(f.panels, newPanel(table, f.x, y, choice(options.LogY, y.logByDefault())))
	}
	f.edits = edits(table, f.x)
	f.legend, f.notes = laneEntries(table), f.noteEntries(table)
	return f, nil
}

// checkRises makes sure that a column can be the x axis.
func (t *Table) checkRises(x race.Column) error {
	for _, l := range t.lanes {
		for _, r := range l.runs {
			before := 0.0
			for i := range r.rows {
				at := r.rows[i].values[x]
				if !number.IsFinite(at) || at < before {
					return fmt.Errorf("line %d: %s is missing or falls, so it cannot be the x axis; choose another", r.rows[i].line, x)
				}
				before = at
			}
		}
	}
	return nil
}

func (f *figure) texts() []string {
	texts := []string{f.title}
	for _, e := range f.legend {
		texts = append(texts, e.text)
	}
	for _, e := range f.edits {
		texts = append(texts, e.text)
	}
	return texts
}

func choice(asked *bool, otherwise bool) bool {
	if asked != nil {
		return *asked
	}
	return otherwise
}
