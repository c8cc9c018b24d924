package network_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"sgdtui/data"
	"sgdtui/internal/fastpath"
	"sgdtui/internal/sample"
	"sgdtui/network"
	"sgdtui/solvers"
)

type imageCase struct {
	image  data.Image
	hidden string
}

func shape(height, width, channels int) data.Image {
	return data.Image{Height: height, Width: width, Channels: channels}
}

// imageCases are small enough for finite differences.
var imageCases = []imageCase{
	{shape(5, 7, 1), "c3x2,p2,c3x3,4"},
	{shape(6, 4, 2), "c1x3,c3x2,p3"},
	{shape(8, 9, 1), "p2,c5x2,p2,p2"},
	{shape(4, 4, 3), "p2,3"},
}

// largeImageCases cross the widths of every path's vectors and panels.
var largeImageCases = []imageCase{
	{shape(12, 19, 1), "c5x8,p2,c5x16,p2,64"},
	{shape(10, 9, 3), "c3x33,p2,c3x70,p2,20"},
	{shape(7, 35, 1), "c7x6,c3x19,p3,c1x5"},
	{shape(9, 8, 2), "c3x13,p2,c5x4,p1,c3x27"},
}

func (c imageCase) model(t testing.TB, activation network.Activation) network.Model {
	images, widths, err := network.ParseHidden(c.hidden)
	if err != nil {
		t.Fatal(err)
	}
	return network.Model{
		ImageLayers: images, Image: c.image, Hidden: widths, Activation: activation, Loss: network.Logistic,
	}
}

func bound(t *testing.T, model network.Model, set *data.Set) *network.Problem {
	p, err := network.New(model, set)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// byDefinition is a filter's largest response in one block of an image, from the formula.
func byDefinition(l network.Layer, w, a []float64, blockY, blockX, filter int) float64 {
	weights, best := l.Filter(w, filter), math.Inf(-1)
	for pixel := range l.Pool * l.Pool {
		z := w[l.Index(filter+1, 0)]
		for input, weight := range weights {
			place, channel := input/l.In.Channels, input%l.In.Channels
			y := blockY*l.Pool + pixel/l.Pool + place/l.Side - l.Side/2
			x := blockX*l.Pool + pixel%l.Pool + place%l.Side - l.Side/2
			if y >= 0 && y < l.In.Height && x >= 0 && x < l.In.Width {
				z += weight * a[(y*l.In.Width+x)*l.In.Channels+channel]
			}
		}
		best = max(best, z)
	}
	return best
}

func TestFeatureMapsFollowTheDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, c := range largeImageCases {
		p := bound(t, c.model(t, network.Tanh), randomSet(random, 2, c.image.Size(), 3, false))
		w := normal(random, p.Shape().Dim)
		trace := p.Trace(w, 1)
		a := trace.Input
		for l, layer := range p.Layers()[:p.Model().Convolutions()] {
			for filter := range layer.Units {
				var want []float64
				for i := range layer.Out.Height * layer.Out.Width {
					want = append(want,
						math.Tanh(byDefinition(layer, w, a, i/layer.Out.Width, i%layer.Out.Width, filter)))
				}
				near(t, fmt.Sprint(c, l, filter), layer.Map(trace.Layers[l].A, filter), want, 1e-13)
			}
			a = trace.Layers[l].A
		}
	}
}

func TestWideConvolutionsHaveTheLossSlopeInBothPrecisions(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for _, c := range largeImageCases {
		for _, activation := range []network.Activation{network.Sigmoid, network.ReLU} {
			model, set := c.model(t, activation), randomSet(random, 5, c.image.Size(), 3, false)
			p, rows := bound(t, model, set), sample.Spread(5, 5)
			w := p.InitialWeights(1)
			gradient := meanGradient(p, w, rows)
			for _, part := range p.Shape().Parts {
				const step = 1e-7
				ahead, behind, slope := slices.Clone(w), slices.Clone(w), 0.0
				for i, v := range normal(random, part.Rows*part.Columns) {
					ahead[part.Offset+i] += step * v
					behind[part.Offset+i] -= step * v
					slope += v * gradient[part.Offset+i]
				}
				want := (p.Score(ahead, rows).Loss - p.Score(behind, rows).Loss) / (2 * step * 5)
				near(t, fmt.Sprint(c, activation, part), []float64{slope}, []float64{want}, 1e-7)
			}
			model.Float32 = true
			rounded := meanGradient(bound(t, model, set), w, rows)
			near(t, fmt.Sprint(c, activation, " in float32"), rounded, gradient, 1e-5)
			if slices.Equal(rounded, gradient) {
				t.Errorf("%v was not computed in float32", c)
			}
		}
	}
}

