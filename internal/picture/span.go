package picture

import (
	"math"

	"sgdtui/internal/kernel/number"
)

// Span is an interval of one coordinate.
type Span struct{ Min, Max float64 }

// SpanOf is the least span that holds the finite ones among the values. With none it is empty.
func SpanOf(values ...float64) Span {
	s := Span{math.Inf(1), math.Inf(-1)}
	s.Add(values...)
	return s
}

// Add widens the span to hold the finite ones among the values.
func (s *Span) Add(values ...float64) {
	for _, v := range values {
		if number.IsFinite(v) {
			s.Min, s.Max = min(s.Min, v), max(s.Max, v)
		}
	}
}

// IsEmpty reports whether the span holds no value.
func (s Span) IsEmpty() bool { return s.Min > s.Max }

// Length is the distance between the ends.
func (s Span) Length() float64 { return s.Max - s.Min }

// At is the value that lies a share of the way from Min to Max.
func (s Span) At(share float64) float64 { return s.Min + share*s.Length() }

// Share is the inverse of At.
func (s Span) Share(v float64) float64 { return (v - s.Min) / s.Length() }

// Holds reports whether v lies strictly between the ends.
func (s Span) Holds(v float64) bool { return v > s.Min && v < s.Max }

// Clamp is the span's nearest value to v.
func (s Span) Clamp(v float64) float64 { return min(max(v, s.Min), s.Max) }

// Padded moves each end outwards by a margin.
func (s Span) Padded(margin float64) Span { return Span{s.Min - margin, s.Max + margin} }

// Resized has the same middle, and the given length.
func (s Span) Resized(length float64) Span { return Span{s.At(0.5) - length/2, s.At(0.5) + length/2} }

func (s Span) overlaps(other Span) bool { return s.Min < other.Max && s.Max > other.Min }
