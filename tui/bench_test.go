package tui

import (
	"testing"

	"sgdtui/internal/picture"
	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/tui/graphics"
)

// BenchmarkRunningFrame takes the demo from a frame to the bytes for the terminal, at 160×45.
func BenchmarkRunningFrame(b *testing.B) {
	d := drive(b, Options{Spec: config.Default(), Paused: true}, 160, 45)
	var frames []*race.Frame
	for d.tick(2000); len(frames) < 60; d.tick(17) { // two seconds at its own speed
		frames = append(frames, d.Frame)
	}
	for _, protocol := range []graphics.Protocol{graphics.Cells, graphics.Kitty, graphics.Sixel} {
		b.Run(string(protocol), func(b *testing.B) {
			facts := sized(160, 45)
			facts.Protocol, facts.Cell = protocol, picture.Point{X: 8, Y: 17}
			d.fitTerminal(facts)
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
