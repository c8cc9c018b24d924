package sweep_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sgdtui/internal/cli"
	"sgdtui/internal/sweep"
)

const heavyBall = `options = {"beta": 0.8}

def start(s):
    s.move = 0 * s.w

def step(s):
    s.move = s.beta * s.move - s.alpha * s.grad(s.w, s.sample())
    s.w = s.w + s.move
`

func writeMethod(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAMethodFileIsSweptAndKept(t *testing.T) {
	file, folder := writeMethod(t, "heavy-ball.star", heavyBall), t.TempDir()
	args := []string{"--data", "logistic", "--samples", "100", "--epochs", "3", "--seeds", "3", "-m", file +
		":label=my ball", "--grid", "beta=0.5,0.9999"}
	expect(t, start(t, folder, args...).finish(t, 0), `1 +my ball #1 +step=[\d.]+,schedule=\w+,beta=0.5 `)

	if err := os.WriteFile(file, []byte(strings.Replace(heavyBall, "0 * s.w", "0.1 * s.w", 1)), 0o666); err != nil {
		t.Fatal(err)
	}
	expect(t, start(t, folder, args...).finish(t, 2), "holds a different sweep .*heavy-ball.star@")

	if err := os.Remove(file); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if status := cli.Main([]string{"run", "--config", filepath.Join(folder, sweep.BestFile)},
		nil, &out, &out); status != 0 || !strings.Contains(out.String(), "my ball") {
		t.Errorf("without the file, the winners race with status %d:\n%s", status, &out)
	}
}

func TestAMethodFilesFaultIsReported(t *testing.T) {
	sweepOf := func(text string, status int) string {
		return start(t, t.TempDir(), "--iters", "100", "--seeds", "3", "-m",
			"sgd", "-m", writeMethod(t, "mine.star", text)).finish(t, status)
	}
	const descend = "    s.w = s.w - s.alpha * s.grad(s.w, s.sample())\n"
	// Late in every run: the other method is still ranked.
	expect(t, sweepOf("def step(s):\n    s.x = 1 / (s.k - 50)\n"+descend, 1),
		`(?s)1 +sgd #1 .* best\n– +mine.star #2 +– .* failed\n.*mine.star:2: division by zero`)
	// Only at steps that would lose anyway.
	expect(t, sweepOf("def step(s):\n    if s.alpha > 1e6: fail('too far')\n"+descend, 0),
		`(?s)\d +mine.star #2 +step=.*note: mine.star #2 stopped in \d trials: mine.star:2: .*too far`)
	// A file that does not load is refused before any work.
	if output := sweepOf("def step(s):\n    s.w = s.w ** 2\n", 1); !strings.HasPrefix(output, "sgdtui: mine.star:2: ") {
		t.Errorf("got %s", output)
	}
}

func TestASweepSaysWhenTheStepHasNoEffect(t *testing.T) {
	file := writeMethod(t, "own-step.star", strings.Replace(heavyBall, "s.alpha", "0.01", 1))
	said := start(t, t.TempDir(), "--data", "logistic", "--samples", "100",
		"--epochs", "3", "--seeds", "3", "-m", file, "-m", "sgd").finish(t, 0)
	expect(t, said, `own-step.star #1 never reads s.alpha`)
	if strings.Contains(said, "sgd #2 never") {
		t.Error(said)
	}
}

func TestASweepSaysWhenAFileOverrunsItsBudget(t *testing.T) {
	file := writeMethod(t, "greedy.star",
		"def step(s):\n    for i in range(50):\n        s.w = s.w - s.alpha * s.grad(s.w)\n")
	said := start(t, t.TempDir(), "--data", "logistic", "--samples", "100",
		"--epochs", "3", "--seeds", "1", "-m", file, "--grid", "step=0.1").finish(t, 0)
	expect(t, said, `greedy.star #1 overran its budget .* 50 epochs`)
}
