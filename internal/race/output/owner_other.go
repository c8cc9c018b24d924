//go:build !unix

package output

import (
	"io/fs"
	"os"
)

// Here a new file takes its access rights from its folder.
func copyOwner(*os.File, fs.FileInfo) {}
