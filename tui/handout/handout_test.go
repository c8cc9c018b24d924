package handout

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sgdtui/internal/lesson"
	"sgdtui/internal/race/labs"
	"sgdtui/themes"
)

const swapped = `version = 2
[[stage]]
sweep = { vary = "step", values = [0.5, 0.75], target = 0.001 }
race = { data = "quadratics", iters = 20, lane = [{ method = "gd" }] }
[[stage]]
sweep = { vary = "step", values = [0.5, 0.75], target = 0.001 }
race = { data = "quadratics", iters = 20, lane = [{ method = "sgd" }, { method = "gd" }] }
`

func TestAnAssignmentsPageShowsItsStubAndNoAnswer(t *testing.T) {
	l, err := lesson.LoadAssignment("homework-svrg")
	if err != nil {
		t.Fatal(err)
	}
	p, lanes := page{Lesson: l}, l.Stages[1].Race.Lanes
	if !strings.Contains(p.Listing(lanes[0].Method.Method()), "To do") || p.Listing(lanes[1].Method.Method()) != "" {
		t.Error("the page should list the stub, and no other method")
	}
}

func TestALaneIsListedWithTheLookThatItsMethodHasInTheLesson(t *testing.T) {
	path := filepath.Join(t.TempDir(), "swapped.toml")
	if err := os.WriteFile(path, []byte(swapped), 0o600); err != nil {
		t.Fatal(err)
	}
	l, err := lesson.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	if err := Write(t.Context(), &page, l, []int{2}, labs.Hooks{Progress: func(string, float64) {}}); err != nil {
		t.Fatal(err)
	}
	for lane, slot := range map[string]int{"sgd": 1, "gd": 0} { // gd came first in the lesson
		color, marker := themes.Print().Lane(slot)
		if want := fmt.Sprintf(`%s">%c</span> %s:`, color.Hex(), marker, lane); !strings.Contains(page.String(), want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}
