package kernel

import "unsafe"

// Prefetch hints that s will soon be read.
func Prefetch[T any](s []T) {
	prefetch(unsafe.Pointer(unsafe.SliceData(s)), len(s)*int(unsafe.Sizeof(s[0])))
}

// PrefetchRows hints that the given rows of src, each n wide, will soon be read.
func PrefetchRows(src []float64, rows []int32, n int) { prefetchRows(src, rows, n) }

// Plain Go has no way to give these hints.

func prefetchGo(start unsafe.Pointer, bytes int) { _, _ = start, bytes }

func prefetchRowsGo(src []float64, rows []int32, n int) { _, _, _ = src, rows, n }
