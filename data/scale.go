package data

import (
	"cmp"
	"math"
	"slices"

	"sgdtui/data/internal/source"
	"sgdtui/internal/format"
)

// roundingVariance is the relative variance of values that differ only in their last few bits.
const roundingVariance = 1e-30

// scale fits the scaling asked for, or the automatic one, on the training rows, and applies it to
// every set's features and regression targets.
func (j *job) scale(s *Split, automatic Scaling) {
	scaling, e := j.options.Scale, s.Encoding
	if scaling == ScaleAuto {
		scaling = automatic
	}
	s.Report.Scale, e.Target.Divisor = scaling, 1
	switch scaling {
	case NoScaling:
		j.Decide("scaling: none")
	case MaxAbs:
		e.Divisor = units(s.Train)
		j.Decide("scaling: each feature divided by its largest magnitude in the training rows")
	case Common:
		e.Divisor = slices.Repeat([]float64{cmp.Or(slices.Max(largestMagnitudes(s.Train)), 1)}, s.Train.Features)
		j.Decide("scaling: all features divided by %g, their largest magnitude in the training rows", e.Divisor[0])
	default:
		j.fitStandard(s, scaling)
	}
	if j.options.ValSource != "" {
		j.checkSizes(s.Val, "validation rows")
	}
	if j.options.TestSource != "" {
		j.checkSizes(s.Test, "test rows")
	}
	for _, set := range []*Set{s.Train, s.Val, s.Test} {
		if s.Train.Dense != nil {
			set.densify()
		}
		set.rescale(e.Shift, e.Divisor)
	}
	if s.Train.task() == Regress && scaling != NoScaling && !j.options.RawTarget {
		j.standardizeTargets(s)
	}
}

// checkSizes points out unscaled rows that may be in other units than in training, such as 80 for 80%,
// grams for kilograms, or pixels up to 1 for pixels up to 255.
func (j *job) checkSizes(rows *Set, what string) {
	const unlike = 30
	compare := func(name string, ratio float64) {
		if ratio > unlike || ratio*unlike < 1 {
			j.Notice("%s is about %s times as large in the %s as in training; check that its units are the same",
				name, format.Digits(ratio, 2), what)
		}
	}
	e, feature := j.encoding, 0
	if e.Image != (Image{}) && e.Shift == nil && e.Divisor != nil {
		compare("the brightest pixel", slices.Max(largestMagnitudes(rows))/slices.Max(e.Divisor))
	}
	if e.Shift == nil || rows.Rows() < fewValues || rows.Dense == nil {
		return
	}
	squares := make([]float64, e.Features)
	rows.eachRow(func(_ []int32, value []float64) {
		for k, x := range value {
			squares[k] += x * x
		}
	})
	for _, c := range e.Columns {
		if c.Categories == nil && c.Fill != 0 { // in a column that is mostly 0, a few rows decide the size
			size := math.Sqrt(squares[feature] / float64(rows.Rows()))
			compare(c.Name, size/math.Hypot(e.Shift[feature], e.Divisor[feature]))
		}
		feature += c.features()
	}
}

// fitStandard gives sparse rows the variance that dense ones get, so that with a free bias the fit
// is the same however they were stored.
func (j *job) fitStandard(s *Split, scaling Scaling) {
	wasSparse := s.Train.Sparse != nil
	if wasSparse && suitsDense(s.Train, s.Val) {
		s.Train.densify()
	}
	s.Encoding.Shift, s.Encoding.Divisor = fitStandard(s.Train)
	s.Report.Scale = Standard
	switch {
	case scaling == StandardNumbers && s.Encoding.unscaleOneHot():
		s.Report.Scale = StandardNumbers
		j.Decide("scaling: each column of numbers to mean 0 and variance 1 on the training rows; " +
			"one-hot features stay 0 or 1")
		j.Revise(Revision, "one-hot features are no longer standardised; %s %s restores that",
			j.options.name(OptionScale), Standard)
	case s.Train.Sparse == nil:
		j.Decide("scaling: each feature to mean 0 and variance 1 on the training rows")
	default:
		j.Decide("scaling: each feature to variance 1 on the training rows, " +
			"and to mean 0 if most rows have it, so that the rest stay sparse")
	}
	scale := j.options.name(OptionScale)
	switch {
	case wasSparse && j.options.Scale == ScaleAuto:
		j.Revise(2, "sparse rows are now standardised as dense ones are; %s %s or %s leaves them uncentred",
			scale, MaxAbs, NoScaling)
	case wasSparse && (s.Train.Sparse == nil || len(centred(s.Encoding.Shift)) > 0):
		j.Revise(2, "%s %s now centres sparse rows too", scale, Standard)
	}
}

// unscaleOneHot leaves one-hot features as they are, since scaling magnifies a rare category until
// its rows alone limit the step. It says whether there are any.
func (e *Encoding) unscaleOneHot() (found bool) {
	first := 0
	for _, c := range e.Columns {
		for k := 0; len(c.Categories) > 1 && k < len(c.Categories); k++ {
			e.Shift[first+k], e.Divisor[first+k], found = 0, 1, true
		}
		first += c.features()
	}
	return found
}

