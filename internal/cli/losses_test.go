package cli

import (
	"math"
	"strings"
	"testing"
)

// With one category as the feature and no l2, Poisson regression predicts each category's mean count.
// The counts are few and small, so that they would otherwise be taken for classes, or scaled.
func TestAPoissonModelPredictsCounts(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "visits.csv", "ward,visits\n"+strings.Repeat("east,0\neast,1\nwest,2\nwest,6\n", 5))
	rows := runRows(t, "--data visits.csv --loss poisson --l2 0 --validation 0 -m newton --iters 30 --model-out m.json")
	least := (math.Log(2) + 2*math.Log(2.0/4) + 6*math.Log(6.0/4)) / 4 // the mean of y·log(y/prediction)
	if last := rows[len(rows)-1]; !(math.Abs(last.number("objective")-least) < 1e-12 && last.number("gap") < 1e-12) {
		t.Errorf("the run ends on %v, and the least is %v", last, least)
	}
	for i, r := range parseRows(t, succeed(t, "predict", "--model", "m.json", "--data", "visits.csv")) {
		if want := []float64{0.5, 0.5, 4, 4}[i%4]; !(math.Abs(r.number("prediction")-want) < 1e-6) {
			t.Errorf("row %d is predicted as %s, want %g", i, r["prediction"], want)
		}
	}
}

func TestLossesAndSamplingsRefuseByName(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "counts.csv", "x,y\n1,0\n2,3\n4,1\n5,7\n")
	write(t, "negative.csv", "x,y\n1,2\n3,-2\n")
	for flags, want := range map[string]string{
		"--data moons --loss huber": "the huber loss predicts a number, " +
			"and moons has classes",
		"--data counts.csv --val-data negative.csv --loss poisson": "targets from 0 up, and one is -2",
		"--data counts.csv --loss poisson -m sdca":                 "sdca has no dual step for this loss",
		"--data counts.csv --loss poisson -m sgd:step=theory":      "take the squared or huber loss",
		"--data logistic --sampling importance -m sag":             "sag cannot take importance sampling",
	} {
		if status, _, stderr := call("", strings.Fields("run --iters 1 "+flags)...); status == 0 ||
			!strings.Contains(stderr, want) {
			t.Errorf("%s exits with %d and %q, want %q", flags, status, stderr, want)
		}
	}
}
