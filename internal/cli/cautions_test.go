package cli

import (
	"os"
	"strings"
	"testing"
)

func TestRunSaysWhatWouldMisleadAboutAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	const unread, overran = "f.star never reads s.alpha", "f.star overran its budget within one iteration: " +
		"it has had 9 epochs, not 2"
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

func TestASweepSaysThatAFileOverranItsBudget(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "f.star", "def step(s):\n    for _ in range(9):\n        s.w -= s.alpha * s.grad(s.w)")
	report := succeed(t, strings.Fields("sweep --data logistic --epochs 2 -m f.star -m gd --grid step=1 --out s")...)
	if !strings.Contains(report, "f.star #1 overran") || strings.Contains(report, "gd #2 overran") {
		t.Errorf("the report is\n%s", report)
	}
}

func TestRunSaysThatAStepIsTooSmallToMove(t *testing.T) {
	_, _, said := call("", strings.Fields("run --data logistic --epochs 1 -m sgd:step=1e-12 -m adam:step=1e-4")...)
	if !strings.Contains(said, "sgd has hardly moved") || strings.Contains(said, "adam has hardly moved") {
		t.Errorf("it says\n%s", said)
	}
}

func TestLanesAreNotNamedByValuesThatTheyNeverUsed(t *testing.T) {
	t.Chdir(t.TempDir())
	_, _, said := call("",
		strings.Fields("run --data logistic --epochs 1 -m sgd:step=0.01 -m sgd:step=0.01,batch=1")...)
	said += succeed(t, strings.Fields("sweep --data logistic --epochs 1 -m sgd -m sgd:batch=1 "+
		"--grid batch=5,50 --grid step=0.1 --out s")...)
	if strings.Contains(said, "sgd tau=") || strings.Contains(said, "b=10") || !strings.Contains(said, "sgd b=1 #2") {
		t.Errorf("it says\n%s", said)
	}
}
