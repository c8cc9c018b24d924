package view

import (
	"fmt"
	"image"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race/metrics"
)

func eachView(b *testing.B, s *State, name string, frame func()) {
	for _, page := range s.Pages() {
		s.Page = page
		b.Run(name+"/"+pages[s.shown()].name, func(b *testing.B) {
			turnTo(b, s, page)
			for b.Loop() {
				frame()
			}
		})
	}
}

// BenchmarkCells draws each view at 200×50, with every history as long as it ever gets.
func BenchmarkCells(b *testing.B) {
	screen := canvas.New(colorprofile.TrueColor)
	methods := []string{"sgd", "sgd-ds", "saga", "asgd", "svrg", "adam", "sag", "adamw"}
	for _, size := range [][2]int{{4, 1}, {8, 3}} {
		spec := specOf(b, "demo", metrics.MaxRows-10, methods[:size[0]]...)
		spec.Seeds, spec.RecordEvery, spec.Samples = size[1], 1, 50
		s, _ := finished(b, spec)
		eachView(b, s, fmt.Sprintf("lanes=%d/seeds=%d", size[0], size[1]), func() {
			Draw(screen.Reset(200, 50, dark), s)
			_ = screen.String()
		})
	}
}

// BenchmarkPixels lays out and paints each view of the demo at 160×45.
func BenchmarkPixels(b *testing.B) {
	screen, dst := canvas.New(colorprofile.NoTTY), image.NewRGBA(image.Rect(0, 0, 160*pixelCell.X, 45*pixelCell.Y))
	for _, seeds := range []int{1, 8} {
		spec := specOf(b, "demo", 10_000, "sgd", "sgd-ds", "saga", "asgd")
		spec.Seeds = seeds
		s, _ := finished(b, spec)
		s = inPixels(s)
		eachView(b, s, fmt.Sprint("seeds=", seeds), func() {
			for _, image := range Draw(screen.Reset(160, 45, dark), s).Images {
				image.Paint(dst)
			}
		})
	}
}
