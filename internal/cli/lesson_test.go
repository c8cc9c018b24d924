package cli

import (
	"bytes"
	"encoding/base64"
	"html"
	"image/gif"
	"regexp"
	"strings"
	"testing"
)

const markedUp = `version = 2
summary = "<b>bold</b>"
[[stage]]
title = '"><script>'
text = "a < b\n\n    <i> & w"
[[stage]]
ask = "<u>Who?"
try = "Press enter."
happened = "It took {iteration[1]} <steps>."
race = { data = "quadratics", iters = 12, lane = [{ method = "mine.star:step=0.1,label=<em>" }] }
[[stage]]
happened = "Never shown."
holds = ["work[1] < 0"]
sweep = { vary = "step", values = [0.5, 0.75], target = 0.001 }
race = { data = "quadratics", lane = [{ method = "gd" }] }
`

func TestALessonsPageIsWholeAndItsTextStaysText(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "my talk.toml", markedUp)
	write(t, "mine.star", "def step(s):\n    s.w = s.w - s.alpha * s.grad(s.w, s.sample())  # </pre><script>\n")
	succeed(t, "lesson", "my talk.toml", "--out", "page.html")
	page := read(t, "page.html")
	for _, want := range []string{
		"<b>bold</b>", `"><script>`, "    <i> & w", "<u>Who?", "It took 12 <steps>.",
		"label=<em>", "# </pre><script>", "does not hold", "'my talk.toml' --stage 2",
	} {
		if !strings.Contains(html.UnescapeString(page), want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	unwanted := regexp.MustCompile(`<(b|i|u|em|script|steps)>|Never shown|Press enter|ZgotmplZ|(src|href)="[^d#]`)
	if found := unwanted.FindString(page); found != "" {
		t.Errorf("the page has %q", found)
	}
	if unfolded := regexp.MustCompile(`(?s)<details>.*?</details>`).ReplaceAllString(page,
		""); strings.Contains(unfolded, "It took") {
		t.Error("an answer is not folded")
	}
	films := regexp.MustCompile(`image/gif;base64,([^"]*)`).FindAllStringSubmatch(page, -1)
	if len(films) != 1 || strings.Count(page, "<img") != 3 {
		t.Fatalf("the page has %d animations among %d images", len(films), strings.Count(page, "<img"))
	}
	file, _ := base64.StdEncoding.DecodeString(html.UnescapeString(films[0][1]))
	if film, err := gif.DecodeAll(bytes.NewReader(file)); err != nil || len(film.Image) < 12 {
		t.Errorf("the animation does not play: %v", err)
	}
	if alone := succeed(t, "lesson", "my talk.toml", "--stage", "3", "--out",
		"-"); strings.Count(alone, `id="stage-`) != 1 || !strings.Contains(alone, `id="stage-3"`) {
		t.Error("--stage does not choose one stage")
	}
}

func TestWrongCallsOfLessonAreNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "own.html", "[[stage]]\ntext = 'x'")
	for line, words := range map[string]string{
		"lesson higham --stage 3": "2 stages", "lesson --out a.html": "name the lesson",
		"lesson higham --out a.pdf":            ".html",
		"lesson higham --out a.html --speed 5": "dashboard", "lesson own.html --out own.html": "own.html",
	} {
		if status, _, stderr := call("", strings.Fields(line)...); status != 2 || !strings.Contains(stderr, words) {
			t.Errorf("%s: status %d: %s", line, status, stderr)
		}
	}
}
