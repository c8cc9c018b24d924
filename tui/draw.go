package tui

import (
	"cmp"

	"github.com/charmbracelet/colorprofile"

	"sgdtui/internal/picture/pixels"
	"sgdtui/themes"
	"sgdtui/tui/graphics"
	"sgdtui/tui/terminal"
	"sgdtui/tui/view"
)

// fitTerminal fits the themes to the terminal, whose answers may come at any time.
func (m *Model) fitTerminal(facts terminal.Facts) {
	m.facts = facts
	trueColor := m.options.Colors == colorprofile.TrueColor
	m.themes = themes.All(themes.Terminal{Background: facts.Background(), TrueColor: trueColor})
	m.setTheme(m.options.Theme)
}

// setTheme takes a theme's name, or none for the one that suits the terminal.
func (m *Model) setTheme(name string) {
	m.options.Theme = name
	place, _ := themes.Find(m.themes, name) // with no name it gives the first
	m.Theme = &m.themes[place]
	m.Pixels = nil
	if m.facts.Protocol != graphics.Kitty && m.facts.Protocol != graphics.Sixel {
		return
	}
	suited := &m.themes[0]
	m.Pixels = &view.Pixels{
		Cell:  m.facts.Cell,
		Paper: cmp.Or(m.facts.Paper, suited.Paper),
		Ink:   cmp.Or(m.facts.Ink, suited.Text, themes.RGB(0xffffff)),
	}
	if m.Theme.Paint {
		m.Pixels.Paper, m.Pixels.Ink = m.Theme.Paper, m.Theme.Text
	}
	m.palette = pixels.NewPalette(m.Theme.On(m.Pixels.Paper, m.Pixels.Ink))
}

func (m *Model) nextTheme() {
	m.setTheme(cycle(m.themes, *m.Theme, 1).Name)
	m.say("Theme " + m.Theme.Name + ": " + m.Theme.Summary + ".")
}

// render lays the screen out, and returns its text.
func (m *Model) render() string {
	m.Keys, m.Form = m.keyLine(), m.form.view()
	m.layout = view.Draw(m.canvas.Reset(m.facts.Size.X, m.facts.Size.Y, m.Theme), &m.State)
	return m.canvas.String()
}

// draw describes the screen. Its images are painted later, off this goroutine.
func (m *Model) draw() graphics.Frame {
	m.drawn = true
	frame := graphics.Frame{Size: m.facts.Size, Text: m.render(), Protocol: graphics.Cells}
	if m.Pixels != nil {
		frame.Protocol, frame.Cell = m.facts.Protocol, m.Pixels.Cell
		frame.Paper, frame.Palette = m.Pixels.Paper, m.palette
		frame.Covered, frame.Images = m.layout.Covered, m.layout.Images
	}
	return frame
}