func TestPoolsDoNotInflateTheStartingOutputs(t *testing.T) {
	c := imageCase{shape(16, 16, 1), "c3x16,p2,c3x16,p2,c3x16,p4"}
	p := bound(t, c.model(t, network.ReLU), randomSet(rand.New(rand.NewPCG(1, 2)), 8, c.image.Size(), 10, false))
	meanSquare := 0.0
	for seed := range uint64(10) {
		for _, z := range p.Outputs(p.InitialWeights(seed), sample.Spread(8, 8)) {
			meanSquare += z * z / (10 * 8 * 10)
		}
	}
	if meanSquare < 0.5 || meanSquare > 4 { // a network with no pool gives 2
		t.Errorf("the outputs' mean square is %.3g", meanSquare)
	}
}

func TestGradientsDoNotDependOnTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	random := rand.New(rand.NewPCG(9, 10))
	for _, c := range []imageCase{largeImageCases[0], largeImageCases[1], {shape(20, 20, 1), "300,70"}} {
		for _, float32s := range []bool{false, true} {
			model := c.model(t, network.ReLU)
			model.Float32 = float32s
			p := bound(t, model, randomSet(random, 47, c.image.Size(), 10, false))
			w, rows := p.InitialWeights(1), sample.Spread(47, 47)
			runtime.GOMAXPROCS(1)
			want := meanGradient(p, w, rows)
			runtime.GOMAXPROCS(3)
			near(t, fmt.Sprint(c, float32s), meanGradient(p, w, rows), want, 0)
		}
	}
}

func TestPiecesMakeUpTheGradientWithItsL2Term(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	for _, c := range []imageCase{largeImageCases[1], {shape(20, 20, 1), "300,70"}} {
		model := c.model(t, network.ReLU)
		model.L2 = 0.3
		p := bound(t, model, randomSet(random, 22, c.image.Size(), 10, false))
		w, rows := normal(random, p.Shape().Dim), sample.Spread(22, 22)
		want, got := meanGradient(p, w, rows), make([]float64, len(w))
		for _, layer := range p.Layers() {
			for i := range layer.Inputs * layer.Units {
				want[layer.Offset+i] += 0.3 * w[layer.Offset+i]
			}
		}
		g := p.NewGradients().(fastpath.Piecewise[float64])
		g.EvalAt(w, rows)
		g.EachPiece(1.0/22, func(from int, _, piece []float64) { copy(got[from:], piece) })
		near(t, c.hidden, got, want, 1e-14)
	}
}

func TestConvolutionsBeatADenseNetworkOfTheirSizeOnShapes(t *testing.T) {
	split := must(data.Load(t.Context(), data.Options{Source: "shapes", Validation: 0.2}))
	accuracy := func(hidden string) float64 {
		model := imageCase{shape(16, 16, 1), hidden}.model(t, network.ReLU)
		model.Float32 = true
		p := bound(t, model, split.Train)
		setup := solvers.Setup{Problem: p, Start: p.InitialWeights(2)}
		s := must(solvers.New(t.Context(), setup, must(solvers.Parse("adam:step=0.01,batch=20"))))
		if err := s.Run(t.Context(), solvers.Iterations(400)); err != nil {
			t.Fatal(err)
		}
		rows := split.Val.Rows()
		return float64(p.On(split.Val).Score(s.Weights(nil), sample.Spread(rows, rows)).Correct) / float64(rows)
	}
	// They have 828 and 1,048 parameters.
	if convolved, dense := accuracy("c5x8,p2,c3x8,p8"), accuracy("4"); convolved < 0.9 || dense > 0.6 {
		t.Errorf("the convolutions get %.2f right, and the dense network %.2f", convolved, dense)
	}
}
