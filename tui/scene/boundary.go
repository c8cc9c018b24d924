package scene

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"sgdtui/data"
	"sgdtui/internal/kernel"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/sample"
	"sgdtui/network"
)

const (
	shownRows     = 500
	mostPlainAxes = 4 // with more features than this, the axes are principal components
	// SliceSteps is how many steps a slice can move each way from the middle of the data.
	SliceSteps = 6
)

// Space is a problem's input space, with the few axes along which it is shown. It never changes.
type Space struct {
	Lab         *labs.Lab
	rows        []int32
	points      cloud
	names       []string
	directions  [][]float64
	coordinates [][]float64 // of each point along each direction
	offsets     []float64   // what to add to a coordinate to show it
}

// NewSpace chooses the axes for a problem.
func NewSpace(ctx context.Context, lab *labs.Lab) *Space {
	set := lab.Train.Set()
	s := &Space{Lab: lab, rows: sample.Spread(set.Rows(), shownRows)}
	s.points = newCloud(set.Subset(s.rows).WithoutBytes())
	switch {
	case set.Classes == nil:
	case set.Features > mostPlainAxes:
		s.directions, s.offsets = s.points.principal(ctx, mostPlainAxes), make([]float64, mostPlainAxes)
		for i := range s.directions {
			s.names = append(s.names, fmt.Sprintf("PC%d", i+1))
		}
	default:
		for j := range max(set.Features, 2) {
			direction, name := make([]float64, set.Features), ""
			if j < set.Features {
				direction[j], name = 1, fmt.Sprintf("x%d", j+1)
			}
			if j < len(lab.Report.FeatureNames) {
				name = lab.Report.FeatureNames[j]
			}
			s.directions, s.names = append(s.directions, direction), append(s.names, name)
			s.offsets = append(s.offsets, kernel.Dot(direction, s.points.mean))
		}
	}
	for _, direction := range s.directions {
		s.coordinates = append(s.coordinates, s.points.along(direction))
	}
	return s
}

// Slice chooses a plane through the space.
type Slice struct {
	Turn  int // which pair of axes spans it; any number will do
	Depth int // its place along the next axis, from −SliceSteps to SliceSteps
}

// Dot is a data point in a picture.
type Dot struct {
	X, Y  float64
	Class int
	Far   bool // from the slice
	Wrong bool // the model gets it wrong
}

// Boundary is what a classifier says on a plane, or a regression's predictions against the truth.
type Boundary struct {
	Space        *Space
	Trouble      error // why there is nothing else
	XName, YName string
	X, Y         Span
	Note         string // where the slice lies
	Movable      bool
	Dots         []Dot
	// The grid of Side×Side points from edge to edge, row by row from the top; empty for a regression.
	Side       int
	Class      []int
	Confidence []float64 // 0 on the boundary; from about 1 the model is sure
}

// Boundary evaluates the model with weights w on a grid of the given size.
func (s *Space) Boundary(w []float64, slice Slice, side int) *Boundary {
	outputs, targets := s.Lab.Network().Outputs(w, s.rows), s.points.Targets
	if s.points.Classes == nil {
		outputs = s.Lab.Network().Values(outputs)
		both := spanOf(slices.Concat(outputs, targets), 0.05)
		b := &Boundary{Space: s, XName: "true", YName: "predicted", X: spanOf(targets, 0.05), Y: both}
		for i, y := range targets {
			b.Dots = append(b.Dots, Dot{X: y, Y: outputs[i]})
		}
		return b
	}

	axes := len(s.directions)
	across := (slice.Turn%axes + axes) % axes
	up, deep := (across+1)%axes, (across+2)%axes
	xs, ys := spanOf(s.coordinates[across], 0.06), spanOf(s.coordinates[up], 0.06)
	b := &Boundary{
		XName: s.names[across], X: Span{xs.Min + s.offsets[across], xs.Max + s.offsets[across]},
		YName: s.names[up], Y: Span{ys.Min + s.offsets[up], ys.Max + s.offsets[up]},
		Space: s, Side: side, Movable: axes > 2,
	}
	origin, depth, thickness := slices.Clone(s.points.mean), 0.0, math.Inf(1)
	if b.Movable {
		reach := spanOf(s.coordinates[deep], 0)
		step := max(reach.Max, -reach.Min) / SliceSteps
		depth, thickness = step*float64(slice.Depth), step
		kernel.AddScaled(origin, depth, s.directions[deep])
		b.Note = fmt.Sprintf("%s = %.2g", s.names[deep], math.Round(100*(depth+s.offsets[deep]))/100+0)
	}
	units := len(outputs) / len(targets)
	for i, class := range targets {
		b.Dots = append(b.Dots, Dot{
			X: s.coordinates[across][i] + s.offsets[across], Y: s.coordinates[up][i] + s.offsets[up], Class: int(class),
			Far:   math.Abs(s.coordinates[deep][i]-depth) > thickness,
			Wrong: network.Class(outputs[i*units:(i+1)*units]) != int(class),
		})
	}

	grid := &data.Set{Features: 3, Classes: s.points.Classes, Targets: make([]float64, side*side)}
	for i := range grid.Targets {
		x, y := gridPoint(xs, ys, side, i)
		grid.Dense = append(grid.Dense, x, y, 1)
	}
	outputs, b.Trouble = s.onPlane(w, grid, s.directions[across], s.directions[up], origin)
	for row := range slices.Chunk(outputs, units) {
		b.Class, b.Confidence = append(b.Class, network.Class(row)), append(b.Confidence, confidence(row))
	}
	return b
}

// onPlane evaluates the model where the input is a mix of the given vectors. The first layer is
// linear, so that is a model with one input for each vector, however wide the real input is.
func (s *Space) onPlane(w []float64, mixes *data.Set, vectors ...[]float64) ([]float64, error) {
	model := s.Lab.Network().Model()
	if model.Convolutions() > 0 {
		return nil, errors.New("not drawn for a convolution")
	}
	model.ImageLayers = nil // the rows are pooled already
	small, err := network.New(model, mixes)
	if err != nil {
		return nil, err
	}
	first := s.Lab.Layers()[0]
	head := first.Inputs * first.Units
	reduced := make([]float64, len(vectors)*first.Units)
	kernel.Affine(reduced, slices.Concat(vectors...), w[:head], nil, len(vectors), first.Inputs, first.Units)
	return small.Outputs(append(reduced, w[head:]...), sample.Spread(mixes.Rows(), mixes.Rows())), nil
}

// confidence grows with the winning output's lead.
func confidence(outputs []float64) float64 {
	lead := math.Abs(outputs[0])
	if len(outputs) > 1 {
		best, second := math.Inf(-1), math.Inf(-1)
		for _, z := range outputs {
			best, second = max(best, z), max(second, min(best, z))
		}
		lead = best - second
	}
	if math.IsNaN(lead) {
		return 0
	}
	return min(lead/4, 1e6)
}
