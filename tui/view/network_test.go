package view

import (
	"image"
	"math"
	"slices"
	"strconv"
	"testing"

	"sgdtui/internal/format"
	"sgdtui/internal/picture"
	"sgdtui/internal/race"
	"sgdtui/internal/race/labs"
	"sgdtui/network"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/model"
)

// byHand is Higham and Higham's forward and backward pass, from their paper's equations.
func byHand(lab *labs.Lab, w, x []float64, class int) (a, delta [][]float64) {
	layers := lab.Layers()
	a, delta = [][]float64{x}, make([][]float64, len(layers)+1)
	for l, layer := range layers {
		a = append(a, make([]float64, layer.Units))
		for i := range layer.Units {
			z := w[layer.Index(i+1, 0)]
			for j, input := range a[l] {
				z += w[layer.Index(i+1, j+1)] * input
			}
			a[l+1][i] = 1 / (1 + math.Exp(-z))
		}
	}
	for l := len(layers); l > 0; l-- {
		for i, v := range a[l] {
			back := v
			if l < len(layers) {
				back = 0
				for k, later := range delta[l+1] {
					back += w[layers[l].Index(k+1, i+1)] * later
				}
			} else if i == class {
				back--
			}
			delta[l] = append(delta[l], v*(1-v)*back)
		}
	}
	return a, delta
}

func higham(t *testing.T) (*State, *race.Race, *scene.Units) {
	s, r := finished(t, specOf(t, "higham", 3000, "sgd:step=2"))
	s.Enlarged = networkPanel
	turnTo(t, s, ModelPage)
	return s, r, s.studied[scene.Units]()
}

func TestTheNetworkShowsItsActivationsAndDeltas(t *testing.T) {
	s, r, u := higham(t)
	set, w := s.Frame.Lab.Train.Set(), s.Lane().Runs[0].Weights
	a, delta := byHand(s.Frame.Lab, w, set.Row(u.Row), int(set.Targets[u.Row]))

	// Down each layer, from left to right, a stands over δ.
	var want, got []string
	for l := range a {
		for i := range a[l] {
			want = append(want, brief(a[l][i]))
			if l > 0 {
				want = append(want, brief(delta[l][i]))
			}
		}
	}
	var texts []picture.Text
	for _, op := range shoot(s, 100, 30).Drawings[0].Ops {
		if text, ok := op.(picture.Text); ok && text.At.Y > 8 && text.Text != "▸" {
			texts = append(texts, text)
		}
	}
	slices.SortFunc(texts, func(p, q picture.Text) int {
		return int(1000*(math.Round(p.At.X/30)-math.Round(q.At.X/30)) + p.At.Y - q.At.Y)
	})
	for _, text := range texts {
		got = append(got, text.Text)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the network shows\n%v, not\n%v", got, want)
	}

	s.Unit = 3 // the second of layer 2
	three := func(x float64) string { return format.Digits(x, 3) }
	weight := func(layer, unit, input int) float64 { return w[s.Frame.Lab.Layers()[layer-1].Index(unit, input)] }
	shoot(s, 160, 45).shows(t, "unit 2 of layer 2: z = "+three(weight(2, 2, 1))+"·"+three(a[1][0]),
		", a = "+three(a[2][1]),
		"δ = "+three(a[2][1]*(1-a[2][1]))+"·("+three(weight(3, 1, 2))+"·", ") = "+three(delta[2][1]),
		"= ("+brief(delta[2][1]*a[1][0])+", "+brief(delta[2][1]*a[1][1])+")", "drawn next")

	// The row is the one that the race then draws.
	r.RunOn()
	if err := r.Advance(t.Context(), 1, race.ByIteration); err != nil {
		t.Fatal(err)
	}
	frame, _ := r.Frame(t.Context(), true)
	at := s.Frame.Lab.Layers()[1].Index(2, 1)
	near(t, "a weight's move", w[at]-frame.Lanes[0].Runs[0].Weights[at], 2*delta[2][1]*a[1][0], 1e-6)
}

func TestEachUnitShowsItsOwnResponse(t *testing.T) {
	s, _, u := higham(t)
	screen := shoot(inPixels(s), 160, 45)
	var tiles []picture.Heat // down each layer, from left to right
	size := image.Pt(screen.Panels[1].Dx(), screen.Images[0].Cells.Dy()+1)
	for _, shape := range model.Network(newDrawing(inPixels(s)).look, u, 0, true, size).Shapes {
		if tile, isTile := shape.(picture.Heat); isTile {
			tiles = append(tiles, tile)
		}
	}
	for _, share := range []picture.Point{{X: 0.15, Y: 0.8}, {X: 0.85, Y: 0.15}} {
		a, _ := byHand(u.Lab, u.Weights, []float64{u.X.At(share.X), u.Y.At(share.Y)}, 0)
		for i, want := range slices.Concat(a[1:]...) {
			tile := tiles[len(a[0])+i]
			_, green, _ := screen.pixelAt(picture.Point{X: tile.X.At(share.X), Y: tile.Y.At(share.Y)}).Channels()
			_, full, _ := dark.Positive.Channels()
			if got := float64(green) / float64(full) / 0.85; math.Abs(got-want) > 0.1 {
				t.Errorf("unit %d is tinted %.2f at %v, not %.2f", i+1, got, share, want)
			}
		}
	}
}

func TestAFigureHasEveryUnitsNumbers(t *testing.T) {
	s, _ := finished(t, specOf(t, "moons", 20, "sgd:step=0.1"))
	s.Page, s.Enlarged = ModelPage, networkPanel
	for height := 24; height <= 44; height += 2 {
		figure, err := Figure(t.Context(), s.Copy(), 100, height)
		if err != nil {
			t.Fatal(err)
		}
		numbers := 0
		for _, op := range figure.Drawings[0].Ops {
			if text, ok := op.(picture.Text); ok {
				if _, err := strconv.ParseFloat(text.Text, 64); err == nil {
					numbers++
				}
			}
		}
		if want := 2 + 2*(8+8+1); numbers != want {
			t.Errorf("on %d rows the figure has %d numbers, not %d", height, numbers, want)
		}
	}
}

func TestEachLossShowsItsFormula(t *testing.T) {
	for _, c := range []struct {
		source string
		loss   network.Loss
		words  []string
	}{
		{"moons", network.SquaredHinge, []string{"a = z, ℓ = Σ max(0, 1 − yz)²  ", "δ = −2y·max(0, 1−yz) at the end "}},
		{"quadratics", network.Huber, []string{"a = z, ℓ = ½r² or |r| − ½  ", "δ = clip(r, −1, 1) at the end "}},
		{"quadratics:centre=5", network.Poisson, []string{"a = e^z, ℓ = a − y − y·log(a/y) ", "δ = a − y at the end "}},
	} {
		spec := specOf(t, c.source, 20, "sgd:step=0.01")
		spec.Hidden, spec.Loss = "3", c.loss
		s, _ := finished(t, spec)
		s.Enlarged = networkPanel
		turnTo(t, s, ModelPage)
		shoot(s, 160, 45).shows(t, c.words...)
		s.Box = DefinitionsBox
		if c.loss == network.Huber {
			shoot(s, 160, 45).shows(t, "r = a − y")
		}
	}
}
