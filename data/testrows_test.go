package data

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// tagged is 100 rows whose first feature tells which they are. Those that are spoilt get other values.
func tagged(pattern string, spoilt ...float64) string {
	var text strings.Builder
	for row := range 100 {
		x, class := float64(row%7)/7, row%2
		if slices.Contains(spoilt, float64(row*37%100+1)/100) {
			x, class = 1000, 0
		}
		fmt.Fprintf(&text, pattern, float64(row*37%100+1)/100, x, class)
	}
	return text.String()
}

func TestTestRowsHaveNoSayInTheOthers(t *testing.T) {
	for _, pattern := range []string{"%g,%g,%d\n", "%[3]d 1:%[1]g 2:%[2]g\n"} {
		o := Options{Test: 0.3, Validation: 0.2, Seed: 1, Scale: NoScaling}
		plain := mustLoad(t, piped(tagged(pattern), o))
		var names, testNames []float64
		for _, set := range []*Set{plain.Train, plain.Val, plain.Test} {
			testNames = nil
			for _, row := range matrix(set) {
				names, testNames = append(names, row[0]), append(testNames, row[0])
			}
		}
		slices.Sort(names)
		equal(t, "the sizes", []int{plain.Train.Rows(), plain.Val.Rows(), plain.Test.Rows()}, []int{50, 20, 30})
		equal(t, "the different rows", len(slices.Compact(names)), 100)

		o.Scale = ScaleAuto
		before, after := mustLoad(t, piped(tagged(pattern), o)), mustLoad(t, piped(tagged(pattern, testNames...), o))
		equal(t, "the training rows", after.Train, before.Train)
		equal(t, "the validation rows", after.Val, before.Val)
		equal(t, "the spoilt labels", after.Test.Targets, make([]float64, 30))
	}
}

func TestATestFileIsScaledAsTheTrainingRowsAre(t *testing.T) {
	// The training rows have x = 2 ± 1 and y = 20.5 ± 10.
	folder := t.TempDir()
	o := Options{Source: writeFile(t, folder, "a.csv", "x,y\n1,10.5\n3,30.5\n1,10.5\n3,30.5\n"), Task: Regress}
	o.TestSource = writeFile(t, folder, "b.csv", "y,x\n0.5,5\n25.5,2\n")
	s := mustLoad(t, o)
	for i, want := range [][2]float64{{3, -2}, {0, 0.5}} {
		near(t, "x", s.Test.Row(i)[0], want[0], 1e-12)
		near(t, "y", s.Test.Targets[i], want[1], 1e-12)
	}
	o.TestSource = writeFile(t, folder, "c.csv", "x\n5\n2\n")
	refused(t, o, "c.csv: it lacks y")
}

func TestAGeneratedSetKeepsItsCopiesOutOfTheTest(t *testing.T) {
	s := mustLoad(t, Options{Source: "logistic", Samples: 100, Test: 0.1})
	equal(t, "the sizes", []int{s.Train.Rows(), s.Val.Rows(), s.Test.Rows()}, []int{90, 0, 10})
	s = mustLoad(t, Options{Source: "sparse-text:features=20,copies=3", Samples: 100, Test: 0.1, Validation: 0.2})
	equal(t, "the sizes", []int{s.Train.Rows(), s.Val.Rows(), s.Test.Rows()}, []int{210, 60, 10})
	refused(t, Options{Source: "logistic", Test: 0.5, Validation: 0.5}, "leave no rows to train on")
}

func TestRowsThatTrainOrValidateCannotTest(t *testing.T) {
	folder := t.TempDir()
	o := Options{Source: writeFile(t, folder, "a.csv", cycling(30, "u")), ValSource: writeFile(t, folder, "b.csv", cycling(9, "u"))}
	for _, rows := range []int{30, 9} {
		o.TestSource = writeFile(t, folder, "copy.csv", cycling(rows, "u"))
		equal(t, "a wrong call", refused(t, o, "copy.csv holds the very rows"), true)
	}
}

func TestHeldOutFilesAreReadAlike(t *testing.T) {
	const rows = "Prices\n\ny;x\n0,5;5\n;7\n25,5;2\n26;Total\n"
	folder := t.TempDir()
	o := Options{ValSource: writeFile(t, folder, "val", rows), TestSource: writeFile(t, folder, "test", rows+"\n")}
	s := mustLoad(t, piped("x,y\n1,10.5\n3,30.5\n4,7\n", o))
	want := &Set{Features: 1, Dense: []float64{5, 2}, Targets: []float64{0.5, 25.5}}
	equal(t, "sets", []*Set{s.Val, s.Test}, []*Set{want, want})
	wantLine(t, s.Report.Notices, "skipped 1 row with no label (first: test, line 5)")
}

// Past 1,000 rows the median of a column with no gaps is that of a sample, which here would be 0.
func TestAValidationFilesGapGetsTheExactMedian(t *testing.T) {
	train := generated("x,y", 2000, func(i int) string { return fmt.Sprintf("%d,%d", i%2*10, i%3) })
	s := mustLoad(t, piped(train, Options{ValSource: writeFile(t, t.TempDir(), "val", "x,y\n?,1\n3,0\n")}))
	equal(t, "filled", s.Val.Dense, []float64{5, 3})
}

func TestAnOlderRaceIsToldWhereItsValidationFileHadASay(t *testing.T) {
	towns := func(first, n int) (names []string) {
		for i := range n {
			names = append(names, fmt.Sprint("town", first+i))
		}
		return names
	}
	for name, c := range map[string]struct {
		train, val []string
		told       bool
	}{
		"the same words":    {towns(0, 5), towns(0, 6), false},
		"all different":     {towns(0, 40), towns(40, 40), false},
		"it was kept":       {towns(0, 30), towns(0, 30), true},
		"it was left out":   {towns(0, 15), towns(15, 40), true},
		"found by value":    {[]string{"1", "2", "3+"}, []string{"1.0", "2.0"}, true},
		"found by spelling": {[]string{"oak", "elm"}, []string{"Oak", "elm"}, false},
	} {
		o := Options{Revision: 2, ValSource: writeFile(t, t.TempDir(), "val", cycling(40, c.val...))}
		equal(t, name, mustLoad(t, piped(cycling(40, c.train...), o)).Report.ChangedSince(2) != nil, c.told)
	}
}

// A saved race holds only the seed, so the draw may never change.
func TestTheTestRowsOfASeedStayTheSame(t *testing.T) {
	test := mustLoad(t, piped(tagged("%g,%g,%d\n"), Options{Test: 0.03, Seed: 1, Scale: NoScaling})).Test
	equal(t, "their first features", []float64{test.Row(0)[0], test.Row(1)[0], test.Row(2)[0]}, []float64{0.49, 0.25, 0.28})
}
