//go:build unix

package cli

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"sgdtui/internal/race/autosave"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/export"
	"sgdtui/internal/race/labs"
)

const smallTable = "x,y\n1,a\n2,a\n3,b\n4,b\n5,a\n6,b\n"

// folderContents has the text of each file in the working folder.
func folderContents(t *testing.T) map[string]string {
	files := map[string]string{}
	noError(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[path] = read(t, path)
		}
		return err
	}))
	return files
}

func idxFile(values string, sizes ...uint32) string {
	header := []byte{0, 0, 8, byte(len(sizes))}
	for _, size := range sizes {
		header = binary.BigEndian.AppendUint32(header, size)
	}
	return string(header) + values
}

func TestNoOutputGoesOverAnInputOrAnotherOutput(t *testing.T) {
	here := t.TempDir()
	t.Chdir(here)
	write(t, "x.csv", smallTable)
	write(t, "a-images-idx3-ubyte", idxFile("abcdefghijklmnop", 4, 2, 2))
	write(t, "a-labels-idx1-ubyte", idxFile("\x00\x01\x00\x01", 4))
	succeed(t, strings.Fields("run --data x.csv --iters 1 --weights-out "+
		"w.csv --config-out race.toml --model-out m.json --out rows.csv")...)
	noError(t, os.Symlink("x.csv", "link.csv"))
	noError(t, os.Link("x.csv", "hard.csv"))
	noError(t, os.Symlink("new.csv", "dangling.csv"))
	noError(t, os.Symlink(here, "again"))
	before := folderContents(t)
	for _, args := range []string{
		"run --data - --out x.csv",
		"run --data x.csv --out link.csv",
		"run --data x.csv --out hard.csv",
		"run --data link.csv --config-out again/x.csv",
		"run --data a-images-idx3-ubyte --out a-labels-idx1-ubyte",
		"run --data a-images-idx3-ubyte --weights-out a-labels-idx1-ubyte",
		"run --out new.csv --weights-out " + filepath.Join(here, "new.csv"),
		"run --out dangling.csv --weights-out again/new.csv",
		"run --data x.csv --weights-in w.csv --weights-out w.csv",
		"--data x.csv --weights-in w.csv --weights-out ./w.csv",
		"run --config race.toml --config-out race.toml",
		"run --config race.toml --out x.csv",
		"run --weights-out rows.csv", // which is standard output
		"run --data rows.csv",
		"run --data x.csv --model-out link.csv",
		"predict --model m.json --data - --out x.csv",
		"predict --model m.json --data x.csv --out ./m.json",
		"plot rows.csv --format svg --out again/rows.csv",
	} {
		in, err := os.Open("x.csv")
		noError(t, err)
		out, err := os.OpenFile("rows.csv", os.O_WRONLY|os.O_APPEND, 0)
		noError(t, err)
		var said bytes.Buffer
		status := Main(strings.Fields(args), in, out, &said)
		noError(t, in.Close())
		noError(t, out.Close())
		if status != 2 || !strings.Contains(said.String(), "overwrite") || !maps.Equal(folderContents(t), before) {
			t.Fatalf("%q exits with %d, and may have changed a file: %s", args, status, &said)
		}
	}
}

func TestAFailedWriteLeavesTheGoodFile(t *testing.T) {
	// A limit on files' size binds the whole process, and would break the log that go test keeps in this one.
	if os.Getenv("SGDTUI_TEST_ALONE") == "" {
		t.Setenv("SGDTUI_TEST_ALONE", "1")
		if said, err := exec.CommandContext(t.Context(), os.Args[0],
			"-test.run=^"+t.Name()+"$").CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, said)
		}
		return
	}
	t.Chdir(t.TempDir())
	succeed(t, strings.Fields("run --iters 20 --step 1 --out rows.csv --weights-out w.csv")...)
	succeed(t, "plot", "rows.csv", "--out", "figure.svg")
	before := folderContents(t)
	var usual syscall.Rlimit
	noError(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	for _, args := range []string{
		"run --iters 30 --step 1 --out rows.csv", "run --iters 30 --step 1 --weights-out w.csv",
		"plot rows.csv --log-x --out figure.svg",
	} {
		// As a full disk does.
		noError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1000, Max: usual.Max}))
		status, _, said := call("", strings.Fields(args)...)
		noError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
		if status != 1 || !strings.Contains(said, "cannot be written") || !maps.Equal(folderContents(t), before) {
			t.Errorf("%q exits with %d, and may have changed a file: %s", args, status, said)
		}
	}
}

func TestAnInterruptedRunKeepsItsRowsAndTheGoodFile(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "rows.csv", "good")
	ctx, cancel := context.WithCancel(t.Context())
	job := runJob{
		err: io.Discard, status: newProgress(io.Discard),
		rows: "rows.csv", results: export.Results{Weights: "w.csv"},
	}
	defer job.status.clear()
	hooks := labs.Hooks{Progress: func(doing string, share float64) {
		if doing == "racing" && share > 0 {
			cancel()
		}
	}}
	spec := config.Default()
	spec.Iters = new(int64(1e12))
	err := job.run(ctx, spec, hooks)
	if err == nil || !strings.HasSuffix(err.Error(), "is in rows.interrupted.csv, w.csv") ||
		read(t, "rows.csv") != "good" {
		t.Fatalf("it ends with %v, and leaves %v", err, maps.Keys(folderContents(t)))
	}
	if ends := lastRows(parseRows(t, read(t, "rows.interrupted.csv"))); len(ends) != 4 || len(folderContents(t)) != 3 {
		t.Errorf("the rows end on %v", ends)
	}
}

func TestASavedRaceFindsItsDataThroughLinksAndUnderAnyName(t *testing.T) {
	top := t.TempDir()
	noError(t, os.MkdirAll(top+"/deep/real/work", 0o777))
	noError(t, os.MkdirAll(top+"/scratch/far/away", 0o777))
	noError(t, os.Symlink(top+"/deep/real/work", top+"/link"))
	noError(t, os.Symlink(top+"/scratch/far/away", top+"/link/out"))
	t.Chdir(top + "/link")
	for _, name := range []string{"../x.csv", "../caf\xe9 100%.csv"} {
		if os.WriteFile(name, []byte(smallTable), 0o666) != nil {
			continue // this file system takes only UTF-8
		}
		want := succeed(t, "run", "--data", name, "--iters", "0", "--config-out", "out/race.toml")
		spec, err := config.ReadFile("out/race.toml")
		noError(t, err)
		slot := autosave.NewSlot(filepath.Join(top, "state"))
		spec.Source = name
		noError(t, slot.Save(spec, true))
		for _, saved := range []string{"out/race.toml", top + "/scratch/far/away/race.toml", slot.Path()} {
			if got := succeed(t, "run", "--config", saved); got != want {
				t.Errorf("%s gives %s", saved, got)
			}
		}
	}
}
