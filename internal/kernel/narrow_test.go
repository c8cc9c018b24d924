package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

// A narrowCase is a network with data and weights.
type narrowCase struct {
	*Narrow
	w, x, targets []float64
	rows          []int32
}

const narrowSamples = 9

// newNarrowCase makes one of many networks, which between them have every width, depth, activation
// and loss, and batches that leave every number of lanes unused.
func newNarrowCase(b *bench, number int) narrowCase {
	b.random = rand.New(rand.NewPCG(uint64(number), 3))
	widths := []int{1 + b.random.IntN(narrowInputs)}
	for range number % 5 {
		widths = append(widths, 1+b.random.IntN(narrowUnits))
	}
	losses := []Loss{
		ResidualLoss,
		LogisticLoss,
		SigmoidSquaredLoss,
		SoftmaxLoss,
		SquaredHingeLoss,
		HuberLoss,
		PoissonLoss,
	}
	loss, outputs, classes := losses[b.random.IntN(len(losses))], 1, 2
	if loss == SigmoidSquaredLoss || loss == SoftmaxLoss {
		outputs = 2 + b.random.IntN(narrowUnits-1)
		classes = outputs
	}
	n := newNarrow(append(widths, outputs), number%7 > 1, Activation(number%3), loss)
	return narrowCase{
		n,
		b.floats(n.parameters),
		b.floats(narrowSamples * widths[0]),
		b.classes(narrowSamples, classes),
		b.rows(number%19, narrowSamples),
	}
}

func (c narrowCase) String() string {
	return fmt.Sprintf("widths %v, biased %d, activation %d, loss %d, %d rows", c.widths, c.biased, c.activation,
		c.loss, len(c.rows))
}

// stepNarrow steps a network's weights in place.
func stepNarrow(b *bench, number int) {
	c := newNarrowCase(b, number)
	squares := c.Eval(c.w, c.x, c.targets, c.rows)
	c.AddTo(c.w, -0.01)
	b.operands = append(b.operands, []float64{math.Log1p(squares)})
	for l, units := range c.widths[1:] {
		c.ReadLayer(b.floats(len(c.rows)*units), b.floats(len(c.rows)*units), l)
	}
}

// totalLoss is the definition of the network and its loss, a unit at a time.
func (c narrowCase) totalLoss() (total float64) {
	sigmoid := func(z float64) float64 { return 1 / (1 + math.Exp(-z)) }
	activate := []func(float64) float64{sigmoid, math.Tanh, func(z float64) float64 { return max(z, 0) }}[c.activation]
	for _, row := range c.rows {
		a, w, y := rowOf(c.x, int(row), c.widths[0]), c.w, c.targets[row]
		for l, units := range c.widths[1:] {
			z := make([]float64, units)
			for j := range z {
				for i, input := range append(a[:len(a):len(a)], 1)[:len(a)+c.biased] {
					z[j] += input * w[i*units+j]
				}
				if l+2 < len(c.widths) {
					z[j] = activate(z[j])
				}
			}
			a, w = z, w[(len(a)+c.biased)*units:]
		}
		var squares, exponentials float64
		for class, z := range a {
			squares, exponentials = squares+math.Pow(sigmoid(z)-oneHot(y, class), 2), exponentials+math.Exp(z)
		}
		total += map[Loss]float64{
			ResidualLoss: (a[0] - y) * (a[0] - y) / 2, LogisticLoss: math.Log1p(math.Exp((1 - 2*y) * a[0])),
			SigmoidSquaredLoss: squares / 2, SoftmaxLoss: math.Log(exponentials) - a[min(int(y), len(a)-1)],
			SquaredHingeLoss: math.Pow(max(0, 1-(2*y-1)*a[0]), 2), PoissonLoss: math.Exp(a[0]) - y*a[0],
			HuberLoss: ((a[0]-y)*(a[0]-y) - math.Pow(max(0, math.Abs(a[0]-y)-1), 2)) / 2,
		}[c.loss]
	}
	return total
}

func TestNarrowGradientIsTheSlopeOfTheLoss(t *testing.T) {
	const h = 1e-6
	onEveryPath(t, func(t *testing.T) {
		b := newBench(0)
		for number := range 60 {
			c := newNarrowCase(b, number)
			gradient, direction := make([]float64, len(c.w)), b.floats(len(c.w))
			c.Eval(c.w, c.x, c.targets, c.rows)
			c.AddTo(gradient, 1)
			addScaledGo(c.w, h, direction)
			above := c.totalLoss()
			addScaledGo(c.w, -2*h, direction)
			got, want := dotGo(gradient, direction), (above-c.totalLoss())/(2*h)
			if !near(got, want, 1e-7*max(1, math.Abs(want))) {
				t.Errorf("%v: the slope is %v, want %v", c, got, want)
			}
		}
	})
}

func TestNarrowMatchesItsTwin(t *testing.T) {
	onVectorPaths(t, func(t *testing.T) {
		for number := range 420 {
			got, want := newBench(number%8), newBench(0)
			stepNarrow(got, number)
			onPlainPath(func() { stepNarrow(want, number) })
			compare(t, shape{n: number}, got, want, 64*epsilon)
		}
	})
}

func TestNarrowStaysInItsOwnSpace(t *testing.T) {
	onVectorPaths(t, func(t *testing.T) {
		for number := range 420 {
			b := newBench(number % 8)
			c := newNarrowCase(b, number)
			c.Eval(c.w, c.x, c.targets, c.rows)
			for _, own := range []*[]float64{&c.outputs, &c.deltas, &c.scratch, &c.sum} {
				*own = b.floats(len(*own))
			}
			c.Eval(c.w, c.x, c.targets, b.rows(c.room, narrowSamples))
			c.AddTo(c.w, 0)
			if !b.guardsIntact() {
				t.Fatalf("%v: wrote outside a slice", c)
			}
		}
	})
}

func TestNarrowReportsOutputsThatAreNotFinite(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		for _, special := range []float64{math.NaN(), math.Inf(1), 1e200} {
			n, w := NewNarrow([]int{1, 1, 1}, false, ReLUUnits, ResidualLoss), []float64{1, 1}
			squares := n.Eval(w, []float64{1, special}, []float64{0, 0}, []int32{0, 1, 0})
			if squares <= math.MaxFloat64 {
				t.Errorf("an output of %v gives squares of %v", special, squares)
			}
		}
	})
}

func TestNewNarrowRefusesWideNetworks(t *testing.T) {
	for _, widths := range [][]int{{3}, {narrowInputs + 1, 2, 1}, {3, narrowUnits + 1, 1}, {3, 2, narrowUnits + 1},
		{3, 0, 1}, {8, 8, 8}} {
		if NewNarrow(widths, true, TanhUnits, SoftmaxLoss) != nil {
			t.Errorf("widths %v count as narrow", widths)
		}
	}
}
