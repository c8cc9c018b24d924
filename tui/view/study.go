package view

import (
	"context"
	"slices"

	"sgdtui/tui/scene"
)

// Study is work on a frame that a view needs, and that is too slow to do while drawing.
type Study struct {
	Name string
	// Detail is all that it depends on besides the frame. It can be compared with ==.
	Detail any
	// Run may be called on any goroutine. What it returns puts the result in a state.
	Run func(ctx context.Context) func(*State)
}

// Forget drops the results of studies, which hold for one problem only.
func (s *State) Forget() { s.Boundary, s.Landscape, s.Theory, s.space = nil, nil, nil, nil }

// CanSlice reports whether the arrows move a slice through the data.
func (s *State) CanSlice() bool {
	return s.Page == ModelPage && s.Boundary != nil && s.Boundary.Movable
}

// Pages lists the views that the race has, in the order of their tabs.
func (s *State) Pages() []Page { return []Page{Overview, SideBySide, ModelPage, TheoryPage} }

// PageNamed finds a view by the name that lessons and flags give it.
func PageNamed(name string) (Page, bool) {
	at := slices.Index([]string{"overview", "lanes", "model", "theory"}, name)
	return Page(max(at, 0)), at >= 0
}

// Studies lists what the view on screen needs of the present frame.
func (s *State) Studies() []Study {
	frame, space, slice, weights := s.Frame, s.space, s.Slice, s.Lane().Runs[0].Weights
	switch s.Page {
	case ModelPage:
		return []Study{
			{"boundary", [3]any{frame.Lab, s.Selected, slice}, func(ctx context.Context) func(*State) {
				if space == nil || space.Lab != frame.Lab {
					space = scene.NewSpace(ctx, frame.Lab)
				}
				boundary, _ := space.Boundary(weights, slice, 96, 96)
				return func(s *State) { s.space, s.Boundary = space, boundary }
			}},
			{"landscape", frame.Lab, func(ctx context.Context) func(*State) {
				landscape := scene.NewLandscape(ctx, frame)
				return func(s *State) { s.Landscape = landscape }
			}},
		}
	case TheoryPage:
		return []Study{{"theory", frame.Lab, func(ctx context.Context) func(*State) {
			shown := &Theory{}
			constants, err := frame.Lab.Constants(ctx)
			if err == nil {
				shown.Constants = constants.Items()
				shown.Verdicts, err = frame.Verdicts(ctx)
			}
			if err != nil {
				shown.Trouble = err.Error()
			}
			return func(s *State) { s.Theory = shown }
		}}}
	}
	return nil
}
