package network

import (
	"math"
	"math/rand/v2"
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

// New binds a model to a set.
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
	if set = model.pooledInput(set); model.IsLinear() {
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

// Rough prices, in dense multiply-adds, that keep RowCost in proportion to time.
const (
	unitCost    = 30 // an activation and the calls around it
	nonzeroCost = 16 // a scattered access
	cacheBytes  = 1 << 20
)

// blockBytes limits the factors of a block of images.
const blockBytes = 32 << 20

func (p *Problem) measureShape() objective.Shape {
	first, rows := p.layers[0], p.set.Rows()
	s := objective.Shape{
		Samples: rows, Dim: p.layers[len(p.layers)-1].end(), L2: p.model.L2, PenalizeBias: p.model.PenalizeBias,
		Features: first.Inputs, Width: first.Units, Block: 256,
		RowCost:  2 * first.Inputs * max(first.Units, 4),
		Uncached: 8*p.set.Stored() > cacheBytes,
	}
	factors := 0 // numbers that make up one sample's gradient, its input aside
	held := 0    // numbers that a workspace holds for one sample
	for l, layer := range p.layers {
		s.Parts = append(s.Parts, objective.Part{Offset: layer.Offset, Rows: layer.Inputs, Columns: layer.Units})
		if layer.Biased {
			s.Parts = append(s.Parts, objective.Part{Offset: layer.Index(1, 0), Rows: 1, Columns: layer.Units, Bias: true})
		}
		factors += layer.ownWidth()
		held += 2 * layer.Outputs()
		switch {
		case layer.Convolves():
			held += layer.Outputs() + layer.ownWidth()
			// Every pixel is filtered, and each winner costs twice as much on each of its two ways back.
			s.RowCost += (layer.In.Height*layer.In.Width*layer.Units + 4*layer.Outputs()) * (layer.Inputs + 8)
		case l > 0:
			factors += layer.Inputs
			s.RowCost += unitCost*layer.Units + 3*layer.Inputs*layer.Units
		default:
			s.RowCost += unitCost * layer.Units
		}
	}
	floatBytes := 8 - 4*count(p.model.Float32)
	s.TableBytes = int64(floatBytes*factors) * int64(rows)
	if first.Convolves() {
		s.Block = min(max(blockBytes/(floatBytes*held), 1), s.Block)
	}
	s.BlockBytes = int64(floatBytes*held) * int64(min(s.Block, rows))
	if sparse := p.sparse; sparse != nil {
		s.Support = func(row int32) []int32 { return sparse.Index[sparse.Start[row]:sparse.Start[row+1]] }
		s.RowCost += p.set.Stored()/rows*(nonzeroCost+2*first.Units) - 2*first.Inputs*max(first.Units, 4)
		// A step is lazy only if its batch is one block, which pays up to this size. Larger blocks
		// would leave the cache between Eval and AddTo.
		s.Block = max(s.Block, min(2*s.Head()/s.RowCost, 1<<14/factors))
	}
	return s
}

func (p *Problem) inputNorm(row int) float64 {
	if p.set.Sparse != nil {
		_, values := p.set.Sparse.Row(row)
		return kernel.Dot(values, values)
	}
	x := p.set.Row(row)
	return kernel.Dot(x, x)
}

// Importance implements [objective.Uneven].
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

// Shrink implements [objective.Shrinkable].
func (p *Problem) Shrink(samples int) objective.Problem {
	return p.On(p.set.Subset(sample.Spread(p.set.Rows(), samples)))
}

// Shape implements [objective.Problem].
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

// InitialWeights returns a start. A linear model starts at 0. A network's biases start at 0 and
// its weights are normal, with a spread that gives each unit an input of order 1 on this data.
func (p *Problem) InitialWeights(seed uint64) []float64 {
	w := make([]float64, p.shape.Dim)
	var key [32]byte
	for i := range 8 {
		key[i] = byte(seed >> (8 * i))
	}
	random := rand.New(rand.NewChaCha8(key))
	draw := func(values []float64, spread float64) {
		for i := range values {
			values[i] = spread * random.NormFloat64()
		}
	}
	if p.model.Spread > 0 {
		draw(w, p.model.Spread)
		return w
	}
	if len(p.layers) == 1 {
		return w
	}
	for l, layer := range p.layers {
		fanIn := float64(layer.Inputs)
		if l == 0 {
			fanIn = p.typicalInputNorm() * (fanIn / float64(p.set.Features))
		}
		if l == 0 && p.set.Sparse != nil && !layer.Convolves() {
			// A row reads few of these weights, but weight decay reads them all. At l2 = 1/n this
			// keeps its term near 0.1, where it would otherwise dwarf the loss.
			fanIn = max(fanIn, 10*float64(layer.Inputs*layer.Units)/float64(p.set.Rows()))
		}
		if layer.Convolves() {
			// A pool passes on the largest of its block, whose square grows with the logarithm of their number.
			fanIn *= 1 + math.Log(float64(layer.Pool*layer.Pool))
		}
		weights, _ := views(&layer, w)
		draw(weights, p.activation.gain/math.Sqrt(fanIn))
	}
	return w
}

// typicalInputNorm is the mean of ‖x‖² over up to a thousand evenly spaced rows.
func (p *Problem) typicalInputNorm() float64 {
	sum, count := 0.0, 0.0
	for i := 0; i < p.set.Rows(); i += p.set.Rows()/1000 + 1 {
		sum, count = sum+p.inputNorm(i), count+1
	}
	if sum == 0 {
		return 1
	}
	return sum / count
}

// Score totals the loss and the right answers at w over the given rows.
func (p *Problem) Score(w []float64, rows []int32) objective.Score {
	var total objective.Score
	p.eachOutput(w, rows, func(g workspace, _ []float64) {
		score := g.Score()
		total.Loss += score.Loss
		total.Correct += score.Correct
	})
	return total
}

// Outputs returns the last layer's values before any squashing, row after row, for the given rows.
func (p *Problem) Outputs(w []float64, rows []int32) []float64 {
	var outputs []float64
	p.eachOutput(w, rows, func(_ workspace, z []float64) { outputs = append(outputs, z...) })
	return outputs
}

func (p *Problem) eachOutput(w []float64, rows []int32, use func(g workspace, z []float64)) {
	g := p.idle.Get().(workspace)
	defer p.idle.Put(g)
	for block := range slices.Chunk(rows, p.shape.Block) {
		use(g, g.outputsAt(w, block))
	}
}
