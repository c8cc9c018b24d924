package metrics

import (
	"math"
	"slices"

	"sgdtui/internal/kernel/number"
)

// Curve is recorded rows and, after them, the latest measurement.
type Curve struct {
	Rows History
	Now  Row
}

// Summary is a lane's curves over its seeds, column by column. With one seed all four are that
// seed's. A seed counts as infinitely bad while it is diverged.
type Summary struct {
	Median, Mean Curve
	Low, High    Curve // the quartiles
}

func (s *Summary) curves() [4]*Curve { return [4]*Curve{&s.Median, &s.Mean, &s.Low, &s.High} }

// Summarize combines one or more finished runs of a lane, as a Frame does.
func Summarize(runs []Curve) Summary {
	tracks := make([]Track, len(runs))
	for i := range runs {
		tracks[i] = Track{&runs[i].Rows, &runs[i].Now, runs[i].Now[Iteration], true}
	}
	return new(Summarizer).Update(tracks, 0)
}

// Track is one run as a summary sees it.
type Track struct {
	Rows      *History
	Now       *Row
	Iteration float64 // where it stands, which may be past Now
	Stopped   bool
}

// Summarizer extends a Summary as its runs grow.
type Summarizer struct {
	summary Summary
	cursors []int // for each run, its last row at or before the summary's last iteration
	thinned int   // how often the runs had been thinned when the summary began
	values  []float64
	rows    []Row
	ended   []bool // for each of rows, whether its run stopped before the iteration in hand
}

// Update takes in the runs' new rows. It starts over if they have been thinned again since the last call.
func (s *Summarizer) Update(runs []Track, thinned int) Summary {
	if len(runs) == 1 {
		only := Curve{*runs[0].Rows, *runs[0].Now}
		return Summary{only, only, only, only}
	}
	// The rows are those of the run that went furthest, as far as every live run has come.
	lead, common := runs[0], math.Inf(1)
	for _, r := range runs {
		if r.Iteration > lead.Iteration {
			lead = r
		}
		if !r.Stopped {
			common = min(common, r.Iteration)
		}
	}
	if s.cursors == nil || thinned != s.thinned {
		*s = Summarizer{
			cursors: make([]int, len(runs)), thinned: thinned,
			rows: make([]Row, len(runs)), ended: make([]bool, len(runs)),
		}
	}
	iterations, from := lead.Rows[Iteration], 0
	if done := s.summary.Median.Rows[Iteration]; len(done) > 0 {
		from, _ = slices.BinarySearch(iterations, done[len(done)-1]+1)
	}
	for _, iteration := range iterations[from:] {
		if iteration >= common {
			break
		}
		for i, r := range runs {
			s.rows[i], s.ended[i] = r.rowAt(iteration, &s.cursors[i]), r.Stopped && r.Iteration < iteration
		}
		combined := s.combine(iteration)
		for i, curve := range s.summary.curves() {
			curve.Rows.Append(&combined[i])
		}
	}
	for i, r := range runs {
		s.rows[i], s.ended[i] = *r.Now, r.Stopped && r.Iteration < lead.Now[Iteration]
	}
	combined := s.combine(lead.Now[Iteration])
	for i, curve := range s.summary.curves() {
		curve.Now = combined[i]
	}
	return s.summary
}

// rowAt is the run's last row at or before an iteration. cursor remembers the place.
func (r Track) rowAt(iteration float64, cursor *int) Row {
	iterations := r.Rows[Iteration]
	if len(iterations) == 0 || r.Stopped && r.Now[Iteration] <= iteration {
		return *r.Now
	}
	for *cursor+1 < len(iterations) && iterations[*cursor+1] <= iteration {
		*cursor++
	}
	return r.Rows.Row(*cursor)
}

// combine gives the median, mean and quartiles of s.rows.
func (s *Summarizer) combine(iteration float64) (combined [4]Row) {
	for c := range NumColumns {
		s.values = s.values[:0]
		total := 0.0
		for i := range s.rows {
			if v, counts := ranked(&s.rows[i], c, s.ended[i]); counts {
				s.values = append(s.values, v)
				total += v
			}
		}
		median, mean, low, high := number.Absent(), number.Absent(), number.Absent(), number.Absent()
		if len(s.values) > 0 {
			slices.Sort(s.values)
			median, mean = number.Quantile(s.values, 0.5), total/float64(len(s.values))
			low, high = number.Quantile(s.values, 0.25), number.Quantile(s.values, 0.75)
		}
		combined[0][c], combined[1][c], combined[2][c], combined[3][c] = median, mean, low, high
	}
	for i := range combined {
		combined[i][Iteration] = iteration
	}
	return combined
}

// ranked is the value by which a row counts among the seeds.
func ranked(row *Row, c Column, ended bool) (value float64, counts bool) {
	value = row[c]
	gone := row[Diverged] == 1
	switch {
	case number.IsAbsent(value):
		return 0, false
	case c <= BatchSize: // where a run stands says nothing once it has stopped
		return value, !ended
	case c >= Nonzeros:
		return value, !ended || !gone
	case gone && (c == TrainAccuracy || c == ValAccuracy):
		return 0, true
	case gone || math.IsNaN(value):
		return math.Inf(1), true
	}
	return value, true
}
