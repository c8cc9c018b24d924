package scene

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"sgdtui/data"
	"sgdtui/internal/kernel"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/picture"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/sample"
	"sgdtui/network"
)

const (
	shownRows     = 500
	boundarySide  = 80   // of the grid on which a classifier is evaluated
	dataAir       = 0.06 // the share of the data's range that is left round it
	mostPlainAxes = 4    // with more features than this, the axes are principal components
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
	picture.Point
	Class int
	Far   bool // from the slice
	Wrong bool // the model gets it wrong
}

// Boundary is what a classifier says on a plane, or a regression's predictions against the truth.
type Boundary struct {
	Space        *Space
	Trouble      error // why there is nothing else
	XName, YName string
	Note         string // where the slice lies
	Movable      bool
	Dots         []Dot
	picture.Grid // which for a regression has only its ranges
	Class        []int
	Confidence   []float64 // 0 on the boundary; from about 1 the model is sure
}

// Boundary evaluates the model with weights w.
func (s *Space) Boundary(w []float64, slice Slice) *Boundary {
	outputs := s.Lab.Network().Outputs(w, s.rows)
	if s.points.Classes == nil {
		return s.againstTruth(s.Lab.Network().Values(outputs))
	}
	axes := len(s.directions)
	across := number.Wrap(slice.Turn, axes)
	up, deep := (across+1)%axes, (across+2)%axes
	b := &Boundary{Space: s, XName: s.names[across], YName: s.names[up], Movable: axes > 2}
	x, y := spanWithAir(s.coordinates[across], dataAir), spanWithAir(s.coordinates[up], dataAir) // from the mean
	b.Grid = squareGrid(shifted(x, s.offsets[across]), shifted(y, s.offsets[up]), boundarySide)

	origin, depth, thickness := slices.Clone(s.points.mean), 0.0, math.Inf(1)
	if b.Movable {
		reach := spanWithAir(s.coordinates[deep], 0)
		thickness = max(reach.Max, -reach.Min) / SliceSteps
		depth = thickness * float64(slice.Depth)
		kernel.AddScaled(origin, depth, s.directions[deep])
		b.Note = fmt.Sprintf("%s = %.2g", s.names[deep], math.Round(100*(depth+s.offsets[deep]))/100+0)
	}
	units := len(outputs) / len(s.rows)
	for i, class := range s.points.Targets {
		b.Dots = append(b.Dots, Dot{
			X: s.coordinates[across][i] + s.offsets[across], Y: s.coordinates[up][i] + s.offsets[up], Class: int(class),
			Far:   math.Abs(s.coordinates[deep][i]-depth) > thickness,
			Wrong: network.Class(outputs[i*units:(i+1)*units]) != int(class),
		})
	}
	mixes := rowsAt(squareGrid(x, y, boundarySide), s.points.Classes, 1)
	outputs, b.Trouble = s.onPlane(w, mixes, s.directions[across], s.directions[up], origin)
	for row := range slices.Chunk(outputs, units) {
		b.Class, b.Confidence = append(b.Class, network.Class(row)), append(b.Confidence, confidence(row))
	}
	return b
}

func (s *Space) againstTruth(predicted []float64) *Boundary {
	const air = 0.05
	truth := s.points.Targets
	b := &Boundary{Space: s, X: spanWithAir(truth, air), Y: spanWithAir(slices.Concat(predicted, truth), air)}
	for i, y := range truth {
		b.Dots = append(b.Dots, Dot{X: y, Y: predicted[i]})
	}
	return b
}

func shifted(s picture.Span, by float64) picture.Span {
	return picture.Span{Min: s.Min + by, Max: s.Max + by}
}

// rowsAt has a row for each of a grid's points: its x and y, and then the given constants.
func rowsAt(grid picture.Grid, classes []string, constants ...float64) *data.Set {
	set := &data.Set{Features: 2 + len(constants), Classes: classes, Targets: make([]float64, grid.Len())}
	for i := range grid.Len() {
		at := grid.At(i)
		set.Dense = append(set.Dense, at.X, at.Y)
		set.Dense = append(set.Dense, constants...)
	}
	return set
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
	const sureLead = 4 // which under the logistic loss is odds of 55 to 1
	return min(lead/sureLead, 1e6)
}