// suitsDense says whether sparse rows are narrow or full enough to be held as a table's would be,
// at little cost in memory.
func suitsDense(train, val *Set) bool {
	const freeValues, growth = 1 << 22, 4
	rows, perRow := train.Rows()+val.Rows(), train.perRow()
	return !suitsSparse(train.Features, perRow) && rows*train.Features <= max(freeValues, growth*rows*perRow) &&
		source.CheckSize(float64(rows), float64(train.Features)) == nil
}

// perRow is the mean number of values that a row stores, rounded up.
func (s *Set) perRow() int { return (s.Stored() + s.Rows() - 1) / s.Rows() }

// standardizeTargets brings regression targets to mean 0 and variance 1 on the training rows.
func (j *job) standardizeTargets(s *Split) {
	asColumn := func(set *Set) *Set { return &Set{Features: 1, Dense: set.Targets, Targets: set.Targets} }
	shift, divisor := fitStandard(asColumn(s.Train))
	for _, set := range []*Set{s.Train, s.Val, s.Test} {
		if set != nil {
			asColumn(set).rescale(shift, divisor)
		}
	}
	target := &s.Encoding.Target
	target.Shift, target.Divisor = shift[0], divisor[0]
	j.Decide("target standardised: losses are of (y − %.6g) / %.6g", target.Shift, target.Divisor)
}

// eachRow visits the stored values of each row. A dense row has a nil index.
func (s *Set) eachRow(visit func(index []int32, value []float64)) {
	var decoded []float64
	for i := range s.Rows() {
		switch {
		case s.Sparse != nil:
			visit(s.Sparse.Row(i))
		case s.Bytes != nil:
			decoded = slices.Grow(decoded[:0], s.Features)[:s.Features]
			s.Bytes.read(decoded, i)
			visit(nil, decoded)
		default:
			visit(nil, s.Row(i))
		}
	}
}

// featureAt is the feature of the k-th stored value of a row.
func featureAt(index []int32, k int) int {
	if index == nil {
		return k
	}
	return int(index[k])
}

func largestMagnitudes(s *Set) []float64 {
	largest := make([]float64, s.Features)
	s.eachRow(func(index []int32, value []float64) {
		for k, x := range value {
			if j := featureAt(index, k); math.Abs(x) > largest[j] {
				largest[j] = math.Abs(x)
			}
		}
	})
	return largest
}

// units is each feature's largest magnitude, or 1 if it is always 0.
func units(s *Set) []float64 {
	largest := largestMagnitudes(s)
	for j, x := range largest {
		largest[j] = cmp.Or(x, 1)
	}
	return largest
}

// fitStandard works in units of each feature's largest magnitude. No square can overflow there, and
// a constant feature is exactly ±1, so its variance is exactly 0 and rounding is never magnified.
//
// Of sparse rows it centres only the features that most rows have, which at most doubles their
// storage. The mean of any other is smaller than its deviation, and hardly harms the conditioning.
func fitStandard(s *Set) (shift, divisor []float64) {
	n, unit := float64(s.Rows()), units(s)
	mean, squares, stored := make([]float64, s.Features), make([]float64, s.Features), make([]float64, s.Features)
	s.eachRow(func(index []int32, value []float64) {
		for k, x := range value {
			j := featureAt(index, k)
			mean[j] += x / unit[j]
			stored[j]++
		}
	})
	for j := range mean {
		mean[j] /= n
	}
	s.eachRow(func(index []int32, value []float64) {
		for k, x := range value {
			j := featureAt(index, k)
			d := x/unit[j] - mean[j]
			squares[j] += d * d
		}
	})
	shift, divisor = make([]float64, s.Features), unit
	for j, m := range mean {
		if 2*stored[j] > n {
			shift[j] = m * unit[j]
		}
		variance := (squares[j] + (n-stored[j])*m*m) / n
		if deviation := math.Sqrt(variance) * unit[j]; variance > roundingVariance && deviation > 0 {
			divisor[j] = deviation
		}
	}
	return shift, divisor
}

// centred lists the features that have a shift.
func centred(shift []float64) (features []int32) {
	for j, by := range shift {
		if by != 0 {
			features = append(features, int32(j))
		}
	}
	return features
}

// rescale maps feature j to (x − shift[j]) / divisor[j]. A nil shift is all 0, and a nil divisor all 1.
func (s *Set) rescale(shift, divisor []float64) {
	if s == nil || shift == nil && divisor == nil {
		return
	}
	if filled := centred(shift); s.Sparse != nil && len(filled) > 0 {
		s.Sparse = s.Sparse.storing(filled)
	}
	if shift == nil {
		shift = make([]float64, s.Features)
	}
	if divisor == nil {
		divisor = slices.Repeat([]float64{1}, s.Features)
	}
	if s.Bytes != nil {
		s.Bytes.Shift, s.Bytes.Divisor = shift, divisor
		return
	}
	s.eachRow(func(index []int32, value []float64) {
		for k, x := range value {
			j := featureAt(index, k)
			value[k] = (x - shift[j]) / divisor[j]
			if math.IsInf(value[k], 0) { // only at the very ends of float64's range
				value[k] = max(-math.MaxFloat64, min(x/divisor[j]-shift[j]/divisor[j], math.MaxFloat64))
			}
		}
	})
}
