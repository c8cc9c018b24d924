package charts

import (
	"strings"

	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race/naming"
)

// shortChange cuts an edit down to what tells it from others.
func shortChange(change string) string {
	if method, ok := strings.CutPrefix(change, "method="); ok {
		name, _, _ := strings.Cut(method, ":")
		if file, _, versioned := strings.Cut(name, "@"); versioned {
			return "read " + file
		}
		return "→ " + name
	}
	var parts []string
	for pair := range strings.SplitSeq(change, ",") {
		name, value, _ := strings.Cut(pair, "=")
		if name == "schedule" { // its step and its period only follow from it
			return value
		}
		parts = append(parts, naming.Setting(name, value))
	}
	return canvas.Fit(strings.Join(parts, " "), 24)
}
