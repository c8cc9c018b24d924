package race

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"strconv"
	"sync"
	"sync/atomic"

	"sgdtui/data"
	"sgdtui/internal/format"
	"sgdtui/internal/race/weights"
	"sgdtui/internal/theory"
	"sgdtui/network"
)

// Hooks connect a race to its surroundings. Any may be nil.
type Hooks struct {
	// Stdin opens standard input, for the data source "-".
	Stdin func() io.Reader
	// Progress hears of long work: what is being done, and the share done or −1 if that is unknown.
	// Any goroutine may call it.
	Progress func(doing string, share float64)

	loads *sync.Map // see [Hooks.Sharing]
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

	hooks    Hooks
	test     Subject // nil without test rows
	split    *data.Split
	starts   *weights.File
	ownStart []float64 // the objective's, on seed 0
	noise    float64
	exact    gauge
	sampled  gauge // the same as exact unless the problem is large
	optimum  *optimumSearch
	ceiling  float64  // a row whose objective is above it has diverged
	notes    []string // for the statement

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
	if _, err := p.model(); err != nil && !p.IsOwn() { // before a long load
		return nil, specError(err)
	}
	if p.WeightsIn != "" {
		if lab.starts, err = weights.Open(p.WeightsIn); err != nil {
			return nil, err
		}
		defer lab.starts.Close()
	}
	revision := spec.revision(lab.starts)
	if p.IsFunction() {
		lab.split = &data.Split{Report: data.Report{Name: p.Title()}}
	} else if earlier != nil && reflect.DeepEqual(earlier.Problem.Data, p.Data) &&
		earlier.Problem.targetNeeds() == p.targetNeeds() {
		lab.split = earlier.split
	} else if lab.split, err = load(ctx, spec, hooks, revision); err != nil {
		return nil, err
	}
	lab.Report = lab.split.Report
	p = p.withSet(lab.split.Train, spec.fromVersion1)
	if !p.IsFunction() {
		p.Data = p.settled(lab.split, revision)
	}
	if spec.fromVersion1 {
		p.Target = cmp.Or(p.Target, lab.Report.TargetKey)
	}

	if p.IsOwn() {
		err = lab.bindFile(p)
	} else {
		err = specError(lab.bindModel(p))
	}
	if err != nil {
		return nil, err
	}
	if passes := spec.passes(lab.Samples()); spec.hurried && p.GapEpochs == 0 && lab.Convex() && !math.IsInf(passes, 0) {
		p.GapEpochs = math.Ceil(max(passes, 1))
	}
	lab.Problem = p
	if err := lab.checkMemory(spec); err != nil { // before the start is measured, which can take long
		return nil, err
	}
	if err := lab.readStarts(); err != nil {
		return nil, err
	}
	lab.exact, lab.sampled = newGauges(lab.Train, lab.Val)
	if err := lab.findCeiling(ctx); err != nil {
		return nil, err
	}
	lab.notes = lab.migrationNotes(spec, revision)
	lab.optimum = startSearch(lab)
	return lab, nil
}

// model is the network as far as it is known before the data is read.
func (p Problem) model() (model network.Model, err error) {
	model = network.Model{
		Activation: p.Activation, Loss: cmp.Or(p.Loss, network.Squared), NoBias: p.NoBias != nil && *p.NoBias,
		Spread: p.preset().spread, Float32: p.Precision == 32,
	}
	if p.Precision != 0 && p.Precision != 32 && p.Precision != 64 {
		return model, fmt.Errorf("the precision cannot be %d: it is 32 or 64", p.Precision)
	}
	if model.ImageLayers, model.Hidden, err = network.ParseHidden(p.Hidden); err != nil {
		return model, err
	}
	return model, model.Check()
}

// bindModel makes the network on the lab's rows its objective.
func (lab *Lab) bindModel(p Problem) error {
	model, err := p.model()
	if err != nil {
		return err
	}
	model.L2, model.PenalizeBias = *p.L2, *p.PenalizeBias
	model.Image = lab.split.Encoding.Image
	train, err := network.New(model, lab.split.Train)
	if errors.Is(err, network.ErrNoImage) {
		return fmt.Errorf("%w: give it with --image, as in 28x28 or 32x32x3; a row of %s has %s",
			err, lab.Report.Name, format.Counted(lab.split.Train.Features, "feature"))
	}
	if err != nil {
		return err
	}
	lab.Train = train
	if rows := lab.split.Val; rows.Rows() > 0 {
		lab.Val, err = train.On(rows), train.LossForm().CheckTargets(rows)
	}
	if rows := lab.split.Test; rows.Rows() > 0 && err == nil {
		lab.test, err = train.On(rows), train.LossForm().CheckTargets(rows)
	}
	return err
}

// Close stops the search for the optimum, if that is still going on.
func (lab *Lab) Close() { lab.optimum.cancel() }

// Encoding is how the data's rows became the numbers that are trained on; nil if there is no data.
func (lab *Lab) Encoding() *data.Encoding { return lab.split.Encoding }

// Architecture shows the model's layer widths, as in 3-4-4-2 or 28x28-c5x8-p2-10; empty if there is no model.
func (lab *Lab) Architecture() string {
	if lab.Network() == nil {
		return ""
	}
	layers := lab.Layers()
	text, model := strconv.Itoa(layers[0].Inputs), lab.Network().Model()
	if len(model.ImageLayers) > 0 {
		text = model.Image.String()
	}
	for _, layer := range model.ImageLayers {
		text += "-" + layer.String()
	}
	for _, layer := range layers {
		if !layer.Convolves() {
			text += "-" + strconv.Itoa(layer.Units)
		}
	}
	if len(layers) == 1 {
		return text + " linear"
	}
	return text + " " + string(lab.Problem.Activation)
}
