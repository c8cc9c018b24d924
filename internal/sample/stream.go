// Package sample draws the rows that a method reads.
package sample

import (
	"math/rand/v2"
	"slices"

	"sgdtui/solvers/objective"
)

// Order is how a Stream goes through the rows.
type Order string

// The orders.
const (
	Uniform Order = "uniform" // with replacement, as is any order not listed here
	Shuffle Order = "shuffle" // a new permutation each epoch
	Cyclic  Order = "cyclic"  // in order, wrapping round
)

// Stream is one sequence of row numbers. Batch sizes only decide where it is cut.
type Stream struct {
	order       Order
	by          *objective.Distribution // nil for equal probabilities
	samples     int
	source      rand.PCG
	permutation []int32 // this epoch's, under Shuffle
	place       int     // within the epoch, under Shuffle and Cyclic

	drawn        []int32
	marked, used int // places in drawn
}

// NewStream starts a stream over the rows 0 … samples−1. A distribution, unless it is nil, overrules the order.
func NewStream(order Order, by *objective.Distribution, samples int, seed uint64) Stream {
	s := Stream{order: order, by: by, samples: samples, source: NewSource(seed, Rows)}
	if order == Shuffle {
		s.permutation = Sequence(samples)
	}
	return s
}

// By is the distribution of the rows; nil if they are equally likely.
func (s *Stream) By() *objective.Distribution { return s.by }

// spare is how many rows are drawn before they are asked for.
const spare = 256

// Mark notes the place that Rewind goes back to. Rows handed out before it are no longer valid.
func (s *Stream) Mark() {
	if s.used >= spare {
		s.drawn, s.used = s.drawn[:copy(s.drawn, s.drawn[s.used:])], 0
	}
	s.marked = s.used
}

// Rewind takes back the rows handed out since Mark.
func (s *Stream) Rewind() { s.used = s.marked }

// Peek returns the next count rows without handing them out.
func (s *Stream) Peek(count int) []int32 {
	if missing := s.used + count - len(s.drawn); missing > 0 {
		s.draw(missing + spare)
	}
	return s.drawn[s.used : s.used+count : s.used+count]
}

// Next hands out the next count rows.
func (s *Stream) Next(count int) []int32 {
	rows := s.Peek(count)
	s.used += count
	return rows
}

func (s *Stream) draw(count int) {
	kept := len(s.drawn)
	s.drawn = slices.Grow(s.drawn, count)[:kept+count]
	fresh := s.drawn[kept:]
	if s.by != nil {
		for i := range fresh {
			fresh[i] = s.by.Draw(s.source.Uint64())
		}
		return
	}
	if s.order != Shuffle && s.order != Cyclic {
		for i := range fresh {
			fresh[i] = int32(Below(s.source.Uint64(), s.samples))
		}
		return
	}
	for i := range fresh {
		fresh[i] = int32(s.place)
		if s.order == Shuffle {
			fresh[i] = WithoutReplacement(s.source.Uint64(), s.permutation, s.place)
		}
		s.place++
		if s.place == s.samples {
			s.place = 0
		}
	}
}

// Clone returns a stream that goes on as this one would.
func (s *Stream) Clone() Stream {
	c := *s
	c.permutation, c.drawn, c.marked, c.used = slices.Clone(s.permutation), slices.Clone(s.drawn[s.used:]), 0, 0
	return c
}
