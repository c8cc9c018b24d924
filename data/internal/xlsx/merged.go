package xlsx

import (
	"bytes"
	"errors"
	"slices"

	"github.com/xuri/excelize/v2"
)

// fillMerged copies each merged cell's value, which is stored at its top left, to the cells that it
// covers. A merged cell with nothing beside it is a title or a note, and stays one cell.
func (b *workbook) fillMerged(s *sheet) error {
	if !b.mentions("mergeCell") {
		return nil
	}
	merged, err := b.GetMergeCells(s.name, true)
	if err != nil {
		return err
	}
	for _, m := range merged {
		left, top, errStart := excelize.CellNameToCoordinates(m.GetStartAxis())
		right, bottom, errEnd := excelize.CellNameToCoordinates(m.GetEndAxis())
		if err := errors.Join(errStart, errEnd); err != nil {
			return err
		}
		if top > len(s.rows) || left > len(s.rows[top-1]) || s.rows[top-1][left-1] == "" {
			continue
		}
		value, right := s.rows[top-1][left-1], max(left, min(right, s.width))
		for r := top; r <= min(bottom, len(s.rows)); r++ {
			if err := b.fillRow(s, r, left-1, right, value); err != nil {
				return err
			}
		}
	}
	return nil
}

// mentions searches the workbook's XML, which is far cheaper than having the library parse a sheet.
func (b *workbook) mentions(element string) (found bool) {
	b.Pkg.Range(func(_, part any) bool {
		text, _ := part.([]byte)
		found = bytes.Contains(text, []byte(element))
		return !found
	})
	return found
}

// fillRow writes value in the cells from..to of row r, which counts from 1.
func (b *workbook) fillRow(s *sheet, r, from, to int, value string) error {
	cells := s.rows[r-1]
	holdsSomething := func(field string) bool { return field != "" }
	before, after := cells[:min(from, len(cells))], cells[min(to, len(cells)):]
	if !slices.ContainsFunc(before, holdsSomething) && !slices.ContainsFunc(after, holdsSomething) {
		return nil
	}
	cells = append(cells, make([]string, max(0, to-len(cells)))...)
	for c := from; c < to; c++ {
		if cells[c] == value {
			continue
		}
		if err := b.spend(value); err != nil {
			return err
		}
		cells[c], s.lastMerged = value, max(s.lastMerged, r)
	}
	s.rows[r-1] = cells
	return nil
}
