package cell

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// agreesWithStrconv wants the very same bits, for the decimal numbers that are finite.
func agreesWithStrconv(t *testing.T, text string) {
	t.Helper()
	want, err := strconv.ParseFloat(text, 64)
	valid := err == nil && strings.Trim(text, "0123456789+-.eE") == "" && !strings.ContainsAny(text, "xX_")
	got, ok := ParseNumber(text, '.')
	if ok != valid || ok && math.Float64bits(got) != math.Float64bits(want) {
		t.Fatalf("%q: got %v, %v; want %v, %v", text, got, ok, want, valid)
	}
}

func TestNumbersRoundAsStrconvDoes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 100000 {
		x := rng.NormFloat64() * math.Pow(10, float64(rng.IntN(60)-30))
		agreesWithStrconv(t, strconv.FormatFloat(x, "efgE"[rng.IntN(4)], rng.IntN(22)-1, 64))
		// Whole numbers past 2⁵³ fall on and beside the ties between two float64s.
		long := strconv.FormatUint(1<<53+rng.Uint64N(1<<(1+rng.IntN(63))), 10)
		agreesWithStrconv(t, long+[]string{"", ".0", ".5", ".001", "e-7"}[rng.IntN(5)])
	}
}

func FuzzNumber(f *testing.F) {
	for text := range strings.FieldsSeq(`0 -0 +.28 5. . - 1e 1e+ 1e22 1e23 9007199254740993 18446744073709551617 5e-324 1e999
		0e99999999 1e-18446744073709551617 0x10 1_0 inf nan --1 (1) 1- $-`) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		agreesWithStrconv(t, text)
		if x, ok := ParseWritten(text, ','); ok && (math.IsNaN(x) || math.IsInf(x, 0)) {
			t.Fatalf("%q read as %v", text, x)
		}
	})
}

func TestWrittenNumbers(t *testing.T) {
	for text, want := range map[string]float64{"1,234.5": 1234.5, "12,34,567": 1234567, "1'000": 1000, "-$5": -5, "5 €": 5, "12.5%": 12.5, "(7)": -7, "2.50-": -2.5} {
		got, _ := ParseWritten(text, '.')
		if got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
	for _, text := range []string{"1,23", "0,123", "12 34", "5-", "--5", "1-2", "3+", "()", "1.2.3"} {
		if x, ok := ParseWritten(text, '.'); ok {
			t.Errorf("%s read as %v", text, x)
		}
	}
}
