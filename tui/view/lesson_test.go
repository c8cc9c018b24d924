package view

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sgdtui/internal/lesson"
	"sgdtui/internal/lesson/formula"
	"sgdtui/internal/picture/canvas"
	"sgdtui/themes"
)

func TestLessonsCanNameEveryView(t *testing.T) {
	if !slices.Equal(lesson.Views, PageNames()) {
		t.Errorf("a stage can name %v, and the views are %v", lesson.Views, PageNames())
	}
}

func TestEveryCaptionIsWholeInSixRowsOfTheSmallestScreen(t *testing.T) {
	lastWord := func(text string) string { return strings.TrimSpace(text[strings.LastIndex(text, " ")+1:]) }
	for _, l := range lesson.List() {
		for i := range l.Stages {
			c := NewCaption(l, i+1)
			shows := func(fragments ...string) {
				d := &drawing{State: &State{Theme: themes.Print(), Caption: c}}
				if lines := len(d.captionText(MinWidth-4, captionLines)); lines > captionLines {
					t.Errorf("%s %d has %d lines", l.Name, i+1, lines)
				}
				shoot(d.State, MinWidth, MinHeight).shows(t, fragments...)
			}
			shows(c.Title, lastWord(c.Watch), lastWord(c.Ask), lastWord(c.Text))
			for _, claim := range append([]lesson.Claim{c.Claim}, c.Tried...) {
				c.Conclusion = &lesson.Conclusion{Text: formula.Sketch(claim.Happened) + "∎", Holds: true}
				shows("∎", lastWord(c.Try))
			}
		}
	}
}

func TestNoCaptionNamesALaneByItsNumber(t *testing.T) {
	for _, l := range lesson.List() {
		if found := regexp.MustCompile(`(?i)\blanes? \d`).Find(l.Source()); found != nil {
			t.Errorf("%s says %q, and a small screen shows no numbers", l.Name, found)
		}
	}
}

func TestACaptionInksWholeNamesInTheirLanesColours(t *testing.T) {
	first, _ := themes.Print().Lane(0)
	second, _ := themes.Print().Lane(1)
	plain, colors := canvas.Style{}, map[string]themes.Color{"sgd": first, "long sgd": second}
	got := withNamesInked("asgd, sgd-ds, sgd: long sgd.", 24, plain, colors)
	want := []textLine{
		{{"asgd, sgd-ds, ", plain}, {"sgd", canvas.Ink(first)}, {":", plain}},
		{{"long sgd", canvas.Ink(second)}, {".", plain}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}
