package sweep

import (
	"encoding/csv"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/sweep/latex"
	"sgdtui/themes"
)

func readFile(t *testing.T, names ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(names...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// readRows gives each row of a CSV file by its columns' names.
func readRows(t *testing.T, names ...string) (rows []map[string]string) {
	t.Helper()
	lines, err := csv.NewReader(strings.NewReader(readFile(t, names...))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, name := range lines[0] {
			row[name] = line[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func contentsOf(t *testing.T, folder string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = readFile(t, folder, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

const version1 = "testdata/version1"

func TestAVersion1FolderIsLeftAsItIs(t *testing.T) {
	plan := smallPlan(t, "sgd", "saga") // the sweep that made it
	plan.Race.Samples, plan.Race.Epochs, plan.Race.Seeds, plan.Grid = 100, 5, 2, gridOf(t, "step=0.1,0.5")
	if err := os.CopyFS(plan.Folder, os.DirFS(version1)); err != nil {
		t.Fatal(err)
	}
	if _, err := tryPlan(t.Context(), plan, Local{}); err == nil || !strings.Contains(err.Error(), "format version 1") {
		t.Errorf("sweeping into it: %v", err)
	}
	if !maps.Equal(contentsOf(t, plan.Folder), contentsOf(t, version1)) {
		t.Error("its files changed")
	}
	// What reads the old tables reads the new ones.
	plan.Folder = t.TempDir()
	runPlan(t, plan)
	for _, name := range []string{TrialsFile, RankingFile} {
		if header, _, _ := strings.Cut(readFile(t, version1, name),
			"\n"); !strings.HasPrefix(readFile(t, plan.Folder, name), header+",") {
			t.Errorf("%s no longer starts with %s", name, header)
		}
	}
}

func TestAVersion1BestFileRacesToItsJudgedNumbers(t *testing.T) {
	winners, err := config.ReadFile(filepath.Join(version1, BestFile))
	if err != nil {
		t.Fatal(err)
	}
	raced := slices.Concat(finalObjectives(t, winners)...)
	judged := slices.DeleteFunc(readRows(t, version1, TrialsFile),
		func(row map[string]string) bool { return row["stage"] != string(Judging) })
	if len(raced) != 4 || len(judged) != 4 {
		t.Fatalf("%d runs were raced and %d judged", len(raced), len(judged))
	}
	for i, row := range judged {
		// Kernels differ in their last digits.
		if want, _ := strconv.ParseFloat(row["objective"], 64); !(math.Abs(raced[i]-want) < 1e-13) {
			t.Errorf("%s on seed %s races to %v, and was judged at %v", row["method"], row["seed"], raced[i], want)
		}
	}
}

func TestMixedKernelsAreNeverPooledInSilence(t *testing.T) {
	plan := smallPlan(t, "lbfgs:memory=10")
	first := runPlan(t, plan)
	if rows := readRows(t, plan.Folder, TrialsFile); rows[0]["kernels"] == "" || first.Cautions() != nil {
		t.Fatalf("on kernels %q the cautions are %q", rows[0]["kernels"], first.Cautions())
	}
	// Another machine has done one of the trials.
	other := first.Results[0]
	other.Kernels, other.Lane = "another", 0
	s, err := Open(t.Context(), plan, labs.Hooks{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if err := s.folder.store([]Result{other}); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{strings.Join(runPlan(t, plan).Cautions(), " "), readFile(t, plan.Folder, TableFile)} {
		if !strings.Contains(text, "different kernels (another, ") {
			t.Errorf("no word of the kernels in %q", text)
		}
	}
}

const hostileLabel = `=[a]\b{c}_$%&#~^<é β日`

func TestUsersTextStaysText(t *testing.T) {
	plan := smallPlan(t, "sgd:label="+hostileLabel, "lbfgs")
	plan.Race.Epochs = 2
	runPlan(t, plan)

	var words strings.Builder
	for svg := xml.NewDecoder(strings.NewReader(readFile(t, plan.Folder, ChartFile))); ; {
		token, err := svg.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok {
			words.Write(text)
		}
	}
	if !strings.Contains(words.String(), strings.TrimSuffix(hostileLabel, "日")) {
		t.Errorf("the chart's words are %q", words.String())
	}
	for _, name := range []string{TrialsFile, RankingFile} {
		for _, row := range readRows(t, plan.Folder, name) {
			if row["lane"] == "1" && row["label"] != "'"+hostileLabel {
				t.Fatalf("%s has the label %q", name, row["label"])
			}
		}
	}

	want := `={[}a{]}\textbackslash{}b\{c\}\_\$\%\&\#\textasciitilde{}\textasciicircum{}\textless{}\'{e} $\beta$\ifdefined\Umathchar{日}\else{[U+65E5]}\fi{} &`
	if table := readFile(t, plan.Folder, TableFile); !strings.Contains(table, want) {
		t.Errorf("no %s in:\n%s", want, table)
	}
	if _, err := exec.LookPath("pdflatex"); err == nil {
		latex := exec.Command("pdflatex", "-draftmode", "-halt-on-error",
			`\documentclass{article}\begin{document}\input{ranking}\end{document}`)
		latex.Dir = plan.Folder
		if out, err := latex.CombinedOutput(); err != nil {
			t.Errorf("%v:\n%s", err, out)
		}
	}
}

func TestNumbersAreShownToThePrecisionThatTheyHave(t *testing.T) {
	for e, want := range map[Estimate][2]string{
		{0.76812, 0.7641, 0.77214}:      {"0.768 ±0.004", `$0.768 \pm 0.004$`},
		{0.376956, 0.376936, 0.376976}:  {"0.37696 ±2e-5", `$0.37696 \pm 2{\cdot}10^{-5}$`},
		{0.379, 0.379, 0.379 + 5.6e-17}: {"0.379", `$0.379$`},
		{1e-9, 0, 2.1e-9}:               {"1.00e-9 ±1.1e-9", `$1.00{\cdot}10^{-9} \pm 1.1{\cdot}10^{-9}$`},
	} {
		o := &Outcome{Standings: []Standing{{Gap: e}}}
		got := o.withIntervals(func(s Standing) Estimate { return s.Gap })(o.Standings[0])
		if got != want[0] || latex.Numbers(got) != want[1] {
			t.Errorf("%v is shown as %s and %s", e, got, latex.Numbers(got))
		}
	}
}

func TestAColumnHasOnePrecision(t *testing.T) {
	o := &Outcome{Standings: []Standing{
		{ValLoss: Estimate{0.340164, 0.340164, 0.340164}}, {ValLoss: Estimate{0.340127, 0.340121, 0.340133}},
	}}
	cell := o.withIntervals(func(s Standing) Estimate { return s.ValLoss })
	if got := cell(o.Standings[0]) + " | " + cell(o.Standings[1]); got != "0.340164 | 0.340127 ±6e-6" {
		t.Errorf("the column is %s", got)
	}
}

func TestTheChartShowsTheTrials(t *testing.T) {
	plan := smallPlan(t, "sgd:schedule=fixed", "lbfgs")
	o := runPlan(t, plan)
	gaps := map[float64]float64{}
	for _, row := range readRows(t, plan.Folder, TrialsFile) {
		if step, err := strconv.ParseFloat(row["step"], 64); err == nil &&
			row["stage"] == string(Tuning) && row["seed"] == "5000" {
			gaps[step], _ = strconv.ParseFloat(row["gap"], 64)
		}
	}
	panel := o.Sensitivity(themes.Print())
	if len(panel.Curves) != 1 || len(panel.Curves[0].X) < 20 || panel.Note != "final gap on seed 5000" {
		t.Fatalf("%q has the curves %v", panel.Note, panel.Curves)
	}
	for i, step := range panel.Curves[0].X {
		if got := panel.Curves[0].Y[i]; got != gaps[step] {
			t.Errorf("step %g is drawn at %g, and ended at %g", step, got, gaps[step])
		}
	}
	if _, y := panel.Ranges(); y.Min > gaps[o.lane(1).Settings.Number("step")] || y.Max > 10 {
		t.Errorf("the gaps shown are from %g to %g", y.Min, y.Max)
	}
}
