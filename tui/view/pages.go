package view

import (
	"slices"

	"sgdtui/internal/picture/canvas"
	"sgdtui/tui/view/styled"
)

// Page is one of the views. Its value is its place among the tabs.
type Page int

// page is all that a view says of itself. Each view's file registers one.
type page struct {
	Page
	name, title string // for lessons and flags, and for its tab
	// draw places the view's panels with [drawing.panel], and may write round them.
	draw func(d *drawing, body canvas.Area)
	// The rest may be left out.
	studies func(s *State) []Study
	terms   func(d *drawing) styled.Glossary // what its symbols mean
	offered func(s *State) bool              // whether this race has the view
	rows    func(s *State) int               // the table of lanes gives way if the view would have fewer
	noTable bool                             // it takes the room of the table of lanes
}

func always(rows int) func(*State) int { return func(*State) int { return rows } }

var pages []page

func register(p page) {
	pages = append(pages, p)
	slices.SortFunc(pages, func(a, b page) int { return int(a.Page - b.Page) })
}

// PageNames lists the views' names, in the order of their tabs.
func PageNames() (names []string) {
	for _, p := range pages {
		names = append(names, p.name)
	}
	return names
}

// PageNamed finds a view by the name that lessons and flags give it. If there is none, it gives the first.
func PageNamed(name string) (Page, bool) {
	at := slices.Index(PageNames(), name)
	return pages[max(at, 0)].Page, at >= 0
}

func (s *State) offers(p page) bool { return p.offered == nil || s.Frame != nil && p.offered(s) }

// Pages lists the views that the race has, in the order of their tabs.
func (s *State) Pages() (offered []Page) {
	for _, p := range pages {
		if s.offers(p) {
			offered = append(offered, p.Page)
		}
	}
	return offered
}

// page is the view on screen: the chosen one, if the race has it.
func (s *State) page() page {
	at := slices.IndexFunc(pages, func(p page) bool { return p.Page == s.Page && s.offers(p) })
	return pages[max(at, 0)]
}
