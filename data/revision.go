package data

import (
	"slices"

	"sgdtui/data/internal/cell"
)

// Revision numbers the rules by which files become numbers. Keep it with any result that is to be
// reproduced, and give it again as [Options.Revision].
const Revision = 3

// ChangedSince has a sentence for each rule that has changed since the given revision and that bears
// on this load. With none, the same options gave the same numbers then.
func (r Report) ChangedSince(revision int) (changes []string) {
	for _, change := range r.revised {
		if change.Revision > revision {
			changes = append(changes, change.Text)
		}
	}
	return changes
}

// isOld says whether the load is to give an earlier revision's numbers.
func (j *job) isOld() bool { return j.options.Revision > 0 && j.options.Revision < Revision }

// restores notes that revision 2 read a column as an option now does, and says whether to read it so.
func (j *job) restores(c *column, option Option) bool {
	c.restore = option
	return j.isOld()
}

// describeReading logs how a column's text was read, and where revision 2 read it otherwise.
func (j *job) describeReading(c *column) {
	j.Append(c.log)
	if c.restore != "" {
		j.revise(c.name, Setting{c.restore, c.key()}, j.advice(c.restore, c))
	}
	if c.percent && !j.options.PercentPoints && !j.predicting {
		j.revise("the % in "+c.name, Setting{Option: OptionPercentPoints}, j.options.name(OptionPercentPoints))
		j.encoding.PercentPoints = j.isOld()
	}
}

// describeSecondTable tells an older race of the columns of words that a validation file once bore on.
// Its rows counted towards leaving a column out, and its words were found by their spelling alone.
func (j *job) describeSecondTable(val *frame, format string) {
	if !j.isOld() || j.table == nil {
		return
	}
	match := matchNames(make([]string, j.table.Width), make([]string, val.Width)) // by position
	if j.table.Names != nil && val.Names != nil {
		match = matchNames(j.table.Names, val.Names)
	}
	mixesFormats := (format == formatXLSX) != (j.report.Format == formatXLSX) // a workbook's TRUE was 1
	for at, c := range j.table.columns {
		if c.levels == nil || c.declared != "" || c.why == noValues || at == j.table.target || match[at] < 0 {
			continue
		}
		both := newLabels(slices.Concat(c.cells, val.Text[match[at]]), c.origin)
		if both.gather(j.Context) != nil {
			return // the load was cancelled
		}
		both.join(cell.SpellingKey)
		respelt := both.join(cell.ValueKey) != "" || c.Type == TypeTruth && mixesFormats
		both.numberLevels()
		both.spread()
		kept := c.Type != TypeLeftOut
		if kept && respelt || kept != (uselessText(both) == "") {
			j.Revise(Revision, "%s is now judged without %s, whose cells are found by their value; %s keeps it, "+
				"and %s leaves it out", c.name, val.Name, j.advice(OptionCategorical, c), j.advice(OptionDrop, c))
		}
	}
}

func (j *job) revise(what string, restoring Setting, typed string) {
	if !j.isOld() {
		j.Revise(Revision, "%s is now read otherwise; %s restores it", what, typed)
		return
	}
	j.report.Restored = append(j.report.Restored, restoring)
	j.Notice("%s would now be read otherwise, so %s is applied, which reads it as it was then", what, typed)
}
