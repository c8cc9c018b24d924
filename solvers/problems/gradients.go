package problems

import (
	"errors"
	"math"
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/internal/script"
	"sgdtui/solvers/objective"
)

// fileGradients implements [objective.Gradients]. It keeps the record of how the losses were computed,
// and derives from that only what is asked for.
type fileGradients struct {
	p           *Problem
	rows        []int32
	terms       []*term  // that of Eval, and then perhaps that of SubtractAt
	room        [2]*term // for the terms, used again
	fault       error
	atLimit     bool      // so that trying the file again would be slow
	oneGradient []float64 // scratch
}

// term is the rows' losses at one point, each with a weight.
type term struct {
	p          *Problem
	evaluation *script.Evaluation
	rows       []int32
	losses     []float64
	weights    []float64 // empty for ones
	failed     bool
	slope      []float64 // of a function with no data, once it has been derived
}

// NewGradients implements [objective.Problem].
func (p *Problem) NewGradients() objective.Gradients { return &fileGradients{p: p} }

// evaluate adds a term at w.
func (g *fileGradients) evaluate(w []float64) *term {
	at := len(g.terms)
	if g.room[at] == nil {
		g.room[at] = &term{p: g.p, evaluation: g.p.newEvaluation()}
	}
	t := g.room[at]
	g.terms, t.rows, t.weights, t.slope = g.room[:at+1], g.rows, t.weights[:0], t.slope[:0]
	t.losses = slices.Grow(t.losses[:0], len(g.rows))[:len(g.rows)]
	err := g.fault
	if !g.atLimit {
		err = t.evaluate(w)
	}
	t.failed = err != nil
	if t.failed {
		fault, _ := errors.AsType[*script.Error](err)
		g.fault, g.atLimit = err, fault.AtLimit()
		fillNaN(t.losses)
	}
	return t
}

func fillNaN(x []float64) {
	for i := range x {
		x[i] = math.NaN()
	}
}

// fillNaNOn makes a derivative NaN if it has failed.
func fillNaNOn(err error, x []float64) {
	if err != nil {
		fillNaN(x)
	}
}

func (t *term) evaluate(w []float64) error {
	losses, err := t.evaluation.At(w, t.rows)
	if err != nil || t.p.set != nil {
		copy(t.losses, losses)
		return err
	}
	for i, row := range t.rows {
		t.losses[i] = losses[0]
		if t.p.noise != nil {
			t.losses[i] += kernel.Dot(t.p.noiseOf(row), w)
		}
	}
	return nil
}

func (p *Problem) noiseOf(row int32) []float64 {
	return p.noise[int(row)*p.shape.Dim:][:p.shape.Dim]
}

func (t *term) weight(i int) float64 {
	if len(t.weights) == 0 {
		return 1
	}
	return t.weights[i]
}

// addSum adds s times the weighted sum of the rows' gradients to dst.
func (t *term) addSum(dst []float64, s float64) {
	switch {
	case t.failed:
		fillNaN(dst)
	case t.p.set != nil:
		fillNaNOn(t.evaluation.AddGradient(dst, s, t.weights), dst)
	default:
		total := 0.0
		for i, row := range t.rows {
			total += t.weight(i)
			if t.p.noise != nil {
				kernel.AddScaled(dst, s*t.weight(i), t.p.noiseOf(row))
			}
		}
		t.addSlope(dst, s*total)
	}
}

// addRow adds the i-th row's weighted gradient to dst.
func (t *term) addRow(dst []float64, i int) {
	switch {
	case t.failed:
		fillNaN(dst)
	case t.p.set != nil:
		fillNaNOn(t.evaluation.AddRowGradient(dst, t.weight(i), i), dst)
	default:
		t.addSlope(dst, t.weight(i))
		if t.p.noise != nil {
			kernel.AddScaled(dst, t.weight(i), t.p.noiseOf(t.rows[i]))
		}
	}
}

