package study

import (
	"fmt"
	"math"
	"testing"

	"sgdtui/themes"
)

func TestTheProfileIsTheOneWorkedOutByHand(t *testing.T) {
	never := math.Inf(1)
	profiles := []Profile{{Lane: 1}, {Lane: 2}, {Lane: 3}}
	for _, work := range [][]float64{{10, 20, never}, {30, 10, 80}, {5, 5, 12.5}, {never, never, never}} {
		for i, ratio := range ratios(work) {
			profiles[i].Ratios = append(profiles[i].Ratios, ratio)
		}
	}
	panel := ProfilePanel(profiles, themes.Print())
	for i, want := range []struct {
		solved, wins int
		area         float64 // from 1 to 4, as the widths of its steps times their heights
		corners      string
	}{
		{3, 2, 2*0.5 + 1*0.75, "[1 3 3] [0.5 0.5 0.75 0.75]"},
		{3, 2, 1*0.5 + 2*0.75, "[1 2 2] [0.5 0.5 0.75 0.75]"},
		{2, 0, 1.5 * 0.25, "[1 2.5 2.5 8 8] [0 0 0.25 0.25 0.5 0.5]"},
	} {
		p, curve := profiles[i], panel.Curves[i]
		if p.Solved() != want.solved || p.Wins() != want.wins || math.Abs(p.Score()-want.area/3) > 1e-15 {
			t.Errorf("lane %d solves %d, wins %d and scores %g", p.Lane, p.Solved(), p.Wins(), p.Score())
		}
		if got := fmt.Sprint(curve.X[:len(curve.X)-1], curve.Y); got != want.corners {
			t.Errorf("lane %d is drawn through %s", p.Lane, got)
		}
	}
}

func TestTheSignTestCountsCoinTosses(t *testing.T) {
	// Of the 1,024 ways to toss ten coins, 1 has no tail, 10 have one and 45 have two.
	for split, want := range map[[2]int]float64{{10, 0}: 2, {1, 9}: 22, {8, 2}: 112, {5, 5}: 1024, {0, 0}: 1024} {
		if got := 1024 * signTest(split[0], split[1]); math.Abs(got-want) > 1e-9 {
			t.Errorf("%v has the chance %g/1024, want %g", split, got, want)
		}
	}
}
