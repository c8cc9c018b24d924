package export

import (
	"bytes"
	"os"

	"github.com/google/renameio/v2/maybe"

	"sgdtui/internal/race"
	"sgdtui/internal/race/weights"
)

// Weights saves the reported weights of every run in the frame. A file that is there already is
// replaced in one step, since it may hold the start of this very race.
func Weights(path string, frame *race.Frame) error {
	var sets []weights.Set
	for _, lane := range frame.Lanes {
		for _, run := range lane.Runs {
			sets = append(sets, weights.Set{Lane: lane.Number, Seed: run.Seed, Values: run.Weights})
		}
	}
	var text bytes.Buffer
	if err := weights.Write(&text, frame.Lab.Train.Layers(), sets); err != nil {
		return err
	}
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
		return maybe.WriteFile(path, text.Bytes(), info.Mode())
	}
	return os.WriteFile(path, text.Bytes(), 0o666)
}
