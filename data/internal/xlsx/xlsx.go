// Package xlsx reads a table from an Excel workbook.
package xlsx

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"sgdtui/data/internal/cell"
	"sgdtui/data/internal/delimited"
	"sgdtui/data/internal/source"
	"sgdtui/internal/format"

	"github.com/xuri/excelize/v2"
)

// sheet is the cells of one sheet as they are stored, since the digits that a format shows are rounded.
type sheet struct {
	name         string
	rows         [][]string // not padded to the width
	width, cells int

	lastMerged int    // the last row, from 1, in which a merged cell was filled in
	oddDate    string // a cell that only its number format shows to be a date
}

// workbook is an open file with a budget of bytes, because one string can be repeated in every cell.
type workbook struct {
	*excelize.File
	job    *source.Job
	budget int64
}

// Open reads the visible sheet that holds the most. The sheet is written out as delimited text, a
// line a row, so that workbooks and text files go through one reader.
func Open(j *source.Job, in *source.File, hints delimited.Hints) (*delimited.Table, error) {
	s, err := readLargest(j, in)
	if j.Context.Err() != nil {
		return nil, j.Context.Err()
	}
	if err != nil {
		return nil, in.Errorf("%s", format.PlainText(err.Error()))
	}
	hints.Separator, hints.Mark = '\t', 0
	t, err := delimited.Open(j, source.Origin{Name: in.Name, Unit: "row"}, s.text(), hints)
	if err != nil {
		return nil, err
	}
	if s.lastMerged >= t.TopLine {
		j.Decide("%s: a merged cell holds its value in every cell that it covers", in.Name)
		j.Revise(2, "%s: a merged cell now holds its value in every cell that it covers", in.Name)
	}
	if s.oddDate != "" {
		j.Revise(2, "%s: cells such as %s are now known as dates by their number format", in.Name, s.oddDate)
	}
	return t, nil
}

func readLargest(j *source.Job, in *source.File) (largest *sheet, err error) {
	const unreadable = "cannot read it as an xlsx workbook (%w); if it is a zip archive, unpack it"
	// The library indexes by numbers that it finds in the file, and a damaged one can make it panic.
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf(unreadable, fmt.Errorf("it is damaged: %v", fault))
		}
	}()
	limit := source.InflationLimit(int64(len(in.Content)))
	limits := excelize.Options{UnzipSizeLimit: limit, UnzipXMLSizeLimit: limit}
	file, err := excelize.OpenReader(strings.NewReader(in.Content), limits)
	if err != nil {
		return nil, fmt.Errorf(unreadable, err)
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	book := &workbook{File: file, job: j, budget: limit}
	j.Stage(0.5, int64(len(in.Content)/6)) // a cell takes about six bytes of a workbook
	sound := make(chan error, 1)
	go func() { sound <- book.checkSheets() }()
	largest, names, err := book.largestSheet()
	damage := <-sound
	if damage != nil {
		return nil, fmt.Errorf("the workbook is damaged (%w); save or download it again", damage)
	}
	if err != nil {
		return nil, fmt.Errorf(unreadable, err)
	}
	if len(names) > 1 {
		j.Notice("%s: read only the sheet %s, the largest of %s",
			in.Name, cell.Excerpt(largest.name), cell.Listed(names))
	}
	// A few cells far apart can promise a vast table.
	if padded := int64(len(largest.rows)) * int64(largest.width); padded > limit/8 {
		return nil, fmt.Errorf("the sheet spans %d rows of %d columns, nearly all empty; delete the stray cells",
			len(largest.rows), largest.width)
	}
	if largest.cells == 0 {
		return largest, nil
	}
	if err := book.spellValues(largest); err != nil {
		return nil, fmt.Errorf(unreadable, err)
	}
	if err := book.fillMerged(largest); err != nil {
		return nil, fmt.Errorf(unreadable, err)
	}
	return largest, nil
}

// checkSheets parses the sheets' XML, because the library's row iterator takes a fault for the end.
func (b *workbook) checkSheets() (err error) {
	b.Pkg.Range(func(name, part any) bool {
		text, _ := part.([]byte)
		decoder := xml.NewDecoder(bytes.NewReader(text))
		decoder.CharsetReader = b.CharsetReader
		for isSheet := sheetPart.MatchString(fmt.Sprint(name)); isSheet && err == nil; {
			_, err = decoder.Token()
			err = cmp.Or(err, b.job.Context.Err())
		}
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return err == nil
	})
	return err
}

var sheetPart = regexp.MustCompile(`(?i)sheet[^/]*(/[^/]*)?\.xml$`)

// largestSheet also names the visible sheets that hold anything.
func (b *workbook) largestSheet() (largest *sheet, names []string, err error) {
	if len(b.GetSheetList()) == 0 {
		return nil, nil, errors.New("it has no sheets")
	}
	largest = &sheet{}
	for _, name := range b.GetSheetList() {
		visible, err := b.GetSheetVisible(name)
		if err != nil {
			return nil, nil, err
		}
		if !visible {
			continue
		}
		s, err := b.readSheet(name)
		if err != nil {
			return nil, nil, err
		}
		if s.cells > largest.cells {
			largest = s
		}
		if s.cells > 0 {
			names = append(names, cell.Excerpt(name))
		}
	}
	return largest, names, nil
}

func (b *workbook) spend(field string) error {
	b.budget -= int64(len(field) + 1)
	if b.budget < 0 {
		return errors.New("its cells unpack to more than the limit")
	}
	return nil
}

func (b *workbook) readSheet(name string) (_ *sheet, err error) {
	rows, err := b.Rows(name)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	s := &sheet{name: name}
	for len(s.rows) < excelize.TotalRows && rows.Next() {
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, err
		}
		for _, field := range cells {
			if err := b.spend(field); err != nil {
				return nil, err
			}
			if field != "" {
				s.cells++
			}
		}
		s.rows, s.width = append(s.rows, cells), max(s.width, len(cells))
		if err := b.job.Advance(len(cells)); err != nil {
			return nil, err
		}
	}
	return s, nil
}

var escaper = strings.NewReplacer("\t", " ", "\n", " ", "\r", " ", `"`, `""`)

func (s *sheet) text() string {
	var text strings.Builder
	for _, cells := range s.rows {
		for c := 0; c < s.width && len(cells) > 0; c++ {
			if c > 0 {
				text.WriteByte('\t')
			}
			switch {
			case c >= len(cells):
			case strings.ContainsAny(cells[c], "\t\n\r\""):
				text.WriteString(`"` + escaper.Replace(cells[c]) + `"`)
			default:
				text.WriteString(cells[c])
			}
		}
		text.WriteByte('\n')
	}
	return text.String()
}
