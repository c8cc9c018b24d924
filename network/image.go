package network

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sgdtui/data"
	"sgdtui/internal/kernel"
)

// ImageLayer is a convolution by Filters filters of Side × Side, which keeps an image's size and is
// followed by the activation. With no Filters it takes the largest of each Side × Side block.
type ImageLayer struct{ Side, Filters int }

// MaxImageValues limits the values of one image at any layer, so that a float32 can name each place.
const MaxImageValues = 1 << 24

func (l ImageLayer) convolves() bool { return l.Filters != 0 }

// String is the layer as [ParseHidden] reads it.
func (l ImageLayer) String() string {
	if l.convolves() {
		return fmt.Sprintf("c%dx%d", l.Side, l.Filters)
	}
	return fmt.Sprint("p", l.Side)
}

// MarshalText writes the layer as [ImageLayer.String] does.
func (l ImageLayer) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads cKxF or pS.
func (l *ImageLayer) UnmarshalText(text []byte) error {
	numbers := imageLayerText.FindStringSubmatch(string(text))
	if numbers == nil {
		return fmt.Errorf("%q is neither a convolution, such as c5x8, nor a pool, such as p2", text)
	}
	l.Side, _ = strconv.Atoi(numbers[1] + numbers[3])
	l.Filters, _ = strconv.Atoi(numbers[2])
	return nil
}

func (l ImageLayer) check() error {
	switch {
	case l.Side < 1 || l.Side > MaxWidth:
		return fmt.Errorf("%v cannot have a side of %d: it takes 1 to %d", l, l.Side, MaxWidth)
	case l.Filters < 0 || l.Filters > MaxWidth:
		return fmt.Errorf("%v cannot have %d filters: it takes 1 to %d", l, l.Filters, MaxWidth)
	case l.convolves() && l.Side%2 == 0:
		return fmt.Errorf("%v has an even side, so its filters have no centre: use %v or %v",
			l, ImageLayer{l.Side - 1, l.Filters}, ImageLayer{l.Side + 1, l.Filters})
	}
	return nil
}

var imageLayerText = regexp.MustCompile(`^(?i:c(\d{1,9})[x×]0*([1-9]\d{0,8})|p(\d{1,9}))$`)

// ParseHidden reads hidden layers such as "4,4", "c5x8,p2,64" or "none", for the fields ImageLayers and
// Hidden of a [Model].
func ParseHidden(text string) (images []ImageLayer, widths []int, _ error) {
	text = strings.TrimSpace(text)
	if text == "" || strings.EqualFold(text, "none") {
		return nil, nil, nil
	}
	for field := range strings.SplitSeq(text, ",") {
		field = strings.TrimSpace(field)
		width, err := strconv.Atoi(field)
		var layer ImageLayer
		layerErr := layer.UnmarshalText([]byte(field))
		switch {
		case err == nil:
			widths = append(widths, width)
		case layerErr != nil:
			return nil, nil, fmt.Errorf("the hidden layers cannot be %q: give widths such as 4,4, or none; "+
				"on images, c5x8 is 8 filters of 5 × 5, and p2 pools blocks of 2 × 2", text)
		case widths != nil:
			return nil, nil, fmt.Errorf("%s cannot follow a fully connected layer, whose output is no image: "+
				"put it first", field)
		default:
			images = append(images, layer)
		}
	}
	return images, widths, nil
}

// Convolution is what a [Layer] does to an image: it filters it, and takes the largest of each
// Pool × Pool block. Every activation rises, so it may as well follow the pooling.
type Convolution struct {
	Side, Pool int
	In, Out    data.Image
}

// Convolves reports whether the layer is a convolution, and not fully connected.
func (c Convolution) Convolves() bool { return c.Side > 0 }

// Filter returns one filter of a convolution at the parameters w, as an image of Side × Side with
// In's channels. Filters count from 0.
func (l Layer) Filter(w []float64, filter int) []float64 {
	weights, _ := views(&l, w)
	return column(weights, filter, l.Units)
}

// Map returns one filter's feature map, Out.Height × Out.Width, from the values of a [LayerTrace].
func (l Layer) Map(values []float64, filter int) []float64 { return column(values, filter, l.Units) }

