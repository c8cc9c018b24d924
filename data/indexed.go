package data

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"sgdtui/data/internal/libsvm"
	"sgdtui/internal/format"
)

// freeWidth is the number of features up to which unused ones are always kept.
const freeWidth = 1 << 20

// readLIBSVM is also given the validation file's rows, if they are LIBSVM text, since those may be wider.
func (j *job) readLIBSVM(rows, val *libsvm.Rows) (contents, error) {
	if len(rows.Index) == 0 {
		return contents{}, fmt.Errorf("%s: no row has a feature", rows.Name)
	}
	if err := j.chooseIndices(rows, cmp.Or(val, &libsvm.Rows{Lowest: rows.Lowest})); err != nil {
		return contents{}, err
	}
	set, _ := j.encoding.renumber(rows)
	labelled, err := j.readTargets(newLabels(rows.Labels, rows.Origin), false)
	if err != nil {
		return contents{}, err
	}
	j.warnOfLabelIndex(set, labelled)
	scaling := j.options.Scale
	if scaling == ScaleAuto && j.options.Test > 0 { // the test rows have no say
		scaling = suitedScaling(set.Subset(pick(labelled.rows, labelled.train)), j.report.Task)
	} else if scaling == ScaleAuto {
		scaling = suitedScaling(set, j.report.Task)
	}
	if j.encoding.Indices == nil {
		set.Features = max(set.Features, j.options.Image.Size()) // the last pixels may never be lit
		j.encoding.Features = set.Features
	}
	return contents{labelled, set.keeping(labelled.rows), scaling}, nil
}

func (j *job) newLIBSVMRows(in input) (*Set, *column, error) {
	if int(in.indexed.Lowest) < j.encoding.FirstIndex {
		return nil, nil, in.Errorf("its indices count from 0, and the training data's from 1; number them alike")
	}
	set, unknown := j.encoding.renumber(in.indexed)
	if unknown > 0 {
		j.Notice("%s: left out %s of features that were not trained on", in.Name, format.Counted(unknown, "value"))
	}
	return set, newLabels(in.indexed.Labels, in.indexed.Origin), nil
}

// chooseIndices settles which of the files' indices become features.
func (j *job) chooseIndices(rows, val *libsvm.Rows) error {
	e := j.encoding
	highest, stored := max(rows.Highest, val.Highest), len(rows.Index)+len(val.Index)
	e.FirstIndex = int(min(1, rows.Lowest, val.Lowest))
	e.Features = int(highest) - e.FirstIndex + 1
	j.Decide("LIBSVM text: %s numbered from %d, %s",
		format.Counted(e.Features, "feature"), e.FirstIndex, format.Counted(stored, "non-zero"))
	if e.Features > max(freeWidth, stored) {
		// This keeps a model's size in proportion to the file when indices are hashes.
		e.Indices = slices.Compact(slices.Sorted(slices.Values(slices.Concat(rows.Index, val.Index))))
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
		if err != nil || index < int64(e.FirstIndex) || index > int64(highest) || e.Features == 0 {
			return OptionDrop.errorf("%s: LIBSVM text has no feature %q to spare; "+
				"give indices from %d to %d, and keep one", j.options.name(OptionDrop), name, e.FirstIndex, highest)
		}
		j.Decide("left out feature %d", index)
	}
	return nil
}

// warnOfNumbering points out the features that only number the data file's rows, as index 0 of a
// precomputed kernel does. It lists those that are to be left out, as revision 2 did.
func (j *job) warnOfNumbering(rows *libsvm.Rows) (dropped []string) {
	sparse, n := (*Sparse)(&rows.Sparse), len(rows.Labels)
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
