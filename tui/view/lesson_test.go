package view

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"sgdtui/internal/lesson"
	"sgdtui/internal/lesson/formula"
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
				d := newDrawing(&State{Theme: themes.Print(), Caption: c})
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
