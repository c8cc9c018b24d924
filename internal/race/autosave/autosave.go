// Package autosave keeps each dashboard's race in the user's state folder.
package autosave

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/adrg/xdg"

	"sgdtui/internal/race/config"
	"sgdtui/internal/race/output"
)

// kept is how many races stay in the folder.
const kept = 100

// Folder is where races are kept.
func Folder() string { return filepath.Join(xdg.StateHome, "sgdtui") }

// Slot is one dashboard's file. Dashboards never share one.
type Slot struct {
	path string
	last []byte
}

// NewSlot names a file in the folder. Nothing is written until Save.
func NewSlot(folder string) *Slot {
	name := fmt.Sprintf("race-%s-%d.toml", time.Now().Format("20060102-150405.000"), os.Getpid())
	return &Slot{path: filepath.Join(folder, name)}
}

// Path is the slot's file.
func (s *Slot) Path() string { return s.path }

// Save replaces the file in one step, so that a kill at any moment leaves a whole race.
// Unless forced, it leaves a race that has not changed alone.
func (s *Slot) Save(spec config.Spec, force bool) error {
	text, err := spec.Marshal("")
	if err != nil || !force && bytes.Equal(text, s.last) {
		return err
	}
	folder := filepath.Dir(s.path)
	if err := os.MkdirAll(folder, 0o700); err != nil { // a race names its owner's files
		return err
	}
	if err := output.WriteBytes(s.path, text); err != nil {
		return err
	}
	if s.last == nil {
		races := newestFirst(folder)
		for _, old := range races[min(kept, len(races)):] {
			_ = os.Remove(old) // another dashboard may have got there first
		}
	}
	s.last = text
	return nil
}

// Latest is the path of the race that was saved last.
func Latest(folder string) (string, error) {
	races := newestFirst(folder)
	if len(races) == 0 {
		return "", errors.New("there is no race to resume: the dashboard has saved none in " + folder)
	}
	return races[0], nil
}

func newestFirst(folder string) []string {
	entries, _ := os.ReadDir(folder) // a folder that is not there holds no races
	var paths []string
	saved := map[string]time.Time{}
	for _, entry := range slices.Backward(entries) {
		ours, _ := filepath.Match("race-*.toml", entry.Name())
		if info, err := entry.Info(); ours && err == nil {
			path := filepath.Join(folder, entry.Name())
			paths = append(paths, path)
			saved[path] = info.ModTime()
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return saved[b].Compare(saved[a]) })
	return paths
}
