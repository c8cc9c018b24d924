package race

import (
	"sort"
	"strings"

	"sgdtui/internal/theory"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

const methodPrefix = "method="

func applyChange(settings solvers.Settings, change string) (solvers.Settings, error) {
	if method, ok := strings.CutPrefix(change, methodPrefix); ok {
		return solvers.Parse(method)
	}
	return settings.Apply(change)
}

// changeBetween is the change that turns one of the settings into the other; empty if none does.
func changeBetween(before, after solvers.Settings) string {
	if before.Method() != after.Method() {
		return methodPrefix + after.String()
	}
	return after.Changes(before)
}

// Stretch is a run of iterations with the same settings.
type Stretch = theory.Stretch

// Stretches cuts a valid lane at its edits. The first stretch starts at 0.
func (l Lane) Stretches() []Stretch {
	stretches := []Stretch{{Settings: l.Method}}
	var changes []string
	for i, edit := range l.Edits {
		if next := stretches[len(stretches)-1]; edit.Iteration > next.From {
			next.From = edit.Iteration
			stretches = append(stretches, next)
		}
		last := &stretches[len(stretches)-1]
		settings, _ := applyChange(last.Settings, edit.Change)
		if engine.Restarts(last.Settings, settings) {
			last.Begun = last.From
		}
		if engine.Reschedules(last.Settings, settings) {
			last.Scheduled = last.From
		}
		last.Settings, changes = settings, append(changes, edit.Change)
		if i+1 == len(l.Edits) || l.Edits[i+1].Iteration > edit.Iteration {
			last.Change, changes = strings.Join(changes, "; "), changes[:0]
		}
	}
	return stretches
}

// StretchAt is the stretch that holds the given iteration.
func StretchAt(stretches []Stretch, iteration int64) Stretch {
	after := sort.Search(len(stretches), func(i int) bool { return stretches[i].From > iteration })
	return stretches[max(after-1, 0)]
}

// Iteration is how far the lane got; 0 if that is not known.
func (l Lane) Iteration() int64 {
	if l.Reached == nil {
		return 0
	}
	return *l.Reached
}

// Present is the lane's settings where it stands.
func (l Lane) Present() solvers.Settings { return StretchAt(l.Stretches(), l.Iteration()).Settings }

// editsUpTo is the edits made at or before an iteration. Appending to it copies.
func (l Lane) editsUpTo(iteration int64) []Edit {
	count := 0
	for count < len(l.Edits) && l.Edits[count].Iteration <= iteration {
		count++
	}
	return l.Edits[:count:count]
}

func (l Lane) weightsOf() int {
	if l.WeightsOf != 0 {
		return l.WeightsOf
	}
	return l.Number
}
