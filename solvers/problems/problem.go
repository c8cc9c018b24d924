package problems

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"sgdtui/data"
	"sgdtui/internal/kernel"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/sample"
	"sgdtui/internal/sysmem"
	"sgdtui/solvers/internal/script"
	"sgdtui/solvers/objective"
)

// Setup is what a problem file needs to become an objective.
type Setup struct {
	Options string    // such as "scale=0.5"
	Data    *data.Set // the training rows; nil for a function with no data
	L2      float64
	Start   []float64 // in place of the file's own; may be nil

	// A function f with no data is the mean of ℓᵢ(w) = f(w) + ξᵢᵀw, over Samples rows, or 1,000 for 0.
	// The ξᵢ come from DataSeed. Their mean is 0, and their mean squared length is Noise².
	Noise    float64
	DataSeed uint64
	Samples  int
}

const usualSamples = 1000

// Problem is the objective of a problem file, with derivatives that are exact. Its methods are safe
// for concurrent use. It has no predictions, so its scores count no right answers.
type Problem struct {
	file      *File
	objective *script.Objective
	shape     objective.Shape
	set       *data.Set
	noise     []float64 // the ξᵢ, row by row; nil if they are 0
	start     []float64 // as the setup gave it
	least     float64

	importance func() *objective.Distribution
	scorers    *sync.Pool
}

// New makes the objective, and tries it at its start. An error in the file gives its name, the line
// and the cause.
func (f *File) New(setup Setup) (*Problem, error) {
	options, err := f.Settle(setup.Options)
	if err != nil {
		return nil, err
	}
	if err := f.check(setup); err != nil {
		return nil, err
	}
	size := script.Data{Samples: cmp.Or(setup.Samples, usualSamples)}
	if set := setup.Data; set != nil {
		size = script.Data{Samples: set.Rows(), Features: set.Features, Classes: len(set.Classes)}
	}
	p := &Problem{file: f, objective: f.program.Objective(size, func(name string) string { return options[name] })}
	if p.least, err = p.objective.Least(); err != nil {
		return nil, err
	}
	w, err := p.InitialWeights(0)
	if err != nil {
		return nil, err
	}
	if setup.Start != nil {
		if len(setup.Start) != len(w) {
			return nil, fmt.Errorf("%s has %d weights, and the start gives %d", f.Name, len(w), len(setup.Start))
		}
		w = slices.Clone(setup.Start)
		p.start = w
	}
	p.shape = objective.Shape{Samples: size.Samples, Dim: len(w), L2: setup.L2, Features: len(w), Width: 1}
	p.adopt(setup.Data)
	if setup.Noise > 0 {
		if err := sysmem.Check("the noise", p.shape.TableBytes); err != nil {
			return nil, err
		}
		p.noise = drawNoise(size.Samples, len(w), setup.Noise, setup.DataSeed)
	}
	if err := p.survey(w); err != nil {
		return nil, err
	}
	if err := p.check(w, " at the start"); err != nil {
		return nil, err
	}
	return p, nil
}

func (f *File) check(setup Setup) error {
	switch {
	case f.TakesData && (setup.Data.Rows() == 0 || setup.Data.Features == 0):
		return fmt.Errorf("%s needs data, since its loss takes X and y", f.Name)
	case !f.TakesData && setup.Data != nil:
		return fmt.Errorf("%s takes no data, since its loss is loss(w, p)", f.Name)
	case f.TakesData && setup.Noise != 0:
		return fmt.Errorf("%s takes no added noise: its noise is that of its rows", f.Name)
	case !(setup.Noise >= 0) || !(setup.L2 >= 0) || !number.IsFinite(setup.Noise+setup.L2):
		return fmt.Errorf("the noise and l2 of %s are numbers from 0 up", f.Name)
	case setup.Samples < 0 || setup.Samples == 1 || setup.Samples > math.MaxInt32:
		return fmt.Errorf("%s needs from 2 to 2³¹−1 samples", f.Name)
	}
	return nil
}

