package data

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func libsvmForms() map[string]string {
	return map[string]string{
		"from 1":       "+1 1:2 3:-4\n-1\n-1 2:8\n",
		"from 0":       "1 0:2 2:-4\n-1\n-1.0 1:8",
		"comments":     "# a: b, c\n1 1:2 3:-4 # one 9:9\n-1 #\n\n-1 2:8\n",
		"qid":          "1 qid:7 1:2 3:-4\n-1 qid:7\n-1 qid:8 2:8\n",
		"unsorted":     "1 3:-4 1:2\n-1 1:0\n-1 2:8\n",
		"Windows":      "\ufeff1\t1:2\t3:-4 \r\n-1\r\n -1  2:8\r\n",
		"no label":     "1 1:2 3:-4\n1:5 2:5\n-1\n-1 2:8\n",
		"old Mac ends": "1 1:2 3:-4\r-1\r-1 2:8\r",
	}
}

func TestLIBSVMForms(t *testing.T) {
	want := &Set{
		Features: 3, Classes: []string{"-1", "1"}, Targets: []float64{1, 0, 0},
		Sparse: &Sparse{Start: []int{0, 2, 2, 3}, Index: []int32{0, 2, 1}, Value: []float64{2, -4, 8}},
	}
	for name, text := range libsvmForms() {
		want.Classes[1] = "1"
		if text[0] == '+' {
			want.Classes[1] = "+1"
		}
		equal(t, name, mustLoad(t, piped(text, Options{})).Train, want)
	}
	want.Classes[1] = "+1"
	equal(t, "words as labels", mustLoad(t, piped("spam 1:1\nham 2:1\n", Options{})).Train.Classes, []string{"ham", "spam"})
	equal(t, "bzip2", mustLoad(t, Options{Source: "testdata/tiny.svm.bz2", Scale: NoScaling}).Train, want)
}

func TestLIBSVMValidationFile(t *testing.T) {
	val := writeFile(t, t.TempDir(), "val.gz", gzipped(t, "1 0:1 3:5\n"))
	s := mustLoad(t, piped("1 1:2\n0 2:-4\n", Options{ValSource: val, Scale: MaxAbs}))
	equal(t, "training rows", matrix(s.Train), [][]float64{{0, 1, 0, 0}, {0, 0, -1, 0}})
	equal(t, "validation rows", matrix(s.Val), [][]float64{{1, 0, 0, 5}})
}

// A saved race holds the resolved options, which must load the same set as the automatic ones did.
func TestResolvedOptionsLoadTheSameSet(t *testing.T) {
	for _, text := range []string{"1.5 1:0.5\n9 2:0.01\n4.25 1:1\n", "1 1:0.5\n0 2:0.01\n", cleanRows, respelled("kind", "=kind")} {
		first := mustLoad(t, piped(text, Options{Scale: ScaleAuto}))
		r := first.Report
		equal(t, text, mustLoad(t, piped(text, Options{Scale: r.Scale, Task: r.Task, Target: r.Target})).Train, first.Train)
	}
}

func TestHashedIndicesCostOnlyTheFile(t *testing.T) {
	s := mustLoad(t, piped("1 7:1 60000000:2\n0 7:3 900:4\n", Options{}))
	equal(t, "rows", matrix(s.Train), [][]float64{{1, 0, 2}, {3, 4, 0}})
	wantLine(t, s.Report.Notices, "3 of 60000000")
}

func TestFaultyLIBSVM(t *testing.T) {
	for line, want := range map[string]string{
		"1 2:x":                    `"2:x" is not index:value`,
		"1 2:":                     `"2:" is not`,
		"1 2":                      `"2" is not`,
		"1 -2:1":                   `"-2:1" is not`,
		"1 2:nan":                  `"2:nan" is not`,
		"1 2:1,5":                  `"2:1,5" is not`,
		"1 2:1 2:3":                "occurs twice",
		"1,3 2:1":                  "several labels",
		"one 2:1":                  `"one" in the label`,
		"1 2000000000:1":           "passes the limit",
		"1 18446744073709551617:1": "passes the limit",
	} {
		refused(t, piped("1 1:1 2:1\n0 1:2 2:1\n"+line, Options{}), "line 3", want)
	}
	refused(t, piped("1 qid:1\n0 qid:1\n", Options{}), "no row has a feature")
}

func TestRandomLIBSVMReadsBack(t *testing.T) {
	for seed := range 60 {
		rng, rows, base := seeded(seed), 3+seed, seed%2
		if seed == 0 {
			rows = 8000 // several chunks
		}
		width := 1 + rng.IntN(30)
		var text strings.Builder
		var want [][]float64
		var targets []float64
		for i := range rows {
			row := make([]float64, width)
			targets = append(targets, rng.NormFloat64())
			fmt.Fprint(&text, targets[i])
			for _, j := range rng.Perm(width) {
				if i == 0 || rng.IntN(2) == 0 {
					row[j] = rng.NormFloat64()
					fmt.Fprintf(&text, " %d:%v", j+base, row[j])
				}
			}
			text.WriteString([]string{"\n", " \r\n", " # note\n\n"}[rng.IntN(3)])
			want = append(want, row)
		}
		s := mustLoad(t, piped(text.String(), Options{})).Train
		equal(t, fmt.Sprint("same rows, seed ", seed), reflect.DeepEqual(matrix(s), want), true)
		equal(t, "targets", s.Targets, targets)
	}
}

func FuzzLIBSVM(f *testing.F) {
	for _, text := range libsvmForms() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		loadsOrRefuses(t, piped("1 1:1 2:1 3:1\n"+text, Options{Scale: Standard}))
	})
}
