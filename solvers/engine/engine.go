// Package engine has the stock parts of a method that is written in Go: its options, the schedules of its
// step, and the family and scheme that it belongs to. [sgdtui/solvers.Method] puts them together. It also has
// the [Trace] of one iteration.
package engine

// Family groups methods in lists.
type Family string

// The families.
const (
	Stochastic      Family = "stochastic gradient"
	VarianceReduced Family = "variance reduction"
	Momentum        Family = "momentum"
	Adaptive        Family = "adaptive steps"
	SecondOrder     Family = "curvature"
	WholeSet        Family = "batch and coordinate"
	Custom          Family = "your own"
)

// Families lists the families in order.
func Families() []Family {
	return []Family{Stochastic, VarianceReduced, Momentum, Adaptive, SecondOrder, WholeSet, Custom}
}

// Scheme is the form of a method's iteration, which decides the theorems that speak of it.
// The zero value is any other form.
type Scheme int

// The schemes.
const (
	PlainStep       Scheme = iota + 1 // w ← prox(w − α·gₖ)
	AveragedStep                      // the same, reporting the mean of the iterates
	GrowingBatch                      // the same, with the options rule and growth
	AnchorCorrected                   // SVRG's step, with the options inner and option
	TableCorrected                    // SAGA's step
)

// PlainEstimate is embedded in a rule whose gradient estimate is a batch's gradient at the reported
// weights, as SGD's is. A meter can then give its variance.
type PlainEstimate struct{}

// EstimatesPlainly marks the rule.
func (PlainEstimate) EstimatesPlainly() {}
