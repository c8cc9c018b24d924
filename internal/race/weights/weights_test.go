package weights

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sgdtui/network"
)

var layers = []network.Layer{{Inputs: 2, Units: 2, Biased: true}, {Inputs: 2, Units: 1, Offset: 6, Biased: true}}

func written(t testing.TB, sets []Set) string {
	var text strings.Builder
	if err := Write(&text, layers, sets, 0); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestWeightsReadBackExactlyHoweverTheyAreSaved(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		want := []Set{{1, 5000, nil}, {3, 7, nil}}
		for i := range 18 {
			want[i/9].Values = append(want[i/9].Values, random.NormFloat64()*math.Pow(10, float64(random.IntN(80)-40)))
		}
		clean := written(t, want)
		for _, text := range []string{
			clean,
			"\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n\r\n"),
			strings.NewReplacer(",", ";", ".", ",").Replace(clean),
			strings.ReplaceAll(strings.ToUpper(clean), ",", " \t"),
		} {
			if got, err := read(strings.NewReader(text), layers); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%v from:\n%s", err, text)
			}
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	clean := written(t, []Set{{1, 1, []float64{1, 2, 3, 4, 5, 6, 7, 8, 9.5}}})
	for text, words := range map[string]string{
		strings.Replace(clean, "9.5", "NaN", 1):      "not finite",
		strings.Replace(clean, "9.5", "", 1):         "not a plain number",
		strings.Replace(clean, "9.5", "9,5", 1):      "this row has 7",
		strings.Replace(clean, "value", "weight", 1): "no column is named value",
		strings.ReplaceAll(clean, "\n", "\r"):        "carriage return",
		clean + "1,1,3,1,1,0\n":                      "line 11",
		clean + "1,1,2,1,1,0\n":                      "line 11",
		clean + "2,1,2,1,1,0\n":                      "layer 1",
	} {
		if _, err := read(strings.NewReader(text), layers); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q, from:\n%s", err, words, text)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(written(f, []Set{{1, 1, make([]float64, 9)}}))
	f.Fuzz(func(t *testing.T, text string) {
		sets, err := read(strings.NewReader(text), layers)
		if err == nil && (len(sets) == 0 || slices.ContainsFunc(sets[0].Values, math.IsNaN)) {
			t.Errorf("read %v", sets)
		}
	})
}

func TestWeightsThatCannotFitAreRefusedWithTheirSize(t *testing.T) {
	vast := []network.Layer{{Inputs: 5_000_000, Units: 1_000_000}}
	_, err := read(strings.NewReader("layer,unit,input,value\n1,1,1,0\n"), vast)
	if err == nil || !strings.Contains(err.Error(), "needs 40000.0 GB") {
		t.Errorf("got %v", err)
	}
}
