// Package hugepage allocates the large arrays that are read in random order. With ordinary pages
// nearly every sampled row misses the processor's cache of address translations.
package hugepage

import "unsafe"

const pageBytes = 2 << 20

type element interface {
	float64 | float32 | int32 | byte
}

// Make is make([]T, n), on huge pages where the system grants them on request. One is quicker to map
// than a quarter of its small pages, so Make rounds up, and may spend 4 MB more than it is asked for.
func Make[T element](n int) []T {
	page := pageBytes / int(unsafe.Sizeof(T(0)))
	huge := (n + page*3/4) / page * page
	if huge == 0 {
		return make([]T, n)
	}
	room := make([]T, max(n, huge)+page)
	room = room[toFirstPage(room):]
	adviseWholePages(room[:huge])
	return room[:n:n]
}

// MakeExactly is Make with no room to spare, for an array of which there may be thousands.
func MakeExactly[T element](n int) []T {
	values := make([]T, n)
	adviseWholePages(values[min(toFirstPage(values), n):])
	return values
}

// toFirstPage counts the entries before a huge page can start.
func toFirstPage[T element](values []T) int {
	return int(-uintptr(unsafe.Pointer(unsafe.SliceData(values))) % pageBytes / unsafe.Sizeof(T(0)))
}

func adviseWholePages[T element](aligned []T) {
	if bytes := len(aligned) * int(unsafe.Sizeof(T(0))) / pageBytes * pageBytes; bytes > 0 {
		advise(unsafe.Slice((*byte)(unsafe.Pointer(&aligned[0])), bytes))
	}
}
