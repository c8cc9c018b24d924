package cli

import (
	"encoding/json"
	"math"
	"path/filepath"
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
	Refuses         bool
	Predicts        *newRows
}

// newRows is a file that the case's model must get 95% right, or come within a root mean squared error of.
type newRows struct {
	Data  string
	Truth []any
	Error float64
}

func (n newRows) check(t *testing.T, flags string) {
	model := filepath.Join(t.TempDir(), "model.json")
	succeed(t, append(strings.Fields("run --record-every 1000000 "+flags), "--model-out", model)...)
	rows := parseRows(t, succeed(t, "predict", "--model", model, "--data", n.Data))
	if len(rows) != len(n.Truth) {
		t.Fatalf("%d predictions for %d rows", len(rows), len(n.Truth))
	}
	var wrong, squares float64
	for i, truth := range n.Truth {
		if y, isNumber := truth.(float64); isNumber {
			squares += math.Pow(rows[i].number("prediction")-y, 2)
		} else if rows[i]["prediction"] != truth {
			wrong++
		}
	}
	if count := float64(len(rows)); wrong > 0.05*count || !(math.Sqrt(squares/count) <= n.Error) {
		t.Errorf("of %v predictions, %v are wrong, and the error is %v", count, wrong, math.Sqrt(squares/count))
	}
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

// inspected is nil for data that is refused. The step is given, since only the data is in question.
func (c awkwardCase) inspected(t *testing.T) (seen map[string]any) {
	if status, text, _ := call("", strings.Fields("inspect --json --step 0.1 "+c.Args)...); status == 0 {
		noError(t, json.Unmarshal([]byte(text), &seen))
	}
	return seen
}

func (c awkwardCase) check(t *testing.T) {
	t.Log(c.Why)
	if c.Predicts != nil {
		c.Predicts.check(t, c.Args)
		return
	}
	status, rows, said := call("", strings.Fields("run --record-every 1000000 "+c.Args)...)
	said = strings.ReplaceAll(said, strings.Fields(c.Args)[1], "")
	var seen map[string]any
	if c.Inspect != nil || c.Classes > 0 || c.RowsOrSays != nil {
		seen = c.inspected(t)
	}
	if c.RowsOrSays != nil {
		if seen["rows"] != c.RowsOrSays[0] && !strings.Contains(said, c.RowsOrSays[1].(string)) {
			t.Errorf("%v rows, want %v or a word of %v: %s", seen["rows"], c.RowsOrSays[0], c.RowsOrSays[1], said)
		}
		return
	}
	if c.Refuses && status != 1 || !c.Refuses && status != 0 && c.SaysOrRefuses == nil {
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
