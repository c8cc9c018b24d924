// Sgdtui races stochastic optimization methods in the terminal. See README.md.
package main

import (
	"os"

	"sgdtui/internal/cli"
	_ "sgdtui/internal/cli/headstart"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
