package sweep

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pelletier/go-toml/v2"

	"sgdtui/internal/race/config"
	"sgdtui/internal/race/output"
)

// FormatVersion is the version of the files in a sweep's folder.
const FormatVersion = 3

// What a sweep's folder holds.
const (
	TrialsFile  = "trials.csv"
	RankingFile = "ranking.csv"
	PairsFile   = "pairs.csv"
	BestFile    = "best.toml"
	TableFile   = "ranking.tex"
	ChartFile   = "sensitivity.svg"
	CurvesFile  = "curves.csv"

	definitionFile = "sweep.toml"
	resultsFolder  = "results"
	slurmFolder    = "slurm"
)

// reportFiles are the files that people read.
var reportFiles = []string{TrialsFile, RankingFile, PairsFile, BestFile, TableFile, ChartFile, CurvesFile}

// storeEvery is how long a finished trial waits for others to share its file. Trials can take a
// millisecond, which is less than a synced write does.
const storeEvery = 200 * time.Millisecond

// folder is where a sweep keeps its results. Files of results are written whole, are named by their
// content and never change, so any number of processes can share a folder without locks.
type folder struct {
	path    string
	version int
	sweep   string // the digest of all that decides a trial's numbers
	results map[Trial]Result
	read    map[string]bool // by file name
}

// resultsFile is some finished trials.
type resultsFile struct {
	Version int      `toml:"version"`
	Sweep   string   `toml:"sweep"`
	Results []Result `toml:"trial"`
}

func digest(text []byte) string {
	sum := sha256.Sum256(text)
	return fmt.Sprintf("%x", sum[:8])
}

func newFolder(path, sweep string) *folder {
	return &folder{
		path: path, version: FormatVersion, sweep: sweep, results: map[Trial]Result{}, read: map[string]bool{},
	}
}

func (f *folder) join(names ...string) string {
	return filepath.Join(append([]string{f.path}, names...)...)
}

func (f *folder) write(name string, text []byte) error {
	return output.WriteBytes(f.join(name), text)
}

// claim makes the folder this sweep's, unless it is another's that may not be replaced.
func (f *folder) claim(definition []byte, replace bool) error {
	held, err := os.ReadFile(f.join(definitionFile))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = f.start(definition)
	case err != nil:
		err = fmt.Errorf("%s cannot hold a sweep: %w", f.path, err)
	case versionOf(held) != FormatVersion:
		err = config.Wrongf("%s holds a sweep in format version %d, whose trials this command would not repeat: "+
			"give another --out.\nIts files are left as they are, and sgdtui --config still races its %s",
			f.path, versionOf(held), BestFile)
	case !bytes.Equal(held, definition) && replace:
		err = f.write(definitionFile, definition)
	case !bytes.Equal(held, definition):
		err = config.Wrongf("%s holds a different sweep (%s):\n"+
			"give another --out, or repeat the command that made it", f.path, difference(held, definition))
	}
	if err != nil {
		return err
	}
	return os.MkdirAll(f.join(resultsFolder), 0o777)
}

func (f *folder) start(definition []byte) error {
	for _, name := range reportFiles {
		if _, err := os.Lstat(f.join(name)); err == nil {
			return config.Wrongf("%s would be overwritten, and is not from this sweep: give another --out",
				f.join(name))
		}
	}
	if err := os.MkdirAll(f.path, 0o777); err != nil {
		return fmt.Errorf("%s cannot hold a sweep: %w", f.path, err)
	}
	return f.write(definitionFile, definition)
}

// versionOf is the format of a definition. A damaged one counts as the present format, and so as
// a different sweep.
func versionOf(definition []byte) int {
	var head struct{ Version int }
	_ = toml.Unmarshal(definition, &head)
	return cmp.Or(head.Version, FormatVersion)
}

// difference quotes a line that only one of two definitions has.
func difference(held, wanted []byte) string {
	heldLines, wantedLines := strings.Split(string(held), "\n"), strings.Split(string(wanted), "\n")
	for _, line := range heldLines {
		if !slices.Contains(wantedLines, line) {
			return "its " + definitionFile + " has " + line
		}
	}
	for _, line := range wantedLines {
		if !slices.Contains(heldLines, line) {
			return "its " + definitionFile + " lacks " + line
		}
	}
	return "see its " + definitionFile
}

// refresh reads the results that have appeared since it last looked. A damaged file is passed
// over, so its trials are run again.
func (f *folder) refresh() error {
	entries, err := os.ReadDir(f.join(resultsFolder))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		if f.read[name] || filepath.Ext(name) != ".toml" {
			continue
		}
		text, err := os.ReadFile(f.join(resultsFolder, name))
		if err != nil {
			return err
		}
		var file resultsFile
		if digest(text)+".toml" != name || toml.Unmarshal(text, &file) != nil {
			continue
		}
		f.read[name] = true
		if file.Version == f.version && file.Sweep == f.sweep {
			f.remember(file.Results)
		}
	}
	return nil
}

// remember chooses between two results of one trial by their kernels and then their times. They
// differ in nothing else, and so the outcome does not depend on the order of reading.
func (f *folder) remember(results []Result) {
	for _, result := range results {
		held, ok := f.results[result.Trial]
		if !ok || cmp.Or(cmp.Compare(result.Kernels, held.Kernels), cmp.Compare(result.Seconds, held.Seconds)) < 0 {
			f.results[result.Trial] = result
		}
	}
}

// missing lists the trials that have no result, even after a fresh look at the folder.
func (f *folder) missing(trials []Trial) ([]Trial, error) {
	err := f.refresh()
	return slices.DeleteFunc(slices.Clone(trials), func(t Trial) bool {
		_, done := f.results[t]
		return done
	}), err
}

func (f *folder) store(results []Result) error {
	text, err := toml.Marshal(resultsFile{FormatVersion, f.sweep, results})
	if err != nil {
		return err
	}
	name := digest(text) + ".toml"
	if err := f.write(filepath.Join(resultsFolder, name), text); err != nil {
		return err
	}
	f.read[name] = true
	f.remember(results)
	return nil
}

// collect calls work, and stores the results that it keeps, even if it then fails. If storing
// fails, the context of the work ends.
func collect(ctx context.Context, work func(ctx context.Context, keep func(*folder, Result)) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var mu sync.Mutex
	waiting := map[*folder][]Result{}
	flush := func() (err error) {
		mu.Lock()
		results := waiting
		waiting = map[*folder][]Result{}
		mu.Unlock()
		for f, own := range results {
			err = cmp.Or(err, f.store(own))
		}
		return err
	}
	worked := make(chan error, 1)
	go func() {
		worked <- work(ctx, func(f *folder, result Result) {
			mu.Lock()
			defer mu.Unlock()
			waiting[f] = append(waiting[f], result)
		})
	}()
	for tick := time.Tick(storeEvery); ; {
		select {
		case err := <-worked:
			return cmp.Or(flush(), err)
		case <-tick:
			if err := flush(); err != nil {
				cancel()
				return cmp.Or(err, <-worked)
			}
		}
	}
}
