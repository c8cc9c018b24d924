package view

import (
	"strings"
	"testing"
)

func TestLongLabelsReadApartInTitlesAndTheTable(t *testing.T) {
	const lane = "sgd:step=1,label=stochastic gradient descent with a rather small constant step and "
	s, _ := finished(t, specOf(t, "demo", 10, lane+"warm start", lane+"cold start"))
	turnTo(t, s, SideBySide)
	screen := shoot(s, 80, 24).text
	for _, part := range []string{"…warm", "…cold"} {
		if strings.Count(screen, part) != 2 {
			t.Errorf("a title and a row must show %q:\n%s", part, screen)
		}
	}
}
