// Package labs loads a race's problem, settles what was left automatic, and measures solvers on it.
// A race, a sweep and a lesson all run on a [Lab].
package labs

import (
	"cmp"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"sgdtui/data"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/weights"
	"sgdtui/internal/theory"
)

// Lab is a race's problem, loaded and ready. It is safe for concurrent use.
type Lab struct {
	Problem config.Problem // with nothing left to defaults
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
	constants   atomic.Pointer[theory.Constants]
	lastTested  atomic.Pointer[tested]
	trialFaults sync.Map // from a method to a note
	resolved    sync.Map // from settings as asked to settings as found
}

// Close stops the search for the optimum, if that is still going on.
func (lab *Lab) Close() { lab.optimum.cancel() }

// Encoding is how the data's rows became the numbers that are trained on; nil if there is no data.
func (lab *Lab) Encoding() *data.Encoding { return lab.split.Encoding }

// LossTitle is what people call the model's loss, as in softmax.
func (lab *Lab) LossTitle() string {
	return cmp.Or(lab.Network().LossForm().Title, string(lab.Problem.Loss))
}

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

// Inputs lists the files from which the problem was read.
func (lab *Lab) Inputs() []string { return config.Spec{Problem: lab.Problem}.Inputs() }

// Remarks tell of data that was dropped or altered, and of what may mislead.
func (lab *Lab) Remarks() []string {
	return slices.Concat(lab.notes, lab.trialNotes(), lab.Report.Warnings, lab.Report.Notices)
}
