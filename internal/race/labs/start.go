package labs

import (
	"fmt"
	"reflect"
	"slices"

	"sgdtui/internal/format"
	"sgdtui/internal/race/config"
	"sgdtui/solvers"
)

// SameObjective reports whether two problems differ in nothing but their start.
func (lab *Lab) SameObjective(other *Lab) bool {
	if lab == other {
		return true
	}
	problem := other.Problem
	problem.Start = lab.Problem.Start
	return reflect.DeepEqual(lab.Problem, problem)
}

// Setup is what a lane's solver starts from, for one seed.
func (lab *Lab) Setup(lane config.Lane, seed int64) (solvers.Setup, error) {
	start, err := lab.startOf(lane, seed)
	if file := lab.File(); file != nil && err == nil && !slices.Equal(start, lab.ownStart) {
		if err = file.Check(start); err != nil {
			err = fmt.Errorf("%w, at the start of lane %d on seed %d", err, lane.Number, seed)
		}
	}
	return lab.setup(start, seed), err
}

func (lab *Lab) setup(start []float64, seed int64) solvers.Setup {
	setup := solvers.Setup{
		Problem: lab.Train, Penalty: lab.Problem.Penalty,
		Sampling: lab.Problem.Sampling, Seed: uint64(seed), Start: start,
	}
	if lab.givenStarts() == nil {
		setup.Starts = lab.trialStart
	}
	return setup
}

func (lab *Lab) startOf(lane config.Lane, seed int64) ([]float64, error) {
	switch {
	case lab.starts != nil:
		return lab.starts.For(lane.StartLane(), seed)
	case lab.Problem.Start != nil:
		return lab.Problem.Start, nil
	}
	return lab.initialWeights(uint64(seed))
}

// initialWeights is the objective's own start on a seed.
func (lab *Lab) initialWeights(seed uint64) ([]float64, error) {
	if file := lab.File(); file != nil {
		return file.InitialWeights(seed)
	}
	return lab.Network().InitialWeights(seed), nil
}

// givenStarts are those that the race gives in place of the objective's own; nil if it gives none.
func (lab *Lab) givenStarts() [][]float64 {
	switch {
	case lab.starts != nil:
		return lab.starts.All()
	case lab.Problem.Start != nil:
		return [][]float64{lab.Problem.Start}
	}
	return nil
}

// typicalStart stands for every lane's and every seed's.
func (lab *Lab) typicalStart() []float64 {
	if starts := lab.givenStarts(); starts != nil {
		return starts[0]
	}
	return lab.ownStart
}

// trialStart is the start of a trial of a step. A seed on which the start fails stands aside.
func (lab *Lab) trialStart(seed uint64) []float64 {
	start, err := lab.initialWeights(seed)
	if err != nil {
		return lab.ownStart
	}
	return start
}

// readStarts checks the starts that the race gives against the objective.
func (lab *Lab) readStarts() (err error) {
	p, dim := &lab.Problem, lab.Train.Shape().Dim
	if p.Start != nil && len(p.Start) != dim {
		return config.Wrongf("the model has %s, and the start gives %d", format.Counted(dim, "weight"), len(p.Start))
	}
	lab.ownStart, err = lab.initialWeights(0)
	if err != nil || lab.starts == nil {
		return err
	}
	if err := lab.starts.Read(lab.Layers()); err != nil {
		if p.IsOwn() {
			return fmt.Errorf("%w; the weights of %s are inputs 1 to %d of layer 1, unit 1", err, p.FileName(), dim)
		}
		return err
	}
	if err := unchanged(p.WeightsIn, "--weights-in", p.WeightsChecksum, lab.starts.Checksum); err != nil {
		return err
	}
	p.WeightsChecksum = lab.starts.Checksum
	return nil
}
