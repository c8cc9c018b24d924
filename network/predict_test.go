package network_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"sgdtui/data"
	"sgdtui/internal/sample"
	"sgdtui/network"
)

func TestPredictionsOnBareRowsAgreeWithTheScore(t *testing.T) {
	everyDenseModel(t, func(t *testing.T, p *network.Problem, random *rand.Rand) {
		set, w := p.Set(), normal(random, p.Shape().Dim)
		rows, classes := sample.Spread(set.Rows(), set.Rows()), len(set.Classes)
		got, err := p.Model().Predict(w, classes,
			&data.Set{Features: set.Features, Dense: set.Dense, Sparse: set.Sparse})
		if err != nil || !slices.Equal(got.Outputs, p.Outputs(w, rows)) {
			t.Fatalf("got %+v, %v", got, err)
		}
		if (got.Classes != nil) != (classes > 0) || (got.Probabilities != nil) != (p.Model().Loss == network.Logistic) {
			t.Fatalf("got %+v", got)
		}
		want, correct, surprise := p.Score(w, rows), 0, 0.0
		for i, class := range got.Classes {
			if class == int(set.Targets[i]) {
				correct++
			}
			if got.Probabilities != nil {
				row := got.Probabilities[i*classes : (i+1)*classes]
				surprise -= math.Log(row[int(set.Targets[i])])
				near(t, "the probabilities' sum", []float64{floats.Sum(row)}, []float64{1}, 1e-15)
			}
		}
		if correct != want.Correct {
			t.Errorf("%d classes are right, and the score counts %d", correct, want.Correct)
		}
		if got.Probabilities != nil {
			near(t, "the cross-entropy", []float64{surprise}, []float64{want.Loss}, 1e-14)
		}
	})
}

func TestPredictRefusesTheWrongNumberOfParameters(t *testing.T) {
	got, err := (network.Model{Loss: network.Logistic}).Predict([]float64{1, 2}, 2,
		&data.Set{Features: 2, Dense: []float64{1, 1}})
	if err == nil {
		t.Errorf("got %+v", got)
	}
}

func TestWeightsOfAnotherModelAreRefused(t *testing.T) {
	p := bound(t, network.Model{Loss: network.Squared},
		&data.Set{Features: 1, Dense: []float64{1}, Targets: []float64{1}})
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.Contains(cause, "has 2 parameters, and 3 were given") {
			t.Errorf("the panic is %s", cause)
		}
	}()
	p.Score(make([]float64, 3), []int32{0})
}
