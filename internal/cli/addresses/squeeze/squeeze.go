// Package squeeze lowers a limit on addresses until Starlark's reservation must fail, and silences
// standard error meanwhile. With no limit it does nothing.
//
// The language fixes the order: of the packages whose imports are ready, the first by path is
// initialized first. This one imports only syscall, so it precedes time, which Starlark waits for.
// Import nothing more.
package squeeze

// Release puts the limit and standard error back.
var Release = func() {}
