package solvers

import (
	"errors"
	"fmt"
	"slices"

	"sgdtui/internal/sample"
	"sgdtui/solvers/objective"

	"sgdtui/internal/format"
)

// Sampling is the order in which samples are read.
type Sampling string

// The kinds of sampling. The zero value means Uniform.
const (
	Uniform    Sampling = "uniform"    // with replacement, as the theory assumes
	Shuffle    Sampling = "shuffle"    // a new permutation each epoch
	Cyclic     Sampling = "cyclic"     // in order, wrapping round
	Importance Sampling = "importance" // with replacement, by [objective.ByImportance], and weighted
)

// SamplingNames lists the kinds of sampling.
func SamplingNames() []string {
	return []string{string(Uniform), string(Shuffle), string(Cyclic), string(Importance)}
}

// Check says what is wrong with the name, if anything.
func (s Sampling) Check() error {
	if s != "" && !slices.Contains(SamplingNames(), string(s)) {
		return fmt.Errorf("sampling cannot be %q: choose %s", string(s), format.List(SamplingNames(), "or"))
	}
	return nil
}

// Replaces reports whether each row is drawn independently of the others.
func (s Sampling) Replaces() bool { return s != Shuffle && s != Cyclic }

// CheckSampling says why the method cannot draw its rows so, if it cannot.
func (m *Method) CheckSampling(s Sampling) error {
	if s == Importance && m.Biased {
		return fmt.Errorf("%s cannot take importance sampling, since no weight on a drawn row makes its "+
			"direction unbiased: give it sampling=uniform, or choose saga", m.Name)
	}
	return nil
}

func (setup Setup) checkSampling(settings Settings) error {
	sampling := settings.Sampling(setup.Sampling)
	if _, uneven := setup.Problem.(objective.Uneven); sampling == Importance && !uneven {
		return errors.New("importance sampling needs a problem that says how smooth each sample is")
	}
	return settings.method.CheckSampling(sampling)
}

// Constants are those of the samples as a run with these settings weighs them. It reports false
// unless the problem is smooth and convex.
func (setup Setup) Constants(settings Settings) (Constants, bool) {
	c, known := objective.ConstantsOf(setup.Problem)
	if known && setup.distribution(settings) != nil {
		c = c.ByImportance(setup.Problem.Shape().L2)
	}
	return c, known
}

// distribution is nil where rows are equally likely.
func (setup Setup) distribution(settings Settings) *objective.Distribution {
	if uneven, ok := setup.Problem.(objective.Uneven); ok && settings.Sampling(setup.Sampling) == Importance {
		return uneven.Importance()
	}
	return nil
}

func (setup Setup) newStream(settings Settings, seed uint64) sample.Stream {
	order := sample.Order(settings.Sampling(setup.Sampling))
	return sample.NewStream(order, setup.distribution(settings), setup.Problem.Shape().Samples, seed)
}

// followsSetup is the sampling of settings that have none of their own.
const followsSetup = "race"

// SamplingOption is for a method with a sampling of its own by default. [Register] gives any other
// with a batch one that follows the setup.
func SamplingOption(usual Sampling) Option {
	return Option{
		Name: "sampling", Default: string(usual), Summary: "the order of this lane's samples",
		Words: append([]string{followsSetup}, SamplingNames()...),
	}
}
