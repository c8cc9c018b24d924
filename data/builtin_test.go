package data

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestBuiltinsRepeatBySeed(t *testing.T) {
	for _, b := range Builtins() {
		t.Run(b.Name, func(t *testing.T) {
			o := Options{Source: b.Name, Validation: 0.2, Seed: 1}
			first := mustLoad(t, o)
			equal(t, "rows", first.Train.Rows()+first.Val.Rows(), b.Samples)
			equal(t, "scaling", first.Report.Scale, NoScaling)
			equal(t, "same seed", reflect.DeepEqual(mustLoad(t, o), first), true)
			o.Seed++
			equal(t, "other seed", reflect.DeepEqual(mustLoad(t, o).Train, first.Train), false)
		})
	}
}

func TestNoPlaneSeparatesTheCurvedSets(t *testing.T) {
	for _, name := range []string{"demo", "circles", "xor", "spirals"} {
		s, rng := mustLoad(t, Options{Source: name, Seed: 3}).Train, seeded(3)
		order, along := make([]int, s.Rows()), make([]float64, s.Rows())
		for range 150 {
			normal := []float64{rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()}[:s.Features]
			for i := range along {
				along[i] = floats.Dot(normal, s.Row(i))
			}
			floats.Argsort(along, order)
			right := floats.Sum(s.Targets) // with every point called class 1
			for _, i := range order {
				if right += 1 - 2*s.Targets[i]; right >= 0.8*float64(s.Rows()) {
					t.Fatalf("%s: a plane gets %v of %d", name, right, s.Rows())
				}
			}
		}
	}
}

func TestLeastSquaresHasTheConditionAskedFor(t *testing.T) {
	for _, condition := range []float64{1, 30, 1e6} {
		for rotate := range 2 {
			source := fmt.Sprintf("least-squares:features=12,condition=%v,rotate=%d", condition, rotate)
			s := mustLoad(t, Options{Source: source, Samples: 200, Validation: 0.2, Seed: 7}).Train
			var gram mat.SymDense
			gram.SymOuterK(1/float64(s.Rows()), mat.NewDense(s.Rows(), s.Features, s.Dense).T())
			var eigen mat.EigenSym
			equal(t, "factorized", eigen.Factorize(&gram, false), true)
			near(t, "largest eigenvalue", slices.Max(eigen.Values(nil)), 1, 1e-12)
			near(t, "smallest eigenvalue × condition", slices.Min(eigen.Values(nil))*condition, 1, 1e-8)
		}
	}
}

func TestCopiesStayOnOneSideOfTheSplit(t *testing.T) {
	o := Options{Source: "sparse-text:features=300", Samples: 50, Validation: 0.2, Seed: 2}
	once := mustLoad(t, o)
	o.Source += ",copies=3"
	thrice := mustLoad(t, o)
	equal(t, "training rows", matrix(thrice.Train), slices.Repeat(matrix(once.Train), 3))
	equal(t, "validation rows", matrix(thrice.Val), slices.Repeat(matrix(once.Val), 3))
	equal(t, "targets", thrice.Train.Targets, slices.Repeat(once.Train.Targets, 3))
	for _, row := range matrix(once.Train) {
		near(t, "row norm", floats.Norm(row, 2), 1, 1e-14)
	}
}

func TestFixedPoints(t *testing.T) {
	quadratics := mustLoad(t, Options{Source: "quadratics:centre=3", Samples: 5}).Train
	equal(t, "quadratics", quadratics, &Set{Features: 1, Dense: []float64{1, 1, 1, 1, 1}, Targets: []float64{2, 2.5, 3, 3.5, 4}})
	higham := mustLoad(t, Options{Source: "higham"}).Train
	equal(t, "higham's targets", higham.Targets, []float64{0, 0, 0, 0, 0, 1, 1, 1, 1, 1})
	equal(t, "higham's eighth point", higham.Row(7), []float64{0.9, 0.2})
}

func TestWrongCalls(t *testing.T) {
	const orchard = "testdata/orchard.csv"
	for fragment, o := range map[string]Options{
		"demo, higham, moons":       {Source: "mons"},
		"features, condition":       {Source: "logistic:size=3"},
		"takes no options":          {Source: "higham:noise=1"},
		"number from 1 to 1e+12":    {Source: "least-squares:condition=NaN"},
		"whole number":              {Source: "sparse-text:copies=1.5"},
		"change Options.Samples":    {Source: "least-squares", Samples: 15},
		"always has 10":             {Source: "higham", Samples: 11},
		"at least 2":                {Source: "xor", Samples: 1},
		"positive":                  {Source: "xor", Samples: -1},
		"pass the limit":            {Source: "demo", Samples: 1 << 30},
		"not to regress":            {Source: "demo", Task: Regress},
		"applies to files":          {Source: "demo", Target: "y"},
		"below 1":                   {Source: "demo", Validation: 1},
		"classify or regress":       {Source: "demo", Task: "guess"},
		"common or none":            {Source: "demo", Scale: "unit"},
		"both read standard input":  {Source: "-", ValSource: "-"},
		"not available":             {Source: "-"},
		"is a folder":               {Source: "testdata"},
		"there is no file":          {Source: orchard, ValSource: "absent.csv"},
		"weight_g, sugar":           {Source: orchard, Target: "colour"},
		"position from 1 to 8":      {Source: orchard, Drop: []string{"9"}},
		"both the target and":       {Source: orchard, Target: "fruit", Drop: []string{"8"}},
		"regress needs numbers":     {Source: orchard, Task: Regress},
		"applies to tables":         piped("1 1:1\n0 2:1\n", Options{Target: "1"}),
		"columns 1 and 2":           piped("a,a,y\n1,2,p\n3,4,q\n", Options{Drop: []string{"a"}}),
		"no header, so give":        piped("1,5,0\n3,4,1\n", Options{Target: "y"}),
		"no column left to be the ": piped("1,5\n3,4\n", Options{Drop: []string{"1", "2"}}),
	} {
		equal(t, fragment+" is a wrong call", refused(t, o, fragment), true)
	}
}
