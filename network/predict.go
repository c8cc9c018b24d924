package network

import (
	"fmt"
	"slices"

	"sgdtui/data"
)

// Prediction is what a trained model says of some rows.
type Prediction struct {
	// Outputs has the last layer's values before any squashing, row after row. A regression has
	// one for each row, and that is its prediction.
	Outputs []float64
	// Classes has the index of each row's class. It is nil for a regression.
	Classes []int
	// Probabilities has a number for each class, row after row. Only the logistic loss gives them.
	Probabilities []float64
}

// Predict applies the parameters w to rows that need no targets. classes is the number of classes
// that the model was trained on, or 0 for a regression.
func (m Model) Predict(w []float64, classes int, rows *data.Set) (*Prediction, error) {
	layers, err := m.Layers(rows.Features, classes)
	if err != nil {
		return nil, err
	}
	if dim := layers[len(layers)-1].end(); len(w) != dim {
		return nil, fmt.Errorf("the model has %d parameters, and %d were given", dim, len(w))
	}
	samples := len(rows.Dense) / rows.Features
	if rows.Sparse != nil {
		samples = max(len(rows.Sparse.Start)-1, 0)
	}
	if samples == 0 {
		return &Prediction{}, nil
	}
	set := *rows
	set.Targets, set.Classes = make([]float64, samples), make([]string, classes)
	p := bind(m, layers, &set)
	prediction := &Prediction{Outputs: p.Outputs(w, p.allRows())}
	if classes == 0 {
		return prediction, nil
	}
	for outputs := range slices.Chunk(prediction.Outputs, len(prediction.Outputs)/samples) {
		prediction.Classes = append(prediction.Classes, Class(outputs))
	}
	if m.Loss == Logistic {
		prediction.Probabilities = probabilities(prediction.Outputs, classes)
	}
	return prediction, nil
}

// probabilities is the softmax of each row of z. Two classes share one output, the later one's lead.
func probabilities(z []float64, classes int) []float64 {
	if classes == 2 {
		leads := z
		z = make([]float64, 2*len(leads))
		for i, lead := range leads {
			z[2*i+1] = lead
		}
	}
	p := make([]float64, len(z))
	softmax(p, z, classes)
	return p
}
