package data

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"sgdtui/data/internal/cell"
	"sgdtui/data/internal/source"
)

// column is one value a row: a number or an index into levels. A missing number or label is NaN.
type column struct {
	name   string        // for messages
	key    func() string // what an option calls it; nil for the labels of LIBSVM and IDX files
	origin source.Origin
	mark   byte      // the file's decimal mark, or 0
	cells  []string  // as written; nil if the reader found only plain numbers
	values []float64 // row i is at i × stride
	stride int
	rows   int

	verdict
	declared Option // the one that names this column, if any does
	restore  Option // the one that reads it as revision 2 did, if that differs
	missing  int    // cells that hold nothing

	words        []word   // the distinct cells, while values are indices into them
	levels       []string // tidy; nil for numbers
	firstMissing int      // the levels from here on are marks such as NA, and "" for the missing cell
	caseMatters  bool
	percent      bool // some number has a percent sign
	alike        bool // some classes are one number, written in two ways

	log source.Log // how its text was read
}

// word is one distinct spelling in a column.
type word struct {
	text            string // tidy
	count, firstRow int
	value           float64
}

// newLabels is the labels of a file that is no table.
func newLabels(cells []string, origin source.Origin) *column {
	values, rows := make([]float64, len(cells)), len(cells)
	return &column{name: "the label", origin: origin, mark: '.', cells: cells, values: values, stride: 1, rows: rows}
}

func (c *column) at(row int) float64 { return c.values[row*c.stride] }

func (c *column) set(row int, x float64) { c.values[row*c.stride] = x }

// isValue is false for a missing number, and for a word that may mean the same.
func (c *column) isValue(x float64) bool {
	return !math.IsNaN(x) && (c.levels == nil || int(x) < c.firstMissing)
}

func (c *column) hasValue(row int32) bool { return c.isValue(c.at(int(row))) }

// varies says whether two rows differ, missing numbers aside.
func (c *column) varies() bool {
	previous := math.NaN()
	for row := range c.rows {
		x := c.at(row)
		if x < previous || x > previous {
			return true
		}
		if !math.IsNaN(x) {
			previous = x
		}
	}
	return false
}

// readPlain reads the cells if all are plain numbers or missing, which is far quicker than by words.
func (c *column) readPlain() bool {
	missing := 0
	for row, field := range c.cells {
		x, plain := cell.Plain(field, cmp.Or(c.mark, '.'))
		if !plain {
			return false
		}
		c.set(row, x)
		if math.IsNaN(x) {
			missing++
		}
	}
	c.missing = missing
	return true
}

// gather finds the column's words, unless it has them.
func (c *column) gather(ctx context.Context) error {
	if c.words != nil || c.cells == nil {
		return nil
	}
	byCell, byText := map[string]int{}, map[string]int{}
	for row, field := range c.cells {
		at, known := byCell[field]
		if !known {
			if err := ctx.Err(); err != nil {
				return err
			}
			text := cell.Word(cell.Tidy(field))
			at, known = byText[text]
			if !known {
				at, byText[text] = len(c.words), len(c.words)
				c.words = append(c.words, word{text: text, firstRow: row, value: math.NaN()})
			}
			byCell[field] = at
		}
		c.set(row, float64(at))
		c.words[at].count++
	}
	return nil
}

// spread gives each row its word's value.
func (c *column) spread() {
	if c.words == nil {
		return
	}
	c.missing = 0
	for _, w := range c.words {
		if w.text == "" || math.IsNaN(w.value) {
			c.missing += w.count
		}
	}
	for row := range c.rows {
		c.set(row, c.words[int(c.at(row))].value)
	}
	c.words = nil
}

// parseNumbers gives each word its number.
func (j *job) parseNumbers(c *column) error {
	points := j.encoding.PercentPoints || j.isOld()
	var vote cell.MarkVote
	for _, w := range c.words {
		vote.Add(w.text, w.count)
		c.percent = c.percent || strings.Contains(w.text, "%")
	}
	mark, noted := cmp.Or(vote.Winner(), c.mark), false
	for k := range c.words {
		w := &c.words[k]
		if cell.IsMissingNumber(w.text) {
			continue
		}
		x, ok := cell.ParseValue(w.text, cmp.Or(mark, '.'), points)
		problem := ""
		switch {
		case !ok && cell.IsNumber(w.text):
			problem = "has another decimal mark than the rest; write them all one way"
		case !ok:
			problem = "is not a finite number as the rest are; correct it, or leave it empty"
		case mark == 0 && strings.Contains(w.text, ","):
			problem = "may have a decimal or a thousands comma; " +
				"write the column with decimal points and no thousands marks"
		case c.percent && !points && math.Abs(x) > 1 && !strings.Contains(w.text, "%"):
			problem = "lacks the percent sign that others have; write them all one way"
		}
		if problem != "" {
			return fmt.Errorf("%s: %s in %s %s%s", c.origin.Locate(w.firstRow), cell.Excerpt(w.text), c.name, problem,
				j.aside(OptionCategorical, c, "makes the column a category"))
		}
		w.value = x
		if _, plain := cell.ParseNumber(w.text, cmp.Or(c.mark, '.')); plain || noted {
			continue
		}
		note := fmt.Sprintf("%s: read %s as %s, and others like it", c.name, cell.Excerpt(w.text), cell.FormatNumber(x))
		if c.percent && !points && !j.predicting {
			note += "; " + j.options.name(OptionPercentPoints) + " reads 24% as 24"
		}
		c.log.Notice("%s", note)
		noted = true
	}
	return nil
}

// readAs reads a column whose type is known: as levels, or else as numbers.
func (j *job) readAs(c *column, levels bool) error {
	if !levels && (c.cells == nil || c.readPlain()) {
		return nil
	}
	if err := c.gather(j.Context); err != nil {
		return err
	}
	if levels {
		c.numberLevels()
	} else if err := j.parseNumbers(c); err != nil {
		return err
	}
	c.spread()
	return nil
}

// numberLevels numbers the words by size if all are numbers, and otherwise by their text. The missing
// ones come last, so that the order does not depend on how they are marked.
func (c *column) numberLevels() {
	var present, missing []string
	sizes, numeric := map[string]float64{}, true
	for _, w := range c.words {
		if cell.IsMissing(w.text) {
			missing = append(missing, w.text)
			continue
		}
		present = append(present, w.text)
		if numeric {
			sizes[w.text], numeric = cell.Value(w.text)
		}
	}
	slices.Sort(present)
	slices.Sort(missing)
	present = slices.Compact(present)
	if numeric {
		slices.SortStableFunc(present, func(a, b string) int { return cmp.Compare(sizes[a], sizes[b]) })
	}
	c.levels, c.firstMissing = slices.Concat(present, slices.Compact(missing)), len(present)
	places := make(map[string]int, len(c.levels))
	for at, level := range c.levels {
		places[level] = at
	}
	for k, w := range c.words {
		c.words[k].value = float64(places[w.text])
	}
}
