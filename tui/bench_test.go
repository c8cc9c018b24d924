package tui

import (
	"fmt"
	"image"
	"testing"

	"sgdtui/internal/race"
	"sgdtui/tui/graphics"
)

// BenchmarkFrame draws each view at 200×50, with every history as long as it ever gets.
func BenchmarkFrame(b *testing.B) {
	for _, size := range []struct {
		methods []string
		seeds   int
	}{
		{[]string{"sgd", "sgd-ds", "saga", "asgd"}, 1},
		{[]string{"sgd", "sgd-ds", "saga", "asgd", "svrg", "adam", "momentum", "rmsprop"}, 16},
	} {
		spec := specOf(b, "demo", size.methods...)
		spec.Seeds, spec.RecordEvery = size.seeds, 1
		d := drive(b, Options{Spec: spec, Paused: true}, 200, 50)
		d.tick(race.MaxRows - 10)
		for _, page := range d.Pages() {
			for _, smoothing := range []int{0, 2} {
				b.Run(fmt.Sprintf("lanes=%d/seeds=%d/view=%d/smoothing=%d", len(size.methods), size.seeds, page, smoothing), func(b *testing.B) {
					for d.Smoothing = smoothing; b.Loop(); {
						d.View()
					}
				})
			}
			d.keys("v")
		}
	}
}

// BenchmarkRunningFrame takes the demo from a frame to the bytes for the terminal, at 160×45.
func BenchmarkRunningFrame(b *testing.B) {
	d := drive(b, Options{Spec: race.Default(), Paused: true}, 160, 45)
	var frames []*race.Frame
	for d.tick(2000); len(frames) < 60; d.tick(17) { // two seconds at its own speed
		frames = append(frames, d.Frame)
	}
	for _, protocol := range []graphics.Protocol{graphics.Cells, graphics.Kitty, graphics.Sixel} {
		b.Run(string(protocol), func(b *testing.B) {
			facts := sized(160, 45)
			facts.Protocol, facts.Cell = protocol, image.Pt(8, 17)
			d.suit(facts)
			var screen graphics.Screen
			sent := 0
			for i := 0; b.Loop(); i++ {
				d.Frame = frames[i%len(frames)]
				sent += len(screen.Update(d.draw()))
			}
			b.ReportMetric(float64(sent)/float64(b.N)/1e3, "kB/frame")
		})
	}
}
