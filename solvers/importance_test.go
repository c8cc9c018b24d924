package solvers_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"sgdtui/data"
	"sgdtui/network"
	"sgdtui/solvers"
	"sgdtui/solvers/objective"
)

func byImportance(setup solvers.Setup) solvers.Setup {
	setup.Sampling = solvers.Importance
	return setup
}

// probabilities are pᵢ = (1 + qᵢ/q̄)/(2n), with qᵢ = ‖xᵢ‖² + 1, from the dense rows themselves.
func probabilities(set *data.Set) (p []float64) {
	for i := range set.Rows() {
		p = append(p, floats.Dot(set.Row(i), set.Row(i))+1)
	}
	floats.Scale(0.5/floats.Sum(p), p)
	floats.AddConst(0.5/float64(len(p)), p)
	return p
}

// draws is the first rows of the setup's stream.
func draws(t *testing.T, setup solvers.Setup, count int) (rows []int32) {
	start(t, setup, "sgd:step=1").Inspect(t.Context(), func(_ solvers.Rule, it *solvers.Iteration) {
		for rehearsal := it.Rehearsal(0); len(rows) < count; {
			rows = append(rows, rehearsal.Sample(1).Rows...)
		}
	})
	return rows
}

// Evenly spaced words stand for the whole range of a random one.
func TestADistributionDrawsEachRowInProportion(t *testing.T) {
	const words = 1 << 18
	sizes := []float64{1, 40, 0.01, 3, 3, 17, 0.5}
	d, shares := must(objective.NewDistribution(sizes)), make([]float64, len(sizes))
	for word := range uint64(words) {
		shares[d.Draw(word<<46)] += 1.0 / words
	}
	for row, size := range sizes {
		p := size / floats.Sum(sizes)
		if math.Abs(shares[row]-p) > 8.0/words || math.Abs(d.Weights()[row]*7*p-1) > 1e-14 {
			t.Errorf("row %d has the share %g and the weight %g, for p = %g", row, shares[row], d.Weights()[row], p)
		}
	}
	for _, bad := range []float64{0, -1, math.NaN(), math.Inf(1)} {
		_, err := objective.NewDistribution([]float64{1, bad})
		wantError(t, err, "row 1 has")
	}
	if got := objective.ByImportance([]float64{0, 0}).Weights(); !slices.Equal(got, []float64{1, 1}) {
		t.Errorf("empty rows have the weights %v", got)
	}
}

// With 4 rows and a batch of 3, all 64 batches can be listed with their probabilities. The hidden
// layers choose the linear kernel, the narrow one and the general path.
func TestImportanceSamplingByEnumeration(t *testing.T) {
	const rows, batch, iterations = 4, 3, 9
	dense, sparse := twins(rows, 3, 2, 0.8)
	p := probabilities(dense)
	for variant, hidden := range [][]int{nil, nil, {3, 2}, {9}} {
		setup := byImportance(setupOn([]*data.Set{dense, sparse}[variant%2], 0.1, hidden...))
		for name, options := range map[string]string{"sgd": "", "saga": "", "svrg": ",inner=100"} {
			book := newTextbook(name, setup)
			for _, chance := range p {
				book.weights = append(book.weights, 1/(rows*chance))
			}
			for drawn := range slices.Chunk(draws(t, setup, batch*iterations), batch) {
				book.step(0.3, drawn)
			}
			full, mean, variance := fullGradient(t, setup.Problem, book.w), make([]float64, len(book.w)), 0.0
			for code := range int32(64) {
				drawn := []int32{code % 4, code / 4 % 4, code / 16}
				chance, direction := p[drawn[0]]*p[drawn[1]]*p[drawn[2]], book.direction(drawn)
				floats.AddScaled(mean, chance, direction)
				variance += chance * math.Pow(floats.Distance(direction, full, 2), 2)
			}
			near(t, name+"'s mean direction", mean, full, 1e-12)
			twin := must(solvers.Compile("twin.star", must(solvers.Lookup(name)).Source))
			for _, method := range []string{name, twin.ID} {
				what, s := fmt.Sprint(method, hidden), start(t, setup, method+":step=0.3,batch=3"+options)
				near(t, what, advance(t, s, iterations), book.w, 1e-12)
				near(t, what+" variance", []float64{measure(t, setup, s).Variance / variance}, []float64{1}, 1e-10)
			}
		}
	}
}

// plainProblem hides all that a problem need not offer, but for its importance.
type plainProblem struct {
	spy
	objective.Uneven
}

func TestAWeightedBatchsLossGradientAndHessian(t *testing.T) {
	for _, hidden := range [][]int{nil, {3}, {9, 4}} {
		set, _ := twins(300, 4, 3, 1)
		setup := setupOn(set, 0.1, hidden...)
		p := setup.Problem.(*network.Problem)
		w := floats.Span(make([]float64, len(setup.Start)), -0.7, 0.5)
		v := floats.Span(make([]float64, len(w)), 1, -0.3)
		batch := solvers.Batch{Rows: draws(t, setup, 290), Weights: floats.Span(make([]float64, 300), 0.1, 3)}

		wantLoss, wantGrad, wantProduct := new(p.Shape()).Ridge(w), ridgeGradient(p, w), ridgeGradient(p, v)
		curvature, product := p.NewCurvature(), make([]float64, len(w))
		for _, row := range batch.Rows {
			share := batch.Weights[row] / 290
			wantLoss += share * p.Score(w, []int32{row}).Loss
			floats.AddScaled(wantGrad, share, sampleGradient(p, w, int(row)))
			curvature.At(w, []int32{row})
			curvature.Times(product, v)
			floats.AddScaled(wantProduct, share, product)
		}
		for tolerance, problem := range map[float64]solvers.Problem{
			1e-12: p, 1e-7: plainProblem{spy{p, new([]int32)}, p},
		} {
			setup.Problem = problem
			start(t, setup, "sgd:step=1").Inspect(t.Context(), func(_ solvers.Rule, it *solvers.Iteration) {
				it, grad := it.Rehearsal(0), it.NewVector()
				near(t, "the loss", []float64{must(it.LossAndGrad(grad, w, batch))}, []float64{wantLoss}, 1e-12)
				near(t, "the gradient", grad, wantGrad, 1e-12)
				if err := it.Hessian(w, batch).Times(product, v); err != nil {
					t.Fatal(err)
				}
				near(t, "the Hessian's product", product, wantProduct, tolerance)
			})
		}
	}
}

