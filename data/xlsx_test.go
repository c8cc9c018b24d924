package data

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

// workbook has a cover sheet, and then the rows from cell B2 of a second one, shown as whole numbers.
func workbook(tb testing.TB, rows [][]any) string {
	tb.Helper()
	book := excelize.NewFile()
	_, err := book.NewSheet("Pets")
	check(tb, errors.Join(err, book.SetCellValue("Sheet1", "A1", "See the next sheet")))
	rounded, err := book.NewStyle(&excelize.Style{NumFmt: 1})
	check(tb, errors.Join(err, book.SetColStyle("Pets", "B:C", rounded)))
	for i, row := range rows {
		cell, err := excelize.CoordinatesToCellName(2, 2+i)
		check(tb, errors.Join(err, book.SetSheetRow("Pets", cell, &row)))
	}
	content, err := book.WriteToBuffer()
	check(tb, errors.Join(err, book.Close()))
	return content.String()
}

func petRows() [][]any {
	day := time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC)
	return [][]any{
		{"Pets \"2024\""},
		{},
		{"mass", "ratio", "seen", "site", "kind"},
		{1250.5, 0.25, day, "New\nYork", "cat"},
		{-3, nil, day.AddDate(0, 0, 1), "Oslo", "dog"},
		{"40", 0.5, day, "Oslo", "cat"},
		{7.25, 1, day, "New York", "dog"},
		{12, 0.125, day, "Oslo", "cat"},
		{9, 2, day, "Oslo", "dog"},
		{5, 5, day, "Oslo"},
	}
}

func TestWorkbookReadsAsTheCleanTable(t *testing.T) {
	s := mustLoad(t, piped(workbook(t, petRows()), Options{}))
	equal(t, "set", s.Train, cleanSet())
	for _, notice := range []string{`read only the sheet "Pets"`, "left out seen: dates", "row 11"} {
		wantLine(t, s.Report.Notices, notice)
	}
}

func TestWorkbookErrorsNameTheRow(t *testing.T) {
	rows := petRows()
	rows[6][0] = "light"
	refused(t, piped(workbook(t, rows), Options{}), `row 8: "light" in mass`)
}

func TestWorkbookWithAStrayCellIsRefused(t *testing.T) {
	book := excelize.NewFile()
	check(t, errors.Join(book.SetCellValue("Sheet1", "XFD1", 1), book.SetCellValue("Sheet1", "A5000", 1)))
	content, err := book.WriteToBuffer()
	check(t, errors.Join(err, book.Close()))
	refused(t, piped(content.String(), Options{}), "5000 rows of 16384 columns")
}

func FuzzWorkbookCells(f *testing.F) {
	f.Add("mass", "\"a\tb", 0.5)
	f.Fuzz(func(t *testing.T, name, word string, x float64) {
		rows := petRows()
		rows[2][0], rows[4][3], rows[5][1] = name, word, x
		loadsOrRefuses(t, piped(workbook(t, rows), Options{Scale: ScaleAuto}))
	})
}

// sheetOf fills Sheet1 from A1, and then lets dress merge or format its cells.
func sheetOf(tb testing.TB, rows [][]any, dress func(book *excelize.File) error) Options {
	tb.Helper()
	book := excelize.NewFile()
	for i, row := range rows {
		check(tb, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	check(tb, dress(book))
	content, err := book.WriteToBuffer()
	check(tb, errors.Join(err, book.Close()))
	return piped(content.String(), Options{})
}

func TestMergedCellsHoldTheirValueThroughout(t *testing.T) {
	rows := [][]any{{2024}, {"a", "b", "kind"}, {1.5, 7, "cat"}, {2.5}, {3.5, 8, "dog"}, {0.5, 9}}
	merging := func(ranges ...string) Options {
		return sheetOf(t, rows, func(book *excelize.File) (err error) {
			for _, r := range ranges {
				err = errors.Join(err, book.MergeCell("Sheet1", r[:2], r[3:]))
			}
			return err
		})
	}
	s := mustLoad(t, merging("A1:C1", "B3:B4", "C3:C4", "C5:C6"))
	equal(t, "set", s.Train, &Set{Features: 2, Dense: []float64{1.5, 7, 2.5, 7, 3.5, 8, 0.5, 9}, Targets: []float64{0, 0, 1, 1}, Classes: []string{"cat", "dog"}})
	wantLine(t, s.Report.ChangedSince(1), "merged")
	equal(t, "a merged title changes nothing", mustLoad(t, merging("A1:C1")).Report.ChangedSince(1), nil)
}

func TestDatesAreKnownByTheirFormat(t *testing.T) {
	rows := [][]any{{"when", "x", "y"}, {45000, 1.5, 0}, {45100, 2.5, 1}, {45000, 0.5, 1}}
	for code, isDate := range map[any]bool{
		14: true, 17: true, 31: true, 46: true, "yyyy": true, "dddd": true, `[$-409]mmm\-yy;@`: true, `yyyy"年"m"月"`: true, "mm:ss.00": true,
		0: false, 4: false, 11: false, `0 "days"`: false, `[Red]#,##0\ \m`: false, "0.0 m": false, "General": false, "00-00-0": false,
	} {
		style := &excelize.Style{}
		if custom, ok := code.(string); ok {
			style.CustomNumFmt = &custom
		} else {
			style.NumFmt = code.(int)
		}
		s := mustLoad(t, sheetOf(t, rows, func(book *excelize.File) error {
			id, err := book.NewStyle(style)
			return errors.Join(err, book.SetCellStyle("Sheet1", "A2", "A4", id))
		}))
		equal(t, fmt.Sprint(code), s.Report.Columns[0].Note == "dates or times", isDate)
	}
}
