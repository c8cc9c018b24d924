// Package handout writes a lesson as one web page that needs no other file.
package handout

import (
	"bytes"
	"cmp"
	"context"
	_ "embed" // for the page's template
	"encoding/base64"
	"fmt"
	"html/template"
	"image"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"sgdtui/internal/lesson"
	"sgdtui/internal/picture/paper"
	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/statement"
	"sgdtui/solvers"
	"sgdtui/themes"
	"sgdtui/tui/view"
)

//go:embed page.html
var layout string

// screen is that of a projected terminal, less the caption. Its letters are large so that the
// animations stay sharp in the page's column.
var screen = view.Format{Cells: image.Pt(100, 28), FontSize: 15}

type page struct {
	*lesson.Lesson
	Sections []section
	Methods  []*solvers.Method
}

// section is a stage that has been run.
type section struct {
	*lesson.Stage
	Number     int
	Problem    string
	Notes      []string
	Lanes      []lane
	Still      template.URL
	Film       template.URL // empty where nothing moves
	Conclusion lesson.Conclusion
}

type lane struct {
	Name, Color, Marker, Options string
	Method                       *solvers.Method
}

// Write runs the stages with the given numbers, and writes their page. The hooks must hear progress.
func Write(ctx context.Context, w io.Writer, l *lesson.Lesson, stages []int, hooks labs.Hooks) error {
	p := page{Lesson: l}
	for _, number := range stages {
		c := view.NewCaption(l, number)
		s := section{Stage: c.Stage, Number: number}
		doing := fmt.Sprintf("stage %d of %d", number, len(l.Stages))
		progress := func(share float64) { hooks.Progress(doing, share) }
		quiet := labs.Hooks{Stdin: hooks.Stdin}
		var err error
		progress(0)
		if c.Sweep != nil {
			err = s.sweep(ctx, c, quiet, progress)
		} else if c.Text == "" {
			err = s.race(ctx, c, quiet, progress)
		}
		if err != nil {
			return fmt.Errorf("stage %d: %w", number, err)
		}
		p.Sections = append(p.Sections, s)
		for _, lane := range s.Lanes {
			if !slices.Contains(p.Methods, lane.Method) {
				p.Methods = append(p.Methods, lane.Method)
			}
		}
	}
	return template.Must(template.New("").Parse(layout)).Execute(w, p)
}

// Listing is a method's text. An assignment shows only its stub, since the rest would give the answer away.
func (p page) Listing(m *solvers.Method) string {
	switch {
	case p.Submission == "":
		return strings.Trim(cmp.Or(m.Source, m.Equations), "\n")
	case m.Name == filepath.Base(p.Submission):
		return strings.Trim(p.Stub, "\n")
	}
	return ""
}

func (s *section) race(ctx context.Context, c *view.Caption, hooks labs.Hooks, progress func(float64)) error {
	r := race.New(hooks)
	defer r.Close()
	if err := c.Open(ctx, r); err != nil {
		return err
	}
	opened := r.Spec()
	frame, err := r.Finish(ctx)
	if err != nil {
		return err
	}
	s.Conclusion, err = c.Conclude(ctx, opened, frame)
	if err != nil {
		return err
	}
	state := view.NewState(frame, themes.Print())
	state.Arrange(c)
	statement := statement.Of(frame.Lab)
	s.Problem, s.Notes = statement.Brief(), statement.Notes
	s.listLanes(c, opened.Lanes, frame.LaneNames())
	still, err := s.print(ctx, state.Copy())
	if err != nil || still.CheckGlyphs() != nil { // only SVG can have every letter
		return err
	}
	film, err := state.Film(ctx, r, screen, progress)
	if err == nil {
		s.Film, err = embedded("image/gif", film.Write)
	}
	return err
}

func (s *section) sweep(ctx context.Context, c *view.Caption, hooks labs.Hooks, progress func(float64)) (err error) {
	c.Chart, err = c.RunSweep(ctx, hooks, progress)
	if err != nil {
		return err
	}
	c.Ready, c.Revealed = true, len(c.Sweep.Values)
	s.Conclusion, s.Notes = c.Chart.Conclusion, c.Chart.Notes
	s.listLanes(c, c.Chart.Lanes, c.SweepNames())
	theme := *themes.Print()
	theme.Marked = false // markers along a curve would pass for measured values
	_, err = s.print(ctx, &view.State{Theme: &theme, Caption: c})
	return err
}

func (s *section) print(ctx context.Context, state *view.State) (*paper.Page, error) {
	still, err := state.Print(ctx, screen)
	if err != nil {
		return nil, err
	}
	s.Still, err = embedded("image/svg+xml", func(w io.Writer) error { return still.Write(w, "svg") })
	return still, err
}

// listLanes gives each lane's options as the lesson wrote them: the rest are defaults, or vary in a sweep.
func (s *section) listLanes(c *view.Caption, lanes []config.Lane, names []string) {
	slots := c.Lesson.Slots(lanes)
	for i, l := range lanes {
		if i < len(c.Race.Lanes) {
			l.Method = c.Race.Lanes[i].Method
		}
		color, marker := themes.Print().Lane(slots[l.Number])
		_, options, _ := strings.Cut(l.Method.String(), ":")
		s.Lanes = append(s.Lanes, lane{names[i], color.Hex(), string(marker), options, l.Method.Method()})
	}
}

// embedded is an image as an address that holds it.
func embedded(kind string, write func(io.Writer) error) (template.URL, error) {
	var file bytes.Buffer
	err := write(&file)
	address := "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(file.Bytes())
	return template.URL(address), err //nolint:gosec // base64 holds no markup
}
