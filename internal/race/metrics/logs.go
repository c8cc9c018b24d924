package metrics

import (
	"slices"

	"sgdtui/solvers"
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

// OwnLogs lists the headings of what a method logs besides its step, with the names that it knows them by.
func OwnLogs(method *solvers.Method) (headings, names []string) {
	for _, name := range method.Logs {
		if name == solvers.StepTaken {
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
