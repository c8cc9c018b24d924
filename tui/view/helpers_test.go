package view

import (
	"image"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"sgdtui/internal/format"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/solvers"
	"sgdtui/themes"
)

var dark = &themes.All(themes.Terminal{TrueColor: true})[0]

// specOf is a race of so many iterations.
func specOf(t testing.TB, data string, iterations int64, methods ...string) config.Spec {
	t.Helper()
	spec := config.Default()
	spec.Source, spec.Iters = data, &iterations
	for _, method := range methods {
		settings, err := solvers.Parse(method)
		if err != nil {
			t.Fatal(err)
		}
		spec = spec.Added(settings)
	}
	return spec
}

// finished runs a race to its end, and shows it.
func finished(t testing.TB, spec config.Spec) (*State, *race.Race) {
	t.Helper()
	r := race.New(labs.Hooks{})
	t.Cleanup(r.Close)
	err := r.Replay(t.Context(), spec)
	if err == nil {
		_, _ = r.Lab().Optimum(t.Context())
		err = r.Advance(t.Context(), *spec.Iters, race.ByIteration)
	}
	if err != nil {
		t.Fatal(err)
	}
	frame, err := r.Frame(t.Context(), true)
	if err != nil {
		t.Fatal(err)
	}
	return NewState(frame, dark), r
}

// turnTo opens a view, with its studies done.
func turnTo(t testing.TB, s *State, page Page) {
	s.Page = page
	for _, study := range s.Studies() {
		study.Run(t.Context())(s)
	}
}

// shot is a screen as it was drawn.
type shot struct {
	Layout
	area canvas.Area
	text string
}

func shoot(s *State, width, height int) shot {
	screen := canvas.New(colorprofile.NoTTY)
	area := screen.Reset(width, height, s.Theme)
	layout := Draw(area, s)
	lines := strings.Split(screen.String(), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return shot{layout, area, strings.Join(lines, "\n") + "\n"}
}

func (s shot) shows(t *testing.T, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if !strings.Contains(s.text, fragment) {
			t.Errorf("no %q in\n%s", fragment, s.text)
		}
	}
}

// pixelAt paints the first image on black, and gives the colour at a point of its data.
func (s shot) pixelAt(at picture.Point) themes.Color {
	drawing, size := s.Drawings[0], s.Images[0].Cells.Size()
	dst := image.NewRGBA(image.Rect(0, 0, size.X*pixelCell.X, size.Y*pixelCell.Y))
	s.Images[0].Paint(dst)
	place := drawing.Place(at)
	c := dst.RGBAAt(int(place.X-drawing.Plot.Left), int(place.Y-drawing.Plot.Top))
	return themes.RGB(uint32(c.R)<<16 | uint32(c.G)<<8 | uint32(c.B))
}

var pixelCell = image.Pt(8, 17)

func inPixels(s *State) *State {
	s = s.Copy()
	s.Pixels = &Pixels{
		Cell: picture.Point{X: float64(pixelCell.X), Y: float64(pixelCell.Y)}, Paper: themes.RGB(0), Ink: dark.Text,
	}
	return s
}

func brief(x float64) string { return format.Digits(x, 2) }
