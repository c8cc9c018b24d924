package data

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// storedThreeWays writes the same rows (a year, a measurement, and one of so many towns) as a table
// of numbers, as a table with the town in one column, and as LIBSVM text.
func storedThreeWays(rows, towns int) (numbers, words, indexed string) {
	rng := seeded(towns)
	lines := [3][]string{{strings.Repeat("x,", 2+towns) + "y"}, {"year,size,town,y"}}
	for i := range rows {
		year, size, town, y := 1990+rng.IntN(30), rng.IntN(9), i*7%towns, rng.IntN(2)
		lines[0] = append(lines[0], fmt.Sprintf("%d,%d,%s1,%s%d", year, size, strings.Repeat("0,", town), strings.Repeat("0,", towns-town-1), y))
		lines[1] = append(lines[1], fmt.Sprintf("%d,%d,t%03d,%d", year, size, town, y))
		lines[2] = append(lines[2], fmt.Sprintf("%d 1:%d 2:%d %d:1", y, year, size, 3+town))
	}
	return strings.Join(lines[0], "\n"), strings.Join(lines[1], "\n"), strings.Join(lines[2], "\n")
}

func TestNarrowRowsAreTheSameNumbersInAnyFormat(t *testing.T) {
	numbers, words, indexed := storedThreeWays(200, 5)
	o := Options{Scale: Standard, Validation: 0.2}
	want := mustLoad(t, piped(numbers, o))
	for _, text := range []string{words, indexed} {
		got := mustLoad(t, piped(text, o))
		equal(t, "sets", []*Set{got.Train, got.Val}, []*Set{want.Train, want.Val})
	}
}

// A free bias takes up a feature's shift, so features that differ by one alone give the same fit.
func TestWideRowsDifferOnlyByAShift(t *testing.T) {
	numbers, words, indexed := storedThreeWays(900, 300)
	want := matrix(mustLoad(t, piped(numbers, Options{Scale: ScaleAuto})).Train)
	for _, text := range []string{words, indexed} {
		s := mustLoad(t, piped(text, Options{Scale: ScaleAuto, Revision: 2}))
		equal(t, "values stored", s.Train.Stored(), 3*900)
		wantLine(t, s.Report.ChangedSince(1), "standardised")
		got := matrix(s.Train)
		for i := range got {
			for j, x := range got[i] {
				if shift := got[0][j] - want[0][j]; math.Abs(x-want[i][j]-shift) > 1e-9 || j < 2 && math.Abs(shift) > 1e-9 {
					t.Fatalf("row %d, feature %d: got %v, want %v, shifted by %v", i, j, x, want[i][j], shift)
				}
			}
		}
		var years []float64
		for _, row := range got {
			years = append(years, row[0])
		}
		near(t, "the mean year", stat.Mean(years, nil), 0, 1e-9)
	}
}

func TestSetsInOneUnitAreNotStandardised(t *testing.T) {
	words := func(i int) string { return fmt.Sprintf("%d:%d %d:1", 2+i*i%500, 1+i%4, 600+i) }
	for name, c := range map[string]struct {
		features func(i int) string
		want     Scaling
	}{
		"indicators":   {func(i int) string { return fmt.Sprintf("1:1 %d:1", 2+i%9) }, NoScaling},
		"from -1 to 1": {func(i int) string { return fmt.Sprintf("1:%v 2:0.5", math.Sin(float64(i))) }, NoScaling},
		"rows of norm 1": {func(i int) string {
			return fmt.Sprintf("1:%v 2:%v", math.Sin(float64(1+i%3)/99), math.Cos(float64(1+i%3)/99))
		}, NoScaling},
		"norm 1 to two digits": {func(i int) string { return fmt.Sprintf("1:0.0%d 2:0.71 3:0.71", 1+i%5) }, NoScaling},
		"weights of words":     {func(i int) string { return fmt.Sprintf("1:0.%d %d:0.5", i%3, 600+i) }, NoScaling},
		"a share near a half":  {func(i int) string { return fmt.Sprintf("1:0.%d 2:%v", 40+i%21, math.Sin(float64(i))) }, Standard},
		"small amounts in few rows": {func(i int) string {
			return fmt.Sprintf("1:%v", math.Sin(float64(i))) + []string{"", "", " 2:0.003"}[i%3]
		}, Standard},
		"words and a temperature": {func(i int) string { return fmt.Sprintf("1:%d %s", 270+i%50, words(i)) }, Standard},
		"counts of words":         {words, MaxAbs},
		"those with a year":       {func(i int) string { return fmt.Sprintf("1:%d %s", 2000+i%9, words(i)) }, Standard},
		"one in a thin range":     {func(i int) string { return fmt.Sprintf("1:0.99%d 2:%v", i%9, math.Sin(float64(i))) }, Standard},
	} {
		text := generated("", 100, func(i int) string { return fmt.Sprint(i%2, " ", c.features(i)) })
		r := mustLoad(t, piped(text, Options{Scale: ScaleAuto})).Report
		equal(t, name, []any{r.Scale, r.ChangedSince(1) != nil}, []any{c.want, c.want == Standard})
	}
}
