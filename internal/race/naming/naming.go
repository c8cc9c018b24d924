// Package naming gives lanes the names by which screens, figures and tables tell them apart.
package naming

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"sgdtui/internal/format"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// Identity is what may tell a lane from others.
type Identity struct {
	Number        int
	Label, Method string
	// Traits are as they would show in a name, the most telling first. Lanes of one method have the
	// same traits in the same order.
	Traits []string
}

// IdentityOf puts the options that people choose before those that may have followed from them.
// The open options are left to a search, so their values here mean nothing.
func IdentityOf(number int, settings solvers.Settings, open ...string) Identity {
	method := settings.Method()
	id := Identity{Number: number, Label: Plain(settings.Label()), Method: Plain(method.Name)}
	var automatic []string
	for _, o := range method.Options {
		trait := Setting(o.Name, settings.Text(o.Name))
		if slices.Contains(open, o.Name) || o.Name == "tau" && settings.Schedule().Kind == engine.Fixed {
			trait = ""
		}
		switch {
		case o.Name == "label":
		case o.Default == engine.Auto:
			automatic = append(automatic, trait)
		default:
			id.Traits = append(id.Traits, trait)
		}
	}
	id.Traits = append(id.Traits, automatic...)
	return id
}

// Plain joins accents to their letters, as a terminal's cell holds one character.
func Plain(text string) string { return norm.NFC.String(format.PlainText(text)) }

// Setting writes an option as briefly as the lecture would.
func Setting(name, value string) string {
	if x, err := strconv.ParseFloat(value, 64); err == nil && x != float64(int64(x)) {
		value = format.Number(x)
	}
	switch {
	case name == "step":
		return "α=" + value
	case name == "batch":
		return "b=" + value
	case name == "sampling" && value == "race": // the race's own needs no word
		return ""
	case name == "schedule", name == "sampling":
		return value
	}
	return name + "=" + value
}

// Names gives each lane its label or else its method, with as little as tells it from the other
// lanes of that method.
func Names(lanes []Identity) []string {
	names, twins := make([]string, len(lanes)), map[string][]int{}
	for i, lane := range lanes {
		names[i] = cmp.Or(lane.Label, lane.Method)
		if lane.Label == "" {
			twins[lane.Method] = append(twins[lane.Method], i)
		}
	}
	for _, group := range twins {
		for trait := range lanes[group[0]].Traits {
			longer := func(i int) string {
				if trait >= len(lanes[i].Traits) {
					return names[i]
				}
				return strings.TrimSpace(names[i] + " " + lanes[i].Traits[trait])
			}
			if distinct(group, longer) > distinct(group, func(i int) string { return names[i] }) {
				for _, i := range group {
					names[i] = longer(i)
				}
			}
		}
	}
	for i := len(names) - 1; i > 0; i-- {
		if slices.Contains(names[:i], names[i]) {
			names[i] += fmt.Sprint(" #", lanes[i].Number)
		}
	}
	return names
}

func distinct(group []int, text func(int) string) int {
	seen := map[string]bool{}
	for _, i := range group {
		seen[text(i)] = true
	}
	return len(seen)
}
