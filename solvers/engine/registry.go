package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
)

var registry struct {
	sync.RWMutex
	listed     []*Method
	remembered map[string]*Method // by ID
}

// Register adds a method to those that [Parse] and [Methods] know. It panics, as a mistake in the
// program, if the method has no Start, or its name is taken or cannot be typed.
func Register(m *Method) {
	if _, err := Lookup(m.Name); err == nil || m.Name == "" || strings.ContainsAny(m.Name, ":,@ ") || m.Start == nil {
		panic(fmt.Sprintf("solvers: cannot register %q: a method needs a Start, and a name of its own with no space, colon, comma or @", m.Name))
	}
	m.complete(m.Name)
	registry.Lock()
	defer registry.Unlock()
	registry.listed = append(registry.listed, m)
	slices.SortStableFunc(registry.listed, func(a, b *Method) int {
		return cmp.Or(cmp.Compare(slices.Index(Families(), a.Family), slices.Index(Families(), b.Family)), cmp.Compare(a.Rank, b.Rank))
	})
}

// Remember makes a user's file known to [Parse] as NAME@version, without listing it. If that is
// known already, it returns the earlier method, so that equal files are one method.
func Remember(m *Method, version string) *Method {
	m.complete(m.Name + "@" + version)
	registry.Lock()
	defer registry.Unlock()
	if registry.remembered == nil {
		registry.remembered = map[string]*Method{}
	}
	registry.remembered[m.ID] = cmp.Or(registry.remembered[m.ID], m)
	return registry.remembered[m.ID]
}

// complete gives a method what they all have.
func (m *Method) complete(id string) {
	m.ID, m.Options = id, slices.Clip(m.Options)
	if !slices.Contains(Families(), m.Family) {
		m.Family = Custom
	}
	if m.Has("batch") && !m.Has("sampling") {
		m.Options = append(m.Options, SamplingOption(shared))
	}
	m.Options = append(m.Options, labelOption)
}

// Methods lists every registered method, family by family. Callers must not change them.
func Methods() []*Method {
	registry.RLock()
	defer registry.RUnlock()
	return slices.Clone(registry.listed)
}

// Lookup finds a method by its name, or a remembered one by its ID.
func Lookup(name string) (*Method, error) {
	registry.RLock()
	found := registry.remembered[name]
	if at := slices.IndexFunc(registry.listed, func(m *Method) bool { return strings.EqualFold(m.Name, name) }); at >= 0 {
		found = registry.listed[at]
	}
	registry.RUnlock()
	if found == nil {
		return nil, fmt.Errorf("unknown method %q: choose %s", name, methodNames(func(*Method) bool { return true }))
	}
	return found, nil
}

func methodNames(keep func(*Method) bool) string {
	var names []string
	for _, m := range Methods() {
		if keep(m) {
			names = append(names, m.Name)
		}
	}
	return orList(names)
}
