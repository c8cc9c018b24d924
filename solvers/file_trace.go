package solvers

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"sgdtui/solvers/internal/script"
)

// Trace shows a run's next iteration. Its slices are the caller's own.
type Trace struct {
	K     int64       // the iteration's number within its method
	Lines []TraceLine // one for each line of the method's Source

	W, Next []float64 // the iterate before and after; Next is nil after a Fault
	// G is the estimate that will be drawn, or nil if the method has none. It estimates the gradient
	// At the given point, which is W unless the method looks elsewhere.
	G, At []float64
	Cloud [][]float64 // the estimates that other batches would give, drawn with replacement
	// V is the last point that the iteration gives the proximal operator, with ProxStep; nil if none.
	V        []float64
	ProxStep float64

	Fault error // what will stop the iteration, after the lines that show as run
}

// TraceLine is a line of a method file, and what it does in one iteration.
type TraceLine struct {
	Text   string
	Runs   int          // how often it runs
	Values []TraceValue // from its last run
	Body   bool         // it is part of a function that the iteration calls, so the listing needs it
}

// TraceValue is a value that a line assigns, tests or returns.
type TraceValue struct {
	Name   string    // empty for a test or a returned value
	Text   string    // the value in brief, for people to read
	Number float64   // a number, 0 or 1 for a truth value, or a vector's norm
	Size   int       // a vector's or a batch's length; 0 for anything else
	First  []float64 // its first entries or rows
}

// ErrNoListing is the error of [TraceNext] for a method that has no Source.
var ErrNoListing = errors.New("the method is not written as a method file")

// TraceNext rehearses the run's next iteration line by line, and the estimates of so many other
// batches. It does not change the run. A method in Go is shown through its plain twin.
func TraceNext(ctx context.Context, s *Solver, cloud int) (trace *Trace, err error) {
	s.Inspect(ctx, func(rule Rule, it *Iteration) {
		text := it.Settings().Method().Source
		trace = &Trace{K: it.K(), W: s.Weights(nil), Fault: s.Fault()}
		for line := range strings.Lines(text) {
			trace.Lines = append(trace.Lines, TraceLine{Text: script.PrintableLine(line)})
		}
		switch r := asFile(rule, it).(type) {
		case fileRule:
			if trace.Fault == nil {
				r.trace(trace, it, cloud)
			}
		case faulty:
			trace.Fault = r.fault
		default:
			err = ErrNoListing
		}
	})
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	return trace, nil
}

// tracingHost notes what goes into the proximal operator.
type tracingHost struct {
	host
	trace *Trace
}

func (h tracingHost) Prox(w []float64, alpha float64) {
	h.trace.V, h.trace.ProxStep = slices.Clone(w), alpha
	h.host.Prox(w, alpha)
}

func (r fileRule) trace(t *Trace, it *Iteration, cloud int) {
	seen, fault := r.machine.Trace(tracingHost{host{it.Rehearsal(0)}, t})
	t.W, t.Next, t.G, t.At, t.Fault = seen.W, seen.Next, seen.G, seen.At, fault
	for i, line := range seen.Lines[:min(len(seen.Lines), len(t.Lines))] {
		t.Lines[i].Runs, t.Lines[i].Body = line.Runs, line.Body
		for _, v := range line.Values {
			t.Lines[i].Values = append(t.Lines[i].Values, TraceValue{v.Name, v.String(), v.Number, v.Size, v.First})
		}
	}
	others := it.OtherDraws()
	for t.G != nil && len(t.Cloud) < cloud {
		other, err := r.probe(others)
		if err != nil || other.G == nil {
			break
		}
		t.Cloud = append(t.Cloud, slices.Clone(other.G))
	}
}

var programs sync.Map // a method → its Source as a *script.Program

func programOf(method *Method) (*script.Program, error) {
	if known, ok := programs.Load(method); ok {
		return known.(*script.Program), nil
	}
	p, err := script.Load(method.Name+".star", method.Source)
	if err == nil {
		programs.Store(method, p)
	}
	return p, err
}

// IgnoresStep reports whether the method is a file that takes a step, and never reads it.
func IgnoresStep(method *Method) bool {
	if !method.IsFile() || !method.Has("step") {
		return false
	}
	p, err := programOf(method)
	return err == nil && !p.ReadsAlpha
}

// asFile is the rule itself if a file is behind it, or else its twin in the same state, or nil.
func asFile(rule Rule, it *Iteration) Rule {
	method := it.Settings().Method()
	switch rule.(type) {
	case fileRule, faulty:
		return rule
	}
	if method.Source == "" {
		return nil
	}
	program, err := programOf(method)
	if err != nil {
		return faulty{err}
	}
	twin := startFile(program, it)
	if file, ok := twin.(fileRule); ok && it.K() > 1 {
		state := map[string]any{}
		if r, ok := rule.(twinned); ok {
			maps.Copy(state, r.twinState(it))
		}
		for name, v := range state {
			if past, ok := v.(*GradientTable); ok {
				state[name] = table{past}
			}
		}
		file.machine.Adopt(state)
	}
	return twin
}
