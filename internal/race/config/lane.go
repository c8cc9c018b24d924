package config

import (
	"slices"
	"sort"
	"strings"

	"sgdtui/internal/theory"
	"sgdtui/solvers"
)

// Lane is one method with its settings and the edits made to them.
type Lane struct {
	Number int              `toml:"number"`
	Method solvers.Settings `toml:"method"`
	// Reached is how many iterations the lane had done when the race was saved.
	Reached *int64 `toml:"reached,omitempty"`
	// Failed says that the method's own error ended the lane there, so a replay tries one iteration more.
	Failed bool `toml:"failed,omitempty"`
	// WeightsOf picks this lane's start from a weights file that holds several; 0 means Number.
	WeightsOf int `toml:"weights-of,omitempty"`
	// Theorem is the built-in method that the lane's file is meant to be, and whose bound it gets.
	Theorem string `toml:"theorem,omitempty"`
	Edits   []Edit `toml:"edit,omitempty"`

	// AutoStep says that the step of Method was found, not given.
	AutoStep bool `toml:"-"`
}

// Edit changes a lane once it has done Iteration iterations.
type Edit struct {
	Iteration int64 `toml:"iteration"`
	// Change is options, as in "step=0.5,batch=20", or a new method, as in "method=saga:step=1".
	Change string `toml:"change"`
}

const methodPrefix = "method="

// ApplyChange makes the change of an [Edit].
func ApplyChange(settings solvers.Settings, change string) (solvers.Settings, error) {
	if method, ok := strings.CutPrefix(change, methodPrefix); ok {
		return solvers.Parse(method)
	}
	return settings.Apply(change)
}

// ChangeBetween is the change that turns one of the settings into the other; empty if none does.
func ChangeBetween(before, after solvers.Settings) string {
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
		settings, _ := ApplyChange(last.Settings, edit.Change)
		if settings.Restarts(last.Settings) {
			last.Begun = last.From
		}
		if settings.Reschedules(last.Settings) {
			last.Scheduled = last.From
		}
		last.Settings = settings
		changes = append(changes, edit.Change)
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

// StartLane is the lane whose weights in a weights file this one starts from.
func (l Lane) StartLane() int {
	if l.WeightsOf != 0 {
		return l.WeightsOf
	}
	return l.Number
}

// AsMeant puts the method of the lane's theorem in the place of its file, with the file's values
// for the options that the theorem leaves open.
func (l Lane) AsMeant(stretches []Stretch) []Stretch {
	meant, err := solvers.Parse(l.Theorem)
	if err != nil {
		return stretches
	}
	stretches = slices.Clone(stretches)
	for i, stretch := range stretches {
		if !stretch.Settings.Method().IsFile() {
			continue
		}
		settings := meant
		for _, option := range stretch.Settings.Method().Options {
			carried, err := settings.With(option.Name, stretch.Settings.Text(option.Name))
			if err == nil && !meant.IsSet(option.Name) {
				settings = carried
			}
		}
		stretches[i].Settings = settings
	}
	return stretches
}
