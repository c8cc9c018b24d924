package network

import (
	"fmt"
	"slices"

	"sgdtui/data"
)

// Prediction is what a trained model says of some rows.
type Prediction struct {
	// Outputs has the last layer's values before any squashing, row after row.
	Outputs []float64
	// Values has a regression's prediction for each row: its output, or e^output for counts.
	Values []float64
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
	if rows.Bytes != nil {
		samples = rows.Stored() / rows.Features
	} else if rows.Sparse != nil {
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
		prediction.Values = p.Values(prediction.Outputs)
		return prediction, nil
	}
	for outputs := range slices.Chunk(prediction.Outputs, len(prediction.Outputs)/samples) {
		prediction.Classes = append(prediction.Classes, Class(outputs))
	}
	if p.form.CrossEntropy {
		prediction.Probabilities = probabilities(prediction.Outputs, classes)
	}
	return prediction, nil
}

// Values returns the predictions that a regression's outputs stand for.
func (p *Problem) Values(outputs []float64) []float64 {
	values := slices.Clone(outputs)
	for value := range slices.Chunk(values, 1) {
		p.form.Squash(value)
	}
	return values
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
