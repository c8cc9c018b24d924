package data

import (
	"fmt"
	"slices"

	"sgdtui/data/internal/cell"
	"sgdtui/internal/format"
)

// Type is what a table's column holds.
type Type string

// The types. The last two are only in [Report.Types], for a column whose type was not guessed.
const (
	TypeNumber   Type = "number"
	TypeCategory Type = "category"
	TypeTruth    Type = "true or false"
	TypeLeftOut  Type = "left out"

	TypeTarget   Type = "target"   // it was guessed to be the target
	TypeDeclared Type = "declared" // an option names it
)

var (
	guessedTypes  = []Type{TypeNumber, TypeCategory, TypeTruth, TypeLeftOut}
	declaredTypes = map[Option]Type{OptionNumeric: TypeNumber, OptionCategorical: TypeCategory, OptionDrop: TypeLeftOut}
)

// verdict is a column's type, with the reason.
type verdict struct {
	Type
	why string
}

var (
	allNumbers = verdict{TypeNumber, "every value is a number"}
	allWords   = verdict{TypeCategory, "it holds words"}
	mixedWords = verdict{TypeCategory, "it mixes numbers and words"}
	codes      = verdict{TypeCategory, "digits with leading zeros are a code"}
	truths     = verdict{TypeTruth, "every value is true or false"}
)

// guessType judges a column by its words. In one of numbers, any other word is a slip. Columns such
// as "1, 2, 3+" and ticket codes are mixed on purpose.
func (c *column) guessType() verdict {
	var numbers, distinctNumbers, others, distinctOthers int
	truth, digits, padded := true, true, false
	for _, w := range c.words {
		switch {
		case cell.IsMissingNumber(w.text):
			continue
		case cell.IsNumber(w.text):
			numbers, distinctNumbers = numbers+w.count, distinctNumbers+1
			digits, padded = digits && cell.IsDigits(w.text), padded || cell.IsCode(w.text)
		default:
			others, distinctOthers = others+w.count, distinctOthers+1
		}
		truth = truth && cell.IsTruth(w.text)
	}
	grades := distinctNumbers <= fewValues && others > max(2, numbers/50)
	tickets := distinctOthers > fewValues/2 && others > numbers/10
	switch {
	case truth && others > 0:
		return truths
	case numbers == 0 && c.words != nil:
		return allWords
	case others > numbers || grades || tickets:
		return mixedWords
	case digits && padded:
		return codes
	}
	return allNumbers
}

// settleTypes decides what each column but the target holds, and reads it as that. An option comes
// before a saved type, and that before a guess.
func (f *frame) settleTypes(j *job) error {
	err := j.InParallel(0.4, f.Width, func(at int) error {
		if at == f.target {
			return nil
		}
		return j.readFeature(f.columns[at], j.options.savedType(at))
	})
	if err != nil {
		return err
	}
	f.leaveOut(j)
	for at, c := range f.columns {
		saved := c.Type
		switch {
		case at == f.target && j.options.Target == "":
			saved = TypeTarget
		case at == f.target || c.declared != "":
			saved = TypeDeclared
		}
		j.report.Types = append(j.report.Types, saved)
	}
	return nil
}

const asSaved = "it was saved as that"

func (j *job) readFeature(c *column, saved Type) error {
	if c.declared != OptionDrop { // nothing in such a column is an error
		if err := c.gather(j.Context); err != nil {
			return err
		}
	}
	c.verdict = c.guessType()
	// A workbook's TRUE was the number 1, which differs only where cells are missing.
	gaps := slices.ContainsFunc(c.words, func(w word) bool { return cell.IsMissingNumber(w.text) })
	switch {
	case c.declared != "":
		c.verdict = verdict{declaredTypes[c.declared], "as " + j.options.name(c.declared) + " asks"}
	case saved != c.Type && saved != TypeLeftOut && saved != "":
		c.verdict = verdict{saved, asSaved}
	case c.verdict == codes, c.verdict == truths && gaps && j.report.Format == formatXLSX:
		if j.restores(c, OptionNumeric) {
			c.verdict = allNumbers
		}
	}
	if c.verdict == codes || c.verdict == mixedWords {
		c.log.Notice("%s is a category, since %s%s", c.name, c.why, j.aside(OptionNumeric, c, "makes it numbers"))
	}
	switch c.Type {
	case TypeLeftOut:
		return nil
	case TypeNumber:
		if err := j.parseNumbers(c); err != nil {
			return err
		}
	default:
		j.joinSpellings(c)
		c.numberLevels()
	}
	c.spread()
	return nil
}

// advice is an option with the column that it is to name, as a user would type them.
func (j *job) advice(option Option, c *column) string {
	return j.options.name(option) + " " + format.ShellWord(c.key())
}

// aside ends a message with what an option would do to a column, if one can name it.
func (j *job) aside(option Option, c *column, effect string) string {
	if c.key == nil || j.predicting {
		return ""
	}
	return fmt.Sprintf("; %s %s", j.advice(option, c), effect)
}
