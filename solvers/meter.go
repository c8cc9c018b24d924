package solvers

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"sgdtui/internal/kernel"
	"sgdtui/internal/kernel/parallel"
	"sgdtui/internal/sample"
	"sgdtui/solvers/objective"

	"sgdtui/solvers/internal/explicit"
)

// Measurement describes a run at its reported weights.
type Measurement struct {
	Objective float64 // P(w), penalties included
	Loss      float64 // mean loss
	Accuracy  float64 // share of right answers
	GradNorm  float64 // ‖w − prox₁(w − ∇F(w))‖
	// Variance is E‖G − EG‖² for the method's next gradient estimate G, over a batch drawn with
	// replacement. Bias is ‖EG − ∇F‖ for a biased method, and NaN for the others.
	Variance, Bias  float64
	HasVariance     bool // the method has said what G is; if not, Variance is NaN
	VarianceSampled bool // it comes from a few batches, and is not exact
	Nonzeros        int
}

// Meter measures runs on one problem, without changing them. It is safe for concurrent use, and
// its results do not depend on the number of cores.
type Meter struct {
	problem   Problem
	shape     Shape
	shards    [][]int32 // the rows, cut by size alone into parts that are summed in order
	rows      float64
	totals    sync.Pool // of *shardTotals
	gradients sync.Pool // of *shardGradients, which are large, and so held only by the shards at work
}

type shardTotals struct {
	score           objective.Score
	squares         float64
	gradient, noise []float64 // Σ∇ℓᵢ and Σuᵢ
	w, roots        []float64
}

type shardGradients struct{ grads, tabular objective.Gradients }

// A shard must be worth a goroutine, and dwarf the cost of adding up its vectors. Work is in multiply-adds.
const (
	leastShardWork     = 2e6
	shardWorkPerWeight = 16
	mostShards         = 8
)

// NewMeter returns a meter that reads the given rows, or all of them if rows is nil.
func NewMeter(p Problem, rows []int32) *Meter {
	m := &Meter{problem: p, shape: p.Shape()}
	if rows == nil {
		rows = sample.Sequence(m.shape.Samples)
	}
	shards := min(max(len(rows)*m.shape.RowCost/(leastShardWork+shardWorkPerWeight*m.shape.Dim), 1), mostShards)
	m.shards, m.rows = slices.Collect(slices.Chunk(rows, (len(rows)+shards-1)/shards)), float64(len(rows))
	m.gradients.New = func() any { return &shardGradients{p.NewGradients(), explicit.NewTabular(p)} }
	m.totals.New = func() any {
		return &shardTotals{gradient: make([]float64, m.shape.Dim), noise: make([]float64, m.shape.Dim)}
	}
	return m
}

// Measure takes one pass over the rows. It fails only if ctx ends.
func (m *Meter) Measure(ctx context.Context, s *Solver) (Measurement, error) {
	total := m.totals.Get().(*shardTotals)
	defer m.totals.Put(total)
	total.w = s.Weights(total.w)
	w, penalty := total.w, s.it.penalty

	e, estimates := s.nextEstimate(ctx)
	if !estimates || e.Batch >= m.shape.Samples {
		e.Batch = 0
	}
	e.By = cmp.Or(e.By, s.it.stream.By())
	result := Measurement{Variance: math.NaN(), Bias: math.NaN(), HasVariance: estimates}
	if err := m.sum(ctx, total, w, &e); err != nil {
		return Measurement{}, err
	}

	result.Loss, result.Accuracy = total.score.Loss/m.rows, float64(total.score.Correct)/m.rows
	result.Objective = result.Loss + m.shape.Ridge(w) + penalty.Value(w, &m.shape)
	for _, v := range w {
		if v != 0 {
			result.Nonzeros++
		}
	}

	var seen Moments
	if e.Batch > 0 {
		sum := total.noise
		if e.isPlain() {
			sum = total.gradient
		}
		seen.MeanSquare, seen.SquaredMean = total.squares/m.rows, kernel.Dot(sum, sum)/(m.rows*m.rows)
	}
	m.meanGradient(total.gradient, total, w)
	seen.SquaredGradient = kernel.Dot(total.gradient, total.gradient)
	result.GradNorm = penalty.MappingNorm(w, total.gradient, 1, &m.shape)
	if result.HasVariance {
		result.Variance, result.Bias = e.spread(seen)
		result.VarianceSampled = e.Sampled
	}
	return result, nil
}

