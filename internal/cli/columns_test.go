package cli

import (
	"strings"
	"testing"
)

func TestColumnsLineUpWithWideLetters(t *testing.T) {
	var out strings.Builder
	lines := []string{"lane\tmethod\tstep", "1\t随机梯度\t0.5\tdiverged", "2\tadam\t10", "", "a heading\nx\ty", ""}
	if err := printColumns(&out, lines); err != nil {
		t.Fatal(err)
	}
	const want = `lane  method    step
1     随机梯度  0.5  diverged
2     adam      10

a heading
x  y
`
	if out.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &out, want)
	}
}
