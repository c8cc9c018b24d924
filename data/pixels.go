package data

import (
	"fmt"
	"strconv"
	"strings"

	"sgdtui/data/internal/source"
	"sgdtui/internal/kernel"
)

// Image is the shape of rows that are images. They are stored by rows, with the channels of a pixel
// together. The zero value is no image.
type Image struct{ Height, Width, Channels int }

// Size is the number of values in one image.
func (m Image) Size() int { return m.Height * m.Width * m.Channels }

// String is HxW, or HxWxC for more than one channel.
func (m Image) String() string {
	switch m.Channels {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("%dx%d", m.Height, m.Width)
	}
	return fmt.Sprintf("%dx%dx%d", m.Height, m.Width, m.Channels)
}

// MarshalText is String.
func (m Image) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText reads HxW or HxWxC. No text is no image.
func (m *Image) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		*m = Image{}
		return nil
	}
	fields := strings.Split(strings.NewReplacer("X", "x", "×", "x").Replace(string(text)), "x")
	sides, size := [3]int{2: 1}, 1
	for i, field := range fields {
		side, err := strconv.Atoi(strings.TrimSpace(field))
		if err != nil || side < 1 || len(fields) < 2 || len(fields) > 3 {
			return fmt.Errorf("an image cannot be %q: give its height, width and any channels, "+
				"as in 28x28 or 32x32x3", text)
		}
		if side > source.MaxFeatures/size {
			return fmt.Errorf("an image of %s has more than the limit of %d values", text, source.MaxFeatures)
		}
		sides[i], size = side, size*side
	}
	*m = Image{sides[0], sides[1], sides[2]}
	return nil
}

// declareImage holds the shape that was asked for, if any, against the features.
func (j *job) declareImage() error {
	image, e, flag := j.options.Image, j.encoding, j.options.name(OptionImage)
	switch {
	case image == Image{}:
		return nil
	case image.Size() != e.Features:
		return OptionImage.errorf("%s %s is %d values, and a row of %s has %d features: "+
			"correct the shape, or the columns", flag, image, image.Size(), j.report.Name, e.Features)
	case e.Image != Image{} && e.Image != image:
		return OptionImage.errorf("%s is %s, and the images of %s are %s: leave it out",
			flag, image, j.report.Name, e.Image)
	}
	e.Image = image
	return nil
}

// Bytes holds rows at one byte a value. Feature j is (its byte − Shift[j]) / Divisor[j].
type Bytes struct {
	Values         []byte // row by row
	Shift, Divisor []float64
}

// Row returns the bytes of row i, without copying.
func (b *Bytes) Row(i int) []byte { return b.Values[i*len(b.Shift) : (i+1)*len(b.Shift)] }

func (b *Bytes) read(dst []float64, row int) {
	kernel.SetOf[float64]().FromBytes(dst[:len(b.Shift)], b.Row(row), b.Shift, b.Divisor)
}
