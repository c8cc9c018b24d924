package tui

import (
	"runtime/debug"
	"runtime/metrics"
)

// spareBytes is the garbage that a large heap may gather, unless a tenth of the heap is more.
const spareBytes = 128 << 20

// limitGarbage keeps the memory in use near what the race needs. Go would let garbage grow to the
// size of the heap, which doubles a large set or the histories of many seeds for nothing.
func limitGarbage() {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/gogc:percent"}}
	metrics.Read(heap)
	if percent := min(max(100*spareBytes/(heap[0].Value.Uint64()+1), 10), 100); percent != heap[1].Value.Uint64() {
		debug.SetGCPercent(int(percent))
	}
}
