package tui

import (
	"strings"
	"time"

	"sgdtui/internal/format"
	"sgdtui/tui/view"
)

// say shows a message for a while.
func (m *Model) say(text string) { m.show(view.Message{Text: text}) }

// complain shows a problem until the next key.
func (m *Model) complain(text string) { m.show(view.Message{Text: text, Trouble: true}) }

// complainOf shows an error, and then what follows from it.
func (m *Model) complainOf(err error, outcome string) {
	m.complain(withFullStop(errorText(err)) + " " + outcome)
}

// A message stays for as long as it takes to notice it and read it.
const (
	noticeTime = 3 * time.Second
	letterTime = 50 * time.Millisecond
)

func (m *Model) show(message view.Message) {
	m.Message, m.drawn = message, false
	m.messageID++
	if message.Trouble || message.Text == "" {
		return
	}
	id := m.messageID
	m.after(noticeTime+time.Duration(len(message.Text))*letterTime, func() {
		if m.messageID == id {
			m.Message = view.Message{}
		}
	})
}

func errorText(err error) string {
	return format.PlainText(strings.ReplaceAll(err.Error(), "\n", "; "))
}

// withFullStop ends a text with a full stop, unless it has an end, so that another sentence can follow.
func withFullStop(text string) string {
	if strings.HasSuffix(text, "?") || strings.HasSuffix(text, ".") {
		return text
	}
	return text + "."
}
