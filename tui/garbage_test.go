package tui

import (
	"runtime"
	"runtime/debug"
	"testing"
)

func TestALargeHeapGathersLittleGarbage(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	histories := make([]byte, 4*spareBytes) // never touched, so it costs nothing
	runtime.GC()
	new(Model).housekeep()
	if percent := debug.SetGCPercent(100); percent < 10 || percent > 25 {
		t.Errorf("garbage may reach %d%% of the heap, want a quarter at most", percent)
	}
	runtime.KeepAlive(histories)
}
