package script

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/engine"
)

// tracer is a trace that is being filled in. Its At is chosen by sawGradient.
type tracer struct {
	*engine.Trace
	atDrawn bool
	settled bool // the step has said its last word on g
}

func brief(x float64, digits int) string {
	if x == math.Trunc(x) && math.Abs(x) < 1e9 {
		return strconv.Itoa(int(x))
	}
	return strconv.FormatFloat(x, 'g', digits, 64)
}

// Trace runs the next iteration on a copy, and fills in t, which has a line for each of the file's. The host
// must be a scratch one.
func (m *Machine) Trace(host Host, t *engine.Trace) {
	c := m.fork(true)
	c.trace = &tracer{Trace: t}
	t.W = slices.Clone(m.state[slotW].array().data)
	t.At = slices.Clone(t.W)
	t.Fault = c.Step(host)
	if t.Fault != nil {
		return
	}
	t.Next = slices.Clone(c.state[slotW].array().data)
	if g := c.state[slotG]; g.given() {
		t.G = slices.Clone(g.array().data)
	}
}

func (t *tracer) enter(line int32) { t.Lines[line-1].Runs++ }

func (t *tracer) call(f *code) {
	for line := f.line; line <= min(f.lastLine, int32(len(t.Lines))); line++ {
		t.Lines[line-1].Body = true
	}
}

// sawGradient notes a point at which a gradient was taken. The one that counts is the first taken
// over a part of the rows, or else the last over all of them, before g is settled.
func (t *tracer) sawGradient(w []float64, drawn bool) {
	if t != nil && !t.settled && !t.atDrawn {
		t.At, t.atDrawn = slices.Clone(w), drawn
	}
}

func (m *Machine) note(line int32, name string, v value) {
	if name == "_" {
		return
	}
	shown, values := m.show(v), &m.trace.Lines[line-1].Values
	shown.Name = name
	if i := slices.IndexFunc(*values, func(s engine.TraceValue) bool { return s.Name == name }); i >= 0 {
		(*values)[i] = shown
	} else {
		*values = append(*values, shown)
	}
}

func (m *Machine) show(v value) engine.TraceValue {
	switch v.kind {
	case kindInt, kindFloat:
		return engine.TraceValue{Number: v.num, Text: brief(v.num, 6)}
	case kindBool:
		return engine.TraceValue{Number: v.num, Text: [...]string{"False", "True"}[int(v.num)]}
	case kindString:
		return engine.TraceValue{Text: printable(v.text())}
	case kindArray:
		entries := m.entries(v.array())
		s := showFirst(entries, v.num)
		s.Number = math.Abs(v.num) * kernel.Norm(entries)
		s.Text = fmt.Sprintf("(%s), norm %s", s.Text, brief(s.Number, 3))
		return s
	case kindBatch:
		s := showFirst(v.ref.(*batch).rows, 1)
		s.Text = "rows " + s.Text
		return s
	}
	return engine.TraceValue{Text: m.counted(v)}
}

// showFirst shows the first few entries, each times the factor.
func showFirst[T int32 | float64](entries []T, factor float64) engine.TraceValue {
	const shown = 4
	s := engine.TraceValue{Size: len(entries)}
	var words []string
	for i, x := range entries[:min(len(entries), shown)] {
		s.First = append(s.First, factor*float64(x))
		words = append(words, brief(s.First[i], 3))
	}
	if len(entries) > shown {
		words = append(words, "…")
	}
	s.Text = strings.Join(words, ", ")
	return s
}
