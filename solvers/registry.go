package solvers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"sgdtui/internal/format"
	"sgdtui/solvers/engine"
)

var registry = struct {
	sync.RWMutex
	listed     []listing
	remembered map[string]*Method // by ID
}{remembered: map[string]*Method{}}

type listing struct {
	name   string
	method func() *Method
}

// Register adds a method to those that [Parse] and [Methods] know. It panics, as a mistake in the
// program, if the method has no Start, or its name is taken or cannot be typed.
func Register(m *Method) {
	if m.Start == nil {
		panic(fmt.Sprintf("solvers: cannot register %q: a method needs a Start", m.Name))
	}
	registerLazily(m.Name, func() *Method { return m })()
}

// registerLazily is [Register] for a method that takes time to build. That waits until it is wanted,
// or the result is called.
func registerLazily(name string, build func() *Method) func() *Method {
	registry.Lock()
	defer registry.Unlock()
	if listedAs(name) != nil || name == "" || strings.ContainsAny(name, ":,@ ") {
		panic(fmt.Sprintf("solvers: cannot register %q: "+
			"a method needs a name of its own with no space, colon, comma or @", name))
	}
	method := sync.OnceValue(func() *Method {
		m := build()
		m.complete(name)
		return m
	})
	registry.listed = append(registry.listed, listing{name, method})
	return method
}

// listedAs is nil if no method has the name. The registry must be locked.
func listedAs(name string) func() *Method {
	for _, l := range registry.listed {
		if strings.EqualFold(l.name, name) {
			return l.method
		}
	}
	return nil
}

// Remember makes a user's file known to [Parse] as NAME@version, without listing it. If that is
// known already, it returns the earlier method, so that equal files are one method.
func Remember(m *Method, version string) *Method {
	m.complete(m.Name + "@" + version)
	registry.Lock()
	defer registry.Unlock()
	registry.remembered[m.ID] = cmp.Or(registry.remembered[m.ID], m)
	return registry.remembered[m.ID]
}

var labelOption = Option{Name: "label", Summary: "the lane's name on screen, in figures and in the CSV", AnyText: true}

// complete gives a method what they all have.
func (m *Method) complete(id string) {
	m.ID, m.Options = id, slices.Clip(m.Options)
	if !slices.Contains(engine.Families(), m.Family) {
		m.Family = engine.Custom
	}
	if m.Has("batch") && !m.Has("sampling") {
		m.Options = append(m.Options, SamplingOption(followsSetup))
	}
	m.Options = append(m.Options, labelOption)
}

// Methods lists every registered method, family by family. Callers must not change them.
func Methods() (methods []*Method) {
	registry.RLock()
	listed := registry.listed
	registry.RUnlock()
	for _, l := range listed {
		methods = append(methods, l.method())
	}
	family := func(m *Method) int { return slices.Index(engine.Families(), m.Family) }
	slices.SortStableFunc(methods, func(a, b *Method) int {
		return cmp.Or(cmp.Compare(family(a), family(b)), cmp.Compare(a.Rank, b.Rank))
	})
	return methods
}

// Lookup finds a method by its name, or a remembered one by its ID.
func Lookup(name string) (*Method, error) {
	registry.RLock()
	listed, remembered := listedAs(name), registry.remembered[name]
	registry.RUnlock()
	switch {
	case listed != nil:
		return listed(), nil
	case remembered != nil:
		return remembered, nil
	}
	return nil, fmt.Errorf("unknown method %q: choose %s", name, methodNames(func(*Method) bool { return true }))
}

func methodNames(keep func(*Method) bool) string {
	var names []string
	for _, m := range Methods() {
		if keep(m) {
			names = append(names, m.Name)
		}
	}
	return format.List(names, "or")
}
