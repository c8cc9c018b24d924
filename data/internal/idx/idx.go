// Package idx reads the IDX format, in which MNIST and its kin are published.
package idx

import (
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"sgdtui/data/internal/source"
	"sgdtui/internal/format"
	"sgdtui/internal/kernel/hugepage"
)

// types gives the size and the big-endian decoding of each IDX type code.
var types = map[byte]struct {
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

// Array is an IDX file: two zero bytes, a type code, the number of dimensions, each dimension's
// size in four bytes, and then the values with the last dimension changing fastest.
type Array struct {
	*source.File
	code         byte
	dimensions   int
	Rows, PerRow int
	Sides        []int  // of one item
	Body         string // the values
}

// Is says whether content starts as an IDX file does.
func Is(content string) bool {
	return len(content) >= 4 && content[:2] == "\x00\x00" && types[content[2]].size > 0 && content[3] > 0
}

// Parse checks a file's header against its length.
func Parse(in *source.File) (*Array, error) {
	if !Is(in.Content) {
		return nil, in.Errorf("this is not an IDX file")
	}
	a := &Array{File: in, code: in.Content[2], dimensions: int(in.Content[3])}
	headerBytes := 4 + 4*a.dimensions
	if len(in.Content) < headerBytes {
		return nil, in.Errorf("the IDX header is truncated; copy or download the file again")
	}
	size := func(d int) float64 { return float64(binary.BigEndian.Uint32([]byte(in.Content[4+4*d : 8+4*d]))) }
	rows, perRow := size(0), 1.0
	for d := 1; d < a.dimensions && perRow <= source.MaxFeatures; d++ {
		perRow *= size(d)
		a.Sides = append(a.Sides, int(size(d)))
	}
	if perRow > source.MaxFeatures {
		return nil, in.Errorf("the IDX header promises more than the limit of %d values an item", source.MaxFeatures)
	}
	if err := source.CheckSize(rows, perRow); err != nil {
		return nil, in.Errorf("by its IDX header, %w", err)
	}
	a.Rows, a.PerRow, a.Body = int(rows), int(perRow), in.Content[headerBytes:]
	switch promised := a.Rows * a.PerRow * types[a.code].size; {
	case promised == 0:
		return nil, in.Errorf("the IDX file holds no values")
	case promised != len(a.Body):
		return nil, in.Errorf("the IDX header promises %d bytes of data, but %d follow; "+
			"copy or download the file again", promised, len(a.Body))
	}
	return a, nil
}

// Decode gives all the array's values.
func (a *Array) Decode(j *source.Job) ([]float64, error) {
	kind, count := types[a.code], a.Rows*a.PerRow
	out := hugepage.Make[float64](count)
	return out, j.InParallel(0.5, (count+source.ChunkBytes-1)/source.ChunkBytes, func(piece int) error {
		for k := piece * source.ChunkBytes; k < min(count, (piece+1)*source.ChunkBytes); k++ {
			out[k] = kind.decode(a.Body[k*kind.size : (k+1)*kind.size])
			if math.IsNaN(out[k]) || math.IsInf(out[k], 0) {
				return a.Errorf("item %d holds %v; every value must be finite", k/a.PerRow+1, out[k])
			}
		}
		return nil
	})
}

// HoldsBytes says whether the values are unsigned bytes, as class numbers are.
func (a *Array) HoldsBytes() bool { return a.code == 0x08 }

var (
	rank     = regexp.MustCompile(`idx\d`)
	toLabels = strings.NewReplacer("images", "labels", "image", "label", "Images", "Labels")
)

// LabelsPath names the labels that go with a file of images, and says whether that file exists.
// The path is "" if the images' name gives none.
func LabelsPath(images string) (path string, exists bool) {
	folder, name := filepath.Split(images)
	sibling := toLabels.Replace(rank.ReplaceAllString(name, "idx1"))
	if sibling == name {
		return "", false
	}
	bare := strings.TrimSuffix(strings.TrimSuffix(sibling, ".gz"), ".xz")
	for _, candidate := range []string{sibling, bare, bare + ".gz"} {
		if _, err := os.Stat(folder + candidate); err == nil {
			return folder + candidate, true
		}
	}
	return folder + sibling, false
}

// Labels reads the labels that go with a file of images, and adds them to its checksum.
func (a *Array) Labels(j *source.Job) (*Array, error) {
	path, exists := LabelsPath(a.Path)
	switch {
	case a.dimensions == 1:
		return nil, a.Errorf("this IDX file holds only labels; give the file of images beside it")
	case path == "":
		return nil, a.Errorf("IDX labels are found by name; give a file named like train-images-idx3-ubyte, " +
			"with train-labels-idx1-ubyte beside it")
	case !exists:
		return nil, a.Errorf("its labels are missing; put %s beside it", source.Name(path))
	}
	in, err := j.Read(path)
	if err != nil {
		return nil, err
	}
	labels, err := Parse(in)
	if err != nil {
		return nil, err
	}
	if labels.PerRow != 1 || labels.Rows != a.Rows {
		return nil, in.Errorf("it holds %s for the %d items of %s, which need one each",
			format.Counted(labels.Rows*labels.PerRow, "label"), a.Rows, a.Name)
	}
	a.Checksum += "+" + in.Checksum
	j.Decide("%s: IDX, %s of %s, labels from %s",
		a.Name, format.Counted(a.Rows, "item"), format.Counted(a.PerRow, "value"), in.Name)
	return labels, nil
}
