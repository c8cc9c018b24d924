package view

import (
	"math"
	"slices"

	"sgdtui/internal/picture/canvas"
	"sgdtui/solvers/objective"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/step"
	"sgdtui/tui/view/styled"
)

// Page is one of the views.
type Page int

// The views, in the order of their tabs.
const (
	Overview      Page = iota // the main chart, with those that explain it
	SideBySide                // a panel for each lane, all on the same axes
	ModelPage                 // the selected lane's model, and where all the lanes have gone
	TheoryPage                // each lane's theorem against its curve
	IterationPage             // the next iteration's listing, and a picture of its step
	MemoryPage                // how SVRG and SAGA correct a batch's gradient, and what they keep to do it
	GeometryPage              // one or two weights as they are; of more, the plane in which the lanes move most
	DescentPage               // what plain SGD's next step gains by the gradient, and loses to noise
	ProximalPage              // the step's two halves: the gradient's and the penalty's
)

type page struct {
	name, title string // for lessons and flags, and for its tab
	// draw places the view's panels with [drawing.panel], and may write round them.
	draw func(d *drawing, body canvas.Area)
	// The rest may be left out.
	rows    int // the table of lanes gives way if the view would have fewer
	studies func(s *State) []Study
	terms   func(d *drawing) styled.Glossary // what its symbols mean
	offered func(s *State) bool              // whether this race has the view
}

var pages []page

// The views read the table, so it cannot be the variable's initial value.
func init() {
	pages = []page{
		Overview:   {name: "overview", title: "Overview", draw: (*drawing).overview},
		SideBySide: {name: "lanes", title: "Side by side", draw: (*drawing).sideBySide},
		ModelPage: {
			name: "model", title: "Model", draw: (*drawing).modelPage,
			studies: modelStudies, terms: (*drawing).modelTerms, offered: hasNetwork,
		},
		TheoryPage: { // without a network it is not known whether the theorems apply
			name: "theory", title: "Theory", draw: (*drawing).theoryPage, rows: math.MaxInt,
			studies: theoryStudies, terms: (*drawing).theoryTerms, offered: hasNetwork,
		},
		IterationPage: {
			name: "iteration", title: "Iteration", draw: (*drawing).iterationPage, rows: 21,
			studies: iterationStudies, terms: (*drawing).iterationTerms,
		},
		MemoryPage: {
			name: "memory", title: "Memory", draw: (*drawing).memoryPage, rows: 22, studies: memoryStudies,
			terms:   func(*drawing) styled.Glossary { return step.MemoryTerms },
			offered: func(s *State) bool { return s.laneThat(scene.Remembers) != nil },
		},
		GeometryPage: {
			name: "geometry", title: "Geometry", draw: (*drawing).geometryPage, rows: 20, studies: geometryStudies,
			offered: func(s *State) bool { return s.dim() <= 2 || !hasNetwork(s) },
		},
		DescentPage: {
			name: "descent", title: "Descent", draw: (*drawing).descentPage, rows: 20, studies: descentStudies,
			terms: (*drawing).descentTerms, offered: func(s *State) bool { return s.descending() != nil },
		},
		ProximalPage: {
			name: "proximal", title: "Proximal", draw: (*drawing).proximalPage, rows: 22, studies: proximalStudies,
			terms:   func(d *drawing) styled.Glossary { return step.ProximalTerms(d.Frame.Lab.Problem.Penalty) },
			offered: func(s *State) bool { return s.Frame.Lab.Problem.Penalty.Kind != objective.NoPenalty },
		},
	}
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
	return Page(max(at, 0)), at >= 0
}

func (s *State) offers(p Page) bool {
	return pages[p].offered == nil || s.Frame != nil && pages[p].offered(s)
}

// Pages lists the views that the race has, in the order of their tabs.
func (s *State) Pages() (offered []Page) {
	for p := range Page(len(pages)) {
		if s.offers(p) {
			offered = append(offered, p)
		}
	}
	return offered
}

// shown is the view on screen: the chosen one, if the race has it.
func (s *State) shown() Page {
	if s.offers(s.Page) {
		return s.Page
	}
	return Overview
}
