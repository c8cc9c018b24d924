package xlsx

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"sgdtui/data/internal/cell"

	"github.com/xuri/excelize/v2"
)

// spellValues writes out the numbers that stand for something else: true and false, codes whose format
// has leading zeros, and dates or times, which a workbook stores as days since 1900.
func (b *workbook) spellValues(s *sheet) error {
	dates, digits := b.styles()
	if len(dates)+len(digits) == 0 && !b.mentions(` t="b"`) {
		return nil
	}
	b.job.Stage(0.5, int64(len(s.rows)))
	met := map[int]bool{}
	for r, cells := range s.rows {
		for c, field := range cells {
			x, isNumber := cell.ParseNumber(field, '.')
			if !isNumber {
				continue
			}
			name, errName := excelize.CoordinatesToCellName(c+1, r+1)
			style, errStyle := b.GetCellStyle(s.name, name)
			if err := errors.Join(errName, errStyle); err != nil {
				return err
			}
			switch {
			case (x == 0 || x == 1) && b.isTruth(s, name):
				cells[c] = strings.ToUpper(strconv.FormatBool(x == 1))
			case digits[style] > len(field) && cell.IsDigits(field):
				cells[c] = strings.Repeat("0", digits[style]-len(field)) + field
			case dates[style]:
				if !met[style] {
					met[style] = true
					if shown, _ := b.GetCellValue(s.name, name); !cell.IsDate(shown) { // unreadable counts as odd
						s.oddDate = name
					}
				}
				date, _ := excelize.ExcelDateToTime(max(x, 0), false) // only a negative number fails
				cells[c] = date.Format(time.DateTime)
			}
		}
		if err := b.job.Advance(1); err != nil {
			return err
		}
	}
	return nil
}

func (b *workbook) isTruth(s *sheet, name string) bool {
	kind, err := b.GetCellType(s.name, name)
	return err == nil && kind == excelize.CellTypeBool
}

// styles finds, by their numbers, the styles that show a date or a time, and those that pad to so many digits.
func (b *workbook) styles() (dates map[int]bool, digits map[int]int) {
	dates, digits = map[int]bool{}, map[int]int{}
	for id := 0; ; id++ {
		style, err := b.GetStyle(id)
		switch {
		case err != nil: // past the last
			return dates, digits
		case showsDate(style):
			dates[id] = true
		case style.CustomNumFmt != nil && cell.IsCode(*style.CustomNumFmt):
			digits[id] = len(*style.CustomNumFmt)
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
