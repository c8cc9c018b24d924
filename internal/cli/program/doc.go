// Package program holds the tests that run the whole program on a pseudo-terminal. The test binary is
// that program, so Go's test cache sees every change to it.
package program
