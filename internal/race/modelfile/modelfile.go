// Package modelfile reads and writes a trained model that stands alone: its weights, with the
// encoding and scaling of its data. docs/formats.md describes the JSON.
package modelfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sgdtui/data"
	"sgdtui/internal/race/sheet"
	"sgdtui/network"
)

const (
	formatName    = "sgdtui model"
	formatVersion = 3
)

// Model is a model file.
type Model struct {
	Format     string             `json:"format"`
	Version    int                `json:"version"`
	Origin     Origin             `json:"origin"`
	Loss       network.Loss       `json:"loss"`
	Activation network.Activation `json:"activation"`
	Encoding   *data.Encoding     `json:"encoding"`
	// ImageLayers are the convolutions and pools, as in --hidden. Each convolution has one of the Layers.
	ImageLayers []network.ImageLayer `json:"image_layers,omitempty"`
	Layers      []Layer              `json:"layers"`
}

// Origin is the run that gave the weights. Predictions do not depend on it.
type Origin struct {
	Data       string `json:"data"`
	Lane       int    `json:"lane"`
	Method     string `json:"method"`
	Seed       int64  `json:"seed"`
	Iterations int64  `json:"iterations"`
}

// Layer gives its units the values x·Weights + Bias.
type Layer struct {
	Weights [][]float64 `json:"weights"` // a row for each input
	Bias    []float64   `json:"bias"`    // zeros in a model that has none
}

// New describes the problem's model at the parameters w, which must be finite.
func New(p *network.Problem, encoding *data.Encoding, w []float64, origin Origin) *Model {
	m := &Model{
		Format: formatName, Version: formatVersion, Origin: origin,
		Loss: p.Model().Loss, Activation: p.Model().Activation, Encoding: encoding, ImageLayers: p.Model().ImageLayers,
	}
	for _, layer := range p.Layers() {
		weights := w[layer.Offset:][:layer.Inputs*layer.Units]
		bias := make([]float64, layer.Units)
		if layer.Biased {
			copy(bias, w[layer.Index(1, 0):])
		}
		m.Layers = append(m.Layers, Layer{slices.Collect(slices.Chunk(weights, layer.Units)), bias})
	}
	return m
}

// Write writes the JSON. Every number reads back exactly.
func (m *Model) Write(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(m)
}

// ReadFile reads a model and checks that its parts fit each other.
func ReadFile(path string) (*Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	m, err := read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func read(r io.Reader) (*Model, error) {
	var m Model
	err := json.NewDecoder(transform.NewReader(r, unicode.BOMOverride(transform.Nop))).Decode(&m)
	switch {
	case m.Format == formatName && m.Version > formatVersion:
		return nil, fmt.Errorf("it has format version %d, and this sgdtui reads versions 1 to %d: update sgdtui",
			m.Version, formatVersion)
	case err != nil:
		return nil, fmt.Errorf("it is not a model that --model-out wrote: %w", err)
	case m.Format != formatName || m.Encoding == nil || len(m.Layers) == 0:
		return nil, errors.New("it is not a model that --model-out wrote: its format, encoding or layers are missing")
	}
	if m.Version < 2 {
		m.migrate()
	}
	if err := m.Encoding.Check(); err != nil {
		return nil, err
	}
	return &m, m.checkLayers()
}

// migrate brings a model of version 1 up to date. It learnt 24% as 24, and its classes were guarded
// against spreadsheets, which is now done where they are written.
func (m *Model) migrate() {
	m.Version, m.Encoding.PercentPoints = formatVersion, true
	for i, class := range m.Encoding.Target.Classes {
		if bare := strings.TrimPrefix(class, "'"); sheet.Text(bare) == class {
			m.Encoding.Target.Classes[i] = bare
		}
	}
}

func (m *Model) architecture() network.Model {
	model := network.Model{Activation: m.Activation, Loss: m.Loss, ImageLayers: m.ImageLayers, Image: m.Encoding.Image}
	hidden := m.Layers[:len(m.Layers)-1]
	for _, layer := range hidden[min(model.Convolutions(), len(hidden)):] {
		model.Hidden = append(model.Hidden, len(layer.Bias))
	}
	return model
}

func (m *Model) checkLayers() error {
	wanted, err := m.architecture().Layers(m.Encoding.Features, len(m.Encoding.Target.Classes))
	if len(wanted) > len(m.Layers) {
		return fmt.Errorf("its image_layers need %d layers of weights, and it has %d", len(wanted), len(m.Layers))
	}
	for i, want := range wanted {
		layer := m.Layers[i]
		ragged := slices.ContainsFunc(layer.Weights, func(row []float64) bool { return len(row) != want.Units })
		if ragged || len(layer.Weights) != want.Inputs || len(layer.Bias) != want.Units {
			return fmt.Errorf("layer %d must have %d rows of %d weights, and %[3]d biases",
				i+1, want.Inputs, want.Units)
		}
	}
	return err
}

// Predict applies the model to rows that its encoding has read.
func (m *Model) Predict(rows *data.Set) (*network.Prediction, error) {
	var w []float64
	for _, layer := range m.Layers {
		for _, row := range layer.Weights {
			w = append(w, row...)
		}
		w = append(w, layer.Bias...)
	}
	return m.architecture().Predict(w, len(m.Encoding.Target.Classes), rows)
}
