package view

import (
	"fmt"
	"image"
	"math"
	"reflect"
	"slices"
	"testing"

	"sgdtui/internal/picture"
	"sgdtui/network"
	"sgdtui/themes"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/model"
)

func convolutional(t *testing.T, hidden string) *State {
	spec := specOf(t, "shapes", 30, "sgd:step=0.02")
	spec.Hidden, spec.Samples = hidden, 40
	s, _ := finished(t, spec)
	s.Image = 2
	turnTo(t, s, ModelPage)
	return s
}

// filterByHand is the weights by which a filter reads one channel, row by row.
func filterByHand(layer network.Layer, w []float64, filter, channel int) (weights []float64) {
	for place := range layer.Side * layer.Side {
		weights = append(weights, w[layer.Index(filter+1, place*layer.In.Channels+channel+1)])
	}
	return weights
}

// mapsByHand filters square channels, and then takes the ReLU of the largest in each block of 2 × 2.
func mapsByHand(layer network.Layer, w []float64, channels [][]float64) (maps [][]float64) {
	side := layer.In.Width
	for filter := range layer.Units {
		pooled := make([]float64, side*side/4)
		for pixel := range side * side {
			z := w[layer.Index(filter+1, 0)]
			for c, channel := range channels {
				for i, weight := range filterByHand(layer, w, filter, c) {
					x, y := pixel%side+i%layer.Side-layer.Side/2, pixel/side+i/layer.Side-layer.Side/2
					if image.Pt(x, y).In(image.Rect(0, 0, side, side)) {
						z += weight * channel[y*side+x]
					}
				}
			}
			block := pixel/side/2*(side/2) + pixel%side/2
			pooled[block] = max(pooled[block], z)
		}
		maps = append(maps, pooled)
	}
	return maps
}

// checkImages holds a panel's images to the wanted ones, each measured from its own zero to its largest.
func checkImages(t *testing.T, p *picture.Panel, want [][]float64, zero func([]float64) float64) {
	t.Helper()
	got := slices.DeleteFunc(p.Shapes, func(s picture.Shape) bool {
		_, isLabel := s.(picture.Label)
		return isLabel
	})
	if len(got) != len(want) {
		t.Fatalf("%s has %d images, not %d", p.Title, len(got), len(want))
	}
	for i, values := range want {
		low := zero(values)
		length := max(slices.Max(values)-low, low-slices.Min(values), 1e-300)
		for pixel, v := range values {
			if shown := got[i].(picture.Image).Values[pixel]; !(math.Abs(shown-(v-low)/length) < 1e-5) {
				t.Fatalf("%s: pixel %d of image %d is %g, not %g", p.Title, pixel, i, shown, (v-low)/length)
			}
		}
	}
}

func TestImagesFiltersAndMapsAreThoseOfAPlainComputation(t *testing.T) {
	s := convolutional(t, "c5x4,p2,c3x6,p2")
	set, layers, w := s.Frame.Lab.Train.Set(), s.Frame.Lab.Layers(), s.Lane().Runs[0].Weights
	input := [][]float64{set.Row(2)}
	first := mapsByHand(layers[0], w, input)
	second := mapsByHand(layers[1], w, first)
	var filters [][]float64
	for _, layer := range layers[:2] {
		for filter := range layer.Units {
			largest, most := []float64(nil), 0.0
			for channel := range layer.In.Channels {
				weights, squares := filterByHand(layer, w, filter, channel), 0.0
				for _, v := range weights {
					squares += v * v
				}
				if squares > most {
					largest, most = weights, squares
				}
			}
			filters = append(filters, largest)
		}
	}
	look, sample, size := newDrawing(s).look, s.studied[scene.Sample](), image.Pt(60, 30)
	shown, _ := model.Input(look, sample, size)
	checkImages(t, shown, input, slices.Min)
	checkImages(t, model.FeatureMaps(look, sample, size), slices.Concat(first, second), slices.Min)
	checkImages(t, model.Filters(look, layers, w, size), filters, func([]float64) float64 { return 0 })

	odds, total := make([]float64, len(set.Classes)), 0.0
	for class := range odds {
		z := w[layers[2].Index(class+1, 0)]
		for i := range layers[2].Inputs {
			z += w[layers[2].Index(class+1, i+1)] * second[i%len(second)][i/len(second)]
		}
		odds[class] = math.Exp(z)
		total += odds[class]
	}
	said, mark := slices.Index(odds, slices.Max(odds)), "✗ "
	if said == int(set.Targets[2]) {
		mark = "✓ "
	}
	shoot(s, 120, 36).shows(t, "Image 3", "is   "+set.Classes[int(set.Targets[2])], "says "+mark+set.Classes[said],
		fmt.Sprintf("%.2f ━", odds[said]/total))
	s.Theme = &themes.Theme{}                             // with no colour, the images show in the text
	delete(s.results, reflect.TypeFor[scene.Landscape]()) // which has renders of its own
	checkGolden(t, s, "images")
}

func TestImagesKeepToTheirPanelsAndSayWhatIsLeftOut(t *testing.T) {
	s := convolutional(t, "c3x64,p2,c3x3,p8")
	shoot(s, 80, 24).shows(t, "layer 1: 64 maps of 8 × 8", "layer 1, 12 of 64", "layer 2: 3 maps of 1 × 1")
	s.Box = DefinitionsBox
	shoot(s, 80, 24).shows(t, "what one filter makes of the image")
	figure, err := Figure(t.Context(), s.Copy(), 100, 30)
	if err == nil {
		err = figure.CheckGlyphs()
	}
	if err != nil {
		t.Error(err)
	}
	look, sample := newDrawing(s).look, s.studied[scene.Sample]()
	for width := 1; width < 70; width += 4 {
		for height := 1; height < 40; height += 3 {
			p := model.FeatureMaps(look, sample, image.Pt(width, height))
			for _, shape := range p.Shapes {
				if im, isImage := shape.(picture.Image); isImage && (im.X.Max > p.X.Max || im.Y.Min < p.Y.Min) {
					t.Fatalf("in %d × %d an image lies at %v, %v", width, height, im.X, im.Y)
				}
			}
		}
	}
}
