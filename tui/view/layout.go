package view

import (
	"image"

	"sgdtui/internal/picture"
	"sgdtui/tui/graphics"
)

// Layout says where things went, for the mouse.
type Layout struct {
	Plots    []Plot                  // the charts along the race's x axis
	Planes   []Plot                  // the pictures on which a click moves the start
	Drawings []*picture.Drawing      // every picture
	Lanes    map[int]image.Rectangle // rows of the table, by lane number
	// Panels are the view's panels. While one is enlarged, the others are empty.
	Panels  []image.Rectangle
	Tabs    map[Page]image.Rectangle
	Images  []graphics.Image
	Covered []image.Rectangle // by boxes and messages, so that no image may show there
}

// Plot says where a picture's data went on the screen. Its Y has a range only if it is a second weight.
type Plot struct {
	Bounds image.Rectangle
	X, Y   picture.Axis
}

// At is the place in the data at the middle of a cell of the screen.
func (p Plot) At(cell image.Point) picture.Point {
	across := (float64(cell.X-p.Bounds.Min.X) + 0.5) / float64(p.Bounds.Dx())
	up := (float64(p.Bounds.Max.Y-cell.Y) - 0.5) / float64(p.Bounds.Dy())
	return picture.Point{X: p.X.At(across), Y: p.Y.At(up)}
}
