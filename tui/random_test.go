package tui

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/export"
	"sgdtui/internal/race/labs"
)

// Rare keys are listed once, and those that move the race on many times.
var (
	randomKeys = strings.Fields(`space > < c r s S b u u p 1 2 3 8 tab a m M + + - ] [ d n x x f v V k K z Z A g l y w i
		D } { j left right up down 0 t ? esc pgdown enter o é . . . . . . . . . . . .`)
	formKeys = strings.Fields("down down up left right right backspace 1 2 x enter enter esc")
)

func (d *driver) randomEvent(random *rand.Rand) tea.Msg {
	switch roll := random.IntN(100); {
	case roll < 3:
		return sized(random.IntN(90), random.IntN(30))
	case roll < 9:
		return sized(80+random.IntN(130), 24+random.IntN(30))
	case roll < 22:
		mouse := tea.Mouse{X: random.IntN(d.facts.Size.X + 1), Y: random.IntN(d.facts.Size.Y + 1)}
		action := random.IntN(3)
		mouse.Button = tea.MouseButton(random.IntN(8))
		return []tea.Msg{tea.MouseClickMsg(mouse), tea.MouseReleaseMsg(mouse), tea.MouseMotionMsg(mouse)}[action]
	case d.form != nil && d.form.Fields[d.form.Focus].Label == "data":
		return keyNamed("down") // other sets are dearer to race on
	case d.form != nil:
		return keyNamed(formKeys[random.IntN(len(formKeys))])
	}
	return keyNamed(randomKeys[random.IntN(len(randomKeys))])
}

func TestRandomUseNeverOverflowsAndItsSnapshotReplays(t *testing.T) {
	for seed, source := range []string{"demo", "logistic:features=4", "sparse-text:features=60"} {
		t.Run(source, func(t *testing.T) {
			t.Parallel()
			random, spec := rand.New(rand.NewPCG(uint64(seed), 1)), specOf(t, source)
			spec.Samples, spec.Seeds = 60, 1+seed%2
			d := drive(t, Options{Spec: spec, Speed: 200}, 100, 30)
			for range 1000 {
				event := d.randomEvent(random)
				d.send(event)
				d.until(func() bool { return len(d.waiting) == 0 })
				lines := strings.Split(d.render(), "\n")
				tooWide := func(line string) bool { return ansi.StringWidth(line) > d.facts.Size.X }
				if len(lines) > max(d.facts.Size.Y, 1) || slices.ContainsFunc(lines, tooWide) {
					t.Fatalf("after %v the frame exceeds %d×%d:\n%s", event, d.facts.Size.X, d.facts.Size.Y, d.screen())
				}
			}
			d.settle()
			d.keys("esc " + strings.Repeat(". ", 20) + "e")
			files, _ := filepath.Glob(filepath.Join(d.options.Folder, "*.toml"))
			if len(files) != 1 {
				t.Fatalf("there are %d snapshots:\n%s", len(files), d.screen())
			}
			checkReplay(t, strings.TrimSuffix(files[0], ".toml"))
		})
	}
}

// checkReplay demands that a replay with a row at every iteration holds every row of the snapshot.
func checkReplay(t *testing.T, stem string) {
	spec, err := config.ReadFile(stem + ".toml")
	must(t, err)
	spec.RecordEvery = 1
	r := race.New(labs.Hooks{})
	defer r.Close()
	must(t, r.Replay(t.Context(), spec))
	bounds, err := r.Lab().Bounds(t.Context(), r.Spec())
	must(t, err)
	var replay strings.Builder
	must(t, r.Stream(t.Context(), export.NewCSV(&replay, bounds, r.Lab().Logs()).Write))
	snapshot, err := os.ReadFile(stem + ".csv")
	must(t, err)

	replayed, saved := timeless(t, replay.String()), timeless(t, string(snapshot))
	if len(saved) < 20 {
		t.Errorf("the snapshot has only %d rows", len(saved))
	}
	for row := range saved {
		if !replayed[row] {
			t.Fatalf("the replay lacks %s", row)
		}
	}
}

func timeless(t *testing.T, text string) map[string]bool {
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	must(t, err)
	set, seconds := map[string]bool{}, slices.Index(rows[0], "seconds")
	for _, row := range rows {
		set[fmt.Sprint(slices.Delete(row, seconds, seconds+1))] = true
	}
	return set
}
