package view

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"sgdtui/internal/format"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race/labs"
	"sgdtui/network"
)

func (s *State) showsImages() bool {
	return s.Page == ModelPage && s.Frame != nil && hasNetwork(s) && s.Frame.Lab.Layers()[0].Convolves()
}

// seen is one training image's way through a convolutional network.
type seen struct {
	lab *labs.Lab
	row int
	network.Trace
}

func seenStudy(s *State) Study {
	lab, lane, rows := s.Frame.Lab, s.Lane(), s.Frame.Lab.Samples()
	row := (s.Image%rows + rows) % rows
	return newStudy("seen", [3]any{lab, lane.Number, row}, func(context.Context) *seen {
		return &seen{lab, row, lab.Network().Trace(lane.Runs[0].Weights, row)}
	})
}

func (d *drawing) imagePage(body canvas.Area) {
	left, right := body.SplitLeft(body.Width()*3/5, 3)
	filters, lesser := right.SplitTop(right.Height() / 2)
	d.panel(left, func(area canvas.Area) { d.plot(area, d.featureMaps(area)) })
	d.panel(filters, func(area canvas.Area) { d.plot(area, d.filters(area)) })
	d.lesserPanels(lesser)
}

// featureMaps is an image, and what each convolution makes of it.
func (d *drawing) featureMaps(area canvas.Area) *picture.Panel {
	const title = "Feature maps"
	s := studied[seen](d.State, "seen")
	if s == nil || s.lab != d.Frame.Lab {
		return &picture.Panel{Title: title, Bare: true}
	}
	layers := s.lab.Layers()
	in := layers[0].In
	name := fmt.Sprint("image ", s.row+1)
	if classes := s.lab.Train.Set().Classes; classes != nil {
		name += ": " + format.PlainText(classes[int(s.Target)])
	}
	shelves := []shelf{{name, in.Width, in.Height, channelsOf(s.Input, in.Channels)}}
	for l, layer := range layers {
		if layer.Convolves() {
			name := fmt.Sprintf("layer %d: %d × %d", l+1, layer.Out.Height, layer.Out.Width)
			shelves = append(shelves, shelf{name, layer.Out.Width, layer.Out.Height, channelsOf(s.Layers[l].A, layer.Units)})
		}
	}
	p := d.shelved(area, shelves)
	p.Title, p.Note = title, d.selected().Name
	return p
}

// filters shows a filter that reads several channels by the one in which it is largest.
func (d *drawing) filters(area canvas.Area) *picture.Panel {
	var shelves []shelf
	for l, layer := range d.Frame.Lab.Layers() {
		if !layer.Convolves() {
			continue
		}
		s := shelf{name: fmt.Sprint("layer ", l+1), width: layer.Side, height: layer.Side}
		if layer.In.Channels > 1 {
			s.name += fmt.Sprintf(": the largest of %d channels", layer.In.Channels)
		}
		for filter := range layer.Units {
			channels := channelsOf(layer.Filter(d.Lane().Runs[0].Weights, filter), layer.In.Channels)
			sizes := make([]float64, len(channels))
			for c, channel := range channels {
				sizes[c] = floats.Norm(channel, 2)
			}
			s.images = append(s.images, channels[floats.MaxIdx(sizes)])
		}
		shelves = append(shelves, s)
	}
	p := d.shelved(area, shelves)
	p.Title = "Filters"
	if t := d.Theme; !t.Monochrome() {
		p.Keys = []picture.Key{{Symbol: "■", Text: "+", Color: t.Positive}, {Symbol: "■", Text: "−", Color: t.Negative}}
	}
	return p
}

// channelsOf takes apart an image in which a pixel's channels lie together.
func channelsOf(image []float64, count int) [][]float64 {
	channels := make([][]float64, count)
	for i, value := range image {
		channels[i%count] = append(channels[i%count], value)
	}
	return channels
}

// shelf is small images of one size and one scale, under a name.
type shelf struct {
	name          string
	width, height int
	images        [][]float64
}

// fit is the cells across that an image of so many lines takes, and how many such stand side by side.
func (s shelf) fit(lines, room int) (cells, abreast int) {
	cells = min(max(2*lines*s.width/s.height, 1), room)
	return cells, (room + 1) / (cells + 1)
}

// linesFor is what the shelves take if each image is so many lines high. A name or a gap tops each row.
func linesFor(shelves []shelf, lines, room int) (total float64) {
	for _, s := range shelves {
		_, abreast := s.fit(lines, room)
		total += math.Ceil(float64(len(s.images))/float64(abreast)) * float64(lines+1)
	}
	return total
}

// shelved lays the images out as large as will fit. Where even small ones do not, each shelf has one row.
func (d *drawing) shelved(area canvas.Area, shelves []shelf) *picture.Panel {
	const smallest = 2
	room, height := max(area.Width(), 1), float64(area.Height()-1)
	p := &picture.Panel{Bare: true, X: Axis{Max: float64(room)}, Y: Axis{Max: height}}
	lines := area.Height()
	for lines > smallest && linesFor(shelves, lines, room) > height {
		lines--
	}
	crowded, top := linesFor(shelves, lines, room) > height, height
	for _, s := range shelves {
		cells, abreast := s.fit(lines, room)
		if crowded && len(s.images) > abreast {
			s.name += fmt.Sprintf(", %d of %d", abreast, len(s.images))
			s.images = s.images[:abreast]
		}
		if top < float64(1+lines) {
			break
		}
		p.Shapes = append(p.Shapes, picture.Label{At: picture.Point{Y: top - 0.5}, Text: s.name, Color: d.Theme.Dim})
		scale := floats.Norm(slices.Concat(s.images...), math.Inf(1))
		for row := range slices.Chunk(s.images, abreast) {
			top -= float64(1 + lines)
			for i, image := range row {
				corner := picture.Point{X: float64(i * (cells + 1)), Y: top}
				grid := picture.Grid{Min: corner, Columns: s.width, Rows: s.height}
				grid.Max = picture.Point{X: corner.X + float64(cells), Y: corner.Y + float64(lines)}
				p.Shapes = append(p.Shapes, picture.Heat{Grid: grid, Values: image, Scale: scale, Image: true})
			}
		}
	}
	return p
}
