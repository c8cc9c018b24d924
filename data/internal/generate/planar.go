package generate

import (
	"fmt"
	"math"
)

// highamSet is the example of C. Higham and D. Higham, SIAM Review 61(4), 2019.
func highamSet() Recipe {
	x1 := []float64{.1, .3, .1, .6, .4, .6, .5, .9, .4, .7}
	x2 := []float64{.1, .4, .5, .9, .2, .3, .6, .2, .4, .6}
	return Recipe{
		Name: "higham", Samples: len(x1),
		Summary: "Higham and Higham's ten points in the plane",
		generate: func(g *generator) (*Set, error) {
			if g.samples != len(x1) {
				return nil, fmt.Errorf("%w: higham always has %d points", ErrSamples, len(x1))
			}
			return g.dense(2, []string{"1", "2"}, func(i int, x []float64) float64 {
				x[0], x[1] = x1[i], x2[i]
				return float64(i / 5)
			})
		},
	}
}

// planarSet has two alternating classes, each a shape blurred by Gaussian noise.
func planarSet(name, summary, noise string, point func(g *generator, class float64) (x, y float64)) Recipe {
	return Recipe{
		Name: name, Summary: summary, Samples: 1000,
		Options: []Option{{Name: "noise", Default: noise, Summary: "standard deviation of the blur", highest: 100}},
		generate: func(g *generator) (*Set, error) {
			blur := g.settings["noise"]
			return g.dense(2, twoClasses(), func(i int, row []float64) float64 {
				class := float64(i % 2)
				x, y := point(g, class)
				row[0], row[1] = x+blur*g.NormFloat64(), y+blur*g.NormFloat64()
				return class
			})
		},
	}
}

var moonsSet = planarSet("moons", "two interleaved half circles", "0.15",
	func(g *generator, class float64) (x, y float64) {
		sin, cos := math.Sincos(math.Pi * g.Float64())
		side := 1 - 2*class
		return side * (cos - 0.5), side * (sin - 0.25)
	})

var circlesSet = planarSet("circles", "a ring inside a ring", "0.15",
	func(g *generator, class float64) (x, y float64) {
		sin, cos := math.Sincos(2 * math.Pi * g.Float64())
		radius := 0.7 + 0.8*class
		return radius * cos, radius * sin
	})

var xorSet = planarSet("xor", "four clusters, opposite corners in one class", "0.4",
	func(g *generator, class float64) (x, y float64) {
		x = float64(2*g.IntN(2) - 1)
		return x, x * (1 - 2*class)
	})

var spiralsSet = planarSet("spirals", "two arms that wind round each other", "0.08",
	func(g *generator, class float64) (x, y float64) {
		const turns = 1.25
		along := math.Sqrt(g.Float64()) // the root spreads points evenly along an arm
		sin, cos := math.Sincos(2*math.Pi*turns*along + math.Pi*class)
		radius := 0.15 + 1.85*along
		return radius * cos, radius * sin
	})
