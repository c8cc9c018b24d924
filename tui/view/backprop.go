package view

import (
	"fmt"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/picture/canvas"
	"sgdtui/network"
	"sgdtui/themes"
	"sgdtui/tui/scene"
)

// equationWidth is the room for an equation, with its name.
const equationWidth = 43

// equations is backpropagation, with the chosen unit's numbers beside each line.
func (d *drawing) equations(u *scene.Units, width int) []textLine {
	t, words, w := d.Theme, u.Lab.Network().LossForm(), working{u, d.chosenUnit(u)}
	line := func(name, equation string, color themes.Color, wordings []string) textLine {
		return textLine{
			{fmt.Sprintf("%-8s", name), canvas.Strong(color)}, {fmt.Sprintf("%-*s", equationWidth-8, equation), canvas.Ink(t.Text)},
			{firstFitting(width-equationWidth, wordings...), canvas.Ink(color)},
		}
	}
	forward, slopes := "z[l] = W[l]a[l−1], a = Φ(z)", "∂ℓ/∂W[l] = δ[l]a[l−1]^T"
	if u.Lab.Layers()[0].Biased {
		forward, slopes = "z[l] = W[l]a[l−1] + b[l], a = Φ(z)", slopes+", ∂ℓ/∂b = δ"
	}
	return []textLine{
		line("forward", forward, t.Text, w.forward()),
		line("output", "a = "+words.Output+", ℓ = "+words.Formula, t.Text, w.loss()),
		line("back", "δ = "+words.Delta+" at the end", t.Accent, listed("δ = ", u.Layers[len(u.Layers)-1].Delta)),
		line("", "δ[l] = Φ′(z[l]) ⊙ W[l+1]^T δ[l+1]", t.Accent, w.back()),
		line("slopes", slopes, t.Text, w.slopes()),
	}
}

// layerCounting is said wherever layers are numbered.
const layerCounting = "the lecture counts the input as layer 1"

func (d *drawing) modelTerms() []term {
	net := d.Frame.Lab.Network()
	if len(d.Frame.Lab.Layers()) == 1 {
		return nil
	}
	terms := termsOf("[l]", "of layer l, from the first hidden one; "+layerCounting,
		"a", "activation, a[0] = x", "z", "weighted sum", "W", "weights", "^T", "transposed", "b", "biases",
		"ℓ", "loss", "δ", "∂ℓ/∂z", "Φ", string(net.Model().Activation), "⊙", "entry by entry", "y",
		net.LossForm().Target)
	if strings.Contains(net.LossForm().Output, "σ") {
		terms = append(terms, term{"σ", "sigmoid"})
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
			terms = append(terms, product(w.Weight(w.layer, w.index, from), w.Activation(w.layer-1, from), digits))
		}
		if w.Lab.Layers()[0].Biased {
			terms = append(terms, format.Digits(w.Weight(w.layer, w.index, -1), digits))
		}
		worked := "z = " + sum(terms) + " = " + result(digits)
		wordings, unnamed = append(wordings, where+worked), append(unnamed, worked)
	}
	return slices.Concat(wordings, unnamed, []string{where + "z = " + result(2), "z = " + result(2)})
}

func (w working) loss() []string {
	row, target := "row "+format.Count(w.Row), "y = "+format.Number(w.Target)
	if classes := w.Lab.Train.Set().Classes; classes != nil {
		target = "class " + format.ShortenAll(classes, 12)[int(w.Target)]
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
	slope, total := slopeOf(w.Lab.Network().Model().Activation, w.own().A[w.index]), 0.0
	through := func(inner string, digits int) string {
		return "δ = " + format.Digits(slope, digits) + "·(" + inner + ") = " + format.Digits(w.own().Delta[w.index], digits)
	}
	for _, digits := range []int{3, 2} {
		var terms []string
		total = 0
		for next, delta := range w.Layers[w.layer].Delta {
			weight := w.Weight(w.layer+1, next, w.index)
			terms, total = append(terms, product(weight, delta, digits)), total+weight*delta
		}
		wordings = append(wordings, through(sum(terms), digits))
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
	return slices.Insert(listed("∂ℓ/∂W = ", slopes), 0, listed("∂ℓ/∂W = "+brief(delta)+"·", inputs)[0]+listed(" = ", slopes)[0])
}

// slopeOf is Φ′(z), from a = Φ(z).
func slopeOf(activation network.Activation, a float64) float64 {
	switch {
	case activation == network.Sigmoid:
		return a * (1 - a)
	case activation == network.Tanh:
		return 1 - a*a
	case a > 0:
		return 1
	}
	return 0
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

func product(weight, value float64, digits int) string {
	if value < 0 {
		return format.Digits(weight, digits) + "·(" + format.Digits(value, digits) + ")"
	}
	return format.Digits(weight, digits) + "·" + format.Digits(value, digits)
}

func sum(terms []string) string { return strings.ReplaceAll(strings.Join(terms, " + "), "+ -", "− ") }
