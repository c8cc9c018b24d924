package solvers

import (
	"context"
	"errors"
	"slices"
	"strings"

	"sgdtui/solvers/internal/script"
)

// ErrNoListing is the error of [TraceNext] for a method that has no Source.
var ErrNoListing = errors.New("the method is not written as a method file")

// TraceNext rehearses the run's next iteration line by line, and the estimates of so many other
// batches. It does not change the run. A method in Go is shown through its plain twin.
func TraceNext(ctx context.Context, s *Solver, cloud int) (*Trace, error) {
	it := &s.it
	it.ctx = ctx
	trace := &Trace{K: it.K(), W: s.Weights(nil), Fault: s.Fault()}
	for line := range strings.Lines(it.settings.method.Source) {
		trace.Lines = append(trace.Lines, TraceLine{Text: script.PrintableLine(line)})
	}
	switch r := asFile(s.rule, it).(type) {
	case fileRule:
		if trace.Fault == nil {
			r.trace(trace, it, cloud)
		}
	case faulty:
		trace.Fault = r.fault
	default:
		return nil, ErrNoListing
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return trace, nil
}

func (r fileRule) trace(t *Trace, it *Iteration, cloud int) {
	r.machine.Trace(host{it.Rehearsal(0)}, t)
	others := it.OtherDraws()
	for t.G != nil && len(t.Cloud) < cloud {
		other, err := r.probe(others)
		if err != nil || other.G == nil {
			break
		}
		t.Cloud = append(t.Cloud, slices.Clone(other.G))
	}
}

// asFile is the rule itself if a file is behind it, or else its twin in the same state, or nil.
func asFile(rule Rule, it *Iteration) Rule {
	switch rule.(type) {
	case fileRule, faulty:
		return rule
	}
	method := it.settings.method
	if method.Source == "" {
		return nil
	}
	program, err := script.Load(method.Name+".star", method.Source)
	if err != nil {
		return faulty{err}
	}
	twin := startFile(program, it)
	if file, ok := twin.(fileRule); ok && it.K() > 1 {
		var state map[string]any
		if r, ok := rule.(twinned); ok {
			state = r.twinState(it)
		}
		file.machine.Adopt(state)
	}
	return twin
}
