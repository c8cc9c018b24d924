package view

import (
	"flag"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"sgdtui/internal/race/config"
)

var update = flag.Bool("update", false, "rewrite the golden renders in testdata")

// TestGoldenRenders draws each view of the first race that has it. Steps are given, so that the
// pictures do not move with the automatic ones.
func TestGoldenRenders(t *testing.T) {
	convex := specOf(t, "least-squares", 400, "sgd:step=0.02", "sgd:step=0.005")
	convex.Seeds, convex.L2 = 3, new(0.1)
	var states []*State
	for _, spec := range []config.Spec{
		specOf(t, "demo", 1500, "sgd:step=4", "sgd-ds:step=4,tau=1000", "saga:step=0.5"), convex,
		specOf(t, "quadratics", 60, "sgd:step=0.2"),
	} {
		spec.RecordEvery = 5
		s, _ := finished(t, spec)
		states = append(states, s)
	}
	for p := range Page(len(pages)) {
		s := states[max(slices.IndexFunc(states, func(s *State) bool { return s.offers(p) }), 0)]
		switch p {
		case TheoryPage:
			s = states[1]
		case MemoryPage, ProximalPage: // they have renders beside their own tests
			continue
		}
		turnTo(t, s, p)
		checkGolden(t, s, pages[p].name)
	}
}

func checkGolden(t *testing.T, s *State, name string) {
	for _, size := range []image.Point{{80, 24}, {120, 36}, {160, 45}} {
		got, path := shoot(s, size.X, size.Y).text, filepath.Join("testdata",
			fmt.Sprintf("%s-%dx%d.txt", name, size.X, size.Y))
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if want, _ := os.ReadFile(path); got != string(want) {
			t.Errorf("%s differs; if this is right, run go test ./tui/view -update:\n%s", path, got)
		}
	}
}
