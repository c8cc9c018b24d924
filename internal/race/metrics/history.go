package metrics

import (
	"math"
	"slices"

	"sgdtui/internal/kernel/number"
)

// MaxRows is the most rows that a run keeps, its present one included.
const MaxRows = 10_000

// History is rows, stored by column. Rows are only ever appended, so a copy of a History stays
// as it was while the original grows.
type History [NumColumns][]float64

// Len is the number of rows.
func (h *History) Len() int { return len(h[Iteration]) }

// Row gathers row i.
func (h *History) Row(i int) (row Row) {
	for c := range row {
		row[c] = h[c][i]
	}
	return row
}

// Append adds a row.
func (h *History) Append(row *Row) {
	for c := range h {
		if rows := len(h[c]) + 1; h.isBlank(c) && number.IsAbsent(row[c]) && rows <= len(blanks) {
			h[c] = blanks[:rows:rows]
		} else {
			h[c] = append(h[c], row[c])
		}
	}
}

// blanks is the storage of every logged column that nothing has filled.
var blanks = slices.Repeat([]float64{number.Absent()}, MaxRows)

func (h *History) isBlank(c int) bool {
	return Column(c).IsLogged() && (len(h[c]) == 0 || &h[c][0] == &blanks[0])
}

// Detached returns a copy that can grow without touching the original.
func (h History) Detached() History {
	for c := range h {
		h[c] = slices.Clip(h[c])
	}
	return h
}

// Storage identifies the memory behind the rows, which copies share, and gives its size.
func (h *History) Storage() (id *float64, bytes int64) {
	if h.Len() == 0 {
		return nil, 0
	}
	for c := range h {
		if !h.isBlank(c) {
			bytes += int64(8 * cap(h[c]))
		}
	}
	return &h[Iteration][0], bytes
}

// spiky are the columns whose extremes thinning keeps.
var spiky = []Column{Objective, ValLoss, GradNorm, GradVariance, StepSize}

// Thinned makes room in a history that may hold so many rows. It keeps the newest quarter of the rows whole.
// The older ones are cut into stretches of equal length on a log scale and on a linear one, whichever is
// shorter, and each stretch keeps its first row and its extremes. Rows with an event stay for as long as they
// fit.
func (h *History) Thinned(most int, hasEvent func(iteration int64) bool) History {
	stretches := float64(most / 64) // of each kind; with up to 11 rows each they fill about a third
	old, iterations := h.Len()*3/4, h[Iteration]
	width, ratio := iterations[old]/stretches, math.Pow(iterations[old], 1.0/stretches)
	keep := make([]bool, h.Len())
	for from, to := 0, 0; from < old; from = to {
		end := min(iterations[from]+width, iterations[from]*ratio)
		for to = from + 1; to < old && iterations[to] < end; {
			to++
		}
		keep[from] = true
		for _, c := range spiky {
			low, high := extremes(h[c][from:to])
			keep[from+low], keep[from+high] = true, true
		}
	}
	events := 0
	for i := old - 1; i >= 0 && events < most/4; i-- {
		if hasEvent(int64(iterations[i])) {
			keep[i] = true
			events++
		}
	}
	var thin History
	for c := range thin {
		if h.isBlank(c) {
			thin[c] = slices.Clip(blanks[:thin.Len()])
			continue
		}
		thin[c] = make([]float64, 0, most)
		for i, value := range h[c] {
			if keep[i] || i >= old {
				thin[c] = append(thin[c], value)
			}
		}
	}
	return thin
}

// extremes finds the lowest and highest values. NaN counts as highest.
func extremes(values []float64) (low, high int) {
	for i, v := range values {
		if v < values[low] {
			low = i
		}
		if v > values[high] || math.IsNaN(v) && !math.IsNaN(values[high]) {
			high = i
		}
	}
	return low, high
}
