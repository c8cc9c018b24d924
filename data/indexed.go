package data

import (
	"slices"

	"sgdtui/data/internal/libsvm"
	"sgdtui/data/internal/source"
	"sgdtui/internal/format"
)

// freeWidth is the number of features up to which unused ones are always kept.
const freeWidth = 1 << 20

// readLIBSVM reads files whose features go by index.
func (j *job) readLIBSVM(inputs []input) (*contents, error) {
	var files []*source.File
	for _, in := range inputs {
		files = append(files, in.File)
	}
	rows, err := libsvm.Read(j.Job, files)
	if err != nil {
		return nil, err
	}
	if len(rows.Index) == 0 {
		return nil, files[0].Errorf("no row has a feature")
	}
	j.chooseIndices(rows)
	set, _ := j.encoding.renumber(rows)
	labels := newColumn("the label", set.Rows())
	if err := labels.interpret(j.Context, rows.Labels, '.', rows.Files, (*column).readAsLabels); err != nil {
		return nil, err
	}
	features := func(labelled labelled, _ []int32) (*Set, Scaling, error) {
		j.warnOfLabelIndex(set, labelled)
		scaling := j.options.Scale
		if scaling == ScaleAuto {
			scaling = suitedScaling(set, rows.Files[0].Rows, j.report.Task)
		}
		return set.keeping(labelled), scaling, nil
	}
	return &contents{files: rows.Files, labels: labels, features: features}, nil
}

// chooseIndices settles which of a file's indices become features.
func (j *job) chooseIndices(rows *libsvm.Rows) {
	e := j.encoding
	e.FirstIndex = int(min(1, rows.Lowest))
	e.Features = int(rows.Highest) - e.FirstIndex + 1
	j.Decide("LIBSVM text: %s numbered from %d, %s", format.Counted(e.Features, "feature"), e.FirstIndex, format.Counted(len(rows.Index), "non-zero"))
	if e.Features > max(freeWidth, len(rows.Index)) {
		// This keeps a model's size in proportion to the file when indices are hashes.
		e.Indices = slices.Compact(slices.Sorted(slices.Values(rows.Index)))
		j.Notice("renumbered the features in order, since only %d of %d occur", len(e.Indices), e.Features)
		e.Features = len(e.Indices)
	}
	numbering := numberingIndices(rows)
	if len(numbering) == 0 || len(numbering) == e.Features {
		return
	}
	for feature := len(e.Indices); feature < e.Features; feature++ {
		e.Indices = append(e.Indices, int32(e.FirstIndex+feature))
	}
	e.Indices = slices.DeleteFunc(e.Indices, func(index int32) bool {
		_, found := slices.BinarySearch(numbering, index)
		return found
	})
	e.Features = len(e.Indices)
	for _, index := range numbering {
		j.Notice("left out feature %d: %s", index, rowNumbers)
		j.Revise("feature %d only numbers the rows, and is now left out", index)
	}
}

// numberingIndices lists the features that only number the data file's rows.
func numberingIndices(rows *libsvm.Rows) []int32 {
	sparse, n := (*Sparse)(&rows.Sparse), rows.Files[0].Rows
	if n < 3 {
		return nil
	}
	// A count is 0 in one row at most.
	return slices.DeleteFunc(sparse.storedIn(0, 1), func(index int32) bool {
		at := func(row int) float64 { return sparse.at(row, index) }
		numbers := countsRows(at, n) || index == rows.Lowest && n >= convincingRows && isRowNumbers(at, n) ||
			index == 0 && isKernelSerial(at, n, rows.Highest)
		return !numbers
	})
}

// isKernelSerial knows index 0 of a precomputed kernel, which says which of the other indices is
// the row's own.
func isKernelSerial(at func(row int) float64, rows int, highest int32) bool {
	seen := map[float64]bool{}
	for row := range rows {
		serial := at(row)
		if isFraction(serial) || serial < 1 || serial > float64(highest) || seen[serial] {
			return false
		}
		seen[serial] = true
	}
	return true
}

// renumber turns a file's indices into features, in place. It leaves out, and counts, the values
// whose index is no feature.
func (e *Encoding) renumber(rows *libsvm.Rows) (s *Set, unknown int) {
	s = &Set{Features: e.Features, Sparse: (*Sparse)(&rows.Sparse), Targets: make([]float64, len(rows.Labels))}
	index, value, first := rows.Index, rows.Value, int32(e.FirstIndex)
	if e.Indices == nil && int(rows.Highest-first) < e.Features {
		for k := range index {
			index[k] -= first
		}
		return s, 0
	}
	kept, k := 0, 0
	for row, end := range rows.Start[1:] {
		for ; k < end; k++ {
			feature, known := int(index[k]-first), int(index[k]-first) < e.Features
			if e.Indices != nil {
				feature, known = slices.BinarySearch(e.Indices, index[k])
			}
			if known {
				index[kept], value[kept] = int32(feature), value[k]
				kept++
			}
		}
		rows.Start[row+1] = kept
	}
	rows.Index, rows.Value = index[:kept], value[:kept]
	return s, len(index) - kept
}

// index is what the file calls a feature.
func (e *Encoding) index(feature int32) int32 {
	if e.Indices != nil {
		return e.Indices[feature]
	}
	return feature + int32(e.FirstIndex)
}
