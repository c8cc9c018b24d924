//go:build unix

package program_test

import (
	"image"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"sgdtui/themes"
	"sgdtui/tui/graphics"
)

// curveOn finds the first lane's colour in each column of pixels, and gives the middle of it.
func curveOn(picture *image.RGBA) (xs, ys []float64) {
	ink, _ := themes.All(themes.Terminal{})[0].Lane(0)
	r, g, b := ink.Channels()
	for x := range picture.Rect.Dx() {
		var rows []float64
		for y := range picture.Rect.Dy() {
			c := picture.RGBAAt(x, y)
			if max(int(c.R)-r, r-int(c.R), int(c.G)-g, g-int(c.G), int(c.B)-b, b-int(c.B)) < 40 {
				rows = append(rows, float64(y))
			}
		}
		if rows != nil {
			xs, ys = append(xs, float64(x)), append(ys, stat.Mean(rows, nil))
		}
	}
	return xs, ys
}

func TestAKnownCurveArrivesInBothProtocols(test *testing.T) {
	for _, protocol := range []string{"kitty", "sixel"} {
		test.Run(protocol, func(test *testing.T) {
			t := newTerminal(test, protocol)
			const method = "sgd:step=4,schedule=inverse,tau=50"
			t.start(command(test.TempDir(), "-m", method, "--iters", "1000", "--speed", "max"))
			t.press("", "finished")
			t.press("KKKz", `(?m)^ Step size α *$`)
			var xs, ys []float64
			var text string
			t.until("a curve across the screen", func() bool {
				xs, ys = curveOn(t.emulator.Picture())
				text = t.screen.String()
				whole := strings.HasSuffix(string(t.output), graphics.AskLast)
				return whole && len(xs) > 90*int(t.emulator.Cell.X)
			})
			checkCurve(t, xs, ys, text)
			t.press("q", "")
			t.endsRestored()
		})
	}
}

// checkCurve demands α = 4/(1 + k/50) for 1000 iterations on a log axis, where the labels put it.
func checkCurve(t *terminal, xs, ys []float64, text string) {
	logSteps := make([]float64, len(xs))
	for i, x := range xs {
		logSteps[i] = math.Log(4 / (1 + 1000*(x-xs[0])/(xs[len(xs)-1]-xs[0])/50))
	}
	offset, slope := stat.LinearRegression(logSteps, ys, nil, false)
	for i := 10; i < len(xs); i++ { // the first pixels are the line's round end
		if off := ys[i] - offset - slope*logSteps[i]; math.Abs(off) > 4 || slope > -100 {
			t.Fatalf("at x=%v the curve is %.1f pixels off, with %.0f pixels to a factor of e", xs[i], off, slope)
		}
	}
	labels := 0
	for row, line := range strings.Split(text, "\n") {
		label := regexp.MustCompile(`^ *[\d.]+( *$|  )`).FindString(line)
		if step, err := strconv.ParseFloat(strings.TrimSpace(label), 64); err == nil && step > 0 {
			labels++
			if at := (offset + slope*math.Log(step)) / t.emulator.Cell.Y; math.Abs(at-float64(row)-0.5) > 0.75 {
				t.Errorf("the label %v is on row %d, and the curve has that value on row %.1f", step, row, at)
			}
		}
	}
	if labels < 2 {
		t.Errorf("the axis has %d labels:\n%s", labels, text)
	}
}

func TestASilentTerminalGetsCellsAndALateAnswerIsNoKey(test *testing.T) {
	t := newTerminal(test, "kitty")
	t.hold(true)
	t.start(command(test.TempDir(), "--paused"))
	t.press("...", `(?s)[⠁-⣿].*sgd +4 +fixed +10 +0\.251 `) // the third loss, which may lag the count of steps
	before := t.lanes()
	t.hold(false)
	t.until("pixels", func() bool { return t.emulator.Stored() > 0 })
	t.press("t", "Theme light") // the one after dark, which the answer chose
	if after := t.lanes(); after != before {
		t.Errorf("the answers changed the lanes from\n%s\nto\n%s", before, after)
	}
}

// lanes is the table on the screen.
func (t *terminal) lanes() (rows string) {
	t.until("the table", func() bool {
		found := regexp.MustCompile(`(?m)^ (▸| ) \d .*paused`).FindAllString(t.screen.String(), -1)
		rows = strings.Join(found, "\n")
		return len(found) == 4
	})
	return rows
}
