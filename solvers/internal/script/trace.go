package script

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"sgdtui/internal/kernel"
)

// Trace is a record of one iteration.
type Trace struct {
	Lines   []Line    // one for each line of the file, up to its last statement
	W, Next []float64 // s.w before and after
	G       []float64 // s.g, or nil
	At      []float64 // where the gradient that g estimates is taken: see [Trace.sawGradient]
	atDrawn bool
	settled bool // the step has said its last word on g
}

// Line is what a line did.
type Line struct {
	Runs   int
	Values []Shown // from its last run
	Body   bool    // it belongs to a function that was called
}

// Shown is a value in brief.
type Shown struct {
	Name   string    // what it was assigned to; empty for a condition or a returned value
	Number float64   // a number's value, or a vector's norm
	Size   int       // a vector's or a batch's length; 0 for anything else
	First  []float64 // its first entries or rows
	Text   string    // anything but a number or a vector, in words
}

const shownEntries = 4

// String is the value without its name.
func (s Shown) String() string {
	if s.Size == 0 && s.Text != "" {
		return s.Text
	}
	if s.Size == 0 {
		return brief(s.Number, 6)
	}
	var first []string
	for _, x := range s.First {
		first = append(first, brief(x, 3))
	}
	if s.Size > len(s.First) {
		first = append(first, "…")
	}
	if s.Text != "" {
		return s.Text + " " + strings.Join(first, ", ")
	}
	return fmt.Sprintf("(%s), norm %s", strings.Join(first, ", "), brief(s.Number, 3))
}

func brief(x float64, digits int) string {
	if x == math.Trunc(x) && math.Abs(x) < 1e9 {
		return strconv.Itoa(int(x))
	}
	return strconv.FormatFloat(x, 'g', digits, 64)
}

// Trace runs the next iteration on a copy. The host must be a scratch one. After a fault it
// returns the lines up to there, with the error.
func (m *Machine) Trace(host Host) (*Trace, error) {
	c := m.fork(true)
	t := &Trace{Lines: make([]Line, m.program.lines), W: slices.Clone(m.state[slotW].array().data)}
	c.trace, t.At = t, slices.Clone(t.W)
	if err := c.Step(host); err != nil {
		return t, err
	}
	t.Next = slices.Clone(c.state[slotW].array().data)
	if g := c.state[slotG]; g.given() {
		t.G = slices.Clone(g.array().data)
	}
	return t, nil
}

func (t *Trace) enter(line int32) { t.Lines[line-1].Runs++ }

func (t *Trace) call(f *code) {
	for line := f.line; line <= f.lastLine; line++ {
		t.Lines[line-1].Body = true
	}
}

// sawGradient notes a point at which a gradient was taken. The one that counts is the first taken
// over a part of the rows, or else the last over all of them, before g is settled.
func (t *Trace) sawGradient(w []float64, drawn bool) {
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
	if i := slices.IndexFunc(*values, func(s Shown) bool { return s.Name == name }); i >= 0 {
		(*values)[i] = shown
	} else {
		*values = append(*values, shown)
	}
}

func (m *Machine) show(v value) Shown {
	switch v.kind {
	case kindInt, kindFloat:
		return Shown{Number: v.num}
	case kindBool:
		return Shown{Number: v.num, Text: [...]string{"False", "True"}[int(v.num)]}
	case kindString:
		return Shown{Text: printable(v.text())}
	case kindArray:
		entries := m.entries(v.array())
		s := Shown{Number: math.Abs(v.num) * kernel.Norm(entries), Size: len(entries)}
		for _, x := range entries[:min(len(entries), shownEntries)] {
			s.First = append(s.First, v.num*x)
		}
		return s
	case kindBatch:
		rows := v.ref.(*batch).rows
		s := Shown{Size: len(rows), Text: "rows"}
		for _, row := range rows[:min(len(rows), shownEntries)] {
			s.First = append(s.First, float64(row))
		}
		return s
	}
	return Shown{Text: m.counted(v)}
}
