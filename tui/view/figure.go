package view

import (
	"context"
	"image"

	"github.com/charmbracelet/colorprofile"

	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/picture/paper"
	"sgdtui/internal/race"
	"sgdtui/themes"
	"sgdtui/tui/view/charts"
)

// NewState shows a frame with no terminal: its first view, with its first lane selected.
func NewState(frame *race.Frame, theme *themes.Theme) *State {
	s := &State{
		Theme: theme, Frame: frame, Page: FirstPage(frame.Lab), Selected: frame.Lanes[0].Number,
		Slots: map[int]int{}, Column: Automatic, X: Automatic,
	}
	for _, lane := range frame.Lanes {
		s.Slots[lane.Number] = lane.Number - 1
	}
	return s
}

// Format is how a view is printed.
type Format struct {
	Title    string
	Cells    image.Point // that it is laid out in, as on a terminal
	FontSize float64
	// The page's size, in points, if it is to be larger than the cells need.
	Width, Height float64
}

// Figure prints the view that a screen of the given size shows, for paper. It changes s, which
// should be a [State.Copy].
func Figure(ctx context.Context, s *State, width, height int) (*paper.Page, error) {
	s.Theme = themes.Print()
	// A large screen's letters would be tiny on a page, and it holds no more panels than this one.
	size := image.Pt(min(max(width, MinWidth), 128), min(max(height, MinHeight), 44))
	return s.print(ctx, Format{Cells: size, FontSize: 8}, func(d *drawing, screen canvas.Area) canvas.Area {
		d.screen(screen)
		return d.body
	})
}

// Print gives the whole of a page to the view. It runs the view's studies first.
func (s *State) Print(ctx context.Context, format Format) (*paper.Page, error) {
	return s.print(ctx, format, func(d *drawing, all canvas.Area) canvas.Area {
		body := all
		if format.Title != "" {
			_, body = all.SplitTop(2)
			all.Text(max(all.Width()-canvas.Width(format.Title), 0)/2, 0, format.Title, canvas.Strong(s.Theme.Text))
		}
		d.view(body, body)
		return all
	})
}

// composer draws on a screen, and returns the part of it to print.
type composer func(d *drawing, screen canvas.Area) canvas.Area

func (s *State) print(ctx context.Context, format Format, compose composer) (*paper.Page, error) {
	s.Ghosts, s.Cursor, s.Message, s.Status.Busy = nil, nil, Message{}, ""
	s.Box, s.Form = NoBox, nil
	for _, study := range s.Studies() {
		study.Run(ctx)(s)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	unpainted, d := *s.Theme, newDrawing(s)
	unpainted.Paint = false
	d.look.InPrint, d.look.InCells = true, false
	if s.Frame != nil && s.Zoom == nil {
		d.xAxis = charts.PrintedXAxis(d.x, s.LogX, s.summaries()...)
	}
	for i := range d.look.Lanes { // there may be no table to say so
		if !s.isFilmed() {
			d.look.Lanes[i].Name += charts.Casualties(s.Frame.Lanes[i].Failed(), d.look.Lanes[i].Seeds)
		}
	}
	kept := compose(d, canvas.New(colorprofile.NoTTY).Reset(format.Cells.X, format.Cells.Y, &unpainted))
	page := paper.Screen(kept, d.printed, s.Theme, format.FontSize)
	page.Width, page.Height = max(page.Width, format.Width), max(page.Height, format.Height)
	return page, nil
}
