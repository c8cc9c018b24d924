package solvers_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"sgdtui/solvers"
)

// textbook is SGD, SVRG, SAGA or SAG written as the papers give it, with a vector for each sample.
type textbook struct {
	name    string
	problem solvers.Problem
	w       []float64
	table   [][]float64 // SVRG's gradients at the anchor, or the table
	weights []float64   // of each row; nil for ones
}

func newTextbook(name string, setup solvers.Setup) *textbook {
	b := &textbook{name: name, problem: setup.Problem, w: slices.Clone(setup.Start)}
	for i := range setup.Problem.Shape().Samples {
		b.table = append(b.table, sampleGradient(b.problem, b.w, i))
		if name == "sgd" {
			clear(b.table[i])
		}
	}
	return b
}

func (b *textbook) direction(batch []int32) []float64 {
	direction := ridgeGradient(b.problem, b.w)
	for i, stored := range b.table {
		if b.name == "sag" && slices.Contains(batch, int32(i)) {
			stored = sampleGradient(b.problem, b.w, i)
		}
		floats.AddScaled(direction, 1/float64(len(b.table)), stored)
	}
	for _, i := range batch {
		share := 1 / float64(len(batch))
		if b.weights != nil {
			share *= b.weights[i]
		}
		if b.name != "sag" {
			floats.AddScaled(direction, share, sampleGradient(b.problem, b.w, int(i)))
			floats.AddScaled(direction, -share, b.table[i])
		}
	}
	return direction
}

func (b *textbook) step(alpha float64, batch []int32) {
	direction := b.direction(batch)
	for _, i := range batch {
		if b.name == "saga" || b.name == "sag" {
			b.table[i] = sampleGradient(b.problem, b.w, int(i))
		}
	}
	floats.AddScaled(b.w, -alpha, direction)
}

// With 4 rows and a batch of 3, most batches hold a row twice, and all 64 can be listed.
func TestRepeatedRowsAndVarianceByEnumeration(t *testing.T) {
	const rows, batch, iterations = 4, 3, 9
	for _, hidden := range [][]int{nil, {3, 2}} {
		setup := denseSetup(rows, 3, 0.1, hidden...)
		batches := slices.Collect(slices.Chunk(stream(t, setup, batch*iterations), batch))
		if !slices.ContainsFunc(batches, func(b []int32) bool { return b[0] == b[1] || b[1] == b[2] }) {
			t.Fatal("no batch holds a row twice")
		}
		for name, options := range map[string]string{"sgd": "", "saga": "", "sag": "", "svrg": ",inner=100"} {
			what := fmt.Sprint(name, hidden)
			s, book := start(t, setup, name+":step=0.3,batch=3"+options), newTextbook(name, setup)
			for _, drawn := range batches {
				book.step(0.3, drawn)
			}
			near(t, what, advance(t, s, iterations), book.w, 1e-12)

			var directions [][]float64
			mean, variance := make([]float64, len(book.w)), 0.0
			for code := range int32(64) {
				directions = append(directions, book.direction([]int32{code % 4, code / 4 % 4, code / 16}))
				floats.AddScaled(mean, 1.0/64, directions[code])
			}
			for _, direction := range directions {
				variance += math.Pow(floats.Distance(direction, mean, 2), 2) / 64
			}
			got, bias := measure(t, setup, s), floats.Distance(mean, fullGradient(t, setup.Problem, book.w), 2)
			near(t, what+" variance", []float64{got.Variance / variance}, []float64{1}, 1e-10)
			if name == "sag" {
				near(t, what+" bias", []float64{got.Bias / bias}, []float64{1}, 1e-10)
			} else if bias > 1e-14 || !math.IsNaN(got.Bias) {
				t.Errorf("%s has bias %g, and reports %g", what, bias, got.Bias)
			}
		}
	}
}

func TestSVRGOptionCEndsOnEachInnerIterateAlike(t *testing.T) {
	const inner, seeds = 4, 400
	setup := denseSetup(10, 3, 0.1)
	var picked [inner]int
	for setup.Seed = range seeds {
		got := advance(t, start(t, setup, "svrg:step=0.2,batch=1,inner=4,option=c"), inner)
		last := start(t, setup, "svrg:step=0.2,batch=1,inner=4")
		for k := range picked {
			if slices.Equal(advance(t, last, 1), got) {
				picked[k]++
			}
		}
	}
	if slices.Min(picked[:]) < 70 || picked[0]+picked[1]+picked[2]+picked[3] != seeds {
		t.Errorf("of %d cycles, the inner iterates ended %v", seeds, picked)
	}
}

