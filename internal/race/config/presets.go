package config

import (
	"sgdtui/data"
	"sgdtui/network"
	"sgdtui/solvers"
)

// preset is what a data set chooses where the race does not.
type preset struct {
	hidden     string
	activation network.Activation
	loss       network.Loss // empty means by task
	noBias     bool
	l2         float64 // perSample means 1/n
	textbook   bool    // a linear model's bias is penalised, so that l2 gives the theorems their c
	spread     float64
	allTrain   bool // no validation rows
	batch      int64
	lanes      []string
	// The budget that lets its lanes converge, in iterations or else in epochs.
	iters  int64
	epochs float64
}

const perSample = -1

var (
	filePreset     = preset{hidden: "none", activation: network.ReLU, l2: perSample, epochs: 30}
	functionPreset = preset{allTrain: true, lanes: []string{"sgd", "momentum", "adam"}, iters: 3000}
	lectureLanes   = []string{"sgd", "sgd-ds", "saga", "asgd"} // which take any penalty
)

func planar(hidden string, iters int64) preset {
	return preset{hidden: hidden, activation: network.Tanh, l2: 1e-4, iters: iters}
}

func convex(l2, epochs float64) preset {
	return preset{hidden: "none", activation: network.ReLU, l2: l2, textbook: true, epochs: epochs}
}

var presets = map[string]preset{
	"demo": {
		hidden: "4,4", activation: network.Sigmoid, loss: network.Squared, iters: 15_000,
		// Two lanes have the same first step, so only the schedule differs.
		lanes: []string{"sgd:step=4", "sgd-ds:step=4", "saga", "asgd"},
	},
	"higham": {
		hidden: "2,3", activation: network.Sigmoid, loss: network.Squared, spread: 0.5,
		allTrain: true, batch: 1, lanes: []string{"sgd:step=0.05"}, iters: 1_000_000,
	},
	"moons":         planar("8,8", 10_000),
	"circles":       planar("8,8", 10_000),
	"xor":           planar("8,8", 10_000),
	"spirals":       planar("16,16", 40_000),
	"logistic":      convex(perSample, 200),
	"least-squares": convex(0, 200),
	"sparse-text":   convex(perSample, 50),
	"shapes": {
		hidden: "c5x8,p2,c3x8,p8", activation: network.ReLU, l2: 1e-4, batch: 20, epochs: 20,
		lanes: []string{"sgd", "momentum", "adam"},
	},
	"quadratics": {hidden: "none", activation: network.ReLU, noBias: true, allTrain: true, batch: 1, epochs: 100},
}

func (d Data) preset() preset {
	if d.Source == "" {
		return functionPreset
	}
	if builtin, ok := data.LookupBuiltin(d.Source); ok {
		return presets[builtin.Name]
	}
	return filePreset
}

// IsFile reports whether the data comes from a named file.
func (d Data) IsFile() bool {
	_, builtin := data.LookupBuiltin(d.Source)
	return !builtin && d.Source != "-" && d.Source != ""
}

func (p preset) l2For(samples int) float64 {
	if p.l2 == perSample {
		return 1 / float64(samples)
	}
	return p.l2
}

// DefaultL2 is none beside a named penalty. A network gets just enough to have a minimiser, since
// 1/n on few rows holds it at its start. Sigmoid units have such small gradients that any may.
func (p Problem) DefaultL2(samples int) float64 {
	const mostForNetwork = 1e-4
	switch l2 := p.preset().l2For(samples); {
	case p.Penalty.Kind != solvers.NoPenalty || p.IsOwn():
		return 0
	case p.isLinear():
		return l2
	case p.Activation != network.Sigmoid:
		return min(l2, mostForNetwork)
	}
	return 0
}

// DefaultPenalizeBias holds for a linear model on a convex built-in set.
func (p Problem) DefaultPenalizeBias() bool { return p.preset().textbook && p.isLinear() }
