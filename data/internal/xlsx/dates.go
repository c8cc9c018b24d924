package xlsx

import (
	"regexp"
	"strings"
	"time"

	"sgdtui/data/internal/cell"

	"github.com/xuri/excelize/v2"
)

// spellDates writes out the numbers that their format shows as dates or times, which a workbook
// stores as days since 1900.
func (b *workbook) spellDates(s *sheet) error {
	dateStyles := map[int]bool{}
	b.job.Stage(0.5, int64(len(s.rows)))
	for r, cells := range s.rows {
		for c, field := range cells {
			days, isNumber := cell.ParseNumber(field, '.')
			if !isNumber {
				continue
			}
			name, err := excelize.CoordinatesToCellName(c+1, r+1)
			if err != nil {
				return err
			}
			style, err := b.GetCellStyle(s.name, name)
			if err != nil {
				return err
			}
			isDate, known := dateStyles[style]
			if !known {
				isDate = b.isDateStyle(style)
				dateStyles[style] = isDate
				if shown, _ := b.GetCellValue(s.name, name); isDate && !cell.IsDate(shown) { // unreadable counts as odd
					s.oddDate = name
				}
			}
			if isDate {
				date, _ := excelize.ExcelDateToTime(max(days, 0), false) // only a negative number fails
				cells[c] = date.Format(time.DateTime)
			}
		}
		if err := b.job.Advance(1); err != nil {
			return err
		}
	}
	return nil
}

// notCodes matches what in a number format is no code for a digit or a part of a date: quoted and
// escaped text, padding, colours, conditions and locales, an exponent, and the word General.
var notCodes = regexp.MustCompile(`(?i)"[^"]*"|[\\_*].|\[[^\]]*\]|e[-+]|general`)

// isDateStyle knows the built-in formats of ECMA-376, 18.8.30, those of East Asia and Thailand among
// them, and the codes of a custom one. A style that the file does not define is none.
func (b *workbook) isDateStyle(id int) bool {
	style, err := b.GetStyle(id)
	if err != nil {
		return false
	}
	if style.CustomNumFmt != nil {
		codes := notCodes.ReplaceAllString(*style.CustomNumFmt, "")
		// Some writers leave a unit unquoted, as in 0.0 m. A date has digits only after its seconds.
		codes, _, _ = strings.Cut(strings.ToLower(codes), "s.0")
		return strings.ContainsAny(codes, "ymdhs") && !strings.ContainsAny(codes, "0#?")
	}
	n := style.NumFmt
	return n >= 14 && n <= 22 || n >= 27 && n <= 36 || n >= 45 && n <= 47 || n >= 50 && n <= 58 || n >= 71 && n <= 81
}
