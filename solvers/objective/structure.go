package objective

// A problem may tell the methods more of its structure, by the interfaces here.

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

// Scorer is a Problem whose losses cost less without their gradients.
type Scorer interface {
	Score(w []float64, rows []int32) Score
}

// Uneven is a Problem that knows which of its samples matter more. Importance sampling needs it.
type Uneven interface {
	// Importance is the result of [ByImportance], or nil to draw uniformly. Each run asks for it.
	Importance() *Distribution
}

// RowScorer is a Gradients that can give each row's own loss. The loss of a weighted batch is
// otherwise taken a row at a time.
type RowScorer interface {
	// Losses sets dst to ℓᵢ for each row of the last Eval.
	Losses(dst []float64)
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

// WeightedCurvature is a Curvature that takes weights. A weighted batch otherwise gets differences
// of gradients.
type WeightedCurvature interface {
	// AtBatch is At for a batch that may have weights.
	AtBatch(w []float64, batch Batch)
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

// ConstantsOf reports false unless the problem is smooth and convex, and knows its constants.
func ConstantsOf(p Problem) (Constants, bool) {
	if known, ok := p.(SmoothConvex); ok {
		return known.Constants()
	}
	return Constants{}, false
}
