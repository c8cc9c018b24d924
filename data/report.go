package data

import "sgdtui/data/internal/source"

// Report says what was read and what was decided about it. All its text is plain: it cannot steer a terminal.
type Report struct {
	Name         string   `json:"name"`
	Format       string   `json:"format"`
	Checksum     string   `json:"checksum,omitempty"` // of the file's bytes; empty for a built-in set
	ValChecksum  string   `json:"val_checksum,omitempty"`
	TestChecksum string   `json:"test_checksum,omitempty"`
	Task         Task     `json:"task"`  // never TaskAuto
	Scale        Scaling  `json:"scale"` // never ScaleAuto
	Target       string   `json:"target,omitempty"`
	TargetKey    string   `json:"-"`                       // a value for Options.Target that names that column again
	FeatureNames []string `json:"feature_names,omitempty"` // nil where features have only numbers
	Columns      []Column `json:"columns,omitempty"`       // tables only
	Decisions    []string `json:"decisions"`               // every decision, the notices among them
	Notices      []string `json:"notices"`                 // the decisions that drop or alter data
	Guesses      []Guess  `json:"guesses,omitempty"`
	Warnings     []string `json:"warnings,omitempty"` // reasons to distrust a good score

	// Types has what was guessed of each of a table's columns. Keep it with a result, for [Options.Types].
	Types []Type `json:"-"`
	// Restored is what [Options.Revision] added to the options, which then give these numbers without it.
	Restored []Setting `json:"-"`

	revised []source.Change
}

// Setting is an option, with the column that it names if it takes one.
type Setting struct {
	Option Option
	Column string
}

// Guess is the target or the task where the options left it open.
type Guess struct {
	Option Option `json:"option"` // the one that changes it
	Chosen string `json:"chosen"`
	Why    string `json:"why"`
}

// Role is what became of a table's column.
type Role string

// The roles.
const (
	RoleTarget   Role = "target"
	RoleNumber   Role = "number"
	RoleCategory Role = "category"
	RoleDropped  Role = "dropped"
)

// Column describes one column of a table.
type Column struct {
	Name     string `json:"name"`
	Role     Role   `json:"role"`
	Type     Type   `json:"type"`
	Reason   string `json:"reason"`         // why it has that type
	Features int    `json:"features"`       // how many features it became
	Missing  int    `json:"missing"`        // cells with no value
	Note     string `json:"note,omitempty"` // why it was dropped, or how it was encoded
}

func (j *job) guess(option Option, chosen, why string) {
	j.report.Guesses = append(j.report.Guesses, Guess{Option: option, Chosen: chosen, Why: why})
}

func (j *job) warn(pattern string, args ...any) {
	j.report.Warnings = append(j.report.Warnings, j.Decide(pattern, args...))
}
