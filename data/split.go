package data

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"sgdtui/data/internal/source"
	"sgdtui/internal/format"
	"sgdtui/internal/kernel/hugepage"
)

// Split is a data set ready for training.
type Split struct {
	Train    *Set
	Val      *Set // nil when nothing is held out
	Test     *Set // nil unless asked for; no encoding or scaling is fitted on it
	Report   Report
	Encoding *Encoding
}

// splitStream keeps the split apart from the points that the same seed generates.
const splitStream = 0x73706c6974

// partition names the training, validation and test rows of a set, each in increasing order.
type partition struct{ train, val, test []int32 }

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

// divide splits all, which it consumes: the training rows move up in place, so that no second
// matrix is made of them.
func (p partition) divide(all *Set) (train, val, test *Set) {
	n := len(p.train)
	if n == all.Rows() {
		return all, nil, nil
	}
	if len(p.test) > 0 {
		test = all.Subset(p.test)
	}
	if test == nil && int(p.val[0]) == n && all.Dense != nil { // the validation rows come last already
		val = &Set{Features: all.Features, Classes: all.Classes, Dense: all.Dense[n*all.Features:], Targets: all.Targets[n:]}
	} else if len(p.val) > 0 {
		val = all.Subset(p.val)
	}
	for to, from := range p.train {
		all.Targets[to] = all.Targets[from]
	}
	train = &Set{Features: all.Features, Classes: all.Classes, Targets: all.Targets[:n:n]}
	if all.Bytes != nil {
		for to, from := range p.train {
			copy(all.Bytes.Row(to), all.Bytes.Row(int(from)))
		}
		train.Bytes = all.Bytes.holding(slices.Clip(all.Bytes.Values[:n*all.Features]))
		return train, val, test
	}
	if all.Sparse == nil {
		for to, from := range p.train {
			copy(all.Row(to), all.Row(int(from)))
		}
		train.Dense = slices.Clip(all.Dense[:n*all.Features])
		return train, val, test
	}
	train.Sparse = &Sparse{Start: make([]int, 1, n+1), Index: all.Sparse.Index[:0], Value: all.Sparse.Value[:0]}
	for _, from := range p.train {
		s := train.Sparse
		index, value := all.Sparse.Row(int(from))
		s.Index, s.Value = append(s.Index, index...), append(s.Value, value...)
		s.Start = append(s.Start, len(s.Index))
	}
	return train, val, test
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
		j.Decide("validation: the %s of %s", format.Counted(len(p.val), "row"), source.Name(o.ValSource))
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

// leadingPartition trains on the first rows and validates on the rest.
func leadingPartition(train, val int) partition {
	rows := make([]int32, train+val)
	for i := range rows {
		rows[i] = int32(i)
	}
	return partition{train: rows[:train], val: rows[train:]}
}

func (s *Set) task() Task {
	if s.Classes == nil {
		return Regress
	}
	return Classify
}
