package data

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/hugepage"
)

// Split is a data set that is ready for training: its rows, what was decided about them, and how to prepare more.
type Split struct {
	Train    *Set
	Val      *Set // nil when nothing is held out
	Test     *Set // nil unless asked for; no encoding or scaling is fitted on it
	Report   Report
	Encoding *Encoding
}

const (
	splitStream    = 0x73706c6974     // keeps the split apart from the points that the same seed generates
	testSeedOffset = 0x74657374 << 32 // gives the test rows a draw of their own
)

// partition names the training, validation and test rows of a set, each in increasing order.
type partition struct{ train, val, test []int32 }

// partition draws the test rows first, and without a look at any label, so that theirs cannot move the other rows.
func (o Options) partition(targets []float64, classes int) partition {
	if o.Test == 0 {
		return choosePartition(targets, classes, o.Validation, o.Seed)
	}
	first := choosePartition(targets, 0, o.Test, o.Seed+testSeedOffset)
	rest := choosePartition(pick(targets, first.train), classes, o.Validation/(1-o.Test), o.Seed)
	return partition{train: pick(first.train, rest.train), val: pick(first.train, rest.val), test: first.val}
}

// choosePartition holds out a share of the rows, the same share of each class. With no classes all
// rows form one group. Every group keeps a training row.
func choosePartition(targets []float64, classes int, share float64, seed uint64) partition {
	group := func(row int) int {
		if classes == 0 {
			return 0
		}
		return int(targets[row])
	}
	left := make([]int, max(classes, 1))
	for row := range targets {
		left[group(row)]++
	}
	wanted := quotas(left, share)
	rng := rand.New(rand.NewPCG(seed, splitStream))
	p := partition{train: hugepage.Make[int32](len(targets))[:0]}
	for row := range targets {
		// Selection sampling: one pass, and every subset of the wanted size is equally likely.
		g := group(row)
		if wanted[g] > 0 && rng.IntN(left[g]) < wanted[g] {
			p.val = append(p.val, int32(row))
			wanted[g]--
		} else {
			p.train = append(p.train, int32(row))
		}
		left[g]--
	}
	return p
}

// quotas shares the held-out rows among groups of the given sizes, by largest remainder.
func quotas(sizes []int, share float64) []int {
	quota, order := make([]int, len(sizes)), make([]int, len(sizes))
	rows, given := 0, 0
	for g, size := range sizes {
		quota[g], order[g] = int(share*float64(size)), g
		rows += size
		given += quota[g]
	}
	remainder := func(g int) float64 { return share*float64(sizes[g]) - float64(quota[g]) }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(remainder(b), remainder(a)) })
	for _, g := range order {
		if given < int(math.Round(share*float64(rows))) && quota[g]+1 < sizes[g] {
			quota[g]++
			given++
		}
	}
	return quota
}

// divide splits all, which it consumes.
func (p partition) divide(all *Set) (train, val, test *Set) {
	if len(p.val) > 0 {
		val = all.Subset(p.val)
	}
	if len(p.test) > 0 {
		test = all.Subset(p.test)
	}
	return all.keeping(p.train), val, test
}

// describe records how the rows were divided.
func (p partition) describe(j *job) {
	o := j.options
	if len(p.test) > 0 {
		j.Decide("test: %s set aside at random, seed %d", format.Counted(len(p.test), "row"), o.Seed)
	} else if o.Test > 0 {
		j.Notice("too few rows to set any aside, so there is no test")
	}
	switch {
	case o.ValSource != "":
	case len(p.val) == 0 && o.Validation > 0:
		j.Notice("too few rows to hold any out, so there is no validation")
	case len(p.val) == 0:
		j.Decide("no validation: all %d rows train, in order", len(p.train))
	case j.report.Task == Classify:
		j.Decide("split: %d rows train and %d validate, stratified by class, seed %d", len(p.train), len(p.val), o.Seed)
	default:
		j.Decide("split: %d rows train and %d validate, at random, seed %d", len(p.train), len(p.val), o.Seed)
	}
}

func (s *Set) task() Task {
	if s.Classes == nil {
		return Regress
	}
	return Classify
}
