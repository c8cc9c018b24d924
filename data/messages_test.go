package data

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func TestAMessageCutsALongNameAtEightyColumns(t *testing.T) {
	table := strings.Repeat("n", 200) + ",y\n" + strings.Repeat("1,a\n2,b\n", 20) + "word,a\n"
	refused(t, piped(table, Options{}), " "+strings.Repeat("n", 79)+"… is not a finite number")
}

func TestReadingAFileIsThreeTenthsOfALoad(t *testing.T) {
	var shares []float64
	record := func(done, total int64) { shares = append(shares, float64(done)/float64(total)) }
	mustLoad(t, Options{Source: writeFile(t, t.TempDir(), "a.csv", cleanTable), Progress: record})
	if first := slices.IndexFunc(shares, func(share float64) bool { return share > 0 }); math.Abs(shares[first]-0.3) > 1e-3 {
		t.Errorf("the shares are %v", shares)
	}
}
