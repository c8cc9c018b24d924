package data

import (
	"hash/maphash"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/stat"

	"sgdtui/internal/format"
)

// repeatsLabel says whether a feature is the label under other names, or in other units. It stops at
// the first rows that show otherwise, so that asking of every column costs little.
func repeatsLabel(at func(row int) float64, numeric bool, rows labelled) bool {
	switch {
	case len(rows.rows) < fewValues:
		return false
	case rows.classes == nil:
		return numeric && isTargetRescaled(at, rows)
	}
	classOf, valueOf := map[float64]float64{}, map[float64]float64{}
	exceptions, agreed := 0, [2]float64{math.NaN()}
	for k, row := range rows.rows {
		x, y := at(int(row)), rows.targets[k]
		if agreed == [2]float64{x, y} {
			continue // spares the maps where both are nearly constant
		}
		class, knownValue := classOf[x]
		_, knownClass := valueOf[y]
		switch {
		case !knownValue && !knownClass && !math.IsNaN(x):
			classOf[x], valueOf[y] = y, x
		case !knownValue || class != y:
			exceptions++
			if exceptions > k/100+2 {
				return false
			}
		default:
			agreed = [2]float64{x, y}
		}
	}
	// A rare class could otherwise consist of exceptions.
	return len(classOf) == len(rows.classes) && 20*exceptions < rows.outsideCommonest()
}

// outsideCommonest counts the rows that are not of the commonest class.
func (l labelled) outsideCommonest() int {
	_, counts := tally(slices.Clone(l.targets))
	return len(l.targets) - slices.Max(counts)
}

// isTargetRescaled allows for the rounding of a converted unit.
func isTargetRescaled(at func(row int) float64, rows labelled) bool {
	const firstRows, nearlyOne = 200, 0.9999
	for _, n := range []int{min(firstRows, len(rows.rows)), len(rows.rows)} {
		var x, y []float64
		for k, row := range rows.rows[:n] {
			if value := at(int(row)); !math.IsNaN(value) {
				x, y = append(x, value), append(y, rows.targets[k])
			}
		}
		if 2*len(x) < n || !(math.Abs(stat.Correlation(x, y, nil)) > nearlyOne) {
			return false
		}
	}
	return true
}

// warnOfLabelIndex looks for the label among a sparse set's features. One that repeats it is not 0
// in both of two rows whose labels differ.
func (j *job) warnOfLabelIndex(s *Set, rows labelled) {
	other := slices.IndexFunc(rows.targets, func(y float64) bool { return y != rows.targets[0] })
	for _, feature := range s.Sparse.storedIn(int(rows.rows[0]), int(rows.rows[other])) {
		if repeatsLabel(func(row int) float64 { return s.Sparse.at(row, feature) }, true, rows) {
			j.warn("feature %d repeats the label, which makes the task trivial", j.encoding.index(feature))
		}
	}
}

// warnOfCopies points out held-out rows that a model can get right by memory. Rows of a few coarse
// features also recur by chance, which flatters nothing, but some of those differ in their labels.
func (j *job) warnOfCopies(train, val *Set, kind string) {
	if val == nil {
		return
	}
	valKeys := val.rowKeys()
	targetOf, trains := make(map[uint64]float64, len(valKeys)), map[uint64]bool{}
	for i, key := range valKeys {
		targetOf[key] = val.Targets[i]
	}
	for i, key := range train.rowKeys() {
		y, heldOut := targetOf[key]
		if heldOut && y != train.Targets[i] {
			return
		}
		if heldOut {
			trains[key] = true
		}
	}
	copies := len(slices.DeleteFunc(valKeys, func(key uint64) bool { return !trains[key] }))
	if copies >= max(convincingRows, val.Rows()/50) {
		j.warn("%s of the %s %s rows also occur in training, label and all; "+
			"if they are copies, they flatter the %[3]s score",
			format.Count(copies), format.Count(val.Rows()), kind)
	}
}

var bytesSeed = maphash.MakeSeed()

// rowKeys hashes each row's features to 64 bits.
func (s *Set) rowKeys() []uint64 {
	const mixValue, mixPlace = 0x9e3779b97f4a7c15, 0xbf58476d1ce4e5b9
	keys := make([]uint64, 0, s.Rows())
	if s.Bytes != nil {
		for i := range s.Rows() {
			keys = append(keys, maphash.Bytes(bytesSeed, s.Bytes.Row(i)))
		}
		return keys
	}
	s.eachRow(func(index []int32, value []float64) {
		var key uint64
		for k, x := range value {
			high, low := bits.Mul64(math.Float64bits(x)^mixValue, uint64(featureAt(index, k)+1)*mixPlace)
			key += high ^ low
		}
		keys = append(keys, key)
	})
	return keys
}
