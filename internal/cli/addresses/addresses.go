// Package addresses keeps go.starlark.net from reserving 4 GiB of addresses as the program starts.
// Under ulimit -v, as clusters set it, that leaves too little for a race, or fails with a warning.
// The library does as well without them for the little that method files ask of it.
package addresses

import (
	_ "go.starlark.net/starlark" // so that it has been initialized

	"sgdtui/internal/cli/addresses/squeeze"
)

func init() { squeeze.Release() }
