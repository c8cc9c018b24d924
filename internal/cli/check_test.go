package cli

import (
	"encoding/csv"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const assignment = `version = 2
submission = "mine.star"
[[stage]]
text = "Write gradient descent."
[[stage]]
holds = ["follows(1, 2)"]
measure = { file = "-iteration[1]", end = "weights[1]" }
race = { data = "quadratics", iters = 2, lane = [{ method = "mine.star:step=0.5" }, { method = "gd:step=0.5" }] }
`

func TestCheckMarksAFolderAndItsNamesStayText(t *testing.T) {
	t.Chdir(t.TempDir())
	const right = "def step(s):\n    s.w = s.w - s.alpha * s.grad(s.w)\n"
	write(t, "week.toml", assignment)
	if err := os.MkdirAll("in/b, c", 0o777); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"in/a.STAR": right, "in/b, c/mine.star": strings.Replace(right, "s.alpha", "1", 1), "in/._a.star": "\x00",
		"in/d.star.txt": right, "=1+1.star": "def step(s):\n    s.w = s.nothing\n",
	} {
		write(t, name, text)
	}
	status, stdout, stderr := call("", "check", "week.toml", "in", "=1+1.star")
	rows, err := csv.NewReader(strings.NewReader(stdout)).ReadAll()
	if status != 1 || err != nil || len(rows) != 4 ||
		!strings.Contains(stderr, "1 of 3 files") || !strings.Contains(stderr, "d.star.txt") {
		t.Fatalf("status %d, %v:\n%s%s", status, err, stdout, stderr)
	}
	for i, want := range [][]string{
		{"file", "stage", "passed", "reason", "end", "file_"},
		{"in/a.STAR", "2", "true", "", "3.75", "-2"},
		{"in/b, c/mine.star", "2", "false", "mine.star parts from gd at iteration 1, " +
			"where the weights differ by 50% of their length.", "5", "-2"},
	} {
		if end, err := strconv.ParseFloat(rows[i][4], 64); err == nil { // whose last bit depends on the kernels
			rows[i][4] = strconv.FormatFloat(end, 'g', 14, 64)
		}
		if !slices.Equal(rows[i], want) {
			t.Errorf("row %d is %q, want %q", i, rows[i], want)
		}
	}
	if last := rows[3]; last[0] != "'=1+1.star" || !strings.HasPrefix(last[3], "'=1+1.star:2: ") {
		t.Errorf("the last row is %q", last)
	}
	succeed(t, "check", "week.toml", "in/a.STAR", "--out", "marks.csv")
	if marks := read(t, "marks.csv"); !strings.Contains(marks, "in/a.STAR,2,true") {
		t.Errorf("the file holds %s", marks)
	}
	for line, words := range map[string]string{
		"check week.toml": "what to mark", "check higham in": "not an assignment",
		"check week.toml in --out in/a.STAR": "a.STAR", "check week.toml in --time-limit 0": "above 0",
	} {
		if status, _, stderr := call("", strings.Fields(line)...); status != 2 || !strings.Contains(stderr, words) {
			t.Errorf("%s: status %d: %s", line, status, stderr)
		}
	}
}

func TestAnAssignmentWritesItsStubOnceAndCanBeCopied(t *testing.T) {
	t.Chdir(t.TempDir())
	call("", "lesson", "homework-svrg")
	if stub := read(t, "my-svrg.star"); !strings.Contains(stub, "To do") {
		t.Errorf("the stub is %s", stub)
	}
	answer := succeed(t, "list", "methods", "svrg")
	write(t, "my-svrg.star", answer)
	call("", "lesson", "homework-svrg")
	if read(t, "my-svrg.star") != answer {
		t.Error("the student's work was overwritten")
	}
	succeed(t, "lesson", "homework-svrg", "--out", "copy.toml")
	succeed(t, "check", "copy.toml", "my-svrg.star")
}

func TestAStudentWithNoHandInIsOnTheSheet(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, folder := range []string{"in/1/deep", "in/2", "in/__MACOSX"} {
		if err := os.MkdirAll(folder, 0o777); err != nil {
			t.Fatal(err)
		}
	}
	write(t, "in/1/deep/a.star", "def step(s): pass")
	_, sheet, _ := call("", "check", "homework-saga", "in")
	reasons := map[string]string{}
	for _, r := range parseRows(t, sheet) {
		reasons[r["file"]] = r["reason"]
	}
	if len(reasons) != 2 || reasons["in/2"] != "this folder holds no .star file" {
		t.Errorf("the sheet is\n%s", sheet)
	}
}
