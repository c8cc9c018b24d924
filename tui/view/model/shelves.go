package model

import (
	"fmt"
	"image"

	"sgdtui/internal/picture"
	"sgdtui/themes"
	"sgdtui/tui/view/styled"
)

// Images are measured in squares of one cell by half a line, with one square between them.
const (
	narrowestImage = 3
	widestPixel    = 5
)

// shelf is images of one size, under a name.
type shelf struct {
	name, detail  string // the detail goes where there is no room for it
	width, height int    // in pixels
	images        [][]float64
	side          int // an image's width on the screen
}

func (s shelf) tall() int { return max((s.side*s.height+s.width/2)/s.width, 1) }

// arrange gives the rows about as many images each.
func (s shelf) arrange(room int) (abreast, rows int) {
	most := max((room+1)/(s.side+1), 1)
	rows = (len(s.images) + most - 1) / most
	return (len(s.images) + rows - 1) / rows, rows
}

// lines counts that of the name.
func (s shelf) lines(room int) int {
	_, rows := s.arrange(room)
	return 1 + (rows*(s.tall()+1)+1)/2
}

func linesOf(shelves []shelf, room int) (lines int) {
	for _, s := range shelves {
		lines += s.lines(room)
	}
	return lines
}

// enlarge makes the images as large as will fit. Each shelf grows in turn, so the first get what is left.
func enlarge(shelves []shelf, room image.Point) {
	for i := range shelves {
		shelves[i].side = min(narrowestImage, room.X)
	}
	for grew := true; grew; {
		grew = false
		for i := range shelves {
			s := &shelves[i]
			s.side++
			if s.side <= min(room.X, widestPixel*s.width) && linesOf(shelves, room.X) <= room.Y {
				grew = true
			} else {
				s.side--
			}
		}
	}
}

// shelved lays the images out in a panel of the given size, below its title. Where even small ones do
// not fit, each shelf keeps as many rows as its share of the height holds.
func shelved(t *themes.Theme, shelves []shelf, color themes.Color, size image.Point) *picture.Panel {
	room := image.Pt(max(size.X, 1), size.Y-1)
	p := &picture.Panel{Bare: true}
	p.X.Max, p.Y.Min = float64(room.X), -2*float64(room.Y)
	enlarge(shelves, room)
	crowded, line := linesOf(shelves, room.X) > room.Y, 0
	for _, s := range shelves {
		abreast, rows := s.arrange(room.X)
		if kept := max(2*(room.Y/len(shelves)-1)/(s.tall()+1), 1); crowded && kept < rows {
			s.name += fmt.Sprintf(", %d of %d", kept*abreast, len(s.images))
			s.images = s.images[:kept*abreast]
		}
		if line+s.lines(room.X) > room.Y {
			break
		}
		name := styled.FirstFitting(room.X, s.name+s.detail, s.name)
		p.Add(picture.Label{At: picture.Point{Y: float64(-2*line - 1)}, Text: name, Color: t.Dim})
		for i, values := range s.images {
			left, top := i%abreast*(s.side+1), -2*(line+1)-i/abreast*(s.tall()+1)
			p.Add(picture.Image{
				X:       picture.Span{Min: float64(left), Max: float64(left + s.side)},
				Y:       picture.Span{Min: float64(top - s.tall()), Max: float64(top)},
				Columns: s.width, Rows: s.height, Values: values, Color: color,
			})
		}
		line += s.lines(room.X)
	}
	return p
}
