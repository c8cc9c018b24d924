//go:build linux || darwin

package kernel

import (
	"os"
	"runtime/debug"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// fenced returns memory that is followed by a page which faults on any access.
func fenced(t *testing.T, floats int) []float64 {
	page := os.Getpagesize()
	usable := (floats*8/page + 1) * page
	memory, err := unix.Mmap(-1, 0, usable+page, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := unix.Munmap(memory); err != nil {
			t.Error(err)
		}
	})
	if err := unix.Mprotect(memory[usable:], unix.PROT_NONE); err != nil {
		t.Fatal(err)
	}
	return unsafe.Slice((*float64)(unsafe.Pointer(&memory[0])), usable/8)
}

// Guard values miss a read whose result is thrown away; a fence does not.
func TestNothingIsReadPastTheEnd(t *testing.T) {
	var areas [14][]float64
	for i := range areas {
		areas[i] = fenced(t, 1<<16)
	}
	narrow := call{run: func(b *bench, _, _, number int) { stepNarrow(b, number) }, shapes: lengths}
	check := func(t *testing.T, c call) {
		defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
		for _, s := range c.shapes {
			b := newBench(0)
			b.allocate = func(n int) []float64 {
				area := areas[len(b.operands)]
				return area[len(area)-n:]
			}
			if panics(func() { c.on(b, s) }) {
				t.Fatalf("%+v: touched memory after a slice", s)
			}
		}
	}
	forEachCall(t, check)
	onEveryPath(t, func(t *testing.T) {
		check(t, narrow)
		check(t, skippingCall)
	})
}
