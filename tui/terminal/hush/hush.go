// Package hush keeps Bubble Tea v1 from querying the terminal as the program starts. That query
// is made in every command, eats typed-ahead input, and waits five seconds if nothing answers.
//
// A dumb terminal is not queried, so TERM says dumb while Bubble Tea is initialized. The language
// fixes the order: of the packages whose imports are ready, the first by path goes first. This one
// imports only os, so it precedes text/template, which Bubble Tea waits for. Import nothing more.
package hush

import "os"

var name, named = os.LookupEnv("TERM")

func init() { _ = os.Setenv("TERM", "dumb") } // fails only on a malformed name

// Lift puts TERM back. Call it from the init of a package that imports Bubble Tea.
func Lift() {
	if named {
		_ = os.Setenv("TERM", name)
	} else {
		_ = os.Unsetenv("TERM")
	}
}
