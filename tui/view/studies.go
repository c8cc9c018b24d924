package view

import (
	"context"
	"reflect"
)

// Study is work on a frame that a view needs, and that is too slow to do while drawing.
type Study struct {
	Kind reflect.Type // of its result
	// Detail is all that it depends on besides the frame. It can be compared with ==.
	Detail any
	// Run may be called on any goroutine. What it returns puts the result in a state.
	Run func(ctx context.Context) func(*State)
}

// newStudy makes a study whose result [State.studied] gives. work must not read the state.
func newStudy[T any](detail any, work func(ctx context.Context) *T) Study {
	return Study{reflect.TypeFor[T](), detail, func(ctx context.Context) func(*State) {
		result := work(ctx)
		return func(s *State) {
			if s.results == nil {
				s.results = map[reflect.Type]any{}
			}
			s.results[reflect.TypeFor[T]()] = result
		}
	}}
}

// studied is a study's latest result, which may be of an earlier frame; nil if there is none yet.
func (s *State) studied[T any]() *T {
	result, _ := s.results[reflect.TypeFor[T]()].(*T)
	return result
}

// Studies lists what the view on screen needs of the present frame.
func (s *State) Studies() []Study {
	if studies := pages[s.shown()].studies; studies != nil && s.Frame != nil {
		return studies(s)
	}
	return nil
}

// Forget drops the results of studies, which hold for one problem only.
func (s *State) Forget() { s.results, s.Steady = nil, false }
