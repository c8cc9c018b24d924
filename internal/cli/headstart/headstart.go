// Package headstart holds the garbage collector back for the program's first moments. Little that is
// made by then is garbage, and collecting took a tenth of a short command's time.
package headstart

import (
	"runtime/debug"
	"time"
)

func init() {
	usual := debug.SetGCPercent(-1)
	time.AfterFunc(100*time.Millisecond, func() { debug.SetGCPercent(usual) })
}
