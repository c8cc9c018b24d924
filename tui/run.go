package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	tea "github.com/charmbracelet/bubbletea"

	"sgdtui/data"
	"sgdtui/internal/kernel/parallel"
	"sgdtui/internal/race/export"
)

// flushRate is how often a second Bubble Tea looks for a new frame, even when paused. Its usual 60
// costs over 1% of a core.
const flushRate = 30

// Run shows the dashboard on a terminal until the user quits or ctx ends. It reads keys from the
// terminal itself, even if standard input is a pipe.
func Run(ctx context.Context, out io.Writer, options Options) error {
	defer parallel.ReserveThread()() // for keys and frames
	m := New(ctx, options)
	program := tea.NewProgram(m, tea.WithOutput(out), tea.WithAltScreen(), tea.WithMouseCellMotion(), tea.WithoutSignalHandler(), tea.WithFPS(flushRate))
	defer context.AfterFunc(ctx, program.Quit)()
	_, err := program.Run()
	if errors.Is(err, tea.ErrProgramPanic) {
		return err
	}
	if ctx.Err() != nil {
		err = nil // a closed terminal fails the last reads and writes
	}
	for _, line := range m.written {
		_, _ = fmt.Fprintln(out, data.PlainText(line))
	}
	return cmp.Or(m.Close(), err)
}

// Close stops the dashboard's work and saves the race as it was last shown. Its error is also the
// reason why the race never opened, if it did not.
func (m *Model) Close() error {
	m.cancel()
	m.engine.mu.Lock() // waits for the command in hand
	defer m.engine.mu.Unlock()
	defer m.engine.race.Close()
	if m.Frame == nil {
		return m.failure
	}
	err := m.saver.close(m.Frame.Spec)
	if m.options.Results == (export.Results{}) {
		return err
	}
	frame, failed := m.engine.race.Frame(context.Background(), true)
	if failed != nil {
		return failed
	}
	return cmp.Or(m.options.Results.Save(frame), err)
}
