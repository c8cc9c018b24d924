package script

import (
	"fmt"
	"math"

	"sgdtui/solvers/internal/update"
	"sgdtui/solvers/objective"
)

type kind uint8

// Kinds from kindArray on hold a reference.
const (
	kindUnset kind = iota // a variable before its first assignment, or an argument left out
	kindNone
	kindBool
	kindInt
	kindFloat
	kindState // s
	kindArray
	kindString
	kindList
	kindTuple
	kindDict
	kindRange
	kindBatch
	kindTable
	kindFunction
	kindBuiltin
	kindOption
	kindProblem // p
)

// value is any Starlark value. It is small enough to travel in registers.
type value struct {
	kind kind
	// num is a number or a truth value. For an array it is a factor on every entry, so that
	// multiplying a vector by a number costs nothing.
	num float64
	ref any // of a number: see [value.isFollowed]
}

// span is a range.
type span struct {
	start, step float64
	count       int
}

// batch is a list of rows. In a probe, drawn says that another draw would have given others.
type batch struct {
	rows    []int32
	weights []float64               // by row number; nil for none
	by      *objective.Distribution // if the file drew it by weights of its own
	drawn   bool
	kept    bool // it may outlast its step, so its room is not used again
}

func (b *batch) weighted() objective.Batch { return objective.Batch{Rows: b.rows, Weights: b.weights} }

// table is each row's gradient, and what is known of its history.
type table struct {
	*update.Memory
	born     uint64 // the attempt at a step that made it
	borrowed bool   // it belongs to another machine, so it is copied before it changes
	drawn    bool   // in a probe: it was refreshed with drawn rows
}

var (
	none  = value{kind: kindNone}
	state = value{kind: kindState}
)

func float(x float64) value { return value{kind: kindFloat, num: x} }
func integer(i int) value   { return value{kind: kindInt, num: float64(i)} }
func text(s string) value   { return value{kind: kindString, ref: s} }
func whole(a *array) value  { return value{kind: kindArray, num: 1, ref: a} }

func boolean(b bool) value {
	if b {
		return value{kind: kindBool, num: 1}
	}
	return value{kind: kindBool}
}

// maxInt bounds whole numbers, which are kept in floats.
const maxInt = 1 << 53

// exactInt is the whole number x.
func (m *Machine) exactInt(x float64) value {
	if !(math.Abs(x) < maxInt) {
		m.fail("%g is too large for a whole number: use a decimal point, as in 2.0", x)
	}
	return value{kind: kindInt, num: x + 0} // adding 0 turns −0 into 0
}

func (v value) isNumber() bool { return v.kind-kindInt <= 1 }
func (v value) given() bool    { return v.kind > kindNone }
func (v value) array() *array  { return v.ref.(*array) }
func (v value) list() *list    { return v.ref.(*list) }
func (v value) text() string   { return v.ref.(string) }

var kindNames = [...]struct{ starlark, plain string }{
	kindUnset:    {"NoneType", "nothing"},
	kindNone:     {"NoneType", "None"},
	kindBool:     {"bool", "a truth value"},
	kindInt:      {"int", "a number"},
	kindFloat:    {"float", "a number"},
	kindState:    {"state", "s"},
	kindArray:    {"vector", "a vector"},
	kindString:   {"string", "a string"},
	kindList:     {"list", "a list"},
	kindTuple:    {"tuple", "a tuple"},
	kindDict:     {"dict", "a dict"},
	kindRange:    {"range", "a range"},
	kindBatch:    {"batch", "a batch"},
	kindTable:    {"table", "a table"},
	kindFunction: {"function", "a function"},
	kindBuiltin:  {"builtin_function_or_method", "a function"},
	kindOption:   {"option", "an option"},
	kindProblem:  {"problem", "p"},
}

// String says what sort of thing the value is, for messages.
func (v value) String() string {
	if v.kind != kindArray {
		return kindNames[v.kind].plain
	}
	a := v.array()
	if a.rows > 0 {
		return fmt.Sprintf("a %d×%d matrix", a.rows, a.columns())
	}
	return fmt.Sprintf("a vector of %d", a.size)
}

func (m *Machine) truth(v value) bool {
	switch v.kind {
	case kindBool, kindInt, kindFloat:
		return m.observe(v) != 0
	case kindNone, kindUnset:
		return false
	case kindArray:
		m.fail("%s is neither true nor false: test any(x) or all(x), "+
			"choose by where(test, a, b), or compare it with None", v)
	case kindString, kindList, kindTuple, kindDict, kindRange, kindBatch:
		return m.length(v) > 0
	}
	return true
}

// number is v, which the message calls what.
func (m *Machine) number(v value, what string) float64 {
	if !v.isNumber() {
		m.fail("%s must be a number, not %s", what, v)
	}
	return m.observe(v)
}

func (m *Machine) count(v value, what string) int {
	m.number(v, what)
	if v.kind != kindInt {
		m.fail("%s must be a whole number, not the decimal %v: use int(), ceil() or //", what, v.num)
	}
	return int(v.num)
}

func (m *Machine) word(v value, what string) string {
	if v.kind != kindString {
		m.fail("%s must be a string, not %s", what, v)
	}
	return v.text()
}
