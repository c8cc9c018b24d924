package view

import (
	"sgdtui/internal/picture/canvas"
	"sgdtui/tui/view/dialog"
	"sgdtui/tui/view/styled"
)

// chartTerms are for a view that has only charts and the table.
var chartTerms = styled.Define(
	"P", "the objective: the mean loss on the training rows, with l2 and any penalty",
	"gap", "P less its least value P*",
	"w, w*", "the weights, and the best ones",
	"α, b", "the step size, and the rows in a batch",
	"epoch", "the work of one gradient of every training row",
	"variance", "the mean squared distance of the gradient's estimate from its mean",
	"val", "measured on the validation rows, which no method reads")

// HasSymbols reports whether the view has symbols of its own to define.
func (s *State) HasSymbols() bool { return s.ShowsRace() && pages[s.shown()].terms != nil }

func (d *drawing) viewTerms() styled.Glossary {
	if terms := pages[d.shown()].terms; terms != nil {
		return terms(d)
	}
	return nil
}

// aboveGlossary defines the symbols under a printed view, since paper has no key to press. They may take
// a fifth of it.
func (d *drawing) aboveGlossary(body canvas.Area) canvas.Area {
	if !d.look.InPrint || d.Enlarged != 0 || d.isFilmed() {
		return body
	}
	lines := d.viewTerms().Footnote(body.Width(), d.Theme)
	if len(lines) > body.Height()/5 {
		return body
	}
	return styled.Beneath(body, lines)
}

// definitions is a box with the meaning of each symbol in the view, after what a lesson says to watch.
func (d *drawing) definitions(screen dialog.Screen) {
	width, room, terms := min(screen.Width()-6, 96), screen.Height()-2, d.viewTerms()
	if terms == nil {
		terms = chartTerms
	}
	lines := terms.Rows(width, d.Theme)
	if len(lines) > room {
		lines = terms.Prose(width, d.Theme)
	}
	if d.Caption != nil {
		watch := append(styled.Ink(d.Caption.Watch, d.Theme.Text).Wrap(width), nil)
		if len(watch)+len(lines) <= room {
			lines = append(watch, lines...)
		}
	}
	lines = styled.Clipped(lines, room, d.Theme)
	styled.Draw(screen.Open(width, len(lines), "Definitions · esc closes"), lines...)
}
