package hugepage

import "golang.org/x/sys/unix"

// A kernel without huge pages refuses, which only costs speed.
func advise(pages []byte) { _ = unix.Madvise(pages, unix.MADV_HUGEPAGE) }
