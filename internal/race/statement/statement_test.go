package statement

import (
	"slices"
	"testing"
)

func TestFactsAndGuessesLineUp(t *testing.T) {
	s := Statement{
		Facts: []Fact{{"task", "classify", "--task", "two values"}, {"rows", "10", "--validation", ""}},
		Notes: []string{"a row was dropped"},
	}
	want := []string{
		"task       classify  --task",
		"           guessed: two values",
		"rows       10        --validation",
		"note: a row was dropped",
	}
	if got := s.Lines(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
