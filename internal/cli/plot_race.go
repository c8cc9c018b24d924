package cli

import (
	"cmp"
	"context"
	"image"
	"io"
	"slices"
	"sync/atomic"

	"sgdtui/internal/picture/paper"
	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/race/output"
	"sgdtui/tui/view"
	"sgdtui/tui/view/charts"
)

// plotRace replays a saved race, and draws a view of it.
func (f *plotFlags) plotRace(ctx context.Context, std streams, path string, w io.Writer) error {
	size, err := f.viewFormat()
	if err != nil {
		return err
	}
	spec, err := config.ReadFile(path)
	if err != nil {
		return err
	}
	hooks, filming := std.hooks(), new(atomic.Bool)
	hooks.Progress = func(doing string, share float64) {
		if !filming.Load() { // each frame is a short replay
			std.status.show(doing, share)
		}
	}
	r := race.New(hooks)
	defer r.Close()
	frame, err := f.replay(ctx, std, r, spec)
	if err != nil {
		return err
	}
	state, err := f.viewOf(frame)
	if err != nil {
		return err
	}
	if f.format == "gif" {
		filming.Store(true)
		film, err := state.Film(ctx, r, size, func(share float64) { std.status.show("filming", share) })
		if err != nil {
			return err
		}
		return film.Write(w)
	}
	page, err := state.Print(ctx, size)
	if err != nil {
		return err
	}
	return page.Write(w, f.format)
}

// viewFormat turns the figure's size into the cells that the view is laid out in.
func (f *plotFlags) viewFormat() (view.Format, error) {
	const fewestColumns, fewestRows = view.MinWidth - 2, view.MinHeight - 8
	width := cmp.Or(f.width, 10*paper.Inch)
	height := cmp.Or(f.height, width*9/16)
	cellWidth, cellHeight := paper.CellSize(1)
	fitting := min(width/(cellWidth*fewestColumns+cellHeight), height/(cellHeight*(fewestRows+2)))
	fontSize := cmp.Or(f.fontSize, min(paper.FontSizeFor(width), 0.012*width+1.5, fitting))
	if fontSize > fitting || fontSize < 3 {
		return view.Format{}, config.Wrongf("the figure is too small for the view's text; " +
			"make it larger, or the font smaller")
	}
	cells := image.Pt(int((width/fontSize-cellHeight)/cellWidth+1e-9), int(height/fontSize/cellHeight-1+1e-9))
	return view.Format{Title: f.title, Cells: cells, FontSize: fontSize, Width: width, Height: height}, nil
}

// replay runs the lanes that were asked for to the race's end.
func (f *plotFlags) replay(
	ctx context.Context, std streams, r *race.Race, spec config.Spec,
) (_ *race.Frame, err error) {
	spec = spec.WithBudget()
	if len(spec.Lanes) == 0 { // the default lanes are known only once the race has opened
		if err := r.Replay(ctx, spec); err != nil {
			return nil, err
		}
		spec.Lanes = r.Spec().Unbounded().Lanes
	}
	if spec.Lanes, err = f.chosen(spec.Lanes, func(l config.Lane) int { return l.Number }); err != nil {
		return nil, err
	}
	if err := r.Replay(ctx, spec); err != nil {
		return nil, err
	}
	if err := std.checkOutputs(r.Lab().Inputs(), output.Out(f.out)); err != nil {
		return nil, err
	}
	std.status.note(r.Lab().Notes()...)
	_, _ = r.Lab().Optimum(ctx) // without one, the views show the loss
	std.status.show("racing", -1)
	return r.Finish(ctx)
}

// viewOf sets the view up as the flags say.
func (f *plotFlags) viewOf(frame *race.Frame) (*view.State, error) {
	s := view.NewState(frame, f.Theme)
	s.Labels = f.Labels
	if page, named := view.PageNamed(f.view); named {
		s.Page = page
	} else if len(f.Columns) > 0 {
		s.Page = view.Overview
	}
	s.LogX, s.LinearY, s.NoBounds = f.LogX, f.LogY != nil && !*f.LogY, f.NoBounds
	s.Raw = f.Raw
	switch {
	case !slices.Contains(s.Pages(), s.Page):
		return nil, config.Wrongf("this race has no %s view", f.view)
	case f.X != nil && *f.X == metrics.GradEvals:
		return nil, config.Wrongf("a view's x axis is iteration, epochs or seconds")
	case len(f.YRanges) > 1:
		return nil, config.Wrongf("a view takes one --y-range, for its main chart")
	case len(f.Columns) > 4:
		return nil, config.Wrongf("a view takes up to four columns; a CSV file's figure takes any number")
	}
	if f.X != nil {
		s.X = *f.X
	}
	if len(f.YRanges) > 0 {
		s.YRange = &f.YRanges[0]
	}
	columns, logs := slices.Clone(f.Columns), frame.Lab.Logs()
	for i, c := range f.Columns {
		known := true
		if c.IsLogged() {
			columns[i], known = logs.Column(f.Logs.Name(c))
		}
		if !known || !s.Has(columns[i]) {
			return nil, config.Wrongf("%s has no values here; these have: %s",
				f.Logs.Name(c), charts.ColumnNames(s.Charted(), logs))
		}
		s.Column, s.Beside = columns[0], columns[1:]
	}
	return s, nil
}
