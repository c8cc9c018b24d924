package data

import (
	"slices"

	"sgdtui/data/internal/cell"
	"sgdtui/data/internal/idx"
	"sgdtui/data/internal/source"
	"sgdtui/internal/format"
	"sgdtui/internal/kernel/hugepage"
)

// readIDX reads a file of images, with the labels beside it.
func (j *job) readIDX(in input) (contents, error) {
	images, set, err := j.readImages(in)
	if err != nil {
		return contents{}, err
	}
	labels, holdsBytes, err := j.labelsBeside(images)
	if err != nil {
		return contents{}, err
	}
	j.encoding.Features, j.encoding.FirstIndex, j.encoding.Image = set.Features, 1, shapeOf(images)
	rows, err := j.readTargets(labels, holdsBytes)
	return contents{rows, set.keeping(rows.rows), MaxAbs}, err
}

func (j *job) newIDXRows(in input) (*Set, *column, error) {
	images, set, err := j.readImages(in)
	if err != nil {
		return nil, nil, err
	}
	if set.Features != j.encoding.Features {
		return nil, nil, in.Errorf("it has %s an item, and the training data had %d",
			format.Counted(set.Features, "value"), j.encoding.Features)
	}
	shape, trained := shapeOf(images), j.encoding.Image
	if shape != (Image{}) && trained != (Image{}) && shape != trained {
		return nil, nil, in.Errorf("its images are %s, and the training data's were %s", shape, trained)
	}
	labels, _, err := j.labelsBeside(images)
	if j.predicting {
		err = nil // the rows are answered with or without them
	}
	return set, labels, err
}

// readImages leaves bytes as they are, if it may.
func (j *job) readImages(in input) (*idx.Array, *Set, error) {
	a, err := idx.Parse(in.File)
	if err != nil {
		return nil, nil, err
	}
	set := &Set{Features: a.PerRow, Targets: make([]float64, a.Rows)}
	if j.options.KeepBytes && a.HoldsBytes() {
		values := hugepage.Make[byte](len(a.Body))
		copy(values, a.Body)
		set.Bytes = &Bytes{values, make([]float64, a.PerRow), slices.Repeat([]float64{1}, a.PerRow)}
		return a, set, nil
	}
	set.Dense, err = a.Decode(j.Job)
	return a, set, err
}

// shapeOf is no image unless an item has two or three sides.
func shapeOf(a *idx.Array) Image {
	if len(a.Sides) != 2 && len(a.Sides) != 3 {
		return Image{}
	}
	return Image{a.Sides[0], a.Sides[1], a.PerRow / (a.Sides[0] * a.Sides[1])}
}

// labelsBeside writes the labels out, so that they are read as those of any other format.
func (j *job) labelsBeside(images *idx.Array) (labels *column, holdsBytes bool, err error) {
	a, err := images.Labels(j.Job)
	if err != nil {
		return nil, false, err
	}
	values, err := a.Decode(j.Job)
	if err != nil {
		return nil, false, err
	}
	cells := make([]string, a.Rows)
	for row, y := range values {
		cells[row] = cell.FormatNumber(y)
	}
	return newLabels(cells, source.Origin{Name: a.Name, Unit: "item"}), a.HoldsBytes(), nil
}
