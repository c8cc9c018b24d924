package data

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ulikunitz/xz"
)

func TestChecksumFollowsTheBytes(t *testing.T) {
	sum := func(name, content string) string {
		return mustLoad(t, Options{Source: writeFile(t, t.TempDir(), name, content)}).Report.Checksum
	}
	equal(t, "under another name", sum("pets.xlsx", cleanTable), sum("pets.csv", cleanTable))
	equal(t, "after an edit", sum("pets.csv", cleanTable) == sum("pets.csv", respelled("40", "41")), false)
}

func longFile(tb testing.TB) string {
	return writeFile(tb, tb.TempDir(), "long.csv", cleanHeader+strings.Repeat(cleanRows, 6000))
}

func TestProgressRisesToItsTotal(t *testing.T) {
	var shares []float64
	path := longFile(t)
	mustLoad(t, Options{Source: path, ValSource: path, Progress: func(done, total int64) { shares = append(shares, float64(done)/float64(total)) }})
	equal(t, "in order", slices.IsSorted(shares), true)
	equal(t, "in many steps", len(shares) > 10, true)
	equal(t, "last", shares[len(shares)-1], 1)
}

func TestCancellingAtAnyStage(t *testing.T) {
	path := longFile(t)
	for _, share := range []float64{0, 0.35, 0.8, 0.9} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := Load(ctx, Options{Source: path, Progress: func(done, total int64) {
			if float64(done) >= share*float64(total) {
				cancel()
			}
		}})
		cancel()
		equal(t, fmt.Sprint("cancelled at ", share), errors.Is(err, context.Canceled), true)
	}
}

func TestCancellingASilentPipe(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r, w := io.Pipe()
	go func() {
		fmt.Fprint(w, cleanHeader) // returns once the load is reading
		cancel()
	}()
	_, err := Load(ctx, Options{Source: "-", Stdin: r})
	equal(t, "cancelled", errors.Is(err, context.Canceled), true)
	check(t, w.Close())
}

// endless repeats its text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func TestEndlessGzipIsRefused(t *testing.T) {
	refused(t, Options{Source: "-", Stdin: &endless{text: gzipped(t, strings.Repeat("0", 1<<20))}}, "stopped reading after 256 MiB")
}

func TestBlankLinesCostNoMatrix(t *testing.T) {
	row := strings.Repeat("1,", 5000)
	text := row + "0\n" + strings.Repeat("\n", 400000) + row + "1\n"
	equal(t, "rows", mustLoad(t, piped(text, Options{})).Train.Rows(), 2)
}

func benchmarkLoad(b *testing.B, text string) {
	o := Options{Source: writeFile(b, b.TempDir(), "data", text), Scale: NoScaling}
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		_, err := Load(b.Context(), o)
		check(b, err)
	}
}

func BenchmarkReadCSV(b *testing.B) {
	var text strings.Builder
	for i, row := range matrix(mustLoad(b, Options{Source: "logistic:features=54", Samples: 50000}).Train) {
		for _, x := range row {
			fmt.Fprintf(&text, "%.6g,", x)
		}
		fmt.Fprintln(&text, i%2)
	}
	benchmarkLoad(b, text.String())
}

func BenchmarkReadLIBSVM(b *testing.B) {
	var text strings.Builder
	s := mustLoad(b, Options{Source: "sparse-text:features=47236", Samples: 20000}).Train
	for i, y := range s.Targets {
		fmt.Fprint(&text, y)
		index, value := s.Sparse.Row(i)
		for k, j := range index {
			fmt.Fprintf(&text, " %d:%.16g", j+1, value[k])
		}
		fmt.Fprintln(&text)
	}
	benchmarkLoad(b, text.String())
}

func TestXZ(t *testing.T) {
	var packed strings.Builder
	w, err := xz.NewWriter(&packed)
	check(t, err)
	_, err = io.WriteString(w, cleanTable)
	check(t, errors.Join(err, w.Close()))
	equal(t, "set", mustLoad(t, piped(packed.String(), Options{})).Train, cleanSet())
	for size := 6; size < packed.Len(); size++ {
		refused(t, piped(packed.String()[:size], Options{}), "cannot read the xz data")
	}
}

func TestForeignFormatsAreNamed(t *testing.T) {
	for start, want := range map[string][]string{
		"% Plants\r\n\r\n@RELATION plants\r\n@attribute a numeric": {"ARFF", "loadarff"},
		"\x93NUMPY\x01\x00": {"NumPy", "savetxt"},
		"PK\x03\x04-\x00" + strings.Repeat("\xff", 24) + "X.npy": {"NumPy", "savetxt"},
		"PAR1\x15\x04":                     {"Parquet", "read_parquet"},
		"MATLAB 5.0 MAT-file, Platform":    {"MATLAB", "dlmwrite"},
		"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1": {"Excel"},
		"\x28\xb5\x2f\xfd\x04":             {"zstd"},
	} {
		refused(t, piped(start, Options{}), want...)
	}
}

func TestFilesListsAllThatIsRead(t *testing.T) {
	folder := t.TempDir()
	o := idxPair(t, folder, gzipped(t, idxFile(t, 0x08, []uint8{1, 2}, 2, 1)), idxFile(t, 0x08, []uint8{0, 1}, 2))
	o.ValSource = writeFile(t, folder, "images.csv", cleanTable)
	equal(t, "files", Files(o), []string{o.Source, filepath.Join(folder, "a-labels-idx1-ubyte"), o.ValSource})
	equal(t, "no files", slices.Concat(Files(Options{Source: "demo"}), Files(Options{Source: "-"})), nil)
}
