package race

import (
	"cmp"
	"context"
	"io"
	"math"
	"reflect"
	"strconv"
	"sync"
	"sync/atomic"

	"sgdtui/data"
	"sgdtui/internal/race/weights"
	"sgdtui/internal/theory"
	"sgdtui/network"
	"sgdtui/solvers"
)

// Hooks connect a race to its surroundings. Any may be nil.
type Hooks struct {
	// Stdin opens standard input, for the data source "-".
	Stdin func() io.Reader
	// Progress hears of long work: what is being done, and the share done or −1 if that is unknown.
	// Any goroutine may call it.
	Progress func(doing string, share float64)
}

func (h Hooks) progress(doing string, share float64) {
	if h.Progress != nil {
		h.Progress(doing, share)
	}
}

// Lab is a race's problem, loaded and ready. It is safe for concurrent use.
type Lab struct {
	Problem Problem // with nothing left to defaults
	Report  data.Report
	Train   Subject
	Val     Subject // nil without validation rows

	hooks   Hooks
	split   *data.Split
	starts  *weights.File
	exact   gauge
	sampled gauge // the same as exact unless the problem is large
	optimum *optimumSearch
	ceiling float64  // a row whose objective is above it has diverged
	notes   []string // for the statement

	logs        logBook
	searching   searches
	constants   atomic.Pointer[theory.Constants]
	trialFaults sync.Map // from a method to a note
	resolved    sync.Map // from settings as asked to settings as found
}

// Prepare loads a race's problem, and returns the race with every automatic value resolved.
// Close the lab when done with it.
func Prepare(ctx context.Context, spec Spec, hooks Hooks) (*Lab, Spec, error) {
	return prepare(ctx, spec, hooks, nil)
}

// prepare reuses what it can of an earlier lab, which may be nil.
func prepare(ctx context.Context, spec Spec, hooks Hooks, earlier *Lab) (*Lab, Spec, error) {
	spec = spec.Migrated().withPreset()
	if err := spec.check(); err != nil {
		return nil, spec, specError(err)
	}
	lab := earlier
	if earlier == nil || !reflect.DeepEqual(earlier.Problem, spec.Problem) {
		var err error
		if lab, err = newLab(ctx, spec, hooks, earlier); err != nil {
			return nil, spec, err
		}
	}
	spec.Problem = lab.Problem
	spec, err := lab.resolveLanes(ctx, spec)
	spec.fromVersion1, spec.hurried = false, false
	if err != nil {
		if lab != earlier {
			lab.Close()
		}
		return nil, spec, err
	}
	return lab, spec, nil
}

func newLab(ctx context.Context, spec Spec, hooks Hooks, earlier *Lab) (_ *Lab, err error) {
	lab, p := &Lab{hooks: hooks}, spec.Problem
	model := network.Model{Activation: p.Activation, Loss: cmp.Or(p.Loss, network.Squared), NoBias: *p.NoBias, Spread: p.preset().spread}
	if model.Hidden, err = ParseHidden(p.Hidden); err != nil {
		return nil, specError(err)
	}
	if err := model.Check(); err != nil { // before a long load
		return nil, specError(err)
	}
	if p.WeightsIn != "" {
		if lab.starts, err = weights.Open(p.WeightsIn); err != nil {
			return nil, err
		}
		defer lab.starts.Close()
	}
	revision := spec.revision(lab.starts)
	if earlier != nil && reflect.DeepEqual(earlier.Problem.Data, p.Data) &&
		earlier.Problem.Loss.NeedsRawTarget() == p.Loss.NeedsRawTarget() {
		lab.split = earlier.split
	} else if lab.split, err = load(ctx, spec, hooks, revision); err != nil {
		return nil, err
	}
	lab.Report = lab.split.Report
	p = p.withSet(lab.split.Train, spec.fromVersion1)
	p.Data = p.settled(lab.split, revision)
	if spec.fromVersion1 {
		p.Target = cmp.Or(p.Target, lab.Report.TargetKey)
	}

	model.Loss, model.L2, model.PenalizeBias = p.Loss, *p.L2, *p.PenalizeBias
	train, err := network.New(model, lab.split.Train)
	if err != nil {
		return nil, specError(err)
	}
	lab.Train = train
	if passes := spec.passes(lab.Samples()); spec.hurried && p.GapEpochs == 0 && lab.Convex() && !math.IsInf(passes, 0) {
		p.GapEpochs = math.Ceil(max(passes, 1))
	}
	if lab.split.Val.Rows() > 0 {
		if err := train.LossForm().CheckTargets(lab.split.Val); err != nil {
			return nil, specError(err)
		}
		lab.Val = train.On(lab.split.Val)
	}
	if p.WeightsIn != "" {
		if err := lab.starts.Read(lab.Layers()); err != nil {
			return nil, err
		}
		if err := unchanged(p.WeightsIn, "--weights-in", p.WeightsChecksum, lab.starts.Checksum); err != nil {
			return nil, err
		}
		p.WeightsChecksum = lab.starts.Checksum
	}
	lab.Problem = p
	lab.exact, lab.sampled = newGauges(lab.Train, lab.Val)
	if err := lab.findCeiling(ctx); err != nil {
		return nil, err
	}
	lab.notes = lab.migrationNotes(spec, revision)
	lab.optimum = startSearch(lab)
	return lab, nil
}

// Close stops the search for the optimum, if that is still going on.
func (lab *Lab) Close() { lab.optimum.cancel() }

// Encoding is how the data's rows became the numbers that are trained on.
func (lab *Lab) Encoding() *data.Encoding { return lab.split.Encoding }

// Architecture shows the model's layer widths, as in 3-4-4-2.
func (lab *Lab) Architecture() string {
	layers := lab.Layers()
	text := strconv.Itoa(layers[0].Inputs)
	for _, layer := range layers {
		text += "-" + strconv.Itoa(layer.Units)
	}
	if len(layers) == 1 {
		return text + " linear"
	}
	return text + " " + string(lab.Problem.Activation)
}

// Setup is what a lane's solver starts from, for one seed.
func (lab *Lab) Setup(lane Lane, seed int64) (solvers.Setup, error) {
	if lab.starts == nil {
		setup := lab.setup(lab.Network().InitialWeights(uint64(seed)), seed)
		setup.Starts = lab.Network().InitialWeights
		return setup, nil
	}
	start, err := lab.starts.For(lane.weightsOf(), seed)
	return lab.setup(start, seed), err
}

func (lab *Lab) setup(start []float64, seed int64) solvers.Setup {
	return solvers.Setup{Problem: lab.Train, Penalty: lab.Problem.Penalty, Sampling: lab.Problem.Sampling, Seed: uint64(seed), Start: start}
}
