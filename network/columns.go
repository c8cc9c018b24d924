package network

import (
	"math"
	"slices"

	"sgdtui/data"
	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// columns implements [objective.Columns]: it keeps a linear model's outputs for every sample.
type columns struct {
	p       *Problem
	outputs []float64 // samples × units

	delta, z, targets []float64 // scratch
	ones              []float64 // the column of the bias
}

// NewColumns lets coordinate descent read a linear model one feature at a time. It is nil for a network.
// It implements [objective.Columnar].
func (p *Problem) NewColumns(w []float64) objective.Columns {
	if len(p.layers) > 1 {
		return nil
	}
	if w == nil {
		return &columns{p: p, outputs: make([]float64, p.set.Rows()*p.shape.Width)}
	}
	return &columns{p: p, outputs: p.Outputs(w, p.allRows())}
}

// column returns the input that coordinate j multiplies. rows is nil if every sample has a value.
func (c *columns) column(j int) (rows []int32, values []float64) {
	feature := j / c.p.shape.Width
	if feature == c.p.shape.Features {
		if c.ones == nil {
			c.ones = slices.Repeat([]float64{1}, c.p.set.Rows())
		}
		return nil, c.ones
	}
	transposed := c.p.columns()
	if transposed.Sparse != nil {
		return transposed.Sparse.Row(feature)
	}
	return nil, transposed.Row(feature)
}

func (c *columns) Partial(j int) (float64, bool) {
	rows, values := c.column(j)
	if len(values) == 0 {
		return 0, true
	}
	units, z, targets := c.p.shape.Width, c.outputs, c.p.set.Targets
	if rows != nil {
		c.z, c.targets = resized(c.z, len(rows)*units), resized(c.targets, len(rows))
		kernel.GatherRows(c.z, z, rows, units)
		kernel.GatherRows(c.targets, targets, rows, 1)
		z, targets = c.z, c.targets
	}
	c.delta = resized(c.delta, len(z))
	c.p.loss.Slope(c.delta, z, targets)
	for i := 0; units > 1 && i < len(values); i++ {
		c.delta[i] = c.delta[i*units+j%units]
	}
	return kernel.Dot(values, c.delta[:len(values)]) / float64(c.p.set.Rows()), bounded(z, objective.Overflow)
}

func (c *columns) Smoothness(j int) (float64, bool) {
	_, values := c.column(j)
	_, most := c.p.loss.CurvatureRange()
	if math.IsInf(most, 1) {
		return 0, false
	}
	return most * kernel.Dot(values, values) / float64(c.p.set.Rows()), true
}

func (c *columns) Move(j int, by float64) {
	rows, values := c.column(j)
	units := c.p.shape.Width
	outputs := c.outputs[j%units:]
	switch {
	case rows != nil:
		for i, row := range rows {
			outputs[int(row)*units] += by * values[i]
		}
	case units == 1:
		kernel.AddScaled(outputs, by, values)
	default:
		for i, value := range values {
			outputs[i*units] += by * value
		}
	}
}

func (c *columns) Clone() objective.Columns {
	return &columns{p: c.p, outputs: slices.Clone(c.outputs)}
}

// transpose returns the features of a set with rows and columns swapped, and no targets.
func transpose(set *data.Set) *data.Set {
	n := set.Rows()
	if set.Sparse == nil {
		dense := make([]float64, len(set.Dense))
		for i := range n {
			for j, x := range set.Row(i) {
				dense[j*n+i] = x
			}
		}
		return &data.Set{Features: n, Dense: dense}
	}
	t := &data.Sparse{Start: make([]int, set.Features+1)}
	t.Index, t.Value = make([]int32, set.Stored()), make([]float64, set.Stored())
	for _, j := range set.Sparse.Index[set.Sparse.Start[0]:set.Sparse.Start[n]] {
		t.Start[j+1]++
	}
	for j := range set.Features {
		t.Start[j+1] += t.Start[j]
	}
	next := slices.Clone(t.Start)
	for i := range n {
		index, value := set.Sparse.Row(i)
		for p, j := range index {
			t.Index[next[j]], t.Value[next[j]] = int32(i), value[p]
			next[j]++
		}
	}
	return &data.Set{Features: n, Sparse: t}
}
