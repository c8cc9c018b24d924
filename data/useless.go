package data

import (
	"math"
	"regexp"

	"sgdtui/data/internal/cell"
	"sgdtui/data/internal/source"
)

const (
	maxLevels      = 10000 // the most values that a text column may have and still be encoded
	convincingRows = 10    // fewer may count up by chance
	rowNumbers     = "row numbers"
)

var identifierName = regexp.MustCompile(`^(?i:|#|id|idx|index|row|row[ _.]?(id|no|num|number|names)|no\.?|nr\.?|key|unnamed: \d+|id[ _.].*|.*[ _.-]id)$|[a-z](Id|ID)$`)

// dropUseless leaves out the columns that say nothing about a row but which row it is.
func (f *frame) dropUseless(log *source.Log) {
	var identifying, counting []int
	kept, useful := 0, false
	for c, col := range f.columns {
		if c == f.target || f.dropped[c] != "" {
			continue
		}
		if col.levels != nil {
			f.dropped[c] = uselessText(col)
		} else if f.dropped[c] = f.identifies(c); f.dropped[c] != "" {
			identifying = append(identifying, c)
		} else if countsRows(col.at, f.files[0].Rows) {
			f.dropped[c], counting = "it only counts through the file", append(counting, c)
		}
		if f.dropped[c] == "" {
			kept, useful = kept+1, useful || col.varies()
		}
	}
	// With nothing else to learn from, a count is the x of a curve.
	switch {
	case !useful && len(counting) > 0:
		f.dropped[counting[0]], counting = "", counting[1:]
	case !useful && len(identifying) == 1:
		if f.dropped[identifying[0]] = ""; kept > 0 {
			log.Revise("%s is now kept, since no other feature varies", f.columnName(identifying[0]))
		}
	}
	for _, c := range counting {
		log.Revise("%s only counts through the file, and is now left out", f.columnName(c))
	}
}

func (f *frame) hasIdentifierName(c int) bool {
	return f.Names != nil && identifierName.MatchString(f.Names[c])
}

func uselessText(c *column) string {
	dates, present := 0, c.count(leadingPartition(c.rows, 0).train, c.isValue)
	distinct := map[string]bool{}
	for _, level := range c.levels {
		if key := cell.SpellingKey(level); !cell.IsMissing(level) && !distinct[key] {
			if distinct[key] = true; cell.IsDate(level) {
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

// identifies says how a column of numbers tells the rows apart, in whatever order they come, or
// gives "". It judges by the data file alone, since a validation file numbers its rows afresh.
func (f *frame) identifies(c int) string {
	at, rows, named := f.columns[c].at, f.files[0].Rows, f.hasIdentifierName(c)
	if (named || c == 0 && rows >= convincingRows) && isRowNumbers(at, rows) {
		return rowNumbers
	}
	if !named {
		return ""
	}
	if values, present := wholeValues(at, rows); present > 0 && 10*len(values) >= 9*present {
		return "identifiers"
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

// isRowNumbers says whether the values are 0 or 1 up to the number of rows, in any order.
func isRowNumbers(at func(row int) float64, rows int) bool {
	if rows > 1 && at(0) == at(1) { // spares nearly every other column a sort
		return false
	}
	values, n := wholeValues(at, rows)
	return n > 0 && len(values) == n && (values[0] == 0 || values[0] == 1) && values[n-1]-values[0] == float64(n-1)
}

// countsRows says whether whole numbers run one way through the file, mostly by one. Deleted rows
// leave gaps, and the odd row is repeated or out of place. A measurement that the file is sorted by
// has more ties or wider steps, and an hour of the day comes round again.
func countsRows(at func(row int) float64, rows int) bool {
	const rowsPerSlip = 20
	previous, slips := math.NaN(), 0
	var ties, ups, downs, byOne int
	for row := range rows {
		x := at(row)
		if math.IsNaN(x) {
			continue
		}
		switch {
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
		if previous, slips = x, ties+min(ups, downs); isFraction(x) || slips > 2+row/rowsPerSlip {
			return false
		}
	}
	if rows < convincingRows || 2*byOne < rows || slips > rows/rowsPerSlip {
		return false
	}
	values, present := wholeValues(at, rows)
	return present-len(values) <= rows/rowsPerSlip
}
