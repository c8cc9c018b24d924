package picture

import (
	"fmt"
	"slices"
	"strings"

	"sgdtui/internal/format"
)

// heading writes the title, the note and the legend, and returns where they end.
func (p *painter) heading(keys []Key) (bottom float64) {
	title := p.panel.Title
	if title == "" {
		title = p.Y.Label
	} else if p.Y.Label != "" {
		keys = append([]Key{{Symbol: "↑", Text: p.Y.Label, Color: p.Theme.Dim}}, keys...)
	}
	if title == "" && p.panel.Note == "" && len(keys) == 0 {
		return p.box.Top
	}
	at, gap := Point{p.box.Left, p.box.Top + p.Line/2}, 2*p.space()
	if title != "" {
		at.X = p.write(Text{At: at, Text: title, Color: p.Theme.Text, Bold: true}) + gap
	}
	if note := p.noteFrom(at.X); note != "" {
		at.X = p.write(Text{At: at, Text: note, Color: p.Theme.Dim}) + gap
	}
	at = p.legend(at, p.toldApart(keys))
	if p.inPrint() {
		at.Y += 0.4 * p.Line
	}
	return at.Y + p.Line/2
}

// shortestCutNote is the letters of a note that must show for it to be worth cutting.
const shortestCutNote = 24

// noteFrom is as many whole parts of the note as fit after x.
func (p *painter) noteFrom(x float64) string {
	parts := strings.Split(p.panel.Note, " · ")
	for count := len(parts); count > 0; count-- {
		if note := strings.Join(parts[:count], " · "); x+p.Width(note) <= p.box.Right {
			return note
		}
	}
	if x+shortestCutNote*p.space() <= p.box.Right {
		return parts[0]
	}
	return ""
}

// legend runs on for up to a third of the panel, and then counts the keys that are left. It returns where it ends.
func (p *painter) legend(at Point, keys []Key) Point {
	gap := 2 * p.space()
	for i, key := range keys {
		end, more := at.X+p.Width(key.Symbol+" "+key.Text), fmt.Sprintf("+%d", len(keys)-i)
		isLastLine := at.Y+p.Line > p.box.Top+p.box.Height()/3
		if isLastLine && i+1 < len(keys) {
			end += gap + p.Width(more)
		}
		if isLastLine && end > p.box.Right {
			p.write(Text{At: at, Text: more, Color: p.Theme.Dim})
			break
		}
		if at.X > p.box.Left && end > p.box.Right {
			at = Point{p.box.Left, at.Y + p.Line}
		}
		at.X = p.write(Text{At: at, Text: key.Symbol, Color: key.Color}) + p.Width(" ")
		at.X = p.write(Text{At: at, Text: key.Text, Color: p.Theme.Dim}) + gap
	}
	return at
}

// toldApart cuts the keys that are wider than the panel, and keeps the parts in which they differ.
func (p *painter) toldApart(keys []Key) []Key {
	texts, room := make([]string, len(keys)), p.box.Width()
	for i, key := range keys {
		texts[i] = key.Text
		room = min(room, p.box.Width()-p.Width(key.Symbol+" ")-p.space())
	}
	keys = slices.Clone(keys)
	for i, text := range format.ShortenApart(texts, func(text string) string { return p.shortened(text, room) }) {
		keys[i].Text = text
	}
	return keys
}

// remark explains the ink at the end of the title's line, in the first wording that there is room for.
func (p *painter) remark(wordings ...string) {
	if p.panel.Title == "" || p.panel.Unnamed {
		return
	}
	corner := Point{p.box.Right - p.Cell, p.box.Top + p.Line/2}
	for _, text := range wordings {
		note := Text{At: corner, Align: Right, Text: text, Color: p.Theme.Dim}
		box := p.boxOf(note)
		box.Left -= p.space()
		if !slices.ContainsFunc(p.words, p.touching(box)) {
			p.write(note)
			return
		}
	}
}
