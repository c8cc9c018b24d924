package graphics

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"sgdtui/internal/picture"
	"sgdtui/internal/picture/pixels"
	"sgdtui/themes"
	"sgdtui/tui/terminal/terminaltest"
)

var (
	// Sixels give colours in percent, so these are the ones that come through exactly.
	inks        = color.Palette{color.RGBA{0, 0, 51, 255}, color.RGBA{255, 102, 0, 255}, color.RGBA{0, 204, 255, 255}}
	testPalette = &pixels.Palette{Colors: inks}
)

// curve paints a falling curve up to a share of the width, over scattered dots.
func curve(share float64) func(*image.RGBA) {
	return func(dst *image.RGBA) {
		size, random := dst.Rect.Size(), rand.New(rand.NewPCG(1, 2))
		for range size.X * size.Y / 8 { // enough that a tile takes several chunks
			dst.Set(random.IntN(size.X), random.IntN(size.Y), inks[2])
		}
		for x := range int(share * float64(size.X)) {
			dst.Set(x, int(float64(size.Y-1)*(1-math.Exp(-4*float64(x)/float64(size.X)))), inks[1])
		}
	}
}

func frameFor(terminal *terminaltest.Emulator, images ...Image) Frame {
	return Frame{
		Size: terminal.Text.Bounds().Size(), Protocol: Protocol(terminal.Protocol), Cell: terminal.Cell,
		Images: images, Paper: themes.RGB(0x33), Palette: testPalette,
	}
}

func write(t *testing.T, terminal *terminaltest.Emulator, output []byte) {
	t.Helper()
	if _, err := terminal.Write(output); err != nil {
		t.Fatal(err)
	}
}

// checkShown demands that the terminal shows the frame, and nothing of any before it.
func checkShown(t *testing.T, terminal *terminaltest.Emulator, f Frame) {
	t.Helper()
	fresh := terminaltest.New(terminaltest.Kind{}, f.Size.X, f.Size.Y)
	write(t, fresh, []byte(strings.ReplaceAll(f.Text, "\n", "\r\n")))
	want, got := image.NewRGBA(terminal.Pixels(image.Rectangle{Max: f.Size})), terminal.Picture()
	for at := range points(image.Rectangle{Max: f.Size}) {
		c, wanted := terminal.Text.CellAt(at.X, at.Y), fresh.Text.CellAt(at.X, at.Y)
		if c.Content != wanted.Content || c.Content != " " && !c.Equal(wanted) {
			t.Fatalf("the cell %v is %+v, want %+v", at, c, wanted)
		}
	}
	for _, img := range f.Images {
		corner := terminal.Pixels(img.Cells).Min
		painted := image.NewRGBA(terminal.Pixels(img.Cells.Sub(img.Cells.Min)))
		draw.Draw(painted, painted.Rect, image.NewUniform(inks[0]), image.Point{}, draw.Src)
		img.Paint(painted)
		for cell := range points(img.Cells) {
			isCovered := slices.ContainsFunc(f.Covered, cell.In)
			if f.Protocol != Cells && !isCovered && fresh.Text.CellAt(cell.X, cell.Y).Content == " " {
				part := terminal.Pixels(image.Rect(0, 0, 1, 1).Add(cell.Sub(img.Cells.Min)))
				draw.Draw(want, part.Add(corner), painted, part.Min, draw.Src)
			}
		}
	}
	for at := range points(want.Rect) {
		if got.RGBAAt(at.X, at.Y) != want.RGBAAt(at.X, at.Y) {
			t.Fatalf("the pixel %v is %v, want %v", at, got.At(at.X, at.Y), want.At(at.X, at.Y))
		}
	}
}

func randomText(random *rand.Rand, size image.Point) string {
	words := []string{"sgd α", "\x1b[1;31mloss\x1b[m", "\x1b[32mloss\x1b[m", "損失", "\x1b[7m▴\x1b[m",
		"\x1b[1m      \x1b[m"}
	var lines []string
	for range size.Y {
		line := strings.Repeat(" ", random.IntN(size.X+20)) + words[random.IntN(len(words))]
		lines = append(lines, ansi.Truncate(line, size.X, ""))
	}
	return strings.Join(lines, "\n")
}

func TestAnyRunOfFramesLeavesJustTheLastOnShow(t *testing.T) {
	for _, kind := range terminaltest.Kinds {
		t.Run(kind.String(), func(t *testing.T) {
			var screen Screen
			terminal := terminaltest.New(kind, 30, 12)
			random, f := rand.New(rand.NewPCG(3, 4)), frameFor(terminal)
			layouts := [][]image.Rectangle{
				{image.Rect(2, 1, 28, 9)}, {image.Rect(0, 0, 13, 9), image.Rect(15, 2, 28, 7)}, nil,
			}
			layout := layouts[0]
			for step := range 80 {
				switch random.IntN(7) {
				case 0:
					f.Size = image.Pt(28+random.IntN(6), 10+random.IntN(4))
					terminal.Text.Resize(f.Size.X, f.Size.Y)
					fallthrough
				case 1, 2:
					f.Text = randomText(random, f.Size)
				case 3:
					layout = layouts[random.IntN(len(layouts))]
				case 4:
					box := image.Rect(random.IntN(30), random.IntN(12), random.IntN(30), random.IntN(12))
					f.Covered = []image.Rectangle{box}
				}
				f.Images = nil
				for _, cells := range layout {
					f.Images = append(f.Images, Image{cells, curve(float64(step/2%20) / 20)})
				}
				write(t, terminal, screen.Update(f))
				checkShown(t, terminal, f)
				if again := screen.Update(f); len(again) > 0 {
					t.Fatalf("the same frame again sent %q", again)
				}
				if most := len(terminal.Picture().Pix); terminal.Stored() > most {
					t.Fatalf("the terminal holds %d bytes of images, and its screen only %d", terminal.Stored(), most)
				}
			}
			write(t, terminal, screen.Clear())
			checkShown(t, terminal, frameFor(terminal))
		})
	}
}

