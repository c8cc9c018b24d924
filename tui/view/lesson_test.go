package view

import (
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

func TestEveryCaptionIsWholeOnTheSmallestScreen(t *testing.T) {
	lastWord := func(text string) string { return strings.TrimSpace(text[strings.LastIndex(text, " ")+1:]) }
	for _, l := range lesson.List() {
		for i := range l.Stages {
			c := NewCaption(l, i+1)
			s := &State{Theme: themes.Print(), Caption: c}
			shoot(s, MinWidth, MinHeight).shows(t, c.Title, lastWord(c.Watch), lastWord(c.Ask), lastWord(c.Try), lastWord(c.Text))
			c.Conclusion = &lesson.Conclusion{Text: formula.Sketch(c.Happened) + "∎", Holds: true}
			shoot(s, MinWidth, MinHeight).shows(t, lastWord(c.Watch), "∎", lastWord(c.Try))
		}
	}
}
