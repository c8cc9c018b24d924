package race

import (
	"slices"
	"sync"
	"sync/atomic"

	"sgdtui/internal/kernel/number"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// MostLogs is how many names a race's methods may log between them.
const MostLogs = 6

// Logs names the columns from Logged on: the numbers that methods log.
type Logs []string

// Name is any column's name in a CSV file.
func (l Logs) Name(c Column) string {
	if c.IsLogged() && int(c-Logged) < len(l) {
		return l[c-Logged]
	}
	return c.String()
}

// Columns are those that have a name.
func (l Logs) Columns() (columns []Column) {
	for i := range l {
		columns = append(columns, Logged+Column(i))
	}
	return columns
}

// Column finds a name's column.
func (l Logs) Column(name string) (Column, bool) {
	at := slices.Index(l, name)
	return Logged + Column(at), at >= 0
}

// IsLogged reports whether the column is one of those that methods fill.
func (c Column) IsLogged() bool { return c >= Logged }

// logBook gives each name its column. It only grows, so a recorded row keeps its meaning.
type logBook struct {
	adding sync.Mutex
	names  atomic.Pointer[Logs]
}

// Logs are the names that the methods raced on this problem have logged, as far as there is room.
func (lab *Lab) Logs() Logs {
	if lab == nil || lab.logs.names.Load() == nil {
		return nil
	}
	return *lab.logs.names.Load()
}

// ownLogs lists the headings of what a method logs besides its step, with the names that it knows them by.
func ownLogs(method *solvers.Method) (headings, names []string) {
	for _, name := range method.Logs {
		if name == engine.StepTaken {
			continue
		}
		heading := name
		if slices.Contains(columnNames[:], name) || slices.Contains(textColumns, name) {
			heading = "own_" + name
		}
		headings, names = append(headings, heading), append(names, name)
	}
	return headings, names
}

// textColumns are the rest of a CSV file's.
var textColumns = []string{"lane", "method", "seed", "event", "bound", "bound_of", "label"}

// admitLogs makes columns for what a lane's methods log.
func (lab *Lab) admitLogs(stretches []Stretch) {
	lab.logs.adding.Lock()
	defer lab.logs.adding.Unlock()
	logs := slices.Clip(lab.Logs())
	for _, stretch := range stretches {
		headings, _ := ownLogs(stretch.Settings.Method())
		for _, heading := range headings {
			if len(logs) < MostLogs && !slices.Contains(logs, heading) {
				logs = append(logs, heading)
			}
		}
	}
	lab.logs.names.Store(&logs)
}

// readLogs fills in what the solver's method logs. Until it has logged a step of its own, it has none.
func (lab *Lab) readLogs(row *Row, s *solvers.Solver) {
	latest := func(name string) float64 {
		if x, ok := s.Logged(name); ok {
			return x
		}
		return number.Absent()
	}
	method := s.Settings().Method()
	if method.LogsStep() {
		row[StepSize] = latest(engine.StepTaken)
	}
	headings, names := ownLogs(method)
	for i, heading := range headings {
		if c, ok := lab.Logs().Column(heading); ok {
			row[c] = latest(names[i])
		}
	}
}

// unrecordedLogs lists what the method logs, and the race has no room for.
func (lab *Lab) unrecordedLogs(method *solvers.Method) []string {
	headings, _ := ownLogs(method)
	return slices.DeleteFunc(headings, func(heading string) bool { return slices.Contains(lab.Logs(), heading) })
}
