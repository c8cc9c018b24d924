package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// labels counts the labels of the present function, to keep their names apart.
var labels int

func newLabel(purpose string) operand.LabelRef {
	labels++
	return operand.LabelRef(fmt.Sprint(purpose, labels))
}

func place(l operand.LabelRef) { asm.Label(string(l)) }

// here places a new label.
func here(purpose string) operand.LabelRef {
	l := newLabel(purpose)
	place(l)
	return l
}

// is compares two integers, and returns the condition for a branch that follows at once.
func is(x operand.Op, holds condition, y operand.Op) condition {
	cpu.compare(x, y)
	return holds
}

// unless runs body when the condition fails.
func unless(holds condition, body func()) {
	skip := newLabel("skip")
	cpu.jump(holds, skip)
	body()
	place(skip)
}

// either runs one of two bodies, by whether the condition holds.
func either(holds condition, then, otherwise func()) {
	end := newLabel("end")
	unless(holds, func() {
		otherwise()
		cpu.jump(always, end)
	})
	then()
	place(end)
}

// ifGiven runs body when the slice parameter is not empty.
func ifGiven(slice string, body func()) { unless(is(size(slice), ifEqual, immediate(0)), body) }

// shortcut runs body and returns from the kernel when the quantity is 1.
func shortcut(name quantity, body func()) {
	unless(is(size(name), ifUnequal, immediate(1)), func() {
		body()
		leave()
	})
}

// repeat runs body count times, which must be at least once.
func repeat(count operand.Op, body func()) { countDown(integer(count), body) }

// countDown is repeat with a counter that the caller provides.
func countDown(left operand.Op, body func()) {
	top := here("repeat")
	body()
	decrease(left, immediate(1))
	cpu.jump(ifUnequal, top)
}

// steps runs body and advances i by step for as long as a whole step fits below end.
func steps(i reg.Register, end operand.Op, step int, body func()) {
	last := difference(end, immediate(step))
	unless(is(i, ifGreater, last), func() {
		top := here("step")
		body()
		increase(i, immediate(step))
		cpu.jump(is(i, ifAtMost, last), top)
	})
}

// choose runs body with the largest of the rising options that is at most x, or with the first.
func choose(x operand.Op, options []int, body func(int)) {
	if len(options) == 1 {
		body(options[0])
		return
	}
	half := len(options) / 2
	either(is(x, ifAtLeast, immediate(options[half])),
		func() { choose(x, options[half:], body) },
		func() { choose(x, options[:half], body) })
}

// among runs body with the case that the parameter selects. A case has the name of a constant of
// the package.
func among[T any](name quantity, cases map[string]T, body func(T)) {
	byValue := map[int]T{}
	for constant, c := range cases {
		byValue[packageConstant(constant)] = c
	}
	choose(size(name), slices.Sorted(maps.Keys(byValue)), func(value int) { body(byValue[value]) })
}

// inGroups covers the items that left counts, at least one, with groups of the rising sizes from 1.
func inGroups(left operand.Op, sizes []int, body func(items int)) {
	top := here("group")
	choose(left, sizes, func(items int) {
		body(items)
		decrease(left, immediate(items))
	})
	cpu.jump(ifUnequal, top)
}

func leave() {
	cpu.leaveVectors()
	cpu.exit("")
}
