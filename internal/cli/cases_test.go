package cli

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
)

// awkwardCase is an awkward but ordinary input, and what must come of it.
type awkwardCase struct {
	Name, Why, Args string
	Inspect         map[string]any        // values of inspect --json
	Classes         int                   // how many there are
	Best            map[string][2]float64 // a range for the best lane's end
	Says            []string              // words that run prints
	SaysOrRefuses   []string              `json:"says_or_refuses"` // the same, whatever its status
	RowsOrSays      []any                 `json:"rows_or_says"`    // all the rows, or else this word
}

func TestAwkwardButOrdinaryInputs(t *testing.T) {
	var cases []awkwardCase
	if err := json.Unmarshal([]byte(read(t, "testdata/cases/cases.json")), &cases); err != nil || len(cases) == 0 {
		t.Fatalf("%d cases: %v", len(cases), err)
	}
	t.Chdir("testdata/cases/inputs")
	for _, c := range cases {
		t.Run(c.Name, c.check)
	}
}

func (c awkwardCase) check(t *testing.T) {
	t.Log(c.Why)
	status, rows, said := call("", strings.Fields("run --record-every 1000000 "+c.Args)...)
	said = strings.ReplaceAll(said, strings.Fields(c.Args)[1], "")
	var seen map[string]any
	if status, text, _ := call("", strings.Fields("inspect --json "+c.Args)...); status == 0 {
		if err := json.Unmarshal([]byte(text), &seen); err != nil {
			t.Fatal(err)
		}
	}
	if c.RowsOrSays != nil {
		if seen["rows"] != c.RowsOrSays[0] && !strings.Contains(said, c.RowsOrSays[1].(string)) {
			t.Errorf("%v rows, want %v or a word of %v: %s", seen["rows"], c.RowsOrSays[0], c.RowsOrSays[1], said)
		}
		return
	}
	if status != 0 && c.SaysOrRefuses == nil {
		t.Fatalf("status %d: %s", status, said)
	}
	for _, words := range append(c.Says, c.SaysOrRefuses...) {
		if !strings.Contains(said, words) {
			t.Errorf("run does not mention %q: %s", words, said)
		}
	}
	for key, want := range c.Inspect {
		if seen[key] != want {
			t.Errorf("%s is %v, want %v", key, seen[key], want)
		}
	}
	if classes, _ := seen["classes"].([]any); c.Classes > 0 && len(classes) != c.Classes {
		t.Errorf("%d classes, want %d", len(classes), c.Classes)
	}
	for column, within := range c.Best {
		best, better := math.Inf(1), math.Min
		if strings.Contains(column, "accuracy") {
			best, better = 0, math.Max
		}
		for _, r := range lastRows(parseRows(t, rows)) {
			best = better(best, r.number(column))
		}
		if !(best >= within[0] && best <= within[1]) {
			t.Errorf("the best %s is %v, want %v", column, best, within)
		}
	}
}
