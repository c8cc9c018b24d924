package generate

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
)

var designOptions = []Option{
	{Name: "features", Default: "20", Summary: "number of features", lowest: 1, highest: 1000, whole: true},
	{Name: "condition", Default: "10", Summary: "condition number of XᵀX/n, whose largest eigenvalue is 1",
		lowest: 1, highest: 1e12},
	{Name: "rotate", Default: "1", Summary: "1 makes the conditioning a matter of correlation, 0 of feature scales",
		highest: 1, whole: true},
	{Name: "lengths", Default: "0", Summary: "deviation of the log of a factor on each row", highest: 5},
}

var logisticSet = Recipe{
	Name: "logistic", Samples: 2000, Options: designOptions,
	Summary: "dense features with labels drawn from a logistic model, so that no plane separates them",
	generate: func(g *generator) (*Set, error) {
		const scoreDeviation = 3 // the best plane then gets about 84%
		s, scores, err := g.linearModel(false)
		if err != nil {
			return nil, err
		}
		s.Classes = twoClasses()
		for i, score := range scores {
			s.Targets[i] = g.logisticLabel(scoreDeviation * score)
		}
		return s, nil
	},
}

var leastSquaresSet = Recipe{
	Name: "least-squares", Samples: 1000,
	Options: append(designOptions, Option{
		Name: "noise", Default: "0.3", Summary: "standard deviation of the noise on a signal of size 1", highest: 1e6,
	}),
	Summary: "linear regression with a chosen condition number",
	generate: func(g *generator) (*Set, error) {
		s, scores, err := g.linearModel(true)
		if err != nil {
			return nil, err
		}
		for i, score := range scores {
			s.Targets[i] = score + g.settings["noise"]*g.NormFloat64()
		}
		return s, nil
	},
}

var quadraticsSet = Recipe{
	Name: "quadratics", Samples: 101,
	Summary: "one-dimensional quadratics ½(w − yᵢ)² with evenly spread minimisers",
	Options: []Option{{Name: "centre", Default: "5", Summary: "the minimisers run from centre − 1 to centre + 1",
		lowest: -1e6, highest: 1e6}},
	generate: func(g *generator) (*Set, error) {
		return g.dense(1, nil, func(i int, x []float64) float64 {
			x[0] = 1
			return g.settings["centre"] + float64(2*i-(g.samples-1))/float64(g.samples-1)
		})
	},
}

// linearModel draws Gaussian features whose covariance has eigenvalues spaced geometrically from 1
// down to 1/condition, and the scores of a random linear model, of mean square 1. When exact, the
// training rows' own XᵀX/n has those eigenvalues, and not just its expectation.
func (g *generator) linearModel(exact bool) (s *Set, scores []float64, err error) {
	d := int(g.settings["features"])
	s, err = g.dense(d, nil, func(_ int, x []float64) float64 {
		g.normals(x)
		return 0
	})
	if err != nil {
		return nil, nil, err
	}
	if exact {
		train := g.training(g.samples)
		if len(train) <= d {
			return nil, nil, fmt.Errorf("%w: %d features need more than %d to train on", ErrSamples, d, len(train))
		}
		whiten(s, train)
	}
	deviations := make([]float64, d)
	for j := range deviations {
		deviations[j] = math.Pow(g.settings["condition"], -0.5*float64(j)/float64(max(d-1, 1)))
	}
	var axes [][]float64
	if g.settings["rotate"] == 1 {
		axes = g.rotation(d)
	}
	weights, spare := g.normals(make([]float64, d)), make([]float64, d)
	scores = make([]float64, g.samples)
	for i := range scores {
		x := s.row(i)
		floats.Mul(x, deviations)
		if spread := g.settings["lengths"]; spread > 0 { // the factor's mean square is 1
			floats.Scale(math.Exp(spread*(g.NormFloat64()-spread)), x)
		}
		scores[i] = floats.Dot(x, weights)
		copy(spare, x)
		for j, axis := range axes {
			x[j] = floats.Dot(axis, spare)
		}
	}
	floats.Scale(math.Sqrt(float64(g.samples))/floats.Norm(scores, 2), scores)
	return s, scores, nil
}

// whiten changes the basis so that on the given rows the features have mean 0 and XᵀX/n = I. With
// mean 0 a bias only adds another eigenvalue 1, and leaves the condition number alone.
func whiten(s *Set, rows []int32) {
	weight := make([]float64, len(s.Targets))
	for _, i := range rows {
		weight[i] = 1 / float64(len(rows))
	}
	columns := make([][]float64, 1+s.Features)
	for j := range columns {
		columns[j] = make([]float64, len(s.Targets))
		for i := range weight {
			columns[j][i] = 1
			if j > 0 {
				columns[j][i] = s.row(i)[j-1]
			}
		}
	}
	orthonormalize(columns, weight)
	for j, column := range columns[1:] {
		for i, x := range column {
			s.row(i)[j] = x
		}
	}
}

// rotation draws the rows of a random orthogonal matrix.
func (g *generator) rotation(d int) [][]float64 {
	axes, weight := make([][]float64, d), make([]float64, d)
	for j := range axes {
		axes[j], weight[j] = g.normals(make([]float64, d)), 1
	}
	orthonormalize(axes, weight)
	return axes
}

// orthonormalize is modified Gram-Schmidt under the inner product Σ weightᵢ·aᵢ·bᵢ.
func orthonormalize(vectors [][]float64, weight []float64) {
	weighted := make([]float64, len(weight))
	for j, v := range vectors {
		floats.Scale(1/math.Sqrt(floats.Dot(floats.MulTo(weighted, weight, v), v)), v)
		floats.MulTo(weighted, weight, v)
		for _, later := range vectors[j+1:] {
			floats.AddScaled(later, -floats.Dot(weighted, later), v)
		}
	}
}
