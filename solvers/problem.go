// Package solvers holds the optimization methods, one to a file, with their step schedules,
// penalties and sampling. They minimise
//
//	P(w) = F(w) + g(w),  F(w) = (1/n) Σ ℓᵢ(w) + (l2/2)‖w‖²,
//
// and see the losses ℓᵢ only through [Problem]. Parse a method with [Parse], start it with [New],
// advance it with [Solver.Step] and measure it with a [Meter].
package solvers

// Problem is the smooth part F of an objective. Its methods are safe for concurrent use.
type Problem interface {
	Shape() Shape
	// NewGradients returns a workspace for one goroutine.
	NewGradients() Gradients
	// NewTable returns room for one gradient per sample, Shape().TableBytes in all.
	NewTable() Table
}

// Shape is what a method may know of a problem without evaluating it.
type Shape struct {
	Samples int
	Dim     int
	L2      float64

	// Parts cuts the parameters into matrices and biases, in order. Nil stands for one plain vector.
	Parts []Part
	// PenalizeBias makes l2 and the penalty count the biases. Otherwise they are free.
	PenalizeBias bool

	// The first Features×Width parameters are the head: Width weights for each input feature.
	// They are the groups of the group penalty.
	Features, Width int
	// Support lists the features whose weights a sample's loss reads. It is nil for dense data.
	Support func(row int32) []int32

	Block      int   // most rows that one Gradients call takes
	RowCost    int   // multiply-adds in one sample's gradient, roughly
	TableBytes int64 // size of a Table
	Uncached   bool  // the data outgrows the processor's cache, so prefetching pays
}

// Part is a stretch of the parameters: a layer's weights, a row of Columns for each of its Rows
// inputs, or its one row of biases.
type Part struct {
	Offset, Rows, Columns int
	Bias                  bool
}

// Vector is a parameter vector whose head is stored divided by Scale, so that sparse problems can
// shrink it in constant time. Scale is 1 on dense problems.
type Vector struct {
	Values []float64
	Scale  float64
}

// Plain wraps ordinary parameters.
func Plain(w []float64) Vector { return Vector{Values: w, Scale: 1} }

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

// Constants bound the curvature of F, l2 included.
type Constants struct {
	L     float64 // F is L-smooth
	LMax  float64 // each sample's term is LMax-smooth
	LMean float64 // the mean of the samples' own smoothness
	C     float64 // F is C-strongly convex; may be 0
}

// SmoothConvex is a Problem that may know its constants. Automatic steps use them.
type SmoothConvex interface {
	// Constants reports false unless every ℓᵢ is convex and smooth.
	Constants() (Constants, bool)
}

// Shrinkable is a Problem with a cheaper likeness, on which automatic steps are tried.
type Shrinkable interface {
	// Shrink returns the same model on a fixed choice of the given number of samples.
	Shrink(samples int) Problem
}

// Curved is a Problem with exact second derivatives. Any other gets differences of gradients.
type Curved interface {
	// NewCurvature returns a workspace for one goroutine.
	NewCurvature() Curvature
}

// Curvature is the Hessian of the mean loss over some rows, without l2.
type Curvature interface {
	// At fixes the point and any number of rows. Neither may change until the next call.
	At(w []float64, rows []int32)
	// Times sets dst to the Hessian times v.
	Times(dst, v []float64)
}

// Columnar is a Problem whose partial derivatives may cost one column of the data each.
type Columnar interface {
	// NewColumns returns a cache at w (nil stands for 0), or nil if the model is not linear.
	NewColumns(w []float64) Columns
}

// Columns follows a linear model's outputs as single coordinates move.
type Columns interface {
	// Partial is the derivative of the mean loss in coordinate j. It reports false on overflow.
	Partial(j int) (float64, bool)
	// Smoothness is the Lipschitz constant of that derivative, or false if the loss has none.
	Smoothness(j int) (float64, bool)
	// Move notes that coordinate j grew by the given amount.
	Move(j int, by float64)
	Clone() Columns
}

// Linear is a model with one output, z = xᵀw + bias. The bias, if there is one, is the last parameter.
type Linear struct {
	Dense []float64 // the rows, one after another; nil if they are sparse
	// Sparse row i is Index and Value from Start[i] to Start[i+1].
	Start []int
	Index []int32
	Value []float64

	Targets []float64
	// Slope sets delta to ∂ℓ/∂z.
	Slope func(delta, z, targets []float64)
}