func (t *term) addSlope(dst []float64, s float64) {
	if len(t.slope) == 0 {
		t.slope = append(t.slope, make([]float64, len(dst))...)
		fillNaNOn(t.evaluation.AddGradient(t.slope, 1, nil), t.slope)
	}
	kernel.AddScaled(dst, s, t.slope)
}

func (g *fileGradients) Eval(w objective.Vector, rows []int32) bool {
	g.rows, g.terms = append(g.rows[:0], rows...), nil
	t := g.evaluate(w.Values)
	finite := math.Abs(kernel.Sum(t.losses)) < objective.Overflow*objective.Overflow
	if !finite && !t.failed {
		g.fault = nil
	}
	return finite
}

func (g *fileGradients) Fault() error { return g.fault }

func (g *fileGradients) Score() objective.Score {
	return objective.Score{Loss: kernel.Sum(g.terms[0].losses)}
}

func (g *fileGradients) Losses(dst []float64) { copy(dst, g.terms[0].losses) }

func (g *fileGradients) SubtractAt(w objective.Vector) {
	t := g.evaluate(w.Values)
	for range g.rows {
		t.weights = append(t.weights, -1)
	}
}

func (g *fileGradients) Weigh(weights []float64) {
	for _, t := range g.terms {
		if len(t.weights) == 0 {
			t.weights = append(t.weights, weights...)
		} else {
			kernel.Multiply(t.weights, t.weights, weights)
		}
	}
}

func (g *fileGradients) AddTo(dst objective.Vector, s float64) {
	if len(g.terms) == 1 {
		g.terms[0].addSum(dst.Values, s)
		return
	}
	// The difference comes first, so that equal points cancel exactly.
	difference := g.zeros()
	for _, t := range g.terms {
		t.addSum(difference, 1)
	}
	kernel.AddScaled(dst.Values, s, difference)
}

func (g *fileGradients) AddRow(dst []float64, i int) {
	for _, t := range g.terms {
		t.addRow(dst, i)
	}
}

func (g *fileGradients) SumSquares() (total float64) {
	for i := range g.rows {
		u := g.zeros()
		g.AddRow(u, i)
		total += kernel.Dot(u, u)
	}
	return total
}

func (g *fileGradients) zeros() []float64 {
	g.oneGradient = append(g.oneGradient[:0], make([]float64, g.p.shape.Dim)...)
	return g.oneGradient
}

func (g *fileGradients) Prefetch([]int32) {}

// fileCurvature implements [objective.Curvature] and [objective.WeightedCurvature].
type fileCurvature struct {
	p          *Problem
	evaluation *script.Evaluation
	w, weights []float64
	batch      objective.Batch
}

// NewCurvature implements [objective.Curved].
func (p *Problem) NewCurvature() objective.Curvature {
	return &fileCurvature{p: p, evaluation: p.newEvaluation()}
}

func (c *fileCurvature) At(w []float64, rows []int32) { c.AtBatch(w, objective.Batch{Rows: rows}) }

func (c *fileCurvature) AtBatch(w []float64, batch objective.Batch) { c.w, c.batch = w, batch }

func (c *fileCurvature) Times(dst, v []float64) {
	clear(dst)
	for rows := range slices.Chunk(c.batch.Rows, c.p.shape.Block) {
		share := 1 / float64(len(c.batch.Rows))
		c.weights = c.weights[:0]
		if c.batch.Weights != nil {
			c.weights = objective.Batch{Rows: rows, Weights: c.batch.Weights}.AppendWeights(c.weights)
		}
		switch {
		case c.p.set != nil:
		case len(c.weights) == 0: // a function's rows all have its one Hessian
			share *= float64(len(rows))
		default:
			c.weights = append(c.weights[:0], kernel.Sum(c.weights))
		}
		_, err := c.evaluation.At(c.w, rows)
		if err == nil {
			err = c.evaluation.AddHessianTimes(dst, share, c.weights, v)
		}
		if err != nil {
			fillNaN(dst)
			return
		}
	}
}
