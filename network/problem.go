package network

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"sgdtui/data"
	"sgdtui/internal/kernel"
	"sgdtui/internal/sample"
	"sgdtui/solvers/objective"
)

// Problem is a model on a data set. It never changes, and is safe for concurrent use.
type Problem struct {
	model      Model
	set        *data.Set
	sparse     *kernel.SparseRows // nil unless the first layer reads sparse rows
	layers     []Layer
	activation activation
	form       LossForm
	loss       OutputLoss
	shape      objective.Shape

	inputNorms func() []float64 // ‖xᵢ‖² for each sample
	importance func() *objective.Distribution
	columns    func() *data.Set // the set transposed: a row for each feature
	allRows    func() []int32
	gram       func() []float64 // XᵀX/n
	spectrum   func() Spectrum
	constants  func() objective.Constants
	idle       sync.Pool // of workspaces, for Score and Predict
}

// New binds a model to a set, which must not change afterwards. It fails if the two do not fit.
func New(model Model, set *data.Set) (*Problem, error) {
	if set.Rows() == 0 {
		return nil, errNoData
	}
	layers, err := model.Layers(set.Features, len(set.Classes))
	if err != nil {
		return nil, err
	}
	model.ImageLayers, model.Hidden = slices.Clone(model.ImageLayers), slices.Clone(model.Hidden)
	p := bind(model, layers, set)
	if err := p.form.CheckTargets(set); err != nil {
		return nil, err
	}
	return p, nil
}

func bind(model Model, layers []Layer, set *data.Set) *Problem {
	set = model.pooledInput(set)
	if model.IsLinear() {
		set = set.WithoutBytes() // its kernels and its theory read the rows where they lie
	}
	p := &Problem{model: model, set: set, layers: layers, activation: activations[model.Activation]}
	p.form, _ = model.Loss.Form(len(set.Classes)) // the layers came from it
	p.loss = p.form.function(len(set.Classes))
	if x := set.Sparse; x != nil && !model.Float32 && !layers[0].Convolves() {
		allOnes := !slices.ContainsFunc(x.Value, func(v float64) bool { return v != 1 })
		p.sparse = &kernel.SparseRows{Start: x.Start, Index: x.Index, Value: x.Value, AllOnes: allOnes}
	}
	p.shape = p.measureShape()
	p.inputNorms = sync.OnceValue(func() []float64 {
		norms := make([]float64, set.Rows())
		for i := range norms {
			norms[i] = p.inputNorm(i)
		}
		return norms
	})
	p.importance = sync.OnceValue(p.findImportance)
	p.columns = sync.OnceValue(func() *data.Set { return transpose(set) })
	p.allRows = sync.OnceValue(func() []int32 { return sample.Spread(set.Rows(), set.Rows()) })
	p.gram = sync.OnceValue(func() []float64 { return p.Gram(slices.Repeat([]float64{1}, set.Rows())) })
	p.spectrum, p.constants = sync.OnceValue(p.findSpectrum), sync.OnceValue(p.findConstants)
	p.idle.New = func() any {
		if model.Float32 {
			return p.NewGradients()
		}
		return p.inFloat64()
	}
	return p
}

func (p *Problem) inputNorm(row int) float64 {
	if p.set.Sparse != nil {
		_, values := p.set.Sparse.Row(row)
		return kernel.Dot(values, values)
	}
	x := p.set.Row(row)
	return kernel.Dot(x, x)
}

// Importance is a distribution that favours long rows. It implements [objective.Uneven].
func (p *Problem) Importance() *objective.Distribution { return p.importance() }

// findImportance goes by ‖xᵢ‖², where a bias is one more feature.
func (p *Problem) findImportance() *objective.Distribution {
	lengths := slices.Clone(p.inputNorms())
	if !p.model.NoBias {
		floats.AddConst(1, lengths)
	}
	return objective.ByImportance(lengths)
}

// LongestRow is the greatest length of any sample's features.
func (p *Problem) LongestRow() float64 { return math.Sqrt(slices.Max(p.inputNorms())) }

// On returns the same model on another set with the same features and classes.
func (p *Problem) On(set *data.Set) *Problem { return bind(p.model, p.layers, set) }

// Shrink returns the same model on so many evenly spaced rows. It implements [objective.Shrinkable].
func (p *Problem) Shrink(samples int) objective.Problem {
	return p.On(p.set.Subset(sample.Spread(p.set.Rows(), samples)))
}

// Shape gives the numbers of rows and of parameters, and what they cost. It implements [objective.Problem].
func (p *Problem) Shape() objective.Shape { return p.shape }

// Model is the architecture and objective.
func (p *Problem) Model() Model { return p.model }

// Set is the data.
func (p *Problem) Set() *data.Set { return p.set }

// Layers says where each layer lies in the parameters, from the first to the output.
func (p *Problem) Layers() []Layer { return slices.Clone(p.layers) }

// Convex reports whether every sample's loss is convex in the parameters.
func (p *Problem) Convex() bool {
	least, _ := p.loss.CurvatureRange()
	return len(p.layers) == 1 && least >= 0
}

// LossForm describes the loss on this task.
func (p *Problem) LossForm() LossForm { return p.form }

// MostSquaredSlope bounds ‖∂ℓ/∂z‖² over all outputs z. It is infinite if nothing does.
func (p *Problem) MostSquaredSlope() float64 {
	if p.form.mostSlope == 0 {
		return math.Inf(1)
	}
	most := float64(p.layers[len(p.layers)-1].Units) * p.form.mostSlope * p.form.mostSlope
	if p.form.CrossEntropy {
		return min(most, 2) // the slope is the difference of two distributions
	}
	return most
}

// OutputLoss is the loss as a function of the outputs.
func (p *Problem) OutputLoss() OutputLoss { return p.loss }
