package data

import (
	"math"
	"regexp"
	"slices"

	"sgdtui/data/internal/cell"
)

const (
	maxLevels      = 10000 // the most values that a text column may have and still be encoded
	convincingRows = 10    // fewer may count up by chance

	rowNumbers = "row numbers"
	counter    = "it only counts through the file"
)

var (
	identifierName = regexp.MustCompile(`^(?i:|#|id|idx|index|row|row[ _.]?(id|no|num|number|names)|no\.?|nr\.?|key|` +
		`unnamed: \d+|id[ _.].*|.*[ _.-]id)$|[a-z](Id|ID)$`)
	yearName = regexp.MustCompile(`(?i)year|^yr$`)
)

// leaveOut finds the columns that say nothing about a row but which row it is.
func (f *frame) leaveOut(j *job) {
	whys, useful := make([]string, f.Width), false
	var numbering []int
	for at, c := range f.columns {
		switch {
		case at == f.target || c.Type == TypeLeftOut:
			continue
		case c.declared != "":
		case c.levels != nil:
			whys[at] = uselessText(c)
		default:
			whys[at] = numbersRows(c.at, f.Rows, at == 0, f.hasIdentifierName(at))
			if whys[at] != "" {
				numbering = append(numbering, at)
			}
		}
		useful = useful || whys[at] == "" && c.varies()
	}
	// With nothing else to learn from, a count is the x of a curve.
	if first := slices.Index(whys, counter); !useful && (first >= 0 || len(numbering) == 1) {
		whys[max(first, numbering[0])] = ""
	}
	for at, c := range f.columns {
		why, saved := whys[at], j.options.savedType(at)
		switch {
		case at == f.target || c.declared != "" || saved != "" && saved != TypeLeftOut:
		case saved == TypeLeftOut && why == "":
			c.verdict = verdict{TypeLeftOut, asSaved}
		case saved == "" && why != "" && f.holdsYears(at) && (j.options.Revision == 1 || !j.restores(c, OptionDrop)):
			c.why = "a year is a quantity, though it counts through the file"
		case why != "":
			c.verdict = verdict{TypeLeftOut, why}
		}
		if c.Type == TypeLeftOut && c.restore == OptionNumeric && j.isOld() {
			c.restore = "" // it was left out then too
		}
		if c.why == counter {
			j.Revise(2, "%s only counts through the file, and is now left out; %s keeps it",
				c.name, j.advice(OptionNumeric, c))
		}
	}
}

func (f *frame) hasIdentifierName(c int) bool {
	return f.Names != nil && identifierName.MatchString(f.Names[c])
}

func (f *frame) holdsYears(at int) bool {
	const earliest, latest = 1700, 2100
	c := f.columns[at]
	years, _ := wholeValues(c.at, f.Rows)
	inRange := years != nil && years[0] >= earliest && years[len(years)-1] <= latest
	return c.levels == nil && (yearName.MatchString(c.name) || inRange && !f.hasIdentifierName(at))
}

func uselessText(c *column) string {
	dates, present := 0, 0
	for row := range int32(c.rows) {
		if c.hasValue(row) {
			present++
		}
	}
	distinct := map[string]bool{}
	for _, level := range c.levels[:c.firstMissing] {
		if key := cell.SpellingKey(level); !distinct[key] {
			distinct[key] = true
			if cell.IsDate(level) {
				dates++
			}
		}
	}
	switch n := len(distinct); {
	case 2*dates > n:
		return "dates or times"
	case n > maxLevels, n > max(fewValues, present/2), n == present && present > 2:
		return "identifiers or free text"
	}
	return ""
}

// numbersRows says how a column of numbers only tells the rows apart, or gives "".
func numbersRows(at func(row int) float64, rows int, first, named bool) string {
	counts := countsRows(at, rows)
	if !counts && !named && (!first || rows < convincingRows || at(0) == at(1)) {
		return "" // which spares nearly every column a sort
	}
	values, n := wholeValues(at, rows)
	switch {
	case n == 0:
	case (named || first) && len(values) == n &&
		(values[0] == 0 || values[0] == 1) && values[n-1]-values[0] == float64(n-1):
		return rowNumbers
	case named && 10*len(values) >= 9*n:
		return "identifiers"
	case counts && n-len(values) <= rows/rowsPerSlip:
		return counter
	}
	return ""
}

// wholeValues gives the distinct values, in order, and the number of rows that have one. It gives
// nothing unless all are whole and most rows have one.
func wholeValues(at func(row int) float64, rows int) (values []float64, present int) {
	var all []float64
	for row := range rows {
		switch x := at(row); {
		case math.IsNaN(x):
		case isFraction(x):
			return nil, 0
		default:
			all = append(all, x)
		}
	}
	if 2*len(all) < rows {
		return nil, 0
	}
	values, _ = tally(all)
	return values, len(all)
}

const rowsPerSlip = 20

// countsRows says whether numbers run one way through the file, mostly by one. Deleted rows leave
// gaps, and the odd row is repeated or out of place. A sorted measurement has more ties or wider steps.
func countsRows(at func(row int) float64, rows int) bool {
	previous := math.NaN()
	var ties, ups, downs, byOne int
	for row := range rows {
		x := at(row)
		switch {
		case math.IsNaN(x):
			continue
		case x == previous:
			ties++
		case x > previous:
			ups++
		case x < previous:
			downs++
		}
		if math.Abs(x-previous) == 1 {
			byOne++
		}
		// Nearly every other column ends here, within a few rows.
		previous = x
		if isFraction(x) || ties+min(ups, downs) > min(2+row/rowsPerSlip, rows/rowsPerSlip) {
			return false
		}
	}
	return rows >= convincingRows && 2*byOne >= rows
}
