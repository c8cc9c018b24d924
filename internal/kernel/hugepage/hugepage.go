// Package hugepage allocates the large arrays that are read in random order. With ordinary pages
// nearly every sampled row misses the processor's cache of address translations.
package hugepage

import "unsafe"

const pageBytes = 2 << 20

// Make is make([]T, n), on huge pages where the system grants them on request.
func Make[T float64 | int32 | byte](n int) []T {
	values := make([]T, n)
	start := unsafe.Pointer(unsafe.SliceData(values))
	bytes, skip := n*int(unsafe.Sizeof(T(0))), int(-uintptr(start)%pageBytes)
	if whole := (bytes - skip) / pageBytes * pageBytes; whole > 0 {
		advise(unsafe.Slice((*byte)(start), bytes)[skip : skip+whole])
	}
	return values
}
