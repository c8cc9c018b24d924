package tui

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestKeysTypedBeforeQuittingHaveAQuarterOfASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // whose clock is not the real one
		m, began := &Model{worker: new(worker)}, time.Now()
		m.quit()
		m.cmds[0]().(event)()
		if waited := time.Since(began); waited != 250*time.Millisecond || m.leaving != finishingExports {
			t.Errorf("after %v it is at stage %d", waited, m.leaving)
		}
	})
}
