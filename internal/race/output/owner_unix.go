//go:build unix

package output

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwner does what it may: anyone can give a file to a group of theirs, and only root to another user.
func copyOwner(file *os.File, from fs.FileInfo) {
	if old, ok := from.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(-1, int(old.Gid))
		_ = file.Chown(int(old.Uid), -1)
	}
}
