package cli

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"sgdtui/internal/lesson"
)

// The files in testdata/version1 were written or run by the first release, and never change.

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
		if text := read(t, saved); !strings.Contains(text, "version = 3") || !strings.Contains(text, "penalize-bias = true") {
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
		if status, _, said := call("", strings.Fields(command+" old.toml")...); status != 0 || !strings.Contains(said, "are now different values") {
			t.Errorf("%s exits with %d and says: %s", command, status, said)
		}
	}
}
