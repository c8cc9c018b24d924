package data

import (
	"slices"
	"strconv"
	"strings"

	"sgdtui/data/internal/cell"
)

// lookUp finds the columns of an exact name, or else of a like name.
func (f *frame) lookUp(wanted string) (alike []int) {
	if exact := f.named[wanted]; exact != nil {
		return exact
	}
	for at, c := range f.columns {
		if cell.NameKey(f.exactName(at)) == cell.NameKey(wanted) || c.name == strings.TrimPrefix(wanted, "'") {
			alike = append(alike, at)
		}
	}
	return alike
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
			given, wanted, wanted, named[0]+1, position, f.columns[position-1].name)
		return named[0], nil
	case len(named) == 1:
		return named[0], nil
	case len(named) > 1:
		return 0, option.errorf("%s: columns %d and %d of %s are both called %q; give a position",
			given, named[0]+1, named[1]+1, f.Name, wanted)
	case isPosition:
		return position - 1, nil
	case f.Names == nil:
		return 0, option.errorf("%s: %s has no column %q; it has no header, so give a position from 1 to %d",
			given, f.Name, wanted, f.Width)
	}
	names := make([]string, f.Width)
	for c := range names {
		names[c] = f.columns[c].name
	}
	return 0, option.errorf("%s: %s has no column %q; give a position from 1 to %d or one of %s",
		given, f.Name, wanted, f.Width, cell.Listed(names))
}

// chooseColumns settles the declared columns and the target.
func (f *frame) chooseColumns(j *job) (err error) {
	o := j.options
	if o.Types != nil && len(o.Types) != f.Width {
		return OptionTypes.errorf("%s has %d entries, and %s has %d columns; leave it out",
			o.name(OptionTypes), len(o.Types), f.Name, f.Width)
	}
	// A column may be both declared and dropped, so that leaving it out takes only one change.
	options := []Option{OptionCategorical, OptionNumeric, OptionDrop}
	for k, names := range [][]string{o.Categorical, o.Numeric, o.Drop} {
		for _, name := range names {
			at, err := f.find(j, options[k], name)
			if err != nil {
				return err
			}
			c := f.columns[at]
			if c.declared == OptionCategorical && options[k] == OptionNumeric {
				return OptionNumeric.errorf("%s is in both %s and %s; take it out of one",
					c.name, o.name(c.declared), o.name(OptionNumeric))
			}
			c.declared = options[k]
		}
	}
	if o.Target == "" {
		err = f.guessTarget(j)
	} else {
		f.target, err = f.find(j, OptionTarget, o.Target)
	}
	if err == nil && f.isDropped(f.target) {
		err = OptionDrop.errorf("%s is both the target and dropped; take it out of %s",
			f.columns[f.target].name, o.name(OptionDrop))
	}
	if err != nil {
		return err
	}
	j.report.Target, j.report.TargetKey = f.exactName(f.target), f.key(f.target)
	return nil
}

func (f *frame) isDropped(c int) bool { return f.columns[c].declared == OptionDrop }

// key is a column's name, or its position where that is another's too or cannot stand in a list.
func (f *frame) key(c int) string {
	name := f.columns[c].name
	if f.Names != nil && f.Names[c] == name && len(f.named[name]) == 1 && !strings.ContainsAny(name, `,"`) {
		return name
	}
	return strconv.Itoa(c + 1)
}

// lastColumn is the last that is not dropped, or −1. Without a header, an empty one is a mere trailing separator.
func (f *frame) lastColumn() int {
	last := f.Width - 1
	for last >= 0 && (f.isDropped(last) || f.Names == nil && f.Missing[last] == f.Rows) {
		last--
	}
	return last
}

func (f *frame) guessTarget(j *job) error {
	last := f.lastColumn()
	if last < 0 {
		return OptionDrop.errorf("%s has no column left to be the target; drop fewer", f.Name)
	}
	why := "it is the last column"
	f.target = last
	if !j.options.TargetLast {
		f.target = f.defaultTarget(last)
	}
	if labelRank(f.Names, f.target) > 0 {
		why = "it is named as a label"
	}
	if saved := slices.Index(j.options.Types, TypeTarget); saved >= 0 && saved != f.target && !f.isDropped(saved) {
		f.target, why = saved, asSaved
	}
	if f.target != last {
		j.Revise(2, "the target is now %s, since %s, and no longer the last column; %s gives that",
			f.columns[f.target].name, why, j.advice(OptionTarget, f.columns[last]))
		why += "; the last column is " + f.columns[last].name
	}
	j.guess(OptionTarget, f.exactName(f.target), why)
	return nil
}

// doubtsTarget says whether all the rows speak against the guess, made when the first showed that last column.
func (f *frame) doubtsTarget(last int) bool {
	c := f.columns[f.target]
	if f.hasIdentifierName(f.target) && c.declared == "" && c.readPlain() {
		return numbersRows(c.at, f.Rows, false, true) != ""
	}
	return f.lastColumn() != last
}

// labelRanks holds the names that labels go by, the surer ones ranking higher.
var labelRanks = map[string]int{
	"label": 3, "labels": 3, "target": 3, "class label": 3, "class": 2, "outcome": 2, "y": 1,
}

// labelRank is 0 for a column that is not named as a label. A y that follows x is a coordinate.
func labelRank(names []string, c int) int {
	if names == nil || c > 0 && strings.EqualFold(names[c-1], "x") && strings.EqualFold(names[c], "y") {
		return 0
	}
	return labelRanks[cell.NameKey(names[c])]
}

// defaultTarget is the last column, unless only others are named as a label.
func (f *frame) defaultTarget(last int) int {
	if labelRank(f.Names, last) > 0 {
		return last
	}
	best := last
	for c := last - 1; c >= 0; c-- {
		if !f.isDropped(c) && labelRank(f.Names, c) > labelRank(f.Names, best) {
			best = c
		}
	}
	return best
}
