// Sgdtui races stochastic optimization methods in the terminal. See README.md.
package main

import (
	"os"

	"sgdtui/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
