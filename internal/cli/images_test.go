package cli

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"sgdtui/solvers"
)

const greyImages = "--data testdata/reference/inputs/grey.csv --task classify "

func TestShapesThatDoNotFitAreNamed(t *testing.T) {
	for flags, want := range map[string]string{
		"--hidden c3x2":                         "give it with --image",
		"--hidden c3x2 --image 9x12":            "--image 9x12 is 108 values",
		"--image 99":                            "as in 28x28",
		"--image 9x11 --hidden p2,p5":           "p5 does not fit the image, which is 4x5",
		"--image 9x11 --hidden c4x2":            "use c3x2 or c5x2",
		"--image 9x11 --hidden c23x2":           "c23x2 does not fit",
		"--image 9x11 --hidden 8,c3x2":          "c3x2 cannot follow",
		"--image 9x11 --hidden c3":              "c5x8 is 8 filters",
		"--image 9x11 --hidden p0":              "cannot have a side of 0",
		"--hidden 4 --precision 16":             "it is 32 or 64",
		"--hidden none --precision 32":          "is for networks",
		"--image 9x11 --hidden c9x9999,c9x9999": "limit",
	} {
		status, _, stderr := call("", strings.Fields("run --iters 1 "+greyImages+flags)...)
		if status != 2 || !strings.Contains(stderr, want) {
			t.Errorf("%s: status %d, %s", flags, status, stderr)
		}
	}
}

func TestEveryMethodRunsOnConvolutionsInBothPrecisions(t *testing.T) {
	for _, method := range solvers.Methods() {
		if method.Name == "sdca" {
			continue // it needs a linear model
		}
		flags := greyImages + "--image 9x11 --hidden c3x2,p3 --activation tanh --iters 3 --step 0.001 -m " + method.Name
		if method.CheckPenalty(solvers.Penalty{}) != nil {
			flags += " --penalty l1=0.001"
		}
		wide, narrow := runRows(t, flags), runRows(t, flags+" --precision 32")
		start, end := wide[0].number("objective"), wide[len(wide)-1].number("objective")
		if apart := narrow[len(narrow)-1].number("objective")/end - 1; end == start || !(apart*apart < 1e-6) {
			t.Errorf("%s goes from %g to %g, and in float32 ends %g apart", method.Name, start, end, apart)
		}
	}
}

// writeImages saves the same random images of 6 × 5 as IDX and as a table.
func writeImages(t *testing.T, folder string) (idx, table string) {
	const rows, height, width = 40, 6, 5
	images, _ := binary.Append(nil, binary.BigEndian, []uint32{2051, rows, height, width})
	labels, _ := binary.Append(nil, binary.BigEndian, []uint32{2049, rows})
	random, text := rand.New(rand.NewPCG(1, 2)), []byte{}
	for i := range rows {
		for range height * width {
			images = append(images, byte(random.IntN(256)))
			text = fmt.Appendf(text, "%d,", images[len(images)-1])
		}
		labels = append(labels, byte(i%3))
		text = fmt.Appendln(text, i%3)
	}
	idx, table = filepath.Join(folder, "a-images-idx3-ubyte"), filepath.Join(folder, "a.csv")
	write(t, idx, string(images))
	write(t, filepath.Join(folder, "a-labels-idx1-ubyte"), string(labels))
	write(t, table, string(text))
	return idx, table
}

func sameNumbers(t *testing.T, what string, got, want []row) {
	t.Helper()
	for _, column := range []string{"objective", "grad_variance", "val_loss"} {
		if a, b := got[len(got)-1].number(column), want[len(want)-1].number(column); a != b {
			t.Errorf("%s: %s is %v, want %v", what, column, a, b)
		}
	}
}

func TestImagesHeldAsBytesTrainAsATableOfThemDoes(t *testing.T) {
	idx, table := writeImages(t, t.TempDir())
	for _, model := range []string{"c3x2,p2", "p2 --scale maxabs", "c3x2,p2 --scale standard"} {
		flags := " --task classify --iters 5 -m saga:step=0.1 --no-gap --hidden " + model
		sameNumbers(t, model, runRows(t, "--data "+idx+flags), runRows(t, "--image 6x5 --data "+table+flags))
	}
}

func TestAConvolutionalRaceIsSavedReplayedAndApplied(t *testing.T) {
	t.Chdir(t.TempDir())
	_, table := writeImages(t, ".")
	flags := "--task classify --image 6x5 --hidden c3x4,p2,c1x3,9 --precision 32 --data " + table
	trained := runRows(t,
		flags+" --iters 300 -m adam:step=0.02 --config-out r.toml --model-out m.json --weights-out w.csv")
	if saved := read(t, "r.toml"); !strings.Contains(saved, "precision = 32") || !strings.Contains(saved, "6x5") {
		t.Errorf("the race lacks its precision or image:\n%s", saved)
	}
	sameNumbers(t, "the replay", runRows(t, "--config r.toml"), trained)
	sameNumbers(t, "the weights", runRows(t, flags+" --iters 0 -m adam:step=0.02 --weights-in w.csv"), trained)

	last, right := trained[len(trained)-1], 0.0
	for i, predicted := range parseRows(t, succeed(t, "predict", "--model", "m.json", "--data", table)) {
		if predicted["prediction"] == fmt.Sprint(i%3) {
			right++
		}
	}
	if want := 32*last.number("train_accuracy") + 8*last.number("val_accuracy"); right != want || right < 30 {
		t.Errorf("predict gets %g of 40 right, and the race %g", right, want)
	}
}

func TestEveryPixelUnderAFilterHasTheSameScale(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "a.csv", "a,b,c,d,y\n0,1,-8,2,p\n0,2,4,1,q\n")
	runRows(t, "--data a.csv --image 2x2 --hidden c1x1 --validation 0 --iters 0 -m sgd:step=1 --model-out m.json")
	if model := read(t, "m.json"); !strings.Contains(model, `"divisor":[8,8,8,8]`) {
		t.Errorf("the model is %s", model)
	}
}
