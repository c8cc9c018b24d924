package cli

import (
	"os"
	"strings"
	"testing"
)

func TestLoggedNumbersAreColumnsAndCharts(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, logs := range map[string]string{
		"a.star": "s.log('twice', 2 * s.k); s.log('gap', -s.k); s.log('step_size', s.k / 8)",
		"b.star": "s.log('other', 5); s.log('twice', s.k + 0.5)",
		"c.star": "s.log('c1', 1); s.log('c2', 1); s.log('c3', 1); s.log('c4', 1)",
	} {
		if err := os.WriteFile(name,
			[]byte("def step(s):\n    s.w -= s.alpha * s.grad(s.w)\n    "+logs), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	_, _, said := call("", strings.Fields("run --data logistic --step 0.1 --iters 3 --record-every 1 "+
		"-m a.star -m b.star -m sgd -m c.star --out r.csv --config-out r.toml")...)
	if !strings.Contains(said, "c.star's c4 is not recorded") {
		t.Error(said)
	}
	got := map[string]string{}
	for _, r := range parseRows(t, read(t, "r.csv")) {
		got[r["lane"]+"@"+r["iteration"]] = strings.Join([]string{
			r["step_size"], r["twice"], r["own_gap"], r["other"],
		}, ",")
	}
	for at, want := range map[string]string{"1@0": ",,,", "1@3": "0.375,6,-3,", "2@2": "0.1,2.5,,5", "3@3": "0.1,,,"} {
		if got[at] != want {
			t.Errorf("lane and iteration %s have %q, want %q", at, got[at], want)
		}
	}
	for _, source := range []string{"r.csv", "r.toml"} {
		succeed(t, "plot", source, "--columns", "own_gap", "--out", "r.svg")
		if figure := read(t, "r.svg"); !strings.Contains(figure, "own_gap") {
			t.Errorf("the figure of %s does not name its column", source)
		}
		if status, _, said := call("", "plot", source, "--columns", "thrice", "--out", "r.svg"); status != 2 ||
			!strings.Contains(said, "thrice has no values") {
			t.Errorf("an unknown column gives %d: %s", status, said)
		}
	}
}
