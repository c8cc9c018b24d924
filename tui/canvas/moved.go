// Package canvas has moved to sgdtui/internal/picture/canvas.
package canvas

import "sgdtui/internal/picture/canvas"

// Canvas holds the cells of a screen.
type Canvas = canvas.Canvas

// These have moved.
var (
	New   = canvas.New
	Width = canvas.Width
	Wrap  = canvas.Wrap
)
