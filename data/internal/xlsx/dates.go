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
	dateStyles, met := b.dateStyles(), map[int]bool{}
	if len(dateStyles) == 0 {
		return nil
	}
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
			if !dateStyles[style] {
				continue
			}
			if !met[style] {
				met[style] = true
				if shown, _ := b.GetCellValue(s.name, name); !cell.IsDate(shown) { // unreadable counts as odd
					s.oddDate = name
				}
			}
			date, _ := excelize.ExcelDateToTime(max(days, 0), false) // only a negative number fails
			cells[c] = date.Format(time.DateTime)
		}
		if err := b.job.Advance(1); err != nil {
			return err
		}
	}
	return nil
}

// dateStyles gives the numbers of the styles that show a date or a time.
func (b *workbook) dateStyles() map[int]bool {
	styles := map[int]bool{}
	for id := 0; ; id++ {
		style, err := b.GetStyle(id)
		if err != nil { // past the last
			return styles
		}
		if showsDate(style) {
			styles[id] = true
		}
	}
}

// notCodes matches what in a number format is no code for a digit or a part of a date: quoted and
// escaped text, padding, colours, conditions and locales, an exponent, and the word General.
var notCodes = regexp.MustCompile(`(?i)"[^"]*"|[\\_*].|\[[^\]]*\]|e[-+]|general`)

// showsDate knows the built-in formats by number, those of East Asia and Thailand among them, and
// a custom one by its codes.
func showsDate(style *excelize.Style) bool {
	if style.CustomNumFmt != nil {
		codes := notCodes.ReplaceAllString(*style.CustomNumFmt, "")
		// Some writers leave a unit unquoted, as in 0.0 m. A date has digits only after its seconds.
		codes, _, _ = strings.Cut(strings.ToLower(codes), "s.0")
		return strings.ContainsAny(codes, "ymdhs") && !strings.ContainsAny(codes, "0#?")
	}
	n := style.NumFmt
	return n >= 14 && n <= 22 || n >= 27 && n <= 36 || n >= 45 && n <= 47 || n >= 50 && n <= 58 || n >= 71 && n <= 81
}
