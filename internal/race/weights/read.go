package weights

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race/sheet"
	"sgdtui/internal/sysmem"
	"sgdtui/network"
)

// File is the sets in a weights file.
type File struct {
	Checksum string
	Revision int // of the rules by which their data was read; 0 if the file names none

	path string
	file *os.File
	text *bufio.Reader
	sets []Set
}

// All is every set's values.
func (f *File) All() (all [][]float64) {
	for _, set := range f.sets {
		all = append(all, set.Values)
	}
	return all
}

// For picks a run's start. A file with one lane serves every lane, and a lane with one seed
// serves every seed. Otherwise each run takes its own.
func (f *File) For(lane int, seed int64) ([]float64, error) {
	sets := f.sets
	if slices.ContainsFunc(sets, func(s Set) bool { return s.Lane != sets[0].Lane }) {
		sets = slices.DeleteFunc(slices.Clone(sets), func(s Set) bool { return s.Lane != lane })
	}
	for _, set := range sets {
		if len(sets) == 1 || set.Seed == seed {
			return set.Values, nil
		}
	}
	return nil, fmt.Errorf("%s holds the weights of several runs, but none for lane %d with seed %d: "+
		"keep one run's rows in it", f.path, lane, seed)
}

// Open finds a file's revision, on which the data and so the layers may depend. Read it, and close it.
func Open(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f := &File{path: path, file: file, text: bufio.NewReader(file)}
	// Any fault comes again in Read.
	head, _ := f.text.Peek(f.text.Size())
	_ = sheet.Read(bytes.NewReader(head), []string{"revision"}, func(row *sheet.Row) error {
		f.Revision = int(row.Whole("revision"))
		return io.EOF
	})
	return f, nil
}

// Close lets go of the file. The weights that were read stay.
func (f *File) Close() { _ = f.file.Close() }

// Read reads weights for the given layers. The columns lane and seed may be left out.
func (f *File) Read(layers []network.Layer) (err error) {
	hash := sha256.New()
	if f.sets, err = read(io.TeeReader(f.text, hash), layers); err != nil {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	f.Checksum = fmt.Sprintf("sha256:%x", hash.Sum(nil))
	return nil
}

// The places in a parsed row.
const (
	laneAt = iota
	seedAt
	layerAt
	unitAt
	inputAt
	valueAt
)

var columnNames = []string{"lane", "seed", "layer", "unit", "input", "value"}

func read(r io.Reader, layers []network.Layer) ([]Set, error) {
	c := collector{layers: layers, places: map[[2]int64]int{}}
	for _, layer := range layers {
		c.size += layer.Units * (layer.Inputs + 1 - firstInput(layer))
	}
	if err := sheet.Read(r, columnNames[layerAt:], c.add); err != nil {
		return nil, err
	}
	return c.sets, c.checkWhole()
}

// collector builds sets from rows. NaN marks a parameter not yet seen.
type collector struct {
	layers []network.Layer
	size   int
	sets   []Set
	places map[[2]int64]int // of each lane and seed in sets
}

func (c *collector) add(row *sheet.Row) error {
	var n [valueAt]int64
	for i := range n {
		if row.Has(columnNames[i]) {
			n[i] = row.Whole(columnNames[i])
		}
	}
	value := row.Number("value")
	if !number.IsFinite(value) {
		row.Refuse("value", "which is not finite")
	}
	if n[layerAt] < 1 || n[layerAt] > int64(len(c.layers)) {
		return fmt.Errorf("the model has layers 1 to %d, not %d: check the hidden layers", len(c.layers), n[layerAt])
	}
	layer, unit, input := c.layers[n[layerAt]-1], int(n[unitAt]), int(n[inputAt])
	if unit < 1 || unit > layer.Units || input < firstInput(layer) || input > layer.Inputs {
		return fmt.Errorf("layer %d has units 1 to %d and inputs %d to %d, not unit %d, input %d: "+
			"check the hidden layers, loss and bias",
			n[layerAt], layer.Units, firstInput(layer), layer.Inputs, unit, input)
	}

	key := [2]int64{n[laneAt], n[seedAt]}
	place, known := c.places[key]
	if !known {
		place, c.places[key] = len(c.sets), len(c.sets)
		if err := sysmem.Check("reading it", 8*int64(c.size)*int64(place+1)); err != nil {
			return err
		}
		c.sets = append(c.sets, Set{int(n[laneAt]), n[seedAt], slices.Repeat([]float64{math.NaN()}, c.size)})
	}
	slot := &c.sets[place].Values[layer.Index(unit, input)]
	if !math.IsNaN(*slot) {
		return fmt.Errorf("layer %d, unit %d, input %d is given twice", n[layerAt], unit, input)
	}
	*slot = value
	return nil
}

func (c *collector) checkWhole() (err error) {
	if len(c.sets) == 0 {
		return errors.New("it holds no weights")
	}
	for _, set := range c.sets {
		each(c.layers, func(layer, unit, input, index int) {
			if err == nil && math.IsNaN(set.Values[index]) {
				err = fmt.Errorf("it has no value for layer %d, unit %d, input %d: "+
					"check the hidden layers, loss and bias", layer, unit, input)
			}
		})
	}
	return err
}
