package view

import (
	"fmt"
	"image"
	"testing"
)

// BenchmarkPixels lays out and paints each view of the demo at 160×45.
func BenchmarkPixels(b *testing.B) {
	for _, seeds := range []int{1, 8} {
		spec := specOf(b, "demo", 10_000, "sgd", "sgd-ds", "saga", "asgd")
		spec.Seeds = seeds
		s, _ := finished(b, spec)
		s = inPixels(s)
		dst := image.NewRGBA(image.Rect(0, 0, 160*pixelCell.X, 45*pixelCell.Y))
		for _, page := range s.Pages() {
			turnTo(b, s, page)
			b.Run(fmt.Sprintf("seeds=%d/%s", seeds, s.page().name), func(b *testing.B) {
				for b.Loop() {
					for _, image := range shoot(s, 160, 45).Images {
						image.Paint(dst)
					}
				}
			})
		}
	}
}
