package data

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sgdtui/internal/format"
)

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func equal[T any](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if !reflect.DeepEqual(got, want) {
		tb.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

func near(tb testing.TB, what string, got, want, tolerance float64) {
	tb.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		tb.Fatalf("%s: got %v, want %v within %v", what, got, want, tolerance)
	}
}

func writeFile(tb testing.TB, folder, name, content string) string {
	tb.Helper()
	path := filepath.Join(folder, name)
	check(tb, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func gzipped(tb testing.TB, content string) string {
	tb.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(content))
	check(tb, errors.Join(err, w.Close()))
	return packed.String()
}

// piped reads content from standard input, unscaled unless the options ask otherwise.
func piped(content string, o Options) Options {
	o.Source, o.Stdin = "-", strings.NewReader(content)
	if o.Scale == "" {
		o.Scale = NoScaling
	}
	return o
}

func mustLoad(tb testing.TB, o Options) *Split {
	tb.Helper()
	s, err := Load(tb.Context(), o)
	check(tb, err)
	checkSplit(tb, s)
	return s
}

// refused wants a one-line error that holds each fragment, and says whether it is an OptionError.
func refused(tb testing.TB, o Options, fragments ...string) (wrongCall bool) {
	tb.Helper()
	_, err := Load(tb.Context(), o)
	if err == nil {
		tb.Fatalf("loaded, but want an error with %q", fragments)
	}
	checkPlain(tb, err.Error())
	for _, fragment := range fragments {
		if !strings.Contains(err.Error(), fragment) {
			tb.Fatalf("error %q lacks %q", err, fragment)
		}
	}
	_, wrongCall = errors.AsType[*OptionError](err)
	return wrongCall
}

func wantLine(tb testing.TB, lines []string, fragment string) {
	tb.Helper()
	if !slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, fragment) }) {
		tb.Fatalf("no line holds %q: %q", fragment, lines)
	}
}

func checkPlain(tb testing.TB, texts ...string) {
	tb.Helper()
	for _, text := range texts {
		if text != format.PlainText(text) {
			tb.Fatalf("%q is not plain text", text)
		}
	}
}

// checkSplit checks what every caller of Load relies on.
func checkSplit(tb testing.TB, s *Split) {
	tb.Helper()
	r := s.Report
	if s.Train.Rows() == 0 || s.Train.Features == 0 || s.Val != nil && s.Val.Rows() == 0 {
		tb.Fatalf("empty set: %+v, %+v", s.Train, s.Val)
	}
	equal(tb, "task", r.Task, s.Train.task())
	equal(tb, "a name for each feature", r.FeatureNames == nil || len(r.FeatureNames) == s.Train.Features, true)
	checkPlain(tb, r.Decisions...)
	for _, name := range slices.Concat(r.FeatureNames, s.Train.Classes, []string{r.Target}) {
		checkPlain(tb, name)
	}
	for class := range s.Train.Classes {
		equal(tb, "every class trains", slices.Contains(s.Train.Targets, float64(class)), true)
	}
	checkSet(tb, s.Train)
	if s.Val != nil {
		equal(tb, "validation width", s.Val.Features, s.Train.Features)
		checkSet(tb, s.Val)
	}
}

func checkSet(tb testing.TB, s *Set) {
	tb.Helper()
	infinite := func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }
	if s.Sparse == nil {
		equal(tb, "dense size", len(s.Dense), s.Rows()*s.Features)
	}
	s.eachRow(func(index []int32, value []float64) {
		for k, j := range index {
			if j < 0 || int(j) >= s.Features || k > 0 && j <= index[k-1] {
				tb.Fatalf("indices %v of %d features", index, s.Features)
			}
		}
		if slices.ContainsFunc(value, infinite) {
			tb.Fatalf("row %v", value)
		}
	})
	for _, y := range s.Targets {
		if infinite(y) || s.Classes != nil && (y < 0 || int(y) >= len(s.Classes)) {
			tb.Fatalf("target %v with classes %q", y, s.Classes)
		}
	}
}

// matrix gives the rows of any set in full.
func matrix(s *Set) [][]float64 {
	var rows [][]float64
	s.eachRow(func(index []int32, value []float64) {
		row := make([]float64, s.Features)
		for k, x := range value {
			row[featureAt(index, k)] = x
		}
		rows = append(rows, row)
	})
	return rows
}

// loadsOrRefuses is the property that the fuzz targets test.
func loadsOrRefuses(t *testing.T, o Options) {
	t.Helper()
	o.Validation = 0.25
	if s, err := Load(t.Context(), o); err != nil {
		checkPlain(t, err.Error())
	} else {
		checkSplit(t, s)
		if text, ok := o.Stdin.(*strings.Reader); ok {
			_, err := text.Seek(0, io.SeekStart)
			check(t, errors.Join(err, s.Encoding.Check()))
			if rows, _, err := s.Encoding.Read(t.Context(), o); err == nil {
				equal(t, "width of new rows", rows.Features, s.Train.Features)
				checkSet(t, rows)
			}
		}
	}
}