func (m *Meter) meanGradient(dst []float64, total *shardTotals, w []float64) {
	kernel.ScaleTo(dst, 1/m.rows, total.gradient)
	m.shape.AddRidgeGradient(dst, w)
}

// Gradient returns F(w), and sets dst to ∇F(w).
func (m *Meter) Gradient(ctx context.Context, dst, w []float64) (float64, error) {
	total := m.totals.Get().(*shardTotals)
	defer m.totals.Put(total)
	if err := m.sum(ctx, total, w, &Estimate{}); err != nil {
		return 0, err
	}
	m.meanGradient(dst, total, w)
	return total.score.Loss/m.rows + m.shape.Ridge(w), nil
}

// Value returns F(w).
func (m *Meter) Value(ctx context.Context, w []float64) (float64, error) {
	scorer, ok := m.problem.(objective.Scorer)
	if !ok {
		return m.Gradient(ctx, make([]float64, len(w)), w)
	}
	total := 0.0
	for _, rows := range m.shards {
		total += scorer.Score(w, rows).Loss
	}
	return total/m.rows + m.shape.Ridge(w), ctx.Err()
}

// Objective returns P(w) at a run's reported weights, which costs less than a whole measurement.
func (m *Meter) Objective(ctx context.Context, s *Solver) (float64, error) {
	w := s.Weights(nil)
	value, err := m.Value(ctx, w)
	return value + s.it.penalty.Value(w, &m.shape), err
}

func (m *Meter) sum(ctx context.Context, total *shardTotals, w []float64, e *Estimate) error {
	if len(m.shards) == 1 {
		return m.count(ctx, total, m.shards[0], w, e)
	}
	parts := []*shardTotals{total}
	for range m.shards[1:] {
		parts = append(parts, m.totals.Get().(*shardTotals))
	}
	err := parallel.Each(len(parts), func(i int) error { return m.count(ctx, parts[i], m.shards[i], w, e) })
	for _, part := range parts[1:] {
		total.score.Add(part.score)
		total.squares += part.squares
		kernel.AddScaled(total.gradient, 1, part.gradient)
		if !e.isPlain() {
			kernel.AddScaled(total.noise, 1, part.noise)
		}
		m.totals.Put(part)
	}
	return err
}

func (m *Meter) count(ctx context.Context, t *shardTotals, rows []int32, w []float64, e *Estimate) error {
	room := m.gradients.Get().(*shardGradients)
	defer m.gradients.Put(room)
	t.score, t.squares = objective.Score{}, 0
	clear(t.gradient)
	g := room.grads
	if !e.isPlain() {
		clear(t.noise)
	}
	if e.Table != nil && e.Table.memory.Table != nil {
		g = room.tabular
	}
	for block := range slices.Chunk(rows, m.shape.Block) {
		if err := ctx.Err(); err != nil {
			return err
		}
		g.Eval(objective.Plain(w), block)
		t.score.Add(g.Score())
		g.AddTo(objective.Plain(t.gradient), 1)
		if e.Batch == 0 {
			continue
		}
		if !e.isPlain() {
			e.evaluate(g, block)
			g.AddTo(objective.Plain(t.noise), 1)
		}
		t.squares += t.sumSquares(g, Batch{Rows: block, Weights: e.By.Weights()})
	}
	return nil
}

// sumSquares is the weighted sum of ‖uᵢ‖² over a block. It changes the uᵢ.
func (t *shardTotals) sumSquares(g objective.Gradients, block Batch) float64 {
	if block.Weights != nil {
		t.roots = block.AppendWeights(t.roots[:0])
		for i, weight := range t.roots {
			t.roots[i] = math.Sqrt(weight)
		}
		g.Weigh(t.roots)
	}
	return g.SumSquares()
}
