package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFigureThatWaitsItsTurnIsOfTheViewThatWasOnScreen(t *testing.T) {
	folder := t.TempDir()
	d := drive(t, Options{Spec: specOf(t, "demo", "sgd"), Paused: true, Folder: folder}, 80, 24)
	d.keys("vv +EV")
	figures, _ := filepath.Glob(filepath.Join(folder, "*.svg"))
	if text, err := os.ReadFile(strings.Join(figures, "")); !strings.Contains(string(text), "Decision boundary") {
		t.Errorf("the model view was not exported: %v", err)
	}
}
