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

// lossWords is a loss as the lecture writes it. All its symbols are those of the last layer.
type lossWords struct{ loss, delta, output, target string }

func lossWordsOf(u *scene.Units) lossWords {
	model, outputs := u.Lab.Train.Model(), u.Width(len(u.Layers))
	switch {
	case u.Lab.Train.Set().Classes == nil:
		return lossWords{"½(a − y)²", "a − y", "z", "target"}
	case model.Loss == network.Squared:
		return lossWords{"½‖a − y‖²", "σ′(z) ⊙ (a − y)", "σ(z)", "1 for the class, else 0"}
	case model.Loss == network.Hinge:
		return lossWords{"Σ max(0, 1 − yz)", "−y if yz < 1", "z", "1 for the class, else −1"}
	case outputs == 1:
		return lossWords{"log(1 + e^(−yz))", "−y·σ(−yz)", "σ(z)", "1 for the later class, else −1"}
	}
	return lossWords{"−Σ y·log a", "a − y", "softmax(z)", "1 for the class, else 0"}
}

// equationWidth is the room for an equation, with its name.
const equationWidth = 40

// equations is backpropagation, with the chosen unit's numbers beside each line.
func (d *drawing) equations(u *scene.Units, width int) []textLine {
	t, chosen, words := d.Theme, d.chosenUnit(u), lossWordsOf(u)
	room, last := width-equationWidth, len(u.Layers)
	line := func(name, equation string, color themes.Color, wordings ...string) textLine {
		worked := wordings[len(wordings)-1]
		if at := slices.IndexFunc(wordings, func(w string) bool { return canvas.Width(w) <= room }); at >= 0 {
			worked = wordings[at]
		}
		return textLine{{fmt.Sprintf("%-8s", name), canvas.Strong(color)}, {fmt.Sprintf("%-*s", equationWidth-8, equation), canvas.Ink(t.Text)}, {worked, canvas.Ink(color)}}
	}
	own := u.Layers[chosen.layer-1]
	z, a, delta := own.Z[chosen.index], own.A[chosen.index], own.Delta[chosen.index]

	var inputs, gradients []string
	for from := range u.Width(chosen.layer - 1) {
		input := u.Activation(chosen.layer-1, from)
		inputs, gradients = append(inputs, product(u.Weight(chosen.layer, chosen.index, from), input)), append(gradients, brief(delta*input))
	}
	biased, step := u.Lab.Train.Layers()[0].Biased, "∂ℓ/∂Wˡ = δˡ(aˡ⁻¹)ᵀ"
	if biased {
		inputs, step = append(inputs, brief(u.Weight(chosen.layer, chosen.index, -1))), step+", ∂ℓ/∂bˡ = δˡ"
	}
	result := brief(z) + ", a = " + brief(a)

	back := []string{"δ = " + brief(delta)}
	if chosen.layer < last {
		var terms []string
		total := 0.0
		for next, later := range u.Layers[chosen.layer].Delta {
			w := u.Weight(chosen.layer+1, next, chosen.index)
			terms, total = append(terms, product(w, later)), total+w*later
		}
		slope := brief(slopeOf(u.Lab.Train.Model().Activation, a))
		back = []string{"δ = " + slope + "·(" + sum(terms) + ") = " + brief(delta), "δ = " + slope + "·(" + brief(total) + ") = " + brief(delta)}
	}

	set, target := u.Lab.Train.Set(), "y = "+format.Number(u.Target)
	if set.Classes != nil {
		target = "class " + canvas.Fit(format.PlainText(set.Classes[int(u.Target)]), 12)
	}
	sample, loss := "row "+format.Count(u.Row), target+": ℓ = "+format.Number(u.Loss)
	drawn := sample
	if u.Drawn {
		drawn += ", drawn next"
	}
	forward := "zˡ = Wˡaˡ⁻¹ + bˡ, aˡ = Φ(zˡ)"
	symbols := []string{"l", "layer", "a", "activation, x at first", "z", "weighted sum", "W", "weights", "b", "biases"}
	if !biased {
		forward, symbols = "zˡ = Wˡaˡ⁻¹, aˡ = Φ(zˡ)", symbols[:len(symbols)-2]
	}
	symbols = append(symbols, "Φ", string(u.Lab.Train.Model().Activation), "ℓ", "loss", "δ", "∂ℓ/∂z", "⊙", "entry by entry", "y", words.target)
	if strings.Contains(words.output, "σ") {
		symbols = append(symbols, "σ", "sigmoid")
	}
	where := fmt.Sprintf("unit %d of layer %d", chosen.index+1, chosen.layer)
	return append([]textLine{
		line("forward", forward, t.Text, where+": z = "+sum(inputs)+" = "+result, "z = "+sum(inputs)+" = "+result, where+": z = "+result, "z = "+result),
		line("output", "a = "+words.output+", ℓ = "+words.loss, t.Text, drawn+", "+loss, sample+", "+loss),
		line("back", "δ = "+words.delta+" at the end", t.Accent, "δ = ("+briefs(u.Layers[last-1].Delta)+")", ""),
		line("", "δˡ = Φ′(zˡ) ⊙ (Wˡ⁺¹)ᵀδˡ⁺¹", t.Accent, back...),
		line("slopes", step, t.Text, "∂ℓ/∂W = "+brief(delta)+"·("+briefs(inputsTo(u, chosen))+") = ("+strings.Join(gradients, ", ")+")", "∂ℓ/∂W = ("+strings.Join(gradients, ", ")+")", "∂ℓ/∂W = ("+gradients[0]+", …)"),
	}, glossary(width, d.defined(symbols...)...)...)
}

func inputsTo(u *scene.Units, to unit) []float64 {
	if to.layer == 1 {
		return u.Input
	}
	return u.Layers[to.layer-2].A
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

func briefs(values []float64) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = brief(v)
	}
	return strings.Join(texts, ", ")
}

func product(weight, value float64) string {
	if value < 0 {
		return brief(weight) + "·(" + brief(value) + ")"
	}
	return brief(weight) + "·" + brief(value)
}

func sum(terms []string) string { return strings.ReplaceAll(strings.Join(terms, " + "), "+ -", "− ") }