func TestNormTestGrowsTheBatchByItsFormula(t *testing.T) {
	const rows, chi, l2 = 400, 0.7, 0.05
	setup := denseSetup(rows, 4, l2)
	drawn, s := stream(t, setup, 30*rows), start(t, setup, "dynamic:rule=norm,chi=0.7,batch=3,step=0.2")
	for k := range 30 {
		b, w := s.BatchSize(), s.Weights(nil)
		if b == rows {
			break
		}
		mean, trace := make([]float64, len(w)), 0.0
		for _, i := range drawn[:b] {
			floats.AddScaled(mean, 1/float64(b), sampleGradient(setup.Problem, w, int(i)))
		}
		for _, i := range drawn[:b] {
			trace += math.Pow(floats.Distance(sampleGradient(setup.Problem, w, int(i)), mean, 2), 2) / float64(b-1)
		}
		floats.Add(mean, ridgeGradient(setup.Problem, w))
		want := min(rows, max(b, int(math.Ceil(trace/(chi*chi*floats.Dot(mean, mean))))))
		floats.AddScaled(w, -0.2, mean)
		near(t, "the iterate", advance(t, s, 1), w, 1e-12)
		drawn = drawn[b:]
		if s.BatchSize() != want {
			t.Fatalf("after iteration %d the batch is %d, want %d", k+1, s.BatchSize(), want)
		}
	}
	if s.BatchSize() < 20 {
		t.Errorf("the batch only grew to %d", s.BatchSize())
	}
}

func TestSampling(t *testing.T) {
	setup := denseSetup(7, 2, 0)
	inOrder := []int32{0, 1, 2, 3, 4, 5, 6}
	setup.Sampling = solvers.Cyclic
	if got := stream(t, setup, 14); !slices.Equal(got, slices.Repeat(inOrder, 2)) {
		t.Errorf("cyclic reads %v", got)
	}
	setup.Sampling = solvers.Shuffle
	got := stream(t, setup, 700)
	for epoch := range slices.Chunk(got, 7) {
		if !slices.Equal(slices.Sorted(slices.Values(epoch)), inOrder) {
			t.Fatalf("a shuffled epoch reads %v", epoch)
		}
	}
	if slices.Equal(got[:350], got[350:]) {
		t.Error("every epoch has the same order")
	}
	setup.Sampling = solvers.Uniform
	var counts [7]int
	for _, row := range stream(t, setup, 7000) {
		counts[row]++
	}
	if slices.Min(counts[:]) < 900 || slices.Max(counts[:]) > 1100 {
		t.Errorf("uniform sampling drew the rows %v times", counts)
	}
}

func TestALanesOwnSamplingWinsAndCanChange(t *testing.T) {
	var rows []int32
	setup := denseSetup(7, 2, 0)
	setup.Problem = spy{setup.Problem, &rows}
	s := start(t, setup, "sgd:step=0.1,batch=1,sampling=cyclic")
	advance(t, s, 9)
	if err := s.Change(t.Context(), must(s.Settings().Apply("sampling=shuffle,label=again"))); err != nil {
		t.Fatal(err)
	}
	advance(t, s, 7)
	if before, after := rows[:9], rows[9:]; !slices.Equal(before, []int32{0, 1, 2, 3, 4, 5, 6, 0, 1}) ||
		slices.IsSorted(after) || !slices.Equal(slices.Sorted(slices.Values(after)), before[:7]) {
		t.Errorf("it read %v, then %v", before, after)
	}
}

func TestABatchAboveNIsTheWholeSet(t *testing.T) {
	setup := denseSetup(30, 3, 0.1)
	s := start(t, setup, "sgd:step=0.5,batch=1e9")
	near(t, "sgd", advance(t, s, 5), advance(t, start(t, setup, "gd:step=0.5"), 5), 1e-14)
	if variance := measure(t, setup, s).Variance; s.Evals() != 150 || s.BatchSize() != 30 || variance != 0 {
		t.Errorf("work %g, batch %d, variance %g", s.Evals(), s.BatchSize(), variance)
	}
}
