package data

import (
	"slices"
	"strconv"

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
	if err := j.chooseIndices(rows); err != nil {
		return nil, err
	}
	set, _ := j.encoding.renumber(rows)
	features := func(j *job, labelled labelled, train []int32) (*Set, Scaling, error) {
		j.warnOfLabelIndex(set, labelled)
		scaling := j.options.Scale
		if scaling == ScaleAuto && j.options.Test > 0 { // the test rows have no say
			scaling = suitedScaling(set.Subset(train), len(train), j.report.Task)
		} else if scaling == ScaleAuto {
			scaling = suitedScaling(set, rows.Files[0].Rows, j.report.Task)
		}
		return set.keeping(labelled), scaling, nil
	}
	return &contents{labels: newLabels(rows.Labels, rows.Files), features: features}, nil
}

// chooseIndices settles which of a file's indices become features.
func (j *job) chooseIndices(rows *libsvm.Rows) error {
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
	dropped := slices.Concat(j.options.Drop, j.warnOfNumbering(rows))
	for feature := len(e.Indices); len(dropped) > 0 && feature < e.Features; feature++ {
		e.Indices = append(e.Indices, int32(e.FirstIndex+feature))
	}
	for _, name := range dropped {
		index, err := strconv.ParseInt(name, 10, 32)
		e.Indices = slices.DeleteFunc(e.Indices, func(other int32) bool { return int64(other) == index })
		e.Features = len(e.Indices)
		if err != nil || index < int64(e.FirstIndex) || index > int64(rows.Highest) || e.Features == 0 {
			return OptionDrop.errorf("%s: LIBSVM text has no feature %q to spare; give indices from %d to %d, and keep one",
				j.options.name(OptionDrop), name, e.FirstIndex, rows.Highest)
		}
		j.Decide("left out feature %d", index)
	}
	return nil
}

// warnOfNumbering points out the features that only number the data file's rows, as index 0 of a
// precomputed kernel does. It lists those that are to be left out, as revision 2 did.
func (j *job) warnOfNumbering(rows *libsvm.Rows) (dropped []string) {
	sparse, n := (*Sparse)(&rows.Sparse), rows.Files[0].Rows
	for _, index := range sparse.storedIn(0, min(1, n-1)) { // a count is 0 in one row at most
		name, at := strconv.Itoa(int(index)), func(row int) float64 { return sparse.at(row, index) }
		if j.encoding.Features == 1 || slices.Contains(j.options.Drop, name) ||
			numbersRows(at, n, index == rows.Lowest, false) == "" {
			continue
		}
		advice := j.options.name(OptionDrop) + " " + name
		if j.options.Revision != 1 {
			j.revise("feature "+name, Setting{OptionDrop, name}, advice)
		}
		if j.options.Revision == 2 {
			dropped = append(dropped, name)
		} else {
			j.warn("feature %s counts through the file; if it only numbers the rows, %s leaves it out", name, advice)
		}
	}
	return dropped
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
