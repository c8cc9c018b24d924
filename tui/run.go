package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	tea "charm.land/bubbletea/v2"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/parallel"
	"sgdtui/internal/race/export"
	"sgdtui/tui/terminal"
)

// Run shows the dashboard on a terminal until the user quits or ctx ends.
func Run(ctx context.Context, out *os.File, options Options) (err error) {
	defer parallel.ReserveThread()() // for keys and text
	defer parallel.ReserveThread()() // for pictures
	s := &session{Model: New(ctx, options)}
	// Bubble Tea only passes the messages round. Its renderer's clock ticks even with no renderer.
	program := tea.NewProgram(s, tea.WithInput(nil), tea.WithoutRenderer(), tea.WithFPS(1),
		tea.WithColorProfile(options.Colors), tea.WithoutSignalHandler(), tea.WithoutCatchPanics())
	s.terminal, err = terminal.Open(out, options.Graphics, program.Send)
	if err != nil {
		return err
	}
	s.onPanic = s.terminal.CloseOnPanic
	defer s.onPanic()
	quit := func() { program.Send(tea.QuitMsg{}) } // program.Quit is ignored until the program runs
	defer context.AfterFunc(ctx, quit)()
	_, err = program.Run()
	if s.leaving == staying {
		s.leaving = cutShort
	}
	go s.terminal.Close() // a slow terminal must not hold up the saving
	err = cmp.Or(s.Close(), err)
	s.terminal.Close()
	for _, line := range s.written {
		_, _ = fmt.Fprintln(out, format.PlainText(line))
	}
	return err
}

// session is a dashboard on a terminal. It draws only when the terminal can take a frame, so a
// slow one sees fewer of them, and holds up neither the keys nor the race.
type session struct {
	*Model
	terminal *terminal.Terminal
	ready    bool
}

// Update implements [tea.Model].
func (s *session) Update(msg tea.Msg) (_ tea.Model, cmd tea.Cmd) {
	if _, ready := msg.(terminal.Ready); ready {
		s.ready = true
	} else if key, isKey := msg.(tea.KeyPressMsg); isKey && key.String() == "ctrl+z" {
		s.terminal.Suspend()
	} else {
		cmd = s.Model.Update(msg)
	}
	if s.ready && !s.drawn {
		s.ready = false
		s.terminal.Show(s.draw())
	}
	return s, cmd
}

// View implements [tea.Model]. Bubble Tea would draw after every message.
func (*session) View() tea.View { return tea.View{} }

// Close stops the dashboard's work and saves the race as it was last shown. Its error is also the
// reason why the race never opened, or why a last export failed.
func (m *Model) Close() error {
	m.cancel()
	w := m.worker
	saveResults := m.Frame != nil && m.options.Results != (export.Results{})
	err := m.failure
	if m.Frame != nil {
		err = cmp.Or(m.saver.close(m.Frame.Spec), err)
	}
	if saveResults || m.running != nil && m.running.exports {
		w.mu.Lock() // waits for the job in hand
	} else if !w.mu.TryLock() {
		return err // the job may be loading from a pipe, which nothing can cancel
	}
	defer w.mu.Unlock()
	defer w.race.Close()
	if !saveResults {
		return err
	}
	frame, failed := w.race.Frame(context.Background(), true)
	if failed != nil {
		return failed
	}
	if m.leaving == cutShort {
		kept, failed := m.options.Results.SaveUnfinished(frame)
		return errors.Join(err, export.Interrupted(kept), failed)
	}
	if failed := m.options.Results.Save(frame); failed != nil {
		return failed
	}
	if told := m.options.Results.DescribeBest(frame); told != "" {
		m.written = append(m.written, told)
	}
	return err
}
