package cli

import (
	"os"
	"strings"
	"testing"
)

func TestRunSaysWhatWouldMisleadAboutAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	const unread, overran = "f.star never reads s.alpha", "f.star overran its budget within one iteration: it has had 9 epochs, not 2"
	for text, want := range map[string]string{
		"def step(s):\n    s.w -= s.alpha * s.grad(s.w)":                             "",
		"options = {'step': None}\ndef step(s):\n    s.w -= s.grad(s.w)":             "",
		"def step(s):\n    s.w -= s.grad(s.w)":                                       unread,
		"def step(s):\n    for _ in range(9):\n        s.w -= s.alpha * s.grad(s.w)": overran,
	} {
		if err := os.WriteFile("f.star", []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		_, _, said := call("", "run", "--data", "logistic", "--epochs", "2", "-m", "f.star")
		for _, caution := range []string{unread, overran} {
			if strings.Contains(said, caution) != (caution == want) {
				t.Errorf("%s\ngives %s", text, said)
			}
		}
	}
}
