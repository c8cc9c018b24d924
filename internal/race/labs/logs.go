package labs

import (
	"slices"
	"sync"
	"sync/atomic"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/metrics"
	"sgdtui/solvers"
)

// logBook gives each name its column. It only grows, so a recorded row keeps its meaning.
type logBook struct {
	adding sync.Mutex
	names  atomic.Pointer[metrics.Logs]
}

// Logs are the names that the methods raced on this problem have logged, as far as there is room.
func (lab *Lab) Logs() metrics.Logs {
	if lab == nil || lab.logs.names.Load() == nil {
		return nil
	}
	return *lab.logs.names.Load()
}

// AdmitLogs makes columns for what a lane's methods log.
func (lab *Lab) AdmitLogs(stretches []config.Stretch) {
	lab.logs.adding.Lock()
	defer lab.logs.adding.Unlock()
	logs := slices.Clip(lab.Logs())
	for _, stretch := range stretches {
		headings, _ := metrics.OwnLogs(stretch.Settings.Method())
		for _, heading := range headings {
			if len(logs) < metrics.MostLogs && !slices.Contains(logs, heading) {
				logs = append(logs, heading)
			}
		}
	}
	lab.logs.names.Store(&logs)
}

// readLogs fills in what the solver's method logs. Until it has logged a step of its own, it has none.
func (lab *Lab) readLogs(row *metrics.Row, s *solvers.Solver) {
	latest := func(name string) float64 {
		if x, ok := s.Logged(name); ok {
			return x
		}
		return number.Absent()
	}
	method := s.Settings().Method()
	if method.LogsStep() {
		row[metrics.StepSize] = latest(solvers.StepTaken)
	}
	headings, names := metrics.OwnLogs(method)
	for i, heading := range headings {
		if c, ok := lab.Logs().Column(heading); ok {
			row[c] = latest(names[i])
		}
	}
}

// UnrecordedLogs lists what the method logs, and the race has no room for.
func (lab *Lab) UnrecordedLogs(method *solvers.Method) []string {
	headings, _ := metrics.OwnLogs(method)
	return slices.DeleteFunc(headings, func(heading string) bool { return slices.Contains(lab.Logs(), heading) })
}
