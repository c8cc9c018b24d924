package tui

import (
	"fmt"
	"sync"
	"time"

	"sgdtui/internal/race/autosave"
	"sgdtui/internal/race/config"
)

// saveEvery is how much running a kill can lose. Edits are saved at once.
const saveEvery = time.Second / 2

// saver writes the race to its slot, one write at a time and off the screen's goroutine.
type saver struct {
	mu     sync.Mutex // held while writing
	slot   *autosave.Slot
	closed bool

	writing, again, warned bool
	last                   time.Time
}

func (m *Model) keepSaved(now bool) {
	s := m.saver
	if s.slot == nil || !now && time.Since(s.last) < saveEvery {
		return
	}
	if s.writing {
		s.again = true
		return
	}
	s.writing, s.again, s.last = true, false, time.Now()
	spec := m.Frame.Spec
	m.spawn(func() quietEvent {
		err := s.write(spec, false)
		return func() {
			s.writing = false
			if err != nil && !s.warned {
				s.warned = true
				m.complain(errorText(err))
			}
			if s.again {
				m.keepSaved(true)
			}
		}
	})
}

func (s *saver) write(spec config.Spec, last bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil
	}
	s.closed = last
	if err := s.slot.Save(spec, last); err != nil {
		return fmt.Errorf("the race cannot be saved for --resume: %w", err)
	}
	return nil
}

// close writes for the last time. It keeps quiet about a fault that the user has been told of.
func (s *saver) close(spec config.Spec) error {
	if s.slot == nil {
		return nil
	}
	if err := s.write(spec, true); !s.warned {
		return err
	}
	return nil
}