func TestAWidePictureArrivesWholeAndItsGrowthIsCheap(t *testing.T) {
	for _, protocol := range []Protocol{Kitty, Sixel} {
		var screen Screen
		size, cells := image.Pt(200, 20), image.Rect(1, 1, 199, 19)
		terminal := terminaltest.New(terminaltest.Kind{Protocol: string(protocol)}, size.X, size.Y)
		var sent []int
		for _, share := range []float64{0.9, 0.91} {
			f := frameFor(terminal, Image{cells, curve(share)})
			update := screen.Update(f)
			write(t, terminal, update)
			checkShown(t, terminal, f)
			sent = append(sent, len(update))
		}
		if protocol == Kitty && sent[1] > sent[0]/3 {
			t.Errorf("%s sent %d bytes for the picture, and %d for a curve's tip", protocol, sent[0], sent[1])
		}
	}
}

func abilitiesFrom(answers []string) *Abilities {
	var a Abilities
	for _, answer := range answers {
		_, event := new(uv.EventDecoder).Decode([]byte(answer))
		a.Hear(event)
	}
	return &a
}

func TestAnswersChooseTheProtocol(t *testing.T) {
	const cell, kitty, plain, sixel = "\x1b[6;16;7t", "\x1b_Gi=31;OK\x1b\\", "\x1b[?62;22c", "\x1b[?62;4;22c"
	for _, c := range []struct {
		name       string
		answers    []string
		wish, want Protocol
	}{
		{"silence", nil, Auto, Cells},
		{"kitty", []string{cell, kitty, plain}, Auto, Kitty},
		{"both", []string{cell, kitty, sixel}, Auto, Kitty},
		{"kitty refused", []string{cell, "\x1b_Gi=31;ENOTSUPPORTED:no\x1b\\", plain}, Auto, Cells},
		{"sixel", []string{cell, sixel}, Auto, Sixel},
		{"a VT132, whose model is 4", []string{cell, "\x1b[?4;6c"}, Auto, Cells},
		{"sixels of 16 colours", []string{cell, "\x1b[?1;0;16S", sixel}, Auto, Cells},
		{"no size of a cell", []string{"\x1b[6;0;0t", sixel}, Auto, Cells},
		{"tmux, through ssh", []string{"\x1bP>|tmux 3.4\x1b\\", cell, sixel}, Auto, Cells},
		{"forced", nil, Sixel, Sixel},
		{"declined", []string{cell, kitty, sixel}, Cells, Cells},
	} {
		a := abilitiesFrom(c.answers)
		got, size := a.Choose(c.wish, a.CellSize(image.Pt(80, 24), image.Point{}))
		if got != c.want || got != Cells && c.answers != nil && size != (picture.Point{X: 7, Y: 16}) {
			t.Errorf("%s: got %s at %v, want %s", c.name, got, size, c.want)
		}
	}
}

func TestACellsSize(t *testing.T) {
	for _, c := range []struct {
		name     string
		answers  []string
		bySystem image.Point
		want     picture.Point
	}{
		{"unknown", nil, image.Point{}, picture.Point{}},
		{"known to the system alone", nil, image.Pt(9, 18), picture.Point{X: 9, Y: 18}},
		{"made up by ssh", []string{"\x1b[6;20;10t"}, image.Pt(6, 12), picture.Point{X: 10, Y: 20}},
		{"fractional", []string{"\x1b[4;660;843t", "\x1b[6;17;8t"}, image.Point{},
			picture.Point{X: 8632.0 / 1024, Y: 16.5}},
		{"in a window with a frame", []string{"\x1b[4;720;810t", "\x1b[6;17;8t"}, image.Point{},
			picture.Point{X: 8, Y: 17}},
	} {
		a := abilitiesFrom(c.answers)
		if got := a.CellSize(image.Pt(100, 40), c.bySystem); got != c.want {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestAPictureWithNoPaperInIt(t *testing.T) {
	for _, kind := range terminaltest.Kinds {
		terminal := terminaltest.New(kind, 30, 12)
		f := frameFor(terminal, Image{image.Rect(2, 1, 28, 9), func(dst *image.RGBA) {
			draw.Draw(dst, dst.Rect, image.NewUniform(inks[1]), image.Point{}, draw.Src)
		}})
		write(t, terminal, new(Screen).Update(f))
		checkShown(t, terminal, f)
	}
}
