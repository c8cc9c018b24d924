package solvers

import (
	"context"
	"math"
	"slices"
	"sync"

	"sgdtui/internal/kernel"
	"sgdtui/internal/kernel/parallel"
)

// Measurement describes a run at its reported weights.
type Measurement struct {
	Objective float64 // P(w), penalties included
	Loss      float64 // mean loss
	Accuracy  float64 // share of right answers
	GradNorm  float64 // ‖w − prox₁(w − ∇F(w))‖
	// Variance is E‖G − EG‖² for the method's next gradient estimate G, over a batch drawn with
	// replacement. Bias is ‖EG − ∇F‖ for a biased method, and NaN for the others.
	Variance, Bias float64
	Nonzeros       int
}

// estimator describes a method's next gradient estimate, by the vectors uᵢ whose batch mean is
// its random part. The zero value is SGD's: uᵢ = ∇ℓᵢ at the reported weights.
type estimator struct {
	at       []float64       // where ∇ℓᵢ is taken, if not at the reported weights
	subtract func(Gradients) // turns ∇ℓᵢ into uᵢ
	exact    bool            // every uᵢ is 0
	spread   func(moments) (variance, bias float64)
}

// estimating is a rule whose estimate is not SGD's. It may keep a vector in spare.
type estimating interface {
	estimator(s *Solver, spare []float64) estimator
}

type moments struct {
	meanSquare      float64 // mean of ‖uᵢ‖²
	squaredMean     float64 // ‖mean of uᵢ‖²
	squaredGradient float64 // ‖∇F‖²
}

// Meter measures runs on one problem, without changing them. It is safe for concurrent use, and
// its results do not depend on the number of cores.
type Meter struct {
	shape   Shape
	shards  [][]int32 // the rows, cut by size alone into parts that are summed in order
	rows    float64
	tallies sync.Pool
}

// tally is one shard's totals and workspace.
type tally struct {
	grads           Gradients
	score           Score
	squares         float64
	gradient, noise []float64 // Σ∇ℓᵢ and Σuᵢ
	w, spare        []float64
}

// NewMeter returns a meter that reads the given rows, or all of them if rows is nil.
func NewMeter(p Problem, rows []int32) *Meter {
	m := &Meter{shape: p.Shape()}
	if rows == nil {
		rows = sequence(m.shape.Samples)
	}
	// A shard must be worth a goroutine, and dwarf the cost of adding up its vectors.
	shards := min(max(len(rows)*m.shape.RowCost/(2e6+16*m.shape.Dim), 1), 8)
	m.shards, m.rows = slices.Collect(slices.Chunk(rows, (len(rows)+shards-1)/shards)), float64(len(rows))
	m.tallies.New = func() any {
		return &tally{grads: p.NewGradients(), gradient: make([]float64, m.shape.Dim), noise: make([]float64, m.shape.Dim)}
	}
	return m
}

// Measure takes one pass over the rows. It fails only if ctx ends.
func (m *Meter) Measure(ctx context.Context, s *Solver) (Measurement, error) {
	total := m.tallies.Get().(*tally)
	defer m.tallies.Put(total)
	total.w = s.Weights(total.w)
	w := total.w

	var e estimator
	if r, ok := s.rule.(estimating); ok {
		total.spare = slices.Grow(total.spare[:0], len(w))[:len(w)]
		e = r.estimator(s, total.spare)
	}
	batch := s.BatchSize()
	e.exact = e.exact || batch == m.shape.Samples
	if err := m.sum(ctx, total, w, e); err != nil {
		return Measurement{}, err
	}

	result := Measurement{Loss: total.score.Loss / m.rows, Accuracy: float64(total.score.Correct) / m.rows, Bias: math.NaN()}
	result.Objective = result.Loss + ridge(w, &m.shape) + s.penalty.Value(w, &m.shape)
	for _, v := range w {
		if v != 0 {
			result.Nonzeros++
		}
	}

	var seen moments
	if !e.exact {
		mean := total.noise
		if e.isPlain() {
			mean = total.gradient
		}
		seen.meanSquare, seen.squaredMean = total.squares/m.rows, kernel.Dot(mean, mean)/(m.rows*m.rows)
	}
	kernel.Combine(total.gradient, 1/m.rows, total.gradient, m.shape.L2, w)
	seen.squaredGradient = kernel.Dot(total.gradient, total.gradient)
	result.GradNorm = s.penalty.mappingNorm(w, total.gradient, 1, &m.shape)
	result.Variance = (seen.meanSquare - seen.squaredMean) / float64(batch)
	if e.spread != nil {
		result.Variance, result.Bias = e.spread(seen)
	}
	result.Variance = max(result.Variance, 0) // rounding can take a true 0 just below
	return result, nil
}

func (e estimator) isPlain() bool { return e.at == nil && e.subtract == nil }

// Gradient returns F(w), and sets dst to ∇F(w).
func (m *Meter) Gradient(ctx context.Context, dst, w []float64) (float64, error) {
	total := m.tallies.Get().(*tally)
	defer m.tallies.Put(total)
	if err := m.sum(ctx, total, w, estimator{exact: true}); err != nil {
		return 0, err
	}
	kernel.Combine(dst, 1/m.rows, total.gradient, m.shape.L2, w)
	return total.score.Loss/m.rows + ridge(w, &m.shape), nil
}

func (m *Meter) sum(ctx context.Context, total *tally, w []float64, e estimator) error {
	if len(m.shards) == 1 {
		return total.count(ctx, m.shards[0], m.shape.Block, w, e)
	}
	parts := []*tally{total}
	for range m.shards[1:] {
		parts = append(parts, m.tallies.Get().(*tally))
	}
	err := parallel.Each(len(parts), func(i int) error { return parts[i].count(ctx, m.shards[i], m.shape.Block, w, e) })
	for _, part := range parts[1:] {
		total.score.Loss += part.score.Loss
		total.score.Correct += part.score.Correct
		total.squares += part.squares
		kernel.AddScaled(total.gradient, 1, part.gradient)
		kernel.AddScaled(total.noise, 1, part.noise)
		m.tallies.Put(part)
	}
	return err
}

func (t *tally) count(ctx context.Context, rows []int32, blockRows int, w []float64, e estimator) error {
	t.score, t.squares = Score{}, 0
	clear(t.gradient)
	clear(t.noise)
	for block := range slices.Chunk(rows, blockRows) {
		if err := ctx.Err(); err != nil {
			return err
		}
		t.grads.Eval(Plain(w), block)
		score := t.grads.Score()
		t.score.Loss += score.Loss
		t.score.Correct += score.Correct
		t.grads.AddTo(Plain(t.gradient), 1)
		if e.exact {
			continue
		}
		if e.at != nil {
			t.grads.Eval(Plain(e.at), block)
		}
		if e.subtract != nil {
			e.subtract(t.grads)
		}
		if !e.isPlain() {
			t.grads.AddTo(Plain(t.noise), 1)
		}
		t.squares += t.grads.SumSquares()
	}
	return nil
}

// ridge is the l2 term of F. It is 0 without l2, even where ‖w‖² overflows.
func ridge(w []float64, shape *Shape) float64 {
	if shape.L2 == 0 {
		return 0
	}
	return shape.L2 / 2 * kernel.Dot(w, w)
}
