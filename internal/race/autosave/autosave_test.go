package autosave

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"sgdtui/internal/race/config"
)

func TestSavingKeepsTheNewestHundredRacesAndEveryOtherFile(t *testing.T) {
	folder := t.TempDir()
	plant := func(name string, hoursOld int) string {
		path, saved := filepath.Join(folder, name), time.Now().Add(-time.Duration(hoursOld)*time.Hour)
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(path, saved, saved); err != nil {
			t.Fatal(err)
		}
		return path
	}
	slot := NewSlot(folder)
	want := []string{slot.Path(), plant("notes.toml", 1000)}
	for age := 1; age <= 105; age++ { // the names that sort last were saved first
		if path := plant(fmt.Sprintf("race-%03d.toml", age), age); age < 100 {
			want = append(want, path)
		}
	}
	if err := slot.Save(config.Default(), false); err != nil {
		t.Fatal(err)
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	var left []string
	for _, entry := range entries {
		left = append(left, filepath.Join(folder, entry.Name()))
	}
	slices.Sort(want)
	if !slices.Equal(left, want) {
		t.Errorf("%d files are left, want %d: %v", len(left), len(want), left)
	}
}