// adopt gives the problem its rows, which are nil for a function.
func (p *Problem) adopt(set *data.Set) {
	p.set, p.shape.Samples = set, cmp.Or(set.Rows(), p.shape.Samples)
	p.shape.TableBytes = 8 * int64(p.shape.Samples) * int64(p.shape.Dim)
	p.scorers = &sync.Pool{New: func() any { return p.NewGradients() }}
	p.importance = sync.OnceValue(func() *objective.Distribution {
		if set == nil {
			return nil
		}
		lengths, x, y := make([]float64, set.Rows()), make([]float64, set.Features), []float64{0}
		for i := range lengths {
			set.Gather(x, y, []int32{int32(i)})
			lengths[i] = kernel.Dot(x, x)
		}
		return objective.ByImportance(lengths)
	})
}

func drawNoise(rows, dim int, size float64, seed uint64) []float64 {
	source := sample.NewSource(seed, sample.Noise)
	random, noise, mean := rand.New(&source), make([]float64, rows*dim), make([]float64, dim)
	for i := range noise {
		noise[i] = random.NormFloat64()
	}
	kernel.AddColumnSums(mean, 1/float64(rows), noise, rows, dim)
	for row := range slices.Chunk(noise, dim) {
		kernel.AddScaled(row, -1, mean)
	}
	kernel.ScaleTo(noise, size*math.Sqrt(float64(rows))/kernel.Norm(noise), noise)
	return noise
}

// File is the problem's file.
func (p *Problem) File() *File { return p.file }

// Set is the problem's rows; nil for a function with no data.
func (p *Problem) Set() *data.Set { return p.set }

// Shape implements [objective.Problem]. The weights are one plain vector, which l2 and a penalty cover whole.
func (p *Problem) Shape() objective.Shape { return p.shape }

// Least is the least value as the file states it, if it does. That is of the loss alone, without l2 or
// a penalty, and nothing has checked it.
func (p *Problem) Least() (value float64, stated bool) { return p.least, !math.IsNaN(p.least) }

// InitialWeights is the setup's start, or else the file's own on this seed.
func (p *Problem) InitialWeights(seed uint64) ([]float64, error) {
	if p.start != nil {
		return slices.Clone(p.start), nil
	}
	source := sample.NewSource(seed, sample.Weights)
	w, err := p.objective.Start(rand.New(&source).Float64)
	if err == nil && p.shape.Dim > 0 && len(w) != p.shape.Dim {
		return nil, fmt.Errorf("the start of %s has %d weights on one seed, and %d on another",
			p.file.Name, len(w), p.shape.Dim)
	}
	return w, err
}

// On is the same loss on other rows with the same features, such as those for validation. The file
// still sees the training rows' number in p.n. The problem must take data.
func (p *Problem) On(set *data.Set) *Problem {
	other := *p
	other.adopt(set)
	return &other
}

// Shrink implements [objective.Shrinkable].
func (p *Problem) Shrink(samples int) objective.Problem {
	if p.set == nil {
		return p
	}
	return p.On(p.set.Subset(sample.Spread(p.shape.Samples, samples)))
}

// Importance implements [objective.Uneven], by the rows' squared lengths.
func (p *Problem) Importance() *objective.Distribution { return p.importance() }

// Inputs implements [objective.Observed].
func (p *Problem) Inputs() int {
	if p.set == nil {
		return 0
	}
	return p.set.Features
}

// ReadRows implements [objective.Observed].
func (p *Problem) ReadRows(x, y []float64, rows []int32) { p.set.Gather(x, y, rows) }

// Score implements [objective.Scorer]. Its loss is NaN where the file fails.
func (p *Problem) Score(w []float64, rows []int32) (total objective.Score) {
	g := p.scorers.Get().(objective.Gradients)
	defer p.scorers.Put(g)
	for block := range slices.Chunk(rows, p.shape.Block) {
		g.Eval(objective.Plain(w), block)
		total.Add(g.Score())
	}
	return total
}

func (p *Problem) newEvaluation() *script.Evaluation {
	return p.objective.NewEvaluation(p.shape.Dim, p.ReadRows)
}
