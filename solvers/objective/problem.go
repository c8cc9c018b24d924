// Package objective is what the methods minimise:
//
//	P(w) = F(w) + g(w),  F(w) = (1/n) Σ ℓᵢ(w) + (l2/2)‖w‖².
//
// They see the losses ℓᵢ only through [Problem], and g through [Penalty]. Both g and l2 leave the
// biases out unless [Shape] says otherwise.
package objective

// Problem is the smooth part F of an objective. Its methods are safe for concurrent use.
type Problem interface {
	Shape() Shape
	// NewGradients returns a workspace for one goroutine.
	NewGradients() Gradients
}

// Vector is a parameter vector whose head is stored divided by Scale, so that sparse problems can
// shrink it in constant time. Scale is 1 on dense problems.
type Vector struct {
	Values []float64
	Scale  float64
}

// Plain wraps ordinary parameters.
func Plain(w []float64) Vector { return Vector{Values: w, Scale: 1} }

// Overflow is an output that no fit reaches, yet whose square and gradient are still finite.
const Overflow = 1e50

// Gradients holds one vector uᵢ for each row of a block of samples, in whatever form is cheapest.
type Gradients interface {
	// Eval sets uᵢ = ∇ℓᵢ(w). It reports false if the model's outputs overflowed.
	Eval(w Vector, rows []int32) bool
	// Score totals the losses and right answers at the point of the last Eval.
	Score() Score
	// SubtractAt takes ∇ℓᵢ(w) from uᵢ. One subtraction may follow each Eval.
	SubtractAt(w Vector)
	// Weigh multiplies each uᵢ by its weight.
	Weigh(weights []float64)
	// AddTo adds s·Σuᵢ to dst.
	AddTo(dst Vector, s float64)
	// SumSquares returns Σ‖uᵢ‖².
	SumSquares() float64
	// Prefetch hints that these rows will be evaluated soon.
	Prefetch(rows []int32)
}

// Score is a total over samples.
type Score struct {
	Loss    float64
	Correct int
}

// Add counts more samples in.
func (s *Score) Add(more Score) {
	s.Loss += more.Loss
	s.Correct += more.Correct
}

// Tabular is a Gradients with a compact table. Any other gets a whole vector for each sample.
type Tabular interface {
	// NewTable returns room for one gradient per sample, Shape().TableBytes in all.
	NewTable() Table
}

// Table remembers one gradient tᵢ for each sample. Its methods act on the rows of g's last Eval.
type Table interface {
	// Store sets tᵢ = uᵢ.
	Store(g Gradients)
	// Subtract takes tᵢ from uᵢ. It only reads the table, so goroutines may share it.
	Subtract(g Gradients)
	// Exchange sets tᵢ = uᵢ, and takes the old tᵢ from uᵢ.
	Exchange(g Gradients)
	// Prefetch hints that these rows will be exchanged soon.
	Prefetch(rows []int32)
	Clone() Table
}
