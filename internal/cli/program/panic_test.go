//go:build unix

package program_test

import (
	"context"
	"io"
	"os"
	"testing"

	"github.com/charmbracelet/lipgloss"

	"sgdtui/internal/race"
	"sgdtui/tui"
)

// runFaultyDashboard has a bug in the work that it does off the screen's goroutine.
func runFaultyDashboard() {
	options := tui.Options{Spec: race.Default(), Renderer: lipgloss.NewRenderer(os.Stdout)}
	options.Spec.Source, options.Hooks.Stdin = "-", func() io.Reader { panic("a bug") }
	_ = tui.Run(context.Background(), os.Stdout, options)
	os.Exit(0)
}

func TestAPanicRestoresTheTerminal(test *testing.T) {
	t := newTerminal(test, "kitty").start(script(test.TempDir(), asProgram+`=faulty "$SGDTUI" 2>trace; head -1 trace`))
	t.press("", "panic: a bug")
	t.endsRestored()
}
