package network_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"sgdtui/data"
	"sgdtui/internal/sample"
	"sgdtui/network"
	"sgdtui/solvers/objective"
)

// meanGradient is that of the rows' losses.
func meanGradient(p *network.Problem, w []float64, rows []int32) []float64 {
	g, sum := p.NewGradients(), make([]float64, len(w))
	for block := range slices.Chunk(rows, p.Shape().Block) {
		g.Eval(objective.Plain(w), block)
		g.AddTo(objective.Plain(sum), 1/float64(len(rows)))
	}
	return sum
}

func checkHessianProducts(t *testing.T, p *network.Problem, random *rand.Rand, counts ...int) {
	const step = 1e-6
	dim, curvature := p.Shape().Dim, p.NewCurvature()
	for _, count := range counts {
		w, rows := normal(random, dim), make([]int32, count)
		for i := range rows {
			rows[i] = random.Int32N(int32(p.Shape().Samples))
		}
		curvature.At(w, rows)
		for range 2 {
			v, got := normal(random, dim), normal(random, dim)
			curvature.Times(got, v)
			want := meanGradient(p, floats.AddScaledTo(make([]float64, dim), w, step, v), rows)
			floats.Sub(want, meanGradient(p, floats.AddScaledTo(make([]float64, dim), w, -step, v), rows))
			floats.Scale(0.5/step, want)
			near(t, "the product", got, want, 1e-7)
		}
	}
}

func TestHessianProductsMatchDifferencesOfGradients(t *testing.T) {
	everyModel(t, func(t *testing.T, p *network.Problem, random *rand.Rand) {
		checkHessianProducts(t, p, random, 300, 1, 7)
	})
}

func TestHessianProductsOnMoreRowsThanAreRemembered(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	p, err := network.New(network.Model{Hidden: []int{2}, Activation: network.Tanh, Loss: network.Logistic},
		randomSet(random, 20, 20_000, 3, false))
	if err != nil {
		t.Fatal(err)
	}
	floats.Scale(0.01, p.Set().Dense)
	checkHessianProducts(t, p, random, 450)
}

// curvatureRange is the least and the greatest eigenvalue of the Hessian of F at w.
func curvatureRange(p *network.Problem, w []float64) (least, most float64) {
	shape, curvature := p.Shape(), p.NewCurvature()
	hessian := mat.NewDense(shape.Dim, shape.Dim, nil)
	curvature.At(w, sample.Spread(shape.Samples, shape.Samples))
	for j := range shape.Dim {
		unit := make([]float64, shape.Dim)
		unit[j] = 1
		curvature.Times(hessian.RawRowView(j), unit)
		if j < shape.Features*shape.Width || shape.PenalizeBias {
			hessian.RawRowView(j)[j] += shape.L2
		}
	}
	var eigen mat.EigenSym
	eigen.Factorize(mat.NewSymDense(shape.Dim, hessian.RawMatrix().Data), false)
	values := eigen.Values(nil)
	return values[0], values[shape.Dim-1]
}

func TestConstantsBoundTheHessian(t *testing.T) {
	everyModel(t, func(t *testing.T, p *network.Problem, random *rand.Rand) {
		constants, known := p.Constants()
		if want := p.Convex() && p.Model().Loss != network.Hinge && p.Model().Loss != network.Poisson; known != want {
			t.Fatalf("constants known: %t, want %t", known, want)
		}
		if !known {
			return
		}
		for _, spread := range []float64{0, 1, 100} {
			w := normal(random, p.Shape().Dim)
			floats.Scale(spread, w)
			least, most := curvatureRange(p, w)
			exact := p.Model().Loss == network.Squared
			if least < constants.C-1e-12 || most > constants.L+1e-12 || constants.L > constants.LMax*(1+1e-12) ||
				exact && (least > constants.C+1e-12 || most < constants.L-1e-12) {
				t.Errorf("curvature runs from %g to %g, and the constants are %+v", least, most, constants)
			}
		}
	})
}

// With too many features for the exact spectrum, equal rows are the worst case for a free bias.
func TestStrongConvexityOfAWideRegressionWithAFreeBias(t *testing.T) {
	set := &data.Set{Features: 300, Dense: slices.Repeat([]float64{0.1}, 900), Targets: []float64{1, 2, 3}}
	p, err := network.New(network.Model{Loss: network.Squared, L2: 0.5}, set)
	if err != nil {
		t.Fatal(err)
	}
	constants, _ := p.Constants()
	least, most := curvatureRange(p, make([]float64, 301))
	if math.Abs(constants.C-least) > 1e-12 || constants.L < most {
		t.Errorf("curvature runs from %g to %g, and the constants are %+v", least, most, constants)
	}
}

func TestCurvatureRangesAreReached(t *testing.T) {
	for _, c := range []struct {
		loss    network.Loss
		classes int
	}{{network.Squared, 0}, {network.Squared, 2}, {network.Logistic, 2}, {network.Logistic, 3}, {network.Huber,
		0}, {network.SquaredHinge, 2}} {
		set := randomSet(rand.New(rand.NewPCG(1, 1)), 1, 1, c.classes, false)
		set.Dense[0] = 1
		p, err := network.New(network.Model{Loss: c.loss, NoBias: true}, set)
		if err != nil {
			t.Fatal(err)
		}
		low, high := math.Inf(1), math.Inf(-1)
		for z := -20.0; z < 20; z += 1.0 / 128 {
			least, most := curvatureRange(p, []float64{z, 0, -50}[:p.Shape().Dim])
			low, high = min(low, least), max(high, most)
		}
		least, most := p.OutputLoss().CurvatureRange()
		if low < least-1e-15 || low > least+1e-3 || high > most+1e-15 || high < most-1e-3 {
			t.Errorf("%v: the curvature runs from %g to %g, and its range from %g to %g", c, low, high, least, most)
		}
	}
}

func TestGramIsTheWeightedMeanOfOuterProducts(t *testing.T) {
	everyDenseModel(t, func(t *testing.T, p *network.Problem, random *rand.Rand) {
		n, w := p.Shape().Samples, make([]float64, p.Shape().Dim)
		weights, want := normal(random, n), &mat.Dense{}
		weights[1] = 0
		for i, weight := range weights {
			x := p.Trace(w, i).Input
			if !p.Model().NoBias {
				x = append(x, 1)
			}
			if i == 0 {
				want.ReuseAs(len(x), len(x))
			}
			want.RankOne(want, weight/float64(n), mat.NewVecDense(len(x), x), mat.NewVecDense(len(x), x))
		}
		near(t, "the matrix", p.Gram(weights), want.RawMatrix().Data, 1e-14)
	})
}
