package data

import (
	"regexp"
	"strconv"
	"strings"

	"sgdtui/data/internal/cell"
)

// lookUp finds the columns of an exact name, or else of a like name.
func (f *frame) lookUp(wanted string) []int {
	var exact, alike []int
	for c := range f.Width {
		if name := f.columnName(c); name == wanted || name == cell.DisplayName(wanted) {
			exact = append(exact, c)
		} else if cell.NameKey(name) == cell.NameKey(wanted) {
			alike = append(alike, c)
		}
	}
	if len(exact) == 0 {
		return alike
	}
	return exact
}

// find gives the column that an option means, by its name or else by its position from 1.
func (f *frame) find(j *job, option Option, wanted string) (int, error) {
	wanted = cell.Tidy(wanted)
	named, given := f.lookUp(wanted), j.options.name(option)
	position, err := strconv.Atoi(wanted)
	isPosition := err == nil && position >= 1 && position <= f.Width
	switch {
	case len(named) == 1 && isPosition && named[0] != position-1:
		j.Notice("%s %s means the column named %s, which is column %d; for column %d give its name, %s",
			given, wanted, wanted, named[0]+1, position, f.columnName(position-1))
		return named[0], nil
	case len(named) == 1:
		return named[0], nil
	case len(named) > 1:
		return 0, option.errorf("%s: columns %d and %d of %s are both called %q; give a position", given, named[0]+1, named[1]+1, f.Name, wanted)
	case isPosition:
		return position - 1, nil
	case f.Names == nil:
		return 0, option.errorf("%s: %s has no column %q; it has no header, so give a position from 1 to %d", given, f.Name, wanted, f.Width)
	}
	names := make([]string, f.Width)
	for c := range names {
		names[c] = f.columnName(c)
	}
	return 0, option.errorf("%s: %s has no column %q; give a position from 1 to %d or one of %s", given, f.Name, wanted, f.Width, cell.Listed(names))
}

// chooseColumns settles the dropped columns and the target.
func (f *frame) chooseColumns(j *job) (err error) {
	o := j.options
	for _, name := range o.Drop {
		c, err := f.find(j, OptionDrop, name)
		if err != nil {
			return err
		}
		f.dropped[c] = droppedByUser
	}
	if o.Target == "" {
		err = f.guessTarget(j)
	} else if f.target, err = f.find(j, OptionTarget, o.Target); err == nil && f.dropped[f.target] != "" {
		err = OptionDrop.errorf("%s is both the target and dropped; take it out of %s", f.columnName(f.target), o.name(OptionDrop))
	}
	if err != nil {
		return err
	}
	j.report.Target, j.report.TargetKey = f.columnName(f.target), f.key(f.target)
	return nil
}

// key is a column's name, or its position where the name is another's too.
func (f *frame) key(c int) string {
	if name := f.columnName(c); len(f.lookUp(name)) == 1 {
		return name
	}
	return strconv.Itoa(c + 1)
}

var needsNoQuotes = regexp.MustCompile(`^[\pL\pN_.]+$`)

// typedKey is a key that can be copied into a command as it stands.
func (f *frame) typedKey(c int) string {
	if key := f.key(c); needsNoQuotes.MatchString(key) {
		return key
	}
	return strconv.Itoa(c + 1)
}

func (f *frame) guessTarget(j *job) error {
	// Without a header, an empty last column is a mere trailing separator.
	last := f.Width - 1
	for last >= 0 && (f.dropped[last] != "" || f.Names == nil && f.Missing[last] == f.Rows) {
		last--
	}
	if last < 0 {
		return OptionDrop.errorf("%s has no column left to be the target; drop fewer", f.Name)
	}
	why := "it is the last column"
	if f.target = last; !j.options.TargetLast {
		f.target = defaultTarget(f.Names, f.dropped, last)
	}
	if labelRank(f.Names, f.target) > 0 {
		why = "it is named as a label"
	}
	if f.target != last {
		j.Revise("the target is now %s, since %s, and no longer the last column; %s %s gives that",
			f.columnName(f.target), why, j.options.name(OptionTarget), f.typedKey(last))
		why += "; the last column is " + f.columnName(last)
	}
	j.guess(OptionTarget, f.columnName(f.target), why)
	return nil
}

// labelRanks holds the names that labels go by, the surer ones ranking higher.
var labelRanks = map[string]int{"label": 3, "labels": 3, "target": 3, "class label": 3, "class": 2, "outcome": 2, "y": 1}

// labelRank is 0 for a column that is not named as a label. A y that follows x is a coordinate.
func labelRank(names []string, c int) int {
	if names == nil || c > 0 && strings.EqualFold(names[c-1], "x") && strings.EqualFold(names[c], "y") {
		return 0
	}
	return labelRanks[cell.NameKey(names[c])]
}

// defaultTarget is the last column, unless only others are named as a label.
func defaultTarget(names, dropped []string, last int) int {
	if labelRank(names, last) > 0 {
		return last
	}
	best := last
	for c := last - 1; c >= 0; c-- {
		if dropped[c] == "" && labelRank(names, c) > labelRank(names, best) {
			best = c
		}
	}
	return best
}
