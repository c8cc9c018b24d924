package canvas

import (
	"strings"
	"testing"
)

func TestWrapKeepsFlagsAndNumbersWhole(t *testing.T) {
	if got := strings.Join(Wrap("so take --penalize-bias or 1e-4", 21), "|"); got != "so take|--penalize-bias or|1e-4" {
		t.Error(got)
	}
}
