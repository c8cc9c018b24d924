package cli

import (
	"bytes"
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func call(stdin string, args ...string) (status int, stdout, stderr string) {
	var out, errs bytes.Buffer
	status = Main(args, strings.NewReader(stdin), &out, &errs)
	return status, out.String(), errs.String()
}

// succeed returns the command's output.
func succeed(t *testing.T, args ...string) string {
	t.Helper()
	status, stdout, stderr := call("", args...)
	if status != 0 {
		t.Fatalf("%v exits with %d: %s", args, status, stderr)
	}
	return stdout
}

// row is one line of a CSV file, by column.
type row map[string]string

// number is NaN for an empty cell.
func (r row) number(column string) float64 {
	x, err := strconv.ParseFloat(r[column], 64)
	if err != nil {
		return math.NaN()
	}
	return x
}

// parseRows leaves out the seconds, which no two runs share.
func parseRows(t *testing.T, text string) (rows []row) {
	t.Helper()
	lines, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || len(lines) < 2 {
		t.Fatalf("%d lines of CSV: %v", len(lines), err)
	}
	for _, line := range lines[1:] {
		r := row{}
		for i, name := range lines[0] {
			r[name] = line[i]
		}
		delete(r, "seconds")
		rows = append(rows, r)
	}
	return rows
}

func runRows(t *testing.T, flags string) []row {
	t.Helper()
	return parseRows(t, succeed(t, strings.Fields("run "+flags)...))
}

// lastRows has the last row of each lane and seed.
func lastRows(rows []row) map[[2]string]row {
	last := map[[2]string]row{}
	for _, r := range rows {
		last[[2]string{r["lane"], r["seed"]}] = r
	}
	return last
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