func column(matrix []float64, j, columns int) (values []float64) {
	for row := range slices.Chunk(matrix, columns) {
		values = append(values, row[j])
	}
	return values
}

// ErrNoImage says that a [Model] has ImageLayers and no Image.
var ErrNoImage = errors.New("convolutions and pools need to know the shape of a row")

func pooled(image data.Image, side int) data.Image {
	return data.Image{Height: image.Height / side, Width: image.Width / side, Channels: image.Channels}
}

// inputPool is the side of the blocks in which a row is pooled before any weight sees it.
func (m Model) inputPool() int {
	side := 1
	for _, l := range m.ImageLayers {
		if l.convolves() {
			break
		}
		side *= l.Side
	}
	return side
}

// layOutImages lays out the image layers, and counts the values that they pass on. Pools in a row act as one.
func (m Model) layOutImages(features int) (layers []Layer, outputs int, _ error) {
	image, offset := m.Image, 0
	switch {
	case len(m.ImageLayers) == 0:
		return nil, features, nil
	case min(image.Height, image.Width, image.Channels) < 1:
		return nil, 0, ErrNoImage
	case image.Size() != features:
		return nil, 0, fmt.Errorf("an image of %v is %d values, and a row has %d", image, image.Size(), features)
	}
	for _, l := range m.ImageLayers {
		padded := float64(image.Height+l.Side) * float64(image.Width+l.Side)
		switch {
		case !l.convolves() && l.Side > min(image.Height, image.Width):
			return nil, 0, fmt.Errorf("%v does not fit the image, which is %dx%d by then: pool less",
				l, image.Height, image.Width)
		case !l.convolves():
			image = pooled(image, l.Side)
			if last := len(layers) - 1; last >= 0 {
				layers[last].Pool, layers[last].Out = layers[last].Pool*l.Side, image
			}
		case l.Side/2 >= max(image.Height, image.Width):
			return nil, 0, fmt.Errorf("%v does not fit the image, which is %dx%d by then, "+
				"so its edges would never meet a pixel: use a smaller side", l, image.Height, image.Width)
		case padded*float64(max(l.Filters, image.Channels)) > MaxImageValues:
			return nil, 0, fmt.Errorf("%v on %v takes more than the limit of %d values an image: "+
				"use fewer filters, or pool first", l, image, MaxImageValues)
		default:
			in := image
			image.Channels = l.Filters
			layer := Layer{Inputs: l.Side * l.Side * in.Channels, Units: l.Filters, Offset: offset, Biased: !m.NoBias}
			layer.Convolution = Convolution{Side: l.Side, Pool: 1, In: in, Out: image}
			layers, offset = append(layers, layer), layer.end()
		}
	}
	return layers, image.Size(), nil
}

// byBlock lists the pixels of each block of an image in turn. The image's rows are so many pixels apart.
func byBlock[T kernel.Float](image data.Image, side, rowPixels int) (pixels []T) {
	for y := range image.Height / side {
		for x := range image.Width / side {
			corner := side * (y*rowPixels + x)
			for i := range side * side {
				pixels = append(pixels, T(corner+i/side*rowPixels+i%side))
			}
		}
	}
	return pixels
}

// pooledInput is the set as the first weights see it. Pooling has none, so it is done once and for all.
func (m Model) pooledInput(set *data.Set) *data.Set {
	side := m.inputPool()
	if side == 1 || set.Features != m.Image.Size() {
		return set
	}
	size := pooled(m.Image, side).Size()
	out := &data.Set{Features: size, Targets: set.Targets, Classes: set.Classes}
	out.Dense = slices.Repeat([]float64{math.Inf(-1)}, set.Rows()*size)
	pixels := byBlock[float64](m.Image, side, m.Image.Width)
	row, target, channels := make([]float64, set.Features), make([]float64, 1), m.Image.Channels
	for i := range set.Rows() {
		set.Gather(row, target, []int32{int32(i)})
		best := out.Row(i)
		for block := range slices.Chunk(pixels, side*side) {
			for _, pixel := range block {
				for c, x := range row[int(pixel)*channels:][:channels] {
					best[c] = max(best[c], x)
				}
			}
			best = best[channels:]
		}
	}
	return out
}
