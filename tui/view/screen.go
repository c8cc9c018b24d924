package view

import (
	"fmt"
	"image"
	"strings"

	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/picture/paper"
	"sgdtui/internal/race/metrics"
	"sgdtui/tui/view/dialog"
	"sgdtui/tui/view/look"
	"sgdtui/tui/view/styled"
)

// The smallest screen on which the dashboard is whole.
const (
	MinWidth  = 80
	MinHeight = 24
)

// A screen of roomyHeight has blank rows round the view. One under tabsHeight gives its tabs' row to a caption.
const roomyHeight, tabsHeight = 32, 28

// drawing is one pass over the screen.
type drawing struct {
	*State
	look  *look.Look
	x     metrics.Column
	xAxis picture.Axis

	layout Layout
	body   canvas.Area // that the view has
	slots  []slot
	// leastPicture is the rows that the view keeps, whatever else must go.
	leastPicture int
	printed      []paper.Placed // in print, pictures are only gathered
}

func newDrawing(s *State) *drawing {
	d := &drawing{State: s, layout: Layout{Lanes: map[int]image.Rectangle{}}}
	d.look = &look.Look{Theme: s.Theme, InCells: s.Pixels == nil, Enlarged: s.Enlarged != 0}
	if s.Frame != nil {
		d.x, d.xAxis = s.XColumn(), s.XAxis()
		d.look.Lanes = s.chartLanes()
		d.look.Selected = &d.look.Lanes[s.LaneIndex()]
		d.look.HidesOptimum = s.Caption != nil && s.Caption.Ask != "" && s.isWaiting()
	}
	return d
}

// isMarked reports whether a lane is shown as selected. Paper has no selection.
func (d *drawing) isMarked(lane int) bool {
	return !d.look.InPrint && (d.AllSelected || lane == d.Selected)
}

// Draw fills the screen.
func Draw(screen canvas.Area, s *State) Layout {
	d := newDrawing(s)
	d.screen(screen)
	return d.layout
}

func (d *drawing) screen(screen canvas.Area) {
	if screen.Width() < MinWidth || screen.Height() < MinHeight {
		d.tooSmall(screen)
		return
	}
	roomy := screen.Height() >= roomyHeight
	header, body := screen.Inset(1, 0).SplitTop(1)
	body, footer := body.SplitBottom(1)
	notes, racing := screen.Inset(1, 0), d.ShowsRace()
	d.leastPicture = screen.Height() / 2
	d.header(header)
	if racing && (d.Caption == nil || screen.Height() >= tabsHeight) {
		header, body = body.SplitTop(1)
		d.tabs(header)
	}
	if roomy {
		_, body = body.SplitTop(1)
		body, _ = body.SplitBottom(1)
		// A longer message would hide a lane, and takes the keys' line.
		if len(canvas.Wrap(d.Message.Text, notes.Width())) < 3 {
			notes, _ = notes.SplitBottom(1)
		}
	}
	if d.Caption != nil {
		body = d.caption(body, roomy)
	}
	d.body = body
	switch {
	case racing:
		d.withTable(body)
	case d.ShowsSweep():
		d.view(body, body)
	case d.Caption != nil && d.Caption.Ready:
		d.stageText(body)
	default:
		d.progress(body.Centered(60, 2))
	}
	dialog.KeyLine(footer, d.Theme, d.Keys)
	d.message(notes)
	over := dialog.Screen{Area: screen, Theme: d.Theme, Cover: d.cover}
	switch {
	case d.Form != nil:
		over.Form(d.Form)
	case d.Box == HelpBox:
		over.Help(d.Help, screen.Height() >= MinHeight+2)
	case d.Box == AboutBox:
		over.About(d.About)
	case d.Box == DefinitionsBox && racing:
		d.definitions(over)
	}
}

func (d *drawing) tooSmall(screen canvas.Area) {
	text := fmt.Sprintf("The terminal is too small: %d×%d, and sgdtui needs %d×%d. The race goes on; q quits.",
		screen.Width(), screen.Height(), MinWidth, MinHeight)
	lines := canvas.Wrap(text, min(screen.Width(), 44))
	screen.Centered(44, len(lines)).Paragraph(0, text, canvas.Ink(d.Theme.Text))
}

// withTable draws the view over the table of lanes. The table gives way to a view that needs its room,
// and to an enlarged panel, unless the cursor or a lane's error is being read from it.
func (d *drawing) withTable(area canvas.Area) {
	remarks := d.remarks(area.Width())
	rest, below := area.SplitBottom(len(remarks))
	body, table := rest.SplitBottom(tableHeight(len(d.look.Lanes), area.Height()))
	if body.Height() >= 20 {
		body, _ = body.SplitBottom(1)
	}
	crowded := body.Height() < d.leastPicture && d.Cursor == nil && len(remarks) == 0
	if crowded || body.Height() < d.leastRows() {
		d.view(area, area)
		return
	}
	if d.Enlarged != 0 && d.Cursor == nil {
		d.view(body, area)
		return
	}
	d.view(body, body)
	d.table(table)
	styled.Draw(below, remarks...)
}

// view lays the view out in body. An enlarged panel gets whole.
func (d *drawing) view(body, whole canvas.Area) {
	d.body = body
	if d.ShowsSweep() {
		d.sweepView(body)
	} else {
		pages[d.shown()].draw(d, d.aboveGlossary(body))
	}
	d.drawPanels(whole)
}

// progress shows the long work in hand, on one row.
func (d *drawing) progress(area canvas.Area) {
	const width = 20
	if d.Status.Busy == "" {
		return
	}
	x := area.Text(0, 0, canvas.Fit(d.Status.Busy, area.Width()-width-20), canvas.Ink(d.Theme.Text))
	if share := min(d.Status.Share, 1); share >= 0 {
		filled := int(share * width)
		x = area.Text(x+1, 0, strings.Repeat("━", filled), canvas.Ink(d.Theme.Accent))
		x = area.Text(x, 0, strings.Repeat("╌", width-filled), canvas.Ink(d.Theme.Dim))
		x = area.Text(x+1, 0, fmt.Sprintf("%.0f%%", 100*share), canvas.Ink(d.Theme.Text))
	}
	area.Text(x+2, 0, "esc cancels", canvas.Ink(d.Theme.Dim))
}

// message takes as many of the area's last rows as it needs.
func (d *drawing) message(area canvas.Area) {
	if d.Status.Busy != "" && d.ShowsRace() {
		_, row := area.SplitBottom(1)
		d.cover(row)
		d.progress(row)
		return
	}
	if d.Message.Text == "" {
		return
	}
	style := canvas.Ink(d.Theme.Accent)
	if d.Message.Trouble {
		style = canvas.Strong(d.Theme.Bad)
	}
	const most = 4
	lines := canvas.Wrap(d.Message.Text, area.Width())
	if len(lines) > most {
		lines = append(lines[:most-1], canvas.Fit(strings.Join(lines[most-1:], " "), area.Width()))
	}
	_, rows := area.SplitBottom(len(lines))
	d.cover(rows)
	for y, line := range lines {
		rows.Text(0, y, line, style)
	}
}
