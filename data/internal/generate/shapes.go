package generate

import "math"

const (
	shapesSide  = 16
	shapeRadius = 3
)

// outlines say how far a place lies from each shape's stroke, for a shape centred on 0 with a radius of 1.
var outlines = []struct {
	name     string
	distance func(x, y float64) float64
}{
	{"ring", func(x, y float64) float64 { return math.Abs(math.Hypot(x, y) - 1) }},
	{"plus", func(x, y float64) float64 { return max(min(math.Abs(x), math.Abs(y)), math.Hypot(x, y)-1) }},
	{"cross", func(x, y float64) float64 {
		return max(math.Abs(math.Abs(x)-math.Abs(y))/math.Sqrt2, math.Hypot(x, y)-1)
	}},
	{"corner", func(x, y float64) float64 {
		return max(min(math.Abs(x+0.7), math.Abs(y-0.7)), math.Abs(x)-0.7, math.Abs(y)-0.7)
	}},
}

var shapesSet = Recipe{
	Name: "shapes", Samples: 1000,
	Summary: "16 × 16 images of four shapes, each anywhere in its frame",
	Options: []Option{{Name: "noise", Default: "0.2", Summary: "deviation of each pixel's noise", highest: 1e6}},

	generate: generateShapes,
}

// generateShapes places each shape at random, so that a dense network must learn it in every place.
func generateShapes(g *generator) (*Set, error) {
	var classes []string
	for _, outline := range outlines {
		classes = append(classes, outline.name)
	}
	anywhere := func() float64 { return shapeRadius + g.Float64()*(shapesSide-1-2*shapeRadius) }
	s, err := g.dense(shapesSide*shapesSide, classes, func(i int, pixels []float64) float64 {
		class := i % len(outlines)
		centreX, centreY := anywhere(), anywhere()
		for p := range pixels {
			x, y := float64(p%shapesSide)-centreX, float64(p/shapesSide)-centreY
			pixelsAway := shapeRadius * outlines[class].distance(x/shapeRadius, y/shapeRadius)
			pixels[p] = max(1-pixelsAway, 0) + g.settings["noise"]*g.NormFloat64()
		}
		return float64(class)
	})
	if err != nil {
		return nil, err
	}
	s.Side = shapesSide
	return s, nil
}
