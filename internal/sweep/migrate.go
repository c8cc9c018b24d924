package sweep

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"sgdtui/internal/race/config"
	"sgdtui/internal/race/metrics"
	"sgdtui/solvers"
)

// earlierVersion is the format before this one. Its trials ran as today's do, but another search chose them.
const earlierVersion = 2

// adoptEarlier takes over a folder that holds this sweep in the earlier format. If that was finished, its
// results are kept in s.earlier, and nothing is ever written. If not, it starts again with today's search.
func (s *Sweep) adoptEarlier(path string) error {
	old := newFolder(path, "")
	old.version = earlierVersion
	held, err := os.ReadFile(old.join(definitionFile))
	if err != nil || versionOf(held) != earlierVersion {
		return nil //nolint:nilerr // claiming the folder says what is wrong with it
	}
	var before, now map[string]any
	err = errors.Join(toml.Unmarshal(held, &before), toml.Unmarshal(s.definition, &now))
	if err != nil || !isKeptIn(before, now) || s.lab.Report.ChangedSince(earlierVersion) != nil {
		return nil //nolint:nilerr // likewise
	}
	_, err = os.Stat(old.join(RankingFile))
	if errors.Is(err, fs.ErrNotExist) {
		return old.write(definitionFile, s.definition)
	}
	old.sweep, s.earlier = digest(held), old
	return old.refresh()
}

// finishedEarlier reports whether a folder holds a finished sweep in the earlier format.
func finishedEarlier(path string) bool {
	held, errHeld := os.ReadFile(filepath.Join(path, definitionFile))
	_, errRanking := os.Stat(filepath.Join(path, RankingFile))
	return errHeld == nil && errRanking == nil && versionOf(held) == earlierVersion
}

// isKeptIn reports whether a later definition has all that an earlier one says, their versions aside.
func isKeptIn(earlier, later map[string]any) bool {
	for key, value := range earlier {
		if value == "" { // which is now left out
			continue
		}
		table, isTable := value.(map[string]any)
		laterTable, _ := later[key].(map[string]any)
		switch {
		case isTable && !isKeptIn(table, laterTable):
			return false
		case !isTable && key != "version" && !reflect.DeepEqual(value, later[key]):
			return false
		}
	}
	return reflect.DeepEqual(earlier["grid"], later["grid"])
}

// reopen ranks the judged runs of a sweep that was finished in the earlier format.
func (s *Sweep) reopen(ctx context.Context) (*Outcome, error) {
	results := slices.SortedFunc(maps.Values(s.earlier.results),
		func(a, b Result) int { return cmp.Compare(a.Seed, b.Seed) })
	var standings []Standing
	for _, lane := range s.spec.Lanes {
		standing := Standing{Lane: lane.Number, asked: lane.Method}
		for _, r := range results {
			if r.Lane != lane.Number || r.Stage != Judging {
				continue
			}
			if r.finished() && metrics.AboveItsStart(r.Objective, r.Objectives[0]) {
				r.Diverged, r.Objective = true, math.Inf(1)
			}
			standing.results = append(standing.results, r)
		}
		if len(standing.results) != s.spec.Seeds {
			return nil, config.Wrongf("%s has lost some of its results: give another --out", s.earlier.path)
		}
		var err error
		if standing.Settings, err = solvers.Parse(standing.results[0].Settings); err != nil {
			return nil, err
		}
		standing.Chosen = s.grid.of(lane.Method.Method()).describe(standing.Settings, true)
		standings = append(standings, standing)
	}
	return s.outcome(ctx, standings, slices.DeleteFunc(results, func(r Result) bool { return r.Stage == Judging }))
}
