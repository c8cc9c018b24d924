package model

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"sgdtui/internal/kernel"
	"sgdtui/internal/picture"
	"sgdtui/network"
)

// addWires draws each weight as thick as it is large, and those of the chosen unit on top.
func (g *diagram) addWires(p *picture.Panel) {
	var paths []picture.Path
	largest := max(floats.Norm(g.Weights, math.Inf(1)), 1)
	for layer := 1; layer <= len(g.Layers); layer++ {
		cut := g.leastShown(layer) / largest
		for index := range g.Width(layer) {
			for from := range g.Width(layer - 1) {
				w, source, sink := g.Weight(layer, index, from), unit{layer - 1, from}, unit{layer, index}
				size := math.Abs(w) / largest
				if !(size > 0) {
					continue
				}
				path := picture.Path{Points: g.wire(source, sink), Color: g.Theme.Positive}
				path.Weight, path.Opacity = 0.25+1.3*size, 0.16+0.34*math.Sqrt(size)
				if w < 0 {
					path.Color = g.Theme.Negative
				}
				if source == g.chosen || sink == g.chosen {
					path.Opacity = 1
				} else if g.InCells && size < cut {
					continue // dots have one thickness, and so many would hide the rest
				}
				paths = append(paths, path)
			}
		}
	}
	slices.SortStableFunc(paths, func(a, b picture.Path) int { return cmp.Compare(a.Opacity, b.Opacity) })
	for _, path := range paths {
		p.Add(path)
	}
}

// wiresInCells is how many of a layer's weights cells show, besides the chosen unit's.
const wiresInCells = 8

// leastShown is the size of the least of those.
func (g *diagram) leastShown(layer int) float64 {
	l := g.Lab.Layers()[layer-1]
	sizes := make([]float64, l.Inputs*l.Units)
	kernel.Abs(sizes, g.Weights[l.Offset:][:len(sizes)])
	slices.Sort(sizes)
	return sizes[max(len(sizes)-wiresInCells, 0)]
}

// wire leaves one unit level and reaches the other so, which keeps it clear of the numbers.
func (g *diagram) wire(source, sink unit) []picture.Point {
	fromX, fromY := g.place(source)
	toX, toY := g.place(sink)
	x, y := picture.Span{Min: fromX.Max + 0.1, Max: toX.Min - 0.05}, picture.Span{Min: fromY.At(0.5), Max: toY.At(0.5)}
	if g.numbers != below {
		x.Min = float64(g.left(source.layer) + g.cardWidth(source.layer))
	}
	const segments = 16
	points := make([]picture.Point, segments+1)
	for i := range points {
		s := float64(i) / segments // along a cubic Bézier curve
		points[i] = picture.Point{X: x.At(s * (1.2 - s*(0.6-0.4*s))), Y: y.At(s * s * (3 - 2*s))}
	}
	return points
}

func (g *diagram) hidesWires() bool {
	hasMany := func(l network.Layer) bool { return l.Inputs*l.Units > wiresInCells }
	return g.InCells && slices.ContainsFunc(g.Lab.Layers(), hasMany)
}
