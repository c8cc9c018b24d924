package cli

import (
	"cmp"
	"encoding/json"
	"math"
	"testing"
)

// The reference trajectories were computed independently, with PyTorch's autograd.
func TestReferenceTrajectories(t *testing.T) {
	t.Chdir("testdata/reference")
	var cases []struct {
		Name      string
		Args      []string
		Tolerance float64
		Rows      []map[string]float64
	}
	if err := json.Unmarshal([]byte(read(t, "cases.json")), &cases); err != nil || len(cases) == 0 {
		t.Fatalf("%d cases: %v", len(cases), err)
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			byIteration := map[float64]row{}
			for _, r := range parseRows(t, succeed(t, c.Args...)) {
				byIteration[r.number("iteration")] = r
			}
			for _, wanted := range c.Rows {
				for column, want := range wanted {
					got := byIteration[wanted["iteration"]].number(column)
					if !(math.Abs(got-want) <= max(cmp.Or(c.Tolerance, 1e-9)*max(math.Abs(got), math.Abs(want)),
						1e-14)) {
						t.Errorf("iteration %g: %s is %v, want %v", wanted["iteration"], column, got, want)
					}
				}
			}
		})
	}
}
