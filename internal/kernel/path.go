// Package kernel holds the vector arithmetic under the network and the solvers.
// Matrices are stored row by row with no padding.
//
// Each function has a plain Go twin, named with the suffix Go, which defines it. The command in gen
// adds AVX2 and AVX-512 versions on amd64 and NEON versions on arm64, which agree with the twin up
// to rounding. The environment variable SGDTUI_KERNEL (go, avx2, avx512 or neon) caps the choice.
// Slices that are too short for their shape cause a panic.
package kernel

//go:generate go run -C gen .

import (
	"os"
	"runtime"
	"slices"

	"golang.org/x/sys/cpu"
)

var (
	// paths are those that this processor can run, slowest first.
	paths = findPaths()

	// active is the index of the path in use. The assembly reads it on every call.
	active = fastestUpTo(os.Getenv("SGDTUI_KERNEL"))
)

// A path is one version of every kernel.
type path struct {
	name  string
	lanes int // floats in a vector
}

func findPaths() []path {
	plain, avx2 := path{"go", 1}, path{"avx2", 4}
	switch x := &cpu.X86; {
	case runtime.GOARCH == "arm64": // Go itself needs NEON there
		return []path{plain, {"neon", 2}}
	case runtime.GOARCH != "amd64" || !x.HasAVX2 || !x.HasFMA:
		return []path{plain}
	case !x.HasAVX512F || !x.HasAVX512DQ || !x.HasAVX512VL || !x.HasBMI2:
		return []path{plain, avx2}
	}
	return []path{plain, avx2, {"avx512", 8}}
}

// fastestUpTo finds the path that limit names, or the fastest if the processor has no such path.
func fastestUpTo(limit string) uint8 {
	if i := slices.IndexFunc(paths, func(p path) bool { return p.name == limit }); i >= 0 {
		return uint8(i)
	}
	return uint8(len(paths) - 1)
}

// Path names the code in use: "go", "avx2", "avx512" or "neon".
func Path() string { return paths[active].name }
