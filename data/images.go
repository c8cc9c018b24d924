package data

import (
	"fmt"
	"slices"

	"sgdtui/data/internal/cell"
	"sgdtui/data/internal/idx"
	"sgdtui/data/internal/source"
	"sgdtui/internal/kernel/hugepage"
)

// readIDX reads files of images, each with the labels beside it.
func (j *job) readIDX(inputs []input) (*contents, error) {
	var images, labels []*idx.Array
	var files source.Origins
	rows := 0
	for _, in := range inputs {
		a, err := idx.Parse(in.File)
		if err != nil {
			return nil, err
		}
		if len(images) > 0 && a.PerRow != images[0].PerRow {
			return nil, fmt.Errorf("%s has %d values an item and %s has %d; they must agree", a.Name, a.PerRow, images[0].Name, images[0].PerRow)
		}
		l, err := a.Labels(j.Job)
		if err != nil {
			return nil, err
		}
		images, labels, rows = append(images, a), append(labels, l), rows+a.Rows
		files = append(files, source.Origin{Name: l.Name, Unit: "item", Rows: a.Rows})
	}
	targets, err := j.spellIDX(labels, rows)
	if err != nil {
		return nil, err
	}
	set, err := j.imagesOf(images, rows)
	if err != nil {
		return nil, err
	}
	j.encoding.Features, j.encoding.FirstIndex = set.Features, 1
	if sides := images[0].Sides; len(sides) == 2 || len(sides) == 3 {
		j.encoding.Image = Image{sides[0], sides[1], set.Features / (sides[0] * sides[1])}
	}
	return &contents{
		labels: newLabels(targets, files), classes: labels[0].HoldsBytes(),
		features: func(_ *job, rows labelled, _ []int32) (*Set, Scaling, error) {
			return set.keeping(rows), MaxAbs, nil
		},
	}, nil
}

// imagesOf leaves bytes as they are, if it may.
func (j *job) imagesOf(arrays []*idx.Array, rows int) (*Set, error) {
	if !j.options.KeepBytes || slices.ContainsFunc(arrays, func(a *idx.Array) bool { return !a.HoldsBytes() }) {
		return j.decodeIDX(arrays, rows, 0.5)
	}
	width := arrays[0].PerRow
	values := hugepage.Make[byte](rows * width)[:0]
	for _, a := range arrays {
		values = append(values, a.Body...)
	}
	return &Set{Features: width, Bytes: newBytes(values, width), Targets: make([]float64, rows)}, nil
}

// spellIDX writes labels out, so that they are read as those of any other format.
func (j *job) spellIDX(labels []*idx.Array, rows int) ([]string, error) {
	set, err := j.decodeIDX(labels, rows, 0)
	if err != nil {
		return nil, err
	}
	cells := make([]string, rows)
	for row, y := range set.Dense {
		cells[row] = cell.FormatNumber(y)
	}
	return cells, nil
}

// decodeIDX puts the items of the arrays, which have that many rows in all, one below the other.
func (j *job) decodeIDX(arrays []*idx.Array, rows int, share float64) (*Set, error) {
	width := arrays[0].PerRow
	if err := source.CheckSize(float64(rows), float64(width)); err != nil {
		return nil, arrays[0].Errorf("%w", err)
	}
	set := &Set{Features: width, Dense: hugepage.Make[float64](rows * width), Targets: make([]float64, rows)}
	rest := set.Dense
	for _, a := range arrays {
		if err := a.Decode(j.Job, share, rest); err != nil {
			return nil, err
		}
		rest = rest[a.Rows*width:]
	}
	return set, nil
}
