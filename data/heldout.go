package data

import (
	"cmp"
	"fmt"
	"math"

	"sgdtui/data/internal/cell"
	"sgdtui/internal/format"
)

// addHeldOutFiles reads the validation and test files as a saved model would, so that they have no say
// in how the training rows are read. The first is open already, if there is one.
func (j *job) addHeldOutFiles(s *Split, val input) (err error) {
	o, r := j.options, j.report
	if o.ValSource != "" {
		s.Val, err = j.readHeldOut(val, "validation")
		r.ValChecksum = val.Checksum
	}
	if err != nil || o.TestSource == "" {
		return err
	}
	test, err := j.open(o.TestSource, OptionTestSource)
	if err != nil {
		return err
	}
	s.Test, err = j.readHeldOut(test, "test")
	r.TestChecksum = test.Checksum
	if r.TestChecksum == r.Checksum || r.TestChecksum == r.ValChecksum {
		return OptionTestSource.errorf("%s: %s holds the very rows that train or validate, so it cannot test; "+
			"give other rows, or set a share aside with %s", o.name(OptionTestSource), test.Name, o.name(OptionTest))
	}
	return err
}

// readHeldOut skips rows with no label, and a few of a class that training lacks.
func (j *job) readHeldOut(in input, kind string) (*Set, error) {
	all, labels, err := j.newRows(in)
	if err != nil {
		return nil, err
	}
	if labels == nil {
		return nil, in.Errorf("it lacks %s, which %s rows need", cmp.Or(j.encoding.Target.Name, "a label"), kind)
	}
	var kept, unknown []int32
	for row, y := range all.Targets {
		if y < 0 && all.Classes != nil {
			unknown = append(unknown, int32(row))
		} else if !math.IsNaN(y) {
			kept = append(kept, int32(row))
		}
	}
	if len(unknown) > 0 {
		place, label := labels.origin.Locate(int(unknown[0])), cell.Excerpt(labels.cells[unknown[0]])
		if len(unknown) > all.Rows()/10 {
			return nil, fmt.Errorf("%s: the label %s is not among the training classes (%s); label both files alike",
				place, label, cell.Listed(all.Classes))
		}
		j.Notice("skipped %s of a class that training lacks (first: %s, %s)",
			format.Counted(len(unknown), kind+" row"), place, label)
	}
	if len(kept) == 0 {
		return nil, in.Errorf("no row has a label, which %s rows need", kind)
	}
	j.describeUnlabelled(labels, all.Targets)
	j.Decide("%s: the %s of %s", kind, format.Counted(len(kept), "row"), in.Name)
	return all.keeping(kept), nil
}
