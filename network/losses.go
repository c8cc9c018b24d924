package network

import (
	"fmt"
	"math"
	"slices"

	"sgdtui/data"
	"sgdtui/internal/format"
	"sgdtui/internal/kernel"
)

// Loss names the function ℓ of a sample's outputs and target.
type Loss string

// The losses.
const (
	Squared      Loss = "squared"       // on linear outputs for regression, on one sigmoid per class otherwise
	Logistic     Loss = "logistic"      // softmax cross-entropy for more than two classes
	Hinge        Loss = "hinge"         // one class against the rest, summed
	SquaredHinge Loss = "squared-hinge" // likewise
	Huber        Loss = "huber"         // squared up to a miss of 1, and linear beyond
	Poisson      Loss = "poisson"       // on counts; the output is the logarithm of the prediction
)

// LossForm is all that the program knows of a loss on some tasks.
type LossForm struct {
	Name  Loss
	Title string // what people call this form, if not Name
	// These are ℓ, ∂ℓ/∂z, the a that is compared with the target, and what y stands for.
	Formula, Delta, Output, Target string

	Kinked       bool // its slope jumps
	CrossEntropy bool // its outputs give the classes' probabilities
	Counts       bool // its targets are from 0 up, and must not be scaled

	tasks     []task
	eachClass bool // two classes have an output each, and do not share one
	function  func(classes int) OutputLoss
	squash    func(z []float64) // turns a row of outputs into a; nil if a = z
	mostSlope float64           // bounds each output's |∂ℓ/∂z|; 0 if nothing does
	kernel    *kernel.Loss      // nil if the general path must take its slope
}

// losses is the one table. A new loss needs only its entry here, most simply a [pointwise] one.
var losses = []LossForm{
	{
		Name: Squared, tasks: []task{regression},
		Formula: "½(a − y)²", Delta: "a − y", Output: "z", Target: "target",
		function: always(squaredLoss{}), kernel: new(kernel.ResidualLoss),
	},
	{
		Name: Squared, tasks: []task{twoClasses, manyClasses}, eachClass: true,
		Formula: "½‖a − y‖²", Delta: "σ′(z) ⊙ (a − y)", Output: "σ(z)", Target: "1 for the class, else 0",
		function: always(sigmoidSquaredLoss{}), kernel: new(kernel.SigmoidSquaredLoss),
		squash: func(z []float64) { kernel.Sigmoid(z, z) },
	},
	{
		Name: Logistic, tasks: []task{twoClasses}, CrossEntropy: true, mostSlope: 1,
		Formula: "log(1 + e^(−yz))", Delta: "−y·σ(−yz)", Output: "σ(z)", Target: "1 for the later class, else −1",
		function: always(logisticLoss{}), kernel: new(kernel.LogisticLoss),
		squash: func(z []float64) { kernel.Sigmoid(z, z) },
	},
	{
		Name: Logistic, Title: "softmax", tasks: []task{manyClasses}, CrossEntropy: true, mostSlope: 1,
		Formula: "−Σ y·log a", Delta: "a − y", Output: "softmax(z)", Target: "1 for the class, else 0",
		function: func(classes int) OutputLoss { return softmaxLoss{classes} }, kernel: new(kernel.SoftmaxLoss),
		squash: func(z []float64) { softmax(z, z, len(z)) },
	},
	{
		Name: Hinge, tasks: []task{twoClasses, manyClasses}, Kinked: true, mostSlope: 1,
		Formula: "Σ max(0, 1 − yz)", Delta: "−y if yz < 1", Output: "z", Target: "1 for the class, else −1",
		function: pointwise{
			value:     func(z, y float64) float64 { return max(0, 1-y*z) },
			slope:     func(z, y float64) float64 { return -y * indicator(y*z < 1) },
			curvature: func(_, _ float64) float64 { return 0 },
			most:      math.Inf(1),
		}.on,
		kernel: new(kernel.HingeLoss),
	},
	{
		Name: SquaredHinge, tasks: []task{twoClasses, manyClasses},
		Formula: "Σ max(0, 1 − yz)²", Delta: "−2y·max(0, 1−yz)", Output: "z", Target: "1 for the class, else −1",
		function: pointwise{
			value:     func(z, y float64) float64 { return max(0, 1-y*z) * max(0, 1-y*z) },
			slope:     func(z, y float64) float64 { return -2 * y * max(0, 1-y*z) },
			curvature: func(z, y float64) float64 { return 2 * indicator(y*z < 1) },
			most:      2,
		}.on,
		kernel: new(kernel.SquaredHingeLoss),
	},
	{
		Name: Huber, tasks: []task{regression}, mostSlope: 1,
		Formula: "½r² or |r| − ½", Delta: "clip(r, −1, 1)", Output: "z",
		Target: "target; r = a − y, squared if |r| ≤ 1",
		function: pointwise{
			value: func(z, y float64) float64 {
				clipped := min(max(z-y, -1), 1)
				return clipped * (z - y - clipped/2)
			},
			slope:     func(z, y float64) float64 { return min(max(z-y, -1), 1) },
			curvature: func(z, y float64) float64 { return indicator(math.Abs(z-y) <= 1) },
			most:      1,
		}.on,
		kernel: new(kernel.HuberLoss),
	},
	{
		Name: Poisson, tasks: []task{regression}, Counts: true,
		Formula: "a − y − y·log(a/y)", Delta: "a − y", Output: "e^z", Target: "count",
		function: pointwise{
			value: func(z, y float64) float64 {
				if y == 0 {
					return math.Exp(z)
				}
				miss := z - math.Log(y) // the terms of e^z − yz − y + y·log y would cancel on large counts
				return y * (math.Expm1(miss) - miss)
			},
			slope:     func(z, y float64) float64 { return math.Exp(z) - y },
			curvature: func(z, _ float64) float64 { return math.Exp(z) },
			most:      math.Inf(1),
		}.on,
		kernel: new(kernel.PoissonLoss),
		squash: func(z []float64) { kernel.Exp(z, z) },
	},
}

