package config

import (
	"slices"

	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// The functions here answer "what if?" with a new Spec, for race.Race.Become to realise.
// One that names a lane that is not there changes nothing.

// Lane finds a lane by its number.
func (s Spec) Lane(number int) (Lane, bool) {
	at := slices.IndexFunc(s.Lanes, func(l Lane) bool { return l.Number == number })
	if at < 0 {
		return Lane{}, false
	}
	return s.Lanes[at], true
}

// WithLanes makes a change to a copy of each lane.
func (s Spec) WithLanes(change func(*Lane)) Spec {
	s.Lanes = slices.Clone(s.Lanes)
	for i := range s.Lanes {
		change(&s.Lanes[i])
	}
	return s
}

// Edited gives a lane new settings from where it stands. Edits still to come are dropped.
func (s Spec) Edited(number int, settings solvers.Settings) Spec {
	return s.WithLanes(func(l *Lane) {
		if l.Number != number {
			return
		}
		if change := ChangeBetween(l.Present(), settings); change != "" {
			l.Edits = append(l.editsUpTo(l.Iteration()), Edit{l.Iteration(), change})
		}
	})
}

// Rewound takes a lane back to an earlier iteration, and drops the edits made after it.
func (s Spec) Rewound(number int, iteration int64) Spec {
	return s.WithLanes(func(l *Lane) {
		if l.Number == number && iteration < l.Iteration() {
			l.Reached, l.Edits, l.Failed = new(iteration), l.editsUpTo(iteration), false
		}
	})
}

// Restarted folds every lane's present settings into a fresh race.
func (s Spec) Restarted() Spec {
	return s.WithLanes(func(l *Lane) { l.Method, l.Edits, l.Reached, l.Failed = l.Present(), nil, nil, false })
}

// Retuned restarts the race with every value that can be automatic left to be found again,
// as a new problem calls for.
func (s Spec) Retuned() Spec {
	s.Step = ""
	return s.Restarted().WithLanes(func(l *Lane) {
		for _, option := range l.Method.Method().Options {
			if option.Default == engine.Auto {
				l.Method = l.Method.Without(option.Name)
			}
		}
	})
}

// Added appends a lane at iteration 0.
func (s Spec) Added(settings solvers.Settings) Spec {
	lane := Lane{Method: settings}
	if s.WeightsIn != "" && len(s.Lanes) > 0 {
		lane.WeightsOf = s.Lanes[0].StartLane()
	}
	s.Lanes = append(slices.Clip(s.Lanes), lane)
	return s.numbered()
}

// Forked appends a copy of a lane, with its past, state and random stream.
func (s Spec) Forked(number int) Spec {
	lane, ok := s.Lane(number)
	if !ok {
		return s
	}
	if s.WeightsIn != "" {
		lane.WeightsOf = lane.StartLane()
	}
	lane.Number = 0
	s.Lanes = append(slices.Clip(s.Lanes), lane)
	return s.numbered()
}

// Removed drops a lane. Its number is not used again.
func (s Spec) Removed(number int) Spec {
	s.Lanes = slices.DeleteFunc(slices.Clone(s.Lanes), func(l Lane) bool { return l.Number == number })
	return s
}

// Unbounded drops the budgets and how far each lane got.
func (s Spec) Unbounded() Spec {
	s.Iters, s.Epochs, s.GapEpochs = nil, 0, 0
	return s.WithLanes(func(l *Lane) { l.Reached, l.Failed = nil, false })
}
