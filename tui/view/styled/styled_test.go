package styled

import (
	"reflect"
	"slices"
	"testing"

	"sgdtui/themes"
)

func TestWholeNamesAreInkedInTheirColours(t *testing.T) {
	first, second := themes.RGB(1), themes.RGB(2)
	got := Plain("asgd, sgd-ds, sgd: long sgd.").WrapInking(24,
		map[string]themes.Color{"sgd": first, "long sgd": second})
	want := []Line{{Plain("asgd, sgd-ds, "), Ink("sgd", first), Plain(":")}, {Ink("long sgd", second), Plain(".")}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestProseKeepsASymbolWithItsFirstWord(t *testing.T) {
	var got []string
	for _, line := range Define("w", "the weights", "α", "the step", "b", "rows").Prose(20, themes.Print()) {
		text := ""
		for _, piece := range line {
			text += piece.Text
		}
		got = append(got, text)
	}
	if want := []string{"w: the weights ", "α: the step  b: rows"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
