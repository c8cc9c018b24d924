package update

import (
	"slices"

	"sgdtui/solvers/objective"
)

// Memory is an earlier gradient tᵢ of every sample. They are kept in a table, or worked out again
// at an anchor.
type Memory struct {
	Mean   []float64
	Table  objective.Table // nil if there is only an anchor
	Anchor []float64       // nil for a table that is renewed as rows are drawn

	distinct []int32
	repeats  []float64
	place    []int32 // for each sample, 1 + its place in distinct; 0 between calls
}

// Subtract takes tᵢ from each of the gradients.
func (m *Memory) Subtract(g objective.Gradients) {
	if m.Table != nil {
		m.Table.Subtract(g)
	} else {
		g.SubtractAt(objective.Plain(m.Anchor))
	}
}

// Renew stores the gradients, of distinct rows, and leaves in g the new less the old.
func (m *Memory) Renew(g objective.Gradients, samples int) {
	m.Table.Exchange(g)
	g.AddTo(objective.Plain(m.Mean), 1/float64(samples))
}

// WithoutRepeats returns each row of the batch once, and how often it was drawn; nil if all were
// drawn once. Both are valid until the next call.
func (m *Memory) WithoutRepeats(batch []int32, samples int) (rows []int32, repeats []float64) {
	if len(batch) == 1 {
		return batch, nil
	}
	if m.place == nil {
		m.place = make([]int32, samples)
	}
	m.distinct, m.repeats = m.distinct[:0], m.repeats[:0]
	for _, row := range batch {
		if place := m.place[row]; place > 0 {
			m.repeats[place-1]++
			continue
		}
		m.distinct, m.repeats = append(m.distinct, row), append(m.repeats, 1)
		m.place[row] = int32(len(m.distinct))
	}
	for _, row := range m.distinct {
		m.place[row] = 0
	}
	if len(m.distinct) == len(batch) {
		return batch, nil
	}
	return m.distinct, m.repeats
}

// Shares appends to dst what each row of a batch counts for: its weight, times its repeats unless
// those are nil.
func Shares(dst []float64, batch objective.Batch, repeats []float64) []float64 {
	for i, row := range batch.Rows {
		share := 1.0
		if batch.Weights != nil {
			share = batch.Weights[row]
		}
		if repeats != nil {
			share *= repeats[i]
		}
		dst = append(dst, share)
	}
	return dst
}

// Clone returns a memory of its own with the same gradients.
func (m *Memory) Clone() *Memory {
	c := &Memory{Mean: slices.Clone(m.Mean), Anchor: slices.Clone(m.Anchor)}
	if m.Table != nil {
		c.Table = m.Table.Clone()
	}
	return c
}
