package view

import (
	"image"

	"sgdtui/internal/picture"
)

// Layout says where things went, for the mouse.
type Layout struct {
	Plots    []Plot                  // the charts along the race's x axis
	Planes   []Plane                 // the pictures on which a click moves the start
	Drawings []*picture.Drawing      // every picture
	Lanes    map[int]image.Rectangle // rows of the table, by lane number
	// Panels are the view's panels. While one is enlarged, the others are empty.
	Panels  []image.Rectangle
	Tabs    map[Page]image.Rectangle
	Images  []Image
	Covered []image.Rectangle // by boxes and messages, so that no image may show there
}

// Image is a part of the screen that is drawn in pixels, under any text in its cells.
type Image struct {
	Cells image.Rectangle
	// Paint draws on a background that is already there. It may run later, on any goroutine.
	Paint func(dst *image.RGBA)
}

// Plot says where a chart's data went on the screen.
type Plot struct {
	Bounds image.Rectangle
	X      Axis
}

// XAt is the x at the middle of a column of the screen.
func (p Plot) XAt(column int) float64 {
	return p.X.At((float64(column-p.Bounds.Min.X) + 0.5) / float64(max(p.Bounds.Dx(), 1)))
}

// Plane says where a picture of the weights went. With one weight, its Y has no range.
type Plane struct {
	Plot
	Y Axis
}

// At is the weights at the middle of a cell of the screen.
func (p Plane) At(cell image.Point) picture.Point {
	up := (float64(p.Bounds.Max.Y-cell.Y) - 0.5) / float64(p.Bounds.Dy())
	return picture.Point{X: p.XAt(cell.X), Y: p.Y.At(up)}
}
