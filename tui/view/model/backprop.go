package model

import (
	"fmt"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/network"
	"sgdtui/themes"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/styled"
)

// The room for an equation's name, and for the equation.
const nameWidth, equationWidth = 8, 35

// Equations is backpropagation, with the numbers of the unit that pick counts to beside each line.
func Equations(t *themes.Theme, u *scene.Units, pick, width int) []styled.Line {
	words, w := u.Lab.Network().LossForm(), working{u, pickUnit(u, pick)}
	line := func(name, equation string, color themes.Color, wordings []string) styled.Line {
		return styled.Line{
			styled.Strong(fmt.Sprintf("%-*s", nameWidth, name), color),
			styled.Ink(fmt.Sprintf("%-*s", equationWidth, equation), t.Text),
			styled.Ink(styled.FirstFitting(width-nameWidth-equationWidth, wordings...), color),
		}
	}
	forward, slopes := "z[l] = W[l]a[l−1], a = Φ(z)", "∂ℓ/∂W[l] = δ[l]a[l−1]^T"
	if u.Lab.Layers()[0].Biased {
		forward, slopes = "z[l] = W[l]a[l−1] + b[l], a = Φ(z)", slopes+", ∂ℓ/∂b = δ"
	}
	return []styled.Line{
		line("forward", forward, t.Text, w.forward()),
		line("output", "a = "+words.Output+", ℓ = "+words.Formula, t.Text, w.loss()),
		line("back", "δ = "+words.Delta+" at the end", t.Accent, listed("δ = ", u.Layers[len(u.Layers)-1].Delta)),
		line("", "δ[l] = Φ′(z[l]) ⊙ W[l+1]^T δ[l+1]", t.Accent, w.back()),
		line("slopes", slopes, t.Text, w.slopes()),
	}
}

// layerCounting is said wherever layers are numbered.
const layerCounting = "the lecture counts the input as layer 1"

// LayerNote says how the diagram counts its layers.
const LayerNote = "Layers count from the first hidden one; " + layerCounting + "."

// Terms are the symbols of backpropagation.
func Terms(net *network.Problem) styled.Glossary {
	terms := styled.Define(
		"[l]", "of layer l, from the first hidden one; "+layerCounting,
		"a", "activation, a[0] = x",
		"z", "weighted sum",
		"W", "weights",
		"^T", "transposed",
		"b", "biases",
		"ℓ", "loss",
		"δ", "∂ℓ/∂z",
		"Φ", string(net.Model().Activation),
		"⊙", "entry by entry",
		"y", net.LossForm().Target)
	if strings.Contains(net.LossForm().Output, "σ") {
		terms = append(terms, styled.Term{Symbol: "σ", Meaning: "sigmoid"})
	}
	return terms
}

// working puts one unit's numbers into the equations. Each method gives wordings, the fullest first.
type working struct {
	*scene.Units
	unit
}

func (w working) own() *network.LayerTrace { return &w.Layers[w.layer-1] }

func (w working) forward() (wordings []string) {
	where := fmt.Sprintf("unit %d of layer %d: ", w.index+1, w.layer)
	result := func(digits int) string {
		return format.Digits(w.own().Z[w.index], digits) + ", a = " + format.Digits(w.own().A[w.index], digits)
	}
	var unnamed []string
	for _, digits := range []int{3, 2} {
		var terms []string
		for from := range w.Width(w.layer - 1) {
			weight, input := w.Weight(w.layer, w.index, from), w.Activation(w.layer-1, from)
			terms = append(terms, styled.Product(weight, input, digits))
		}
		if w.Lab.Layers()[0].Biased {
			terms = append(terms, format.Digits(w.Weight(w.layer, w.index, -1), digits))
		}
		worked := "z = " + styled.Sum(terms) + " = " + result(digits)
		wordings, unnamed = append(wordings, where+worked), append(unnamed, worked)
	}
	return slices.Concat(wordings, unnamed, []string{where + "z = " + result(2), "z = " + result(2)})
}

func (w working) loss() []string {
	row, target := "row "+format.Count(w.Row), "y = "+format.Number(w.Target)
	if classes := w.Lab.Train.Set().Classes; classes != nil {
		target = "class " + format.ShortenAll(classes, classWidth)[int(w.Target)]
	}
	rest := ", " + target + ": ℓ = " + format.Number(w.Loss)
	if w.Drawn {
		return []string{"x is " + row + ", drawn next" + rest, "x is " + row + rest, row + rest}
	}
	return []string{"x is " + row + rest, row + rest}
}

func (w working) back() (wordings []string) {
	if w.layer == len(w.Layers) {
		return []string{""}
	}
	slope, total := w.Lab.Network().Model().Activation.Slope(w.own().A[w.index]), 0.0
	through := func(inner string, digits int) string {
		delta := format.Digits(w.own().Delta[w.index], digits)
		return "δ = " + format.Digits(slope, digits) + "·(" + inner + ") = " + delta
	}
	for _, digits := range []int{3, 2} {
		var terms []string
		total = 0
		for next, delta := range w.Layers[w.layer].Delta {
			weight := w.Weight(w.layer+1, next, w.index)
			terms = append(terms, styled.Product(weight, delta, digits))
			total += weight * delta
		}
		wordings = append(wordings, through(styled.Sum(terms), digits))
	}
	return append(wordings, through(format.Digits(total, 3), 3), through(brief(total), 2))
}

func (w working) slopes() []string {
	delta, inputs := w.own().Delta[w.index], make([]float64, w.Width(w.layer-1))
	slopes := slices.Clone(inputs)
	for from := range inputs {
		inputs[from] = w.Activation(w.layer-1, from)
		slopes[from] = delta * inputs[from]
	}
	worked := listed("∂ℓ/∂W = "+brief(delta)+"·", inputs)[0] + listed(" = ", slopes)[0]
	return append([]string{worked}, listed("∂ℓ/∂W = ", slopes)...)
}

// listed is a vector in full, and then with ever fewer entries.
func listed(lead string, values []float64) (wordings []string) {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = brief(v)
	}
	if len(texts) == 1 {
		return []string{lead + texts[0]}
	}
	for count, more := len(texts), ""; count > 0; count, more = count-1, ", …" {
		wordings = append(wordings, lead+"("+strings.Join(texts[:count], ", ")+more+")")
	}
	return wordings
}