func always(l OutputLoss) func(int) OutputLoss { return func(int) OutputLoss { return l } }

// task is what a model predicts.
type task int

const (
	regression task = iota
	twoClasses
	manyClasses
)

func taskOf(classes int) task {
	switch classes {
	case 0:
		return regression
	case 2:
		return twoClasses
	}
	return manyClasses
}

// LossNames lists the losses.
func LossNames() []string { return lossNames(func(LossForm) bool { return true }) }

func lossNames(wanted func(LossForm) bool) (names []string) {
	for _, form := range losses {
		if wanted(form) && !slices.Contains(names, string(form.Name)) {
			names = append(names, string(form.Name))
		}
	}
	return names
}

// Form is the loss on so many classes, or with 0 on a regression. It fails if there is none.
func (l Loss) Form(classes int) (LossForm, error) {
	serves := func(form LossForm) bool { return slices.Contains(form.tasks, taskOf(classes)) }
	for _, form := range losses {
		if form.Name == l && serves(form) {
			return form, nil
		}
	}
	others := format.List(lossNames(serves), "or")
	if classes == 0 {
		return LossForm{}, fmt.Errorf("the %s loss needs classes, and this is a regression: "+
			"choose the loss %s, or the task classify", l, others)
	}
	return LossForm{}, fmt.Errorf("the %s loss cannot take %d classes: choose the loss %s, or the task regress",
		l, classes, others)
}

// OnlyRegresses reports whether the loss takes a regression, and no classes.
func (l Loss) OnlyRegresses() bool {
	_, onNumbers := l.Form(0)
	_, onClasses := l.Form(2)
	return onNumbers == nil && onClasses != nil
}

// NeedsRawTarget reports whether a regression's target must be left unscaled for the loss.
func (l Loss) NeedsRawTarget() bool {
	form, _ := l.Form(0)
	return form.Counts
}

// Squash turns one sample's outputs z into what the loss compares with its target, in place.
func (f LossForm) Squash(z []float64) {
	if f.squash != nil {
		f.squash(z)
	}
}

func (f LossForm) outputs(classes int) int {
	if classes == 0 || classes == 2 && !f.eachClass {
		return 1
	}
	return classes
}

// CheckTargets says why the loss cannot take the set's targets, if it cannot.
func (f LossForm) CheckTargets(set *data.Set) error {
	if !f.Counts || set.Rows() == 0 || slices.Min(set.Targets) >= 0 {
		return nil
	}
	return fmt.Errorf("the %s loss needs targets from 0 up, and one is %.6g: "+
		"choose another target, or the squared loss", f.Name, slices.Min(set.Targets))
}
