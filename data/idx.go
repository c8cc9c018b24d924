package data

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/hugepage"
)

// idxTypes gives the size and the big-endian decoding of each IDX type code.
var idxTypes = map[byte]struct {
	size   int
	decode func(b string) float64
}{
	0x08: {1, func(b string) float64 { return float64(b[0]) }},
	0x09: {1, func(b string) float64 { return float64(int8(b[0])) }},
	0x0B: {2, func(b string) float64 { return float64(int16(binary.BigEndian.Uint16([]byte(b)))) }},
	0x0C: {4, func(b string) float64 { return float64(int32(binary.BigEndian.Uint32([]byte(b)))) }},
	0x0D: {4, func(b string) float64 { return float64(math.Float32frombits(binary.BigEndian.Uint32([]byte(b)))) }},
	0x0E: {8, func(b string) float64 { return math.Float64frombits(binary.BigEndian.Uint64([]byte(b))) }},
}

// idxArray is an IDX file: two zero bytes, a type code, the number of dimensions, each dimension's
// size in four bytes, and then the values with the last dimension changing fastest.
type idxArray struct {
	*input
	code         byte
	dimensions   int
	rows, perRow int
	body         string
}

func isIDX(content string) bool {
	return len(content) >= 4 && content[:2] == "\x00\x00" && idxTypes[content[2]].size > 0 && content[3] > 0
}

func parseIDX(in *input) (*idxArray, error) {
	if !isIDX(in.content) {
		return nil, in.errorf("this is not an IDX file")
	}
	a := &idxArray{input: in, code: in.content[2], dimensions: int(in.content[3])}
	headerBytes := 4 + 4*a.dimensions
	if len(in.content) < headerBytes {
		return nil, in.errorf("the IDX header is truncated; copy or download the file again")
	}
	size := func(d int) float64 { return float64(binary.BigEndian.Uint32([]byte(in.content[4+4*d : 8+4*d]))) }
	rows, perRow := size(0), 1.0
	for d := 1; d < a.dimensions && perRow <= maxFeatures; d++ {
		perRow *= size(d)
	}
	if perRow > maxFeatures {
		return nil, in.errorf("the IDX header promises more than the limit of %d values an item", maxFeatures)
	}
	if err := checkSize(rows, perRow); err != nil {
		return nil, in.errorf("by its IDX header, %w", err)
	}
	a.rows, a.perRow, a.body = int(rows), int(perRow), in.content[headerBytes:]
	switch promised := a.rows * a.perRow * idxTypes[a.code].size; {
	case promised == 0:
		return nil, in.errorf("the IDX file holds no values")
	case promised != len(a.body):
		return nil, in.errorf("the IDX header promises %d bytes of data, but %d follow; copy or download the file again", promised, len(a.body))
	}
	return a, nil
}

// decode writes the array's values to the front of out.
func (a *idxArray) decode(j *job, share float64, out []float64) error {
	kind, count := idxTypes[a.code], a.rows*a.perRow
	return j.inParallel(share, (count+chunkBytes-1)/chunkBytes, func(piece int) error {
		for k := piece * chunkBytes; k < min(count, (piece+1)*chunkBytes); k++ {
			if out[k] = kind.decode(a.body[k*kind.size : (k+1)*kind.size]); math.IsNaN(out[k]) || math.IsInf(out[k], 0) {
				return a.errorf("item %d holds %v; every value must be finite", k/a.perRow+1, out[k])
			}
		}
		return nil
	})
}

var idxRank = regexp.MustCompile(`idx\d`)

// labelsBeside reads the labels that go with a file of images, and adds them to its checksum.
func (j *job) labelsBeside(images *idxArray) (*idxArray, error) {
	folder, name := filepath.Split(images.path)
	sibling := strings.NewReplacer("images", "labels", "image", "label", "Images", "Labels").Replace(idxRank.ReplaceAllString(name, "idx1"))
	switch {
	case images.dimensions == 1:
		return nil, images.errorf("this IDX file holds only labels; give the file of images beside it")
	case sibling == name:
		return nil, images.errorf("IDX labels are found by name; give a file named like train-images-idx3-ubyte, with train-labels-idx1-ubyte beside it")
	}
	bare := strings.TrimSuffix(sibling, ".gz")
	for _, candidate := range []string{sibling, bare, bare + ".gz"} {
		if _, err := os.Stat(folder + candidate); err != nil {
			continue
		}
		in, err := j.readInput(folder + candidate)
		if err != nil {
			return nil, err
		}
		labels, err := parseIDX(in)
		if err != nil {
			return nil, err
		}
		if labels.perRow != 1 || labels.rows != images.rows {
			return nil, in.errorf("it holds %s for the %d items of %s, which need one each", format.Counted(labels.rows*labels.perRow, "label"), images.rows, images.name)
		}
		images.checksum += "+" + in.checksum
		j.report.decide("%s: IDX, %s of %s, labels from %s", images.name, format.Counted(images.rows, "item"), format.Counted(images.perRow, "value"), in.name)
		return labels, nil
	}
	return nil, images.errorf("its labels are missing; put %s beside it", sourceName(sibling))
}

func (j *job) readIDX(inputs []*input) (*contents, error) {
	var images, labels []*idxArray
	var files origins
	rows := 0
	for _, in := range inputs {
		a, err := parseIDX(in)
		if err != nil {
			return nil, err
		}
		if len(images) > 0 && a.perRow != images[0].perRow {
			return nil, fmt.Errorf("%s has %d values an item and %s has %d; they must agree", a.name, a.perRow, images[0].name, images[0].perRow)
		}
		l, err := j.labelsBeside(a)
		if err != nil {
			return nil, err
		}
		images, labels, rows = append(images, a), append(labels, l), rows+a.rows
		files = append(files, origin{name: l.name, unit: "item", rows: a.rows})
	}
	width := images[0].perRow
	if err := checkSize(float64(rows), float64(width)); err != nil {
		return nil, inputs[0].errorf("%w", err)
	}
	targets := newColumn("the label", rows)
	set := &Set{Features: width, Dense: hugepage.Make[float64](rows * width), Targets: targets.values}
	first := 0
	for k := range images {
		if err := labels[k].decode(j, 0, targets.values[first:]); err != nil {
			return nil, err
		}
		if err := images[k].decode(j, 0.5, set.Dense[first*width:]); err != nil {
			return nil, err
		}
		first += images[k].rows
	}
	features := func(rows labelled, _ []int32) (*Set, Scaling, error) { return set.keeping(rows), MaxAbs, nil }
	return &contents{files: files, labels: targets, features: features, classes: labels[0].code == 0x08}, nil
}
