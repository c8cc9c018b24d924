package tui

import (
	"fmt"
	"testing"

	"sgdtui/internal/race"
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
