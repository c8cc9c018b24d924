package data

import (
	"fmt"
	"slices"

	"sgdtui/data/internal/source"
	"sgdtui/internal/format"
)

// testSeedOffset gives the test rows a draw of their own.
const testSeedOffset = 0x74657374 << 32

// partition divides rows of which the first so many are the data's own, and the rest a validation file's.
// Test rows are drawn first, and without a look at any label, so that theirs cannot move the other rows.
func (o Options) partition(targets []float64, own, classes int) partition {
	divide := func(targets []float64, own int, share float64) partition {
		if o.ValSource != "" {
			return leadingPartition(own, len(targets)-own)
		}
		return choosePartition(targets, classes, share, o.Seed)
	}
	if o.Test == 0 {
		return divide(targets, own, o.Validation)
	}
	first := choosePartition(targets[:own], 0, o.Test, o.Seed+testSeedOffset)
	left := slices.Concat(first.train, leadingPartition(own, len(targets)-own).val)
	leftTargets := make([]float64, len(left))
	for k, row := range left {
		leftTargets[k] = targets[row]
	}
	p := divide(leftTargets, len(first.train), o.Validation/(1-o.Test))
	for _, rows := range [][]int32{p.train, p.val} {
		for k, at := range rows {
			rows[k] = left[at]
		}
	}
	p.test = first.val
	return p
}

// finishTest gives the test rows the training rows' encoding and scaling, once those are settled.
func (j *job) finishTest(s *Split) (err error) {
	if j.options.TestSource == "" {
		s.Encoding.scaling().apply(s.Test)
	} else if s.Test, err = j.readTest(); err != nil {
		return err
	}
	if s.Test == nil {
		return nil
	}
	if s.Train.Dense != nil && s.Test.Sparse != nil {
		s.Test.densify()
	}
	if target := s.Encoding.Target; s.Train.Classes == nil {
		for row, y := range s.Test.Targets {
			s.Test.Targets[row] = (y - target.Shift) / target.Divisor
		}
	}
	j.warnOfCopies(s.Train, s.Test, "test")
	return nil
}

// readTest reads a file as a saved model would, so it has no say in how the training rows are read.
func (j *job) readTest() (*Set, error) {
	in, err := j.open(j.options.TestSource, OptionTestSource)
	if err != nil {
		return nil, err
	}
	all, err := j.newRows(in)
	if err != nil {
		return nil, err
	}
	var kept []int32
	for row, y := range all.Targets {
		if y >= 0 || y < 0 && all.Classes == nil { // NaN is no label, and −1 a class that training lacks
			kept = append(kept, int32(row))
		}
	}
	const unusable = "no label, or one that is not among the training classes"
	switch skipped := all.Rows() - len(kept); {
	case skipped > all.Rows()/10 || kept == nil:
		return nil, fmt.Errorf("%s: %d of its %d rows have %s; label both files alike",
			in.Name, skipped, all.Rows(), unusable)
	case skipped > 0:
		j.Notice("skipped %s with %s", format.Counted(skipped, "test row"), unusable)
	}
	j.report.TestChecksum = in.Checksum
	j.Decide("test: the %s of %s", format.Counted(len(kept), "row"), source.Name(j.options.TestSource))
	return all.keeping(labelled{rows: kept}), nil
}
