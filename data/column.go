package data

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"sgdtui/data/internal/cell"
	"sgdtui/data/internal/source"
)

// column is one value a row: a number or an index into levels. A missing number or label is NaN.
type column struct {
	name    string    // for display
	values  []float64 // row i is at i × stride
	stride  int
	rows    int
	missing int // cells that hold nothing

	levels       []string // tidy; nil for numbers
	firstMissing int      // the levels from here on are marks such as NA, and "" for the missing cell
	caseMatters  bool

	notices, revised []string // how its text was read
}

func newColumn(name string, rows int) *column {
	return &column{name: name, values: make([]float64, rows), stride: 1, rows: rows}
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
		if x := c.at(row); x < previous || x > previous {
			return true
		} else if !math.IsNaN(x) {
			previous = x
		}
	}
	return false
}

func (c *column) count(rows []int32, counts func(x float64) bool) (n int) {
	for _, row := range rows {
		if counts(c.at(int(row))) {
			n++
		}
	}
	return n
}

func (c *column) describeReading(log *source.Log) {
	for _, notice := range c.notices {
		log.Notice("%s", notice)
	}
	for _, revision := range c.revised {
		log.Revise("%s", revision)
	}
}

// word is one distinct spelling in a column.
type word struct {
	text       string // tidy
	count, own int    // rows in all, and in the data file
	firstRow   int
	value      float64
}

// reading gives each of a column's words its value. The mark is the file's decimal mark, or 0.
type reading func(c *column, words []word, mark byte, files source.Origins) error

// interpret turns a column's text into numbers or levels.
func (c *column) interpret(ctx context.Context, cells []string, mark byte, files source.Origins, read reading) error {
	var words []word
	byCell, byText := map[string]int{}, map[string]int{}
	for row, field := range cells {
		at, known := byCell[field]
		if !known {
			if err := ctx.Err(); err != nil {
				return err
			}
			text := cell.Word(cell.Tidy(field))
			if at, known = byText[text]; !known {
				at, byText[text] = len(words), len(words)
				words = append(words, word{text: text, firstRow: row, value: math.NaN()})
			}
			byCell[field] = at
		}
		if words[at].count++; row < files[0].Rows {
			words[at].own++
		}
		c.set(row, float64(at))
	}
	if err := read(c, words, mark, files); err != nil {
		return err
	}
	c.missing = 0
	for _, w := range words {
		if w.text == "" || math.IsNaN(w.value) {
			c.missing += w.count
		}
	}
	for row := range cells {
		c.set(row, words[int(c.at(row))].value)
	}
	return nil
}

// readAsFeature reads numbers or words, whichever the column is meant to hold.
func (c *column) readAsFeature(words []word, mark byte, files source.Origins) error {
	numeric, mixed := isNumeric(words)
	if numeric {
		return c.readAsNumbers(words, mark, files)
	}
	c.joinStrays(words)
	c.numberLevels(words)
	if mixed {
		c.notices = append(c.notices, c.name+" mixes numbers and words, so all its values count as text")
	}
	return nil
}

// readAsLabels differs in that a missing word is no value.
func (c *column) readAsLabels(words []word, mark byte, files source.Origins) error {
	if numeric, _ := isNumeric(words); !numeric {
		c.blankMissingLabels(words)
	}
	err := c.readAsFeature(words, mark, files)
	for k, w := range words {
		if w.text == "" {
			words[k].value = math.NaN()
		}
	}
	return err
}

// readAsWritten makes every spelling a level, for an encoder to recognise.
func (c *column) readAsWritten(words []word, _ byte, _ source.Origins) error {
	c.numberLevels(words)
	return nil
}

// isNumeric says whether a column is meant to hold numbers, so that any word in it is a slip.
// Columns such as "1, 2, 3+" and ticket codes are mixed on purpose, and count as text.
func isNumeric(words []word) (numeric, mixed bool) {
	var numbers, distinctNumbers, others, distinctOthers int
	for _, w := range words {
		if cell.IsNumber(w.text) {
			numbers, distinctNumbers = numbers+w.count, distinctNumbers+1
		} else if !cell.IsMissingNumber(w.text) {
			others, distinctOthers = others+w.count, distinctOthers+1
		}
	}
	if numbers == 0 {
		return false, false
	}
	grades := distinctNumbers <= fewValues && others > max(2, numbers/50)
	codes := distinctOthers > fewValues/2 && others > numbers/10
	return numbers >= others && !grades && !codes, true
}

func (c *column) readAsNumbers(words []word, fileMark byte, files source.Origins) error {
	var vote cell.MarkVote
	for _, w := range words {
		vote.Add(w.text, w.count)
	}
	mark := cmp.Or(vote.Winner(), fileMark)
	noted := false
	for k := range words {
		w := &words[k]
		if cell.IsMissingNumber(w.text) {
			continue
		}
		problem := ""
		x, ok := cell.ParseWritten(w.text, cmp.Or(mark, '.'))
		switch {
		case !ok && cell.IsNumber(w.text):
			problem = "has another decimal mark than the rest; write them all one way"
		case !ok:
			problem = "is not a finite number as the rest are; correct it, or leave it empty"
		case mark == 0 && strings.Contains(w.text, ","):
			problem = "may have a decimal or a thousands comma; write the column with decimal points and no thousands marks"
		}
		if problem != "" {
			return fmt.Errorf("%s: %s in %s %s", files.Locate(w.firstRow), cell.Excerpt(w.text), c.name, problem)
		}
		w.value = x
		if _, plain := cell.ParseNumber(w.text, cmp.Or(fileMark, '.')); !plain && !noted {
			c.notices, noted = append(c.notices, fmt.Sprintf("%s: read %s as %s, and others like it", c.name, cell.Excerpt(w.text), cell.FormatNumber(x))), true
		}
	}
	return nil
}
