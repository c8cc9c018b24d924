package network_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"sgdtui/network"
)

func sigmoid(z float64) float64 { return 1 / (1 + math.Exp(-z)) }

func mapped(z []float64, f func(float64) float64) []float64 {
	a := make([]float64, len(z))
	for i := range z {
		a[i] = f(z[i])
	}
	return a
}

// plainLoss is the textbook's formula for one sample: what is compared with the target, and ℓ.
func plainLoss(p *network.Problem, z []float64, target float64) (a []float64, loss float64) {
	wanted := make([]float64, len(z))
	wanted[0] = target
	if len(z) > 1 {
		wanted[0], wanted[int(target)] = 0, 1
	}
	a = z
	switch {
	case p.Model().Loss == network.Squared:
		if p.Set().Classes != nil {
			a = mapped(z, sigmoid)
		}
		return a, math.Pow(floats.Distance(a, wanted, 2), 2) / 2
	case p.Model().Loss == network.Hinge:
		for c := range z {
			loss += max(0, 1-(2*wanted[c]-1)*z[c])
		}
		return a, loss
	case p.Model().Loss == network.SquaredHinge:
		for c := range z {
			loss += math.Pow(max(0, 1-(2*wanted[c]-1)*z[c]), 2)
		}
		return a, loss
	case p.Model().Loss == network.Huber && math.Abs(z[0]-target) <= 1:
		return a, (z[0] - target) * (z[0] - target) / 2
	case p.Model().Loss == network.Huber:
		return a, math.Abs(z[0]-target) - 0.5
	case p.Model().Loss == network.Poisson:
		return mapped(z, math.Exp), math.Exp(z[0]) - target*z[0] - target + math.Log(math.Pow(target, target))
	case len(z) == 1:
		return mapped(z, sigmoid), math.Log1p(math.Exp((1 - 2*target) * z[0]))
	}
	total := floats.LogSumExp(z)
	return mapped(z, func(z float64) float64 { return math.Exp(z - total) }), total - z[int(target)]
}

func TestTraceMatchesAPlainComputation(t *testing.T) {
	everyDenseModel(t, func(t *testing.T, p *network.Problem, random *rand.Rand) {
		w, layers, set := normal(random, p.Shape().Dim), p.Layers(), p.Set()
		phi := map[network.Activation]func(float64) float64{
			network.Sigmoid: sigmoid, network.Tanh: math.Tanh, network.ReLU: func(z float64) float64 {
				return max(z,
					0)
			},
		}[p.Model().Activation]
		affine := func(layer network.Layer, a []float64) []float64 {
			z := make([]float64, layer.Units)
			for i := range z {
				if layer.Biased {
					z[i] = w[layer.Index(i+1, 0)]
				}
				for j := range a {
					z[i] += w[layer.Index(i+1, j+1)] * a[j]
				}
			}
			return z
		}
		a := make([]float64, set.Features)
		if set.Sparse == nil {
			a = set.Row(1)
		} else {
			index, value := set.Sparse.Row(1)
			for k, j := range index {
				a[j] = value[k]
			}
		}
		got := p.Trace(w, 1)
		near(t, "the input", got.Input, a, 0)
		for l, layer := range layers {
			z, loss := affine(layer, a), got.Loss
			a = mapped(z, phi)
			if l == len(layers)-1 {
				a, loss = plainLoss(p, z, set.Targets[1])
			}
			near(t, "z", got.Layers[l].Z, z, 1e-14)
			near(t, "a", got.Layers[l].A, a, 1e-14)
			near(t, "the loss", []float64{got.Loss, got.Target}, []float64{loss, set.Targets[1]}, 1e-14)
			lossFrom := func(z []float64) float64 {
				for _, above := range layers[l+1:] {
					z = affine(above, mapped(z, phi))
				}
				_, loss := plainLoss(p, z, set.Targets[1])
				return loss
			}
			if onKink := p.Model().Activation == network.ReLU && floats.Norm(z, 1) == 0; !onKink {
				near(t, "δ", got.Layers[l].Delta,
					fd.Gradient(nil, lossFrom, z, &fd.Settings{Formula: fd.Central, Step: 1e-6}), 1e-7)
			}
		}
	})
}

func TestAnActivationsSlopeFollowsFromItsOutput(t *testing.T) {
	for name, want := range map[network.Activation][2]float64{
		network.Sigmoid: {0, 0.1875}, network.Tanh: {1, 0.9375}, network.ReLU: {0, 1},
	} {
		if got := [2]float64{name.Slope(0), name.Slope(0.25)}; got != want {
			t.Errorf("%s has the slopes %v where it gives 0 and ¼, not %v", name, got, want)
		}
	}
}
