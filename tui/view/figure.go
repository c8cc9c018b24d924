package view

import (
	"context"
	"image"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/charmbracelet/colorprofile"

	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/picture/paper"
	"sgdtui/internal/race"
	"sgdtui/internal/race/metrics"
	"sgdtui/themes"
	"sgdtui/tui/view/charts"
)

// NewState shows a frame with no terminal: its first view, with its first lane selected.
func NewState(frame *race.Frame, theme *themes.Theme) *State {
	s := &State{Theme: theme, Frame: frame, Slots: map[int]int{}, Selected: frame.Lanes[0].Number, Column: Automatic, X: Automatic}
	s.Page = FirstPage(frame.Lab)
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

func (s *State) print(ctx context.Context, format Format, draw func(*drawing, canvas.Area) canvas.Area) (*paper.Page, error) {
	s.Ghosts, s.Cursor, s.Message, s.Help, s.About, s.Form, s.Status.Busy = nil, nil, Message{}, nil, nil, nil, ""
	s.Defines = false
	for _, study := range s.Studies() {
		study.Run(ctx)(s)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	unpainted, d := *s.Theme, newDrawing(s)
	unpainted.Paint, d.printing = false, true
	if s.Frame != nil && s.Zoom == nil {
		d.xAxis = charts.PrintedXAxis(d.x, s.LogX, s.summaries()...)
	}
	for i := range d.lanes { // there may be no table to say so
		if s.held == nil {
			d.lanes[i].Name += charts.Casualties(s.Frame.Lanes[i].Failed(), d.lanes[i].Seeds)
		}
	}
	kept := draw(d, canvas.New(colorprofile.NoTTY).Reset(format.Cells.X, format.Cells.Y, &unpainted))
	page := paper.Screen(kept, d.printed, s.Theme, format.FontSize)
	page.Width, page.Height = max(page.Width, format.Width), max(page.Height, format.Height)
	return page, nil
}

// An animation has so many frames, and rests on the last.
const (
	filmFrames = 100
	frameTime  = 80 * time.Millisecond
	restTime   = 3 * time.Second
)

// Film plays the race from its start to the state's frame, which r must have made, as the dashboard
// would show it. The axes stay as they are at the end. progress gets the share that is done.
func (s *State) Film(ctx context.Context, r *race.Race, format Format, progress func(share float64)) (*paper.Animation, error) {
	s = s.Copy()
	end, x, axis := s.Frame, s.XColumn(), s.XAxis()
	_, last := s.Extent()
	s.X, s.Column, s.Zoom, s.held = x, s.MainColumn(), &Window{axis.Min, axis.Max}, map[any]any{}
	draw := func(d *drawing, all canvas.Area) canvas.Area {
		header, body := all.SplitTop(2)
		if format.Title == "" {
			d.header(header)
		}
		header.Text(0, 0, format.Title, canvas.Strong(s.Theme.Text))
		d.withTable(body)
		return all
	}
	final, err := s.print(ctx, format, draw)
	var film paper.Animation
	for i := 0; i < filmFrames && err == nil; i++ {
		share := float64(i) / filmFrames
		if progress(share); !axis.Log {
			share = math.Pow(share, 1.7) // most happens early
		}
		spec := end.Spec
		spec.Lanes = slices.Clone(spec.Lanes)
		for l := range spec.Lanes {
			spec.Lanes[l].Reached = new(iterationAt(&end.Lanes[l].Median, x, axis.At(share*min(axis.Share(last), 1))))
		}
		var page *paper.Page
		if err = r.Become(ctx, spec); err == nil {
			s.Frame, err = r.Frame(ctx, true)
		}
		if err == nil {
			page, err = s.print(ctx, format, draw)
		}
		if err == nil {
			err = film.Add(page, frameTime)
		}
	}
	if err != nil {
		return nil, err
	}
	return &film, film.Add(final, restTime)
}

// iterationAt is how far a curve had come at a place on the x axis.
func iterationAt(curve *metrics.Curve, x metrics.Column, at float64) int64 {
	after := sort.SearchFloat64s(curve.Rows[x], at)
	from, to := metrics.Row{}, curve.Now
	if after > 0 {
		from = curve.Rows.Row(after - 1)
	}
	if after < curve.Rows.Len() {
		to = curve.Rows.Row(after)
	}
	if !(at < to[x]) {
		return int64(to[metrics.Iteration])
	}
	return int64(from[metrics.Iteration] + (to[metrics.Iteration]-from[metrics.Iteration])*(at-from[x])/(to[x]-from[x]))
}
