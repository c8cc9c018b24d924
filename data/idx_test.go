package data

import (
	"encoding/binary"
	"fmt"
	"math"
	"testing"
)

func idxFile(tb testing.TB, code byte, values any, sizes ...uint32) string {
	tb.Helper()
	content, err := binary.Append([]byte{0, 0, code, byte(len(sizes))}, binary.BigEndian, sizes)
	check(tb, err)
	content, err = binary.Append(content, binary.BigEndian, values)
	check(tb, err)
	return string(content)
}

// idxPair writes images with their labels beside them.
func idxPair(tb testing.TB, folder, images, labels string) Options {
	tb.Helper()
	writeFile(tb, folder, "a-labels-idx1-ubyte", labels)
	return Options{Source: writeFile(tb, folder, "a-images-idx3-ubyte.gz", images), Scale: NoScaling}
}

func idxReadsBack[T uint8 | int8 | int16 | int32 | float32 | float64](t *testing.T, code byte) {
	for seed := range 10 {
		rng := seeded(seed)
		rows, height, width := 2+rng.Uint32N(40), 1+rng.Uint32N(5), 1+rng.Uint32N(5)
		values, labels := make([]T, rows*height*width), make([]uint8, rows)
		want := &Set{Features: int(height * width), Classes: []string{"3", "20"}}
		for k := range values {
			values[k] = T(int32(rng.Uint32())) / 3
			want.Dense = append(want.Dense, float64(values[k]))
		}
		for i := range labels {
			labels[i], want.Targets = uint8(3+17*(i%2)), append(want.Targets, float64(i%2))
		}
		images := gzipped(t, idxFile(t, code, values, rows, height, width))
		equal(t, "set", mustLoad(t, idxPair(t, t.TempDir(), images, idxFile(t, 0x08, labels, rows))).Train, want)
	}
}

func TestRandomIDXReadsBack(t *testing.T) {
	idxReadsBack[uint8](t, 0x08)
	idxReadsBack[int8](t, 0x09)
	idxReadsBack[int16](t, 0x0B)
	idxReadsBack[int32](t, 0x0C)
	idxReadsBack[float32](t, 0x0D)
	idxReadsBack[float64](t, 0x0E)
}

func TestIDXWithValidationFile(t *testing.T) {
	images, labels := idxFile(t, 0x08, []uint8{0, 200, 100, 50}, 2, 2), idxFile(t, 0x08, []uint8{0, 1}, 2)
	o := idxPair(t, t.TempDir(), images, labels)
	o.Scale, o.ValSource = ScaleAuto, idxPair(t, t.TempDir(), images, idxFile(t, 0x08, []uint8{1, 0}, 2)).Source
	s := mustLoad(t, o)
	equal(t, "validation set", s.Val, &Set{Features: 2, Dense: []float64{0, 1, 1, 0.25}, Targets: []float64{1, 0}, Classes: []string{"0", "1"}})
	equal(t, "the labels count in the checksum", s.Report.Checksum == s.Report.ValChecksum, false)
	o.ValSource = idxPair(t, t.TempDir(), idxFile(t, 0x08, []uint8{1, 2}, 2, 1), labels).Source
	refused(t, o, "the training data had 2")
}

func TestFaultyIDX(t *testing.T) {
	images, labels := idxFile(t, 0x08, []uint8{1, 2, 3, 4}, 2, 2), idxFile(t, 0x08, []uint8{0, 1}, 2)
	for want, files := range map[string][2]string{
		"header is truncated":          {images[:9], labels},
		"4 bytes of data, but 3":       {images[:len(images)-1], labels},
		"rows pass the limit":          {idxFile(t, 0x08, []uint8{}, math.MaxUint32, 28, 28), labels},
		"784 values pass the limit":    {idxFile(t, 0x08, []uint8{}, 1e8, 28, 28), labels},
		"values an item":               {idxFile(t, 0x08, []uint8{}, 1, 1<<31, 1<<31, 4), labels},
		"holds no values":              {idxFile(t, 0x08, []uint8{}, 0, 28), labels},
		"item 2 holds NaN":             {idxFile(t, 0x0E, []float64{1, math.NaN()}, 2, 1), labels},
		"holds only labels":            {labels, labels},
		"not an IDX file":              {images, "0\n1\n"},
		"holds 1 label for the 2 item": {images, idxFile(t, 0x08, []uint8{0}, 1)},
	} {
		refused(t, idxPair(t, t.TempDir(), files[0], files[1]), want)
	}
	refused(t, Options{Source: writeFile(t, t.TempDir(), "t-images.idx3-ubyte", images)}, "put t-labels.idx1-ubyte beside it")
	refused(t, piped(images, Options{}), "found by name")
}

func FuzzIDX(f *testing.F) {
	f.Add(idxFile(f, 0x08, []uint8{1, 2, 3, 4}, 2, 1, 2), idxFile(f, 0x08, []uint8{0, 1}, 2))
	f.Add(idxFile(f, 0x0D, []float32{1, 2, 3}, 3, 1), idxFile(f, 0x0E, []float64{0.5, 1, 7}, 3))
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, images, labels string) {
		o := idxPair(t, folder, images, labels)
		o.Scale = ScaleAuto
		loadsOrRefuses(t, o)
	})
}

func TestImagesMustKeepTheirShape(t *testing.T) {
	pixels, labels := []uint8{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, idxFile(t, 0x08, []uint8{0, 1}, 2)
	o := idxPair(t, t.TempDir(), idxFile(t, 0x08, pixels, 2, 2, 3), labels)
	turned := idxPair(t, t.TempDir(), idxFile(t, 0x08, pixels, 2, 3, 2), labels)
	const want = "its images are 3x2, and the training data's were 2x3"
	_, _, err := mustLoad(t, o).Encoding.Read(t.Context(), turned)
	wantLine(t, []string{fmt.Sprint(err)}, want)
	refused(t, Options{Source: o.Source, ValSource: turned.Source}, want)
	refused(t, Options{Source: o.Source, TestSource: turned.Source}, want)
	refused(t, Options{Source: o.Source, Image: Image{3, 2, 1}}, "are 2x3: leave it out")
}

func TestPixelsInOtherUnitsArePointedOut(t *testing.T) {
	s := mustLoad(t, piped("a,b,y\n250,0,0\n10,99,1\n", Options{Image: Image{1, 2, 1}, Scale: ScaleAuto}))
	_, notices := readNew(t, s, "a,b\n0.5,1\n")
	wantLine(t, notices, "the brightest pixel is about 0.004 times as large")
	_, notices = readNew(t, s, "a,b\n120,255\n")
	equal(t, "notices in the same units", len(notices), 0)
}
