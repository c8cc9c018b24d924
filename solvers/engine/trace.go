package engine

// Trace shows a run's next iteration. Its slices are the caller's own.
type Trace struct {
	K     int64       // the iteration's number within its method
	Lines []TraceLine // one for each line of the method's Source

	W, Next []float64 // the iterate before and after; Next is nil after a Fault
	// G is the estimate that will be drawn, or nil if the method has none. It estimates the gradient
	// At the given point, which is W unless the method looks elsewhere.
	G, At []float64
	Cloud [][]float64 // the estimates that other batches would give, drawn with replacement
	// V is the last point that the iteration gives the proximal operator, with ProxStep; nil if none.
	V        []float64
	ProxStep float64

	Fault error // what will stop the iteration, after the lines that show as run
}

// TraceLine is a line of a method file, and what it does in one iteration.
type TraceLine struct {
	Text   string
	Runs   int          // how often it runs
	Values []TraceValue // from its last run
	Body   bool         // it is part of a function that the iteration calls, so the listing needs it
}

// TraceValue is a value that a line assigns, tests or returns.
type TraceValue struct {
	Name   string    // empty for a test or a returned value
	Text   string    // the value in brief, for people to read
	Number float64   // a number, 0 or 1 for a truth value, or a vector's norm
	Size   int       // a vector's or a batch's length; 0 for anything else
	First  []float64 // its first entries or rows
}