// Each row of this objective pulls its own way, so a method that forgot the weights would settle
// at the mean under p, which is 1.64, and not at 1.
func TestEveryMethodStaysUnbiasedOrRefuses(t *testing.T) {
	const rows = 2000
	lengths := slices.Repeat([]float64{1, 8}, rows/2)
	funcs := solvers.Funcs{Samples: rows, Dim: 1, Smoothness: lengths,
		Sample: func(gradient, w []float64, i int) float64 {
			gradient[0] = w[0] - 1 - 1.65*float64(2*(i%2)-1)
			return gradient[0] * gradient[0] / 2
		}}
	setup := solvers.Setup{Problem: must(funcs.Problem()), Sampling: solvers.Importance, Start: []float64{0}}
	for _, m := range builtIn() {
		if !m.Has("batch") || m.Name == "sdca" || m.NeedsPenalty || m.Name == "kfac" { // which needs layers
			continue
		}
		step := cmp.Or(map[string]string{"adagrad": "0.2", "prodigy": "1"}[m.Name], "0.02")
		s, err := solvers.New(t.Context(), setup, must(m.Defaults().Apply("batch=400,step="+step)))
		if m.Name == "sag" {
			wantError(t, err, "sag cannot take importance sampling")
			continue
		}
		advance(t, must(s, err), 300)
		mean := 0.0
		for range 200 {
			mean += advance(t, s, 1)[0] / 200
		}
		if !(math.Abs(mean-1) < 0.2) {
			t.Errorf("%s settles about %g", m.Name, mean)
		}
	}
	funcs.Smoothness = nil
	setup.Problem = must(funcs.Problem())
	_, err := solvers.New(t.Context(), setup, must(solvers.Parse("sgd")))
	wantError(t, err, "how smooth each sample is")
}

// longRows is least squares in which one row in 200 is 30 times as long as the others.
func longRows() solvers.Setup {
	const rows, features = 2000, 20
	random, set := rand.New(rand.NewPCG(1, 2)), &data.Set{Features: features}
	for i := range rows {
		row := make([]float64, features)
		for j := range row {
			row[j] = random.NormFloat64() / float64(1+j)
		}
		if i%200 == 0 {
			floats.Scale(30, row)
		}
		set.Dense, set.Targets = append(set.Dense, row...), append(set.Targets, floats.Sum(row)+random.NormFloat64())
	}
	problem := must(network.New(network.Model{Loss: network.Squared}, set))
	return solvers.Setup{Problem: problem, Start: problem.InitialWeights(0), Budget: solvers.Epochs(30, rows)}
}

func TestTheConstantsAreThoseOfTheWeightedRows(t *testing.T) {
	setup := longRows()
	set, want := setup.Problem.(*network.Problem).Set(), 0.0
	for i, p := range probabilities(set) {
		want = max(want, (floats.Dot(set.Row(i), set.Row(i))+1)/(2000*p))
	}
	got, _ := setup.Constants(must(solvers.Parse("svrg:sampling=importance")))
	near(t, "LMax", []float64{got.LMax}, []float64{want}, 1e-12)
}

func TestImportanceSamplingSpeedsUpLongRows(t *testing.T) {
	setup := longRows()
	end := func(method string, budget solvers.Budget) float64 {
		s := start(t, setup, method)
		if err := s.Run(t.Context(), budget); err != nil {
			t.Fatal(err)
		}
		return measure(t, setup, s).Objective
	}
	least := end("lbfgs", solvers.Iterations(500))
	for setup.Seed = range 3 {
		for _, method := range []string{"svrg:batch=1", "svrg:batch=10", "saga:batch=1"} {
			plain, weighted := end(method, setup.Budget)-least, end(method+",sampling=importance", setup.Budget)-least
			if !(weighted < plain/10) {
				t.Errorf("%s ends at the gap %g, and at %g by importance", method, plain, weighted)
			}
		}
	}
}

func TestSDCANeedsNoWeights(t *testing.T) {
	set, _ := twins(60, 5, 2, 1)
	setup := setupOn(set, 0.1)
	got := advance(t, start(t, setup, "sdca:sampling=importance"), 3000)
	near(t, "the gradient at its end", fullGradient(t, setup.Problem, got), make([]float64, len(got)), 1e-7)
}

// The norm test's file takes its batch apart, into slices of one row.
func TestRowsTakenFromABatchKeepTheirWeights(t *testing.T) {
	const options = ":rule=norm,step=0.2,batch=3"
	setup := byImportance(denseSetup(200, 4, 0.05))
	twin := must(solvers.Compile("twin.star", must(solvers.Lookup("dynamic")).Source))
	file, builtIn := start(t, setup, twin.ID+options), start(t, setup, "dynamic"+options)
	near(t, "the file's weights", advance(t, file, 60), advance(t, builtIn, 60), 1e-10)
	if builtIn.BatchSize() != 200 {
		t.Errorf("the batch has grown only to %d, so the whole set is not tested", builtIn.BatchSize())
	}
}
