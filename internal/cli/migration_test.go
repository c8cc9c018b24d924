package cli

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"sgdtui/internal/lesson"
)

// The files in testdata/version1 and version2 were written or run by those releases, and never change.

func requireSameEnds(t *testing.T, got []row, wantFile string) {
	t.Helper()
	ends := lastRows(got)
	for run, want := range lastRows(parseRows(t, read(t, wantFile))) {
		for _, column := range []string{"objective", "val_loss"} {
			if !(math.Abs(ends[run].number(column)/want.number(column)-1) < 1e-9) {
				t.Errorf("%s: run %v has %s %s, want %s", wantFile, run, column, ends[run][column], want[column])
			}
		}
	}
}

func TestASnapshotOfVersion1Opens(t *testing.T) {
	t.Chdir("testdata/version1")
	requireSameEnds(t, runRows(t, "--config race.toml"), "race.csv")
	requireSameEnds(t, runRows(t, "--config race.toml --iters 0 --weights-in weights.csv"), "race.csv")
	if figure := succeed(t, "plot", "race.csv", "--out", "-", "--format", "svg"); !strings.Contains(figure, "</svg>") {
		t.Error("the snapshot does not plot")
	}
}

func TestVersion1KeepsItsDefaultsAndIsSavedWithThemWrittenOut(t *testing.T) {
	saved := filepath.Join(t.TempDir(), "saved.toml")
	t.Chdir("testdata/version1/defaults")
	for _, name := range []string{"penalty", "network", "moons", "demo"} {
		status, rows, said := call("", "run", "--config", name+".toml", "--config-out", saved)
		if status != 0 || strings.Contains(said, "version 1") != (name != "demo") { // the demo has no l2 to differ in
			t.Fatalf("%s exits with %d: %s", name, status, said)
		}
		requireSameEnds(t, parseRows(t, rows), name+".csv")
		if text := read(t, saved); !strings.Contains(text, "version = 3") ||
			!strings.Contains(text, "penalize-bias = true") {
			t.Errorf("%s is saved as:\n%s", name, text)
		}
		requireSameEnds(t, runRows(t, "--config "+saved), name+".csv")
	}
}

func TestALessonOfVersion1KeepsItsObjective(t *testing.T) {
	saved := filepath.Join(t.TempDir(), "stage.toml")
	t.Chdir("testdata/version1/defaults")
	old, err := lesson.Load("lesson.toml")
	if err != nil {
		t.Fatal(err)
	}
	text, err := old.Stages[0].Race.Marshal("")
	if err != nil {
		t.Fatal(err)
	}
	write(t, saved, string(text))
	requireSameEnds(t, runRows(t, "--config "+saved), "penalty.csv")
}

func TestOpeningVersion1SaysWhatIsNowReadDifferently(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "genes.csv", "gene,x,sick\n"+strings.Repeat("AA,0.5,no\nAa,1.5,yes\naa,2.5,yes\n", 9))
	write(t, "old.toml", "version = 1\ndata = 'genes.csv'\niters = 1\n[[lane]]\nmethod = 'sgd:step=0.1'\n")
	for _, command := range []string{"run --config", "inspect --config", "plot --out old.svg"} {
		if status, _, said := call("", strings.Fields(command+" old.toml")...); status != 0 ||
			!strings.Contains(said, "are now different values") {
			t.Errorf("%s exits with %d and says: %s", command, status, said)
		}
	}
}

// farms.csv has a year, percentages, codes, words, true and false, and the labels 1.1 and 1.10.
func TestRacesOfVersion2KeepTheirNumbersAndNameTheFlagsThatDoSo(t *testing.T) {
	saved := filepath.Join(t.TempDir(), "saved.toml")
	t.Chdir("testdata/version2")
	for name, flags := range map[string][]string{
		"farms":   {"--drop year", "--numeric zip", "--numeric grade", "--percent-points"},
		"typed":   {"--scale numbers"},
		"share":   {"--percent-points"},
		"counted": {"--drop 1"},
	} {
		status, rows, said := call("", "run", "--config", name+".toml", "--config-out", saved)
		for _, flag := range flags {
			if status != 0 || !strings.Contains(said, flag) {
				t.Fatalf("%s exits with %d, and must name %s: %s", name, status, flag, said)
			}
		}
		requireSameEnds(t, parseRows(t, rows), name+"-race.csv")
		requireSameEnds(t, runRows(t, "--config "+saved), name+"-race.csv")
	}
	const restored = "--data farms.csv --drop year --numeric " +
		"zip,grade --task classify --percent-points --scale standard"
	requireSameEnds(t, runRows(t, restored+" --epochs 5 -m sgd:step=0.29 -m saga:step=0.94"), "farms-race.csv")
}

func TestWeightsMeetTheDataAsItWasReadForThem(t *testing.T) {
	folder := t.TempDir()
	t.Chdir("testdata/version2")
	const lanes = "--data farms.csv -m sgd:step=0.1 -m saga:step=0.1 "
	requireSameEnds(t, runRows(t, lanes+"--iters 0 --weights-in farms-weights.csv"), "farms-race.csv")
	runs, weights := filepath.Join(folder, "race.csv"), filepath.Join(folder, "weights.csv")
	succeed(t, append(strings.Fields("run --iters 20 "+lanes), "--out", runs, "--weights-out", weights)...)
	requireSameEnds(t, runRows(t, lanes+"--iters 0 --weights-in "+weights), runs)
}

func TestAModelOfVersion1StillReadsPercentagesAsPoints(t *testing.T) {
	t.Chdir("testdata/version2")
	got := parseRows(t, succeed(t, "predict", "--model", "farms-model.json", "--data", "farms.csv"))
	for i, want := range parseRows(t, read(t, "farms-predictions.csv")) {
		if got[i]["prediction"] != want["prediction"] ||
			!(math.Abs(got[i].number("probability_2")-want.number("probability_2")) < 1e-12) {
			t.Fatalf("row %d is %v, want %v", i+1, got[i], want)
		}
	}
}

func TestASavedRaceKeepsItsColumnsTypes(t *testing.T) {
	farms := read(t, "testdata/version2/farms.csv")
	t.Chdir(t.TempDir())
	write(t, "farms.csv", farms)
	succeed(t, strings.Fields("run --data farms.csv -m sgd:step=0.1 --iters 1 --config-out race.toml")...)
	const guessed = "['number', 'number', 'category', 'category', 'true or false', 'number', 'target']"
	saved := read(t, "race.toml")
	if !strings.Contains(saved, "column-types = "+guessed) {
		t.Fatalf("the race is saved as:\n%s", saved)
	}
	// As if other rules had guessed.
	write(t, "race.toml", strings.Replace(saved, guessed,
		"['left out', 'number', 'number', 'category', 'number', 'number', 'target']", 1))
	for flags, features := range map[string]string{"": "7", "--categorical zip": "9", "--data farms.csv": "10"} {
		if text := succeed(t, strings.Fields("inspect --json --config race.toml "+flags)...); !strings.Contains(text,
			"\n  \"features\": "+features+",") {
			t.Errorf("with %q, want %s features: %s", flags, features, text)
		}
	}
}
