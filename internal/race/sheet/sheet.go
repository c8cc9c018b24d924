// Package sheet writes CSV files, and reads them back also as a spreadsheet saves them again:
// with columns in any order, semicolons or tabs, and decimal commas.
package sheet

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Row is one line of a file. Its methods note the first cell that they cannot read.
type Row struct {
	Line int

	places       map[string]int
	width        int // up to the last named column
	commaAllowed bool
	decimalMark  byte // the first one met, or 0

	cells []string
	err   error
}

// Read calls use for each row that is not blank. The header must name the needed columns. A fault,
// whether in a cell or from use, ends the reading and is given with its line.
func Read(r io.Reader, needed []string, use func(*Row) error) error {
	text := bufio.NewReader(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	start, _ := text.Peek(text.Size()) // an error comes again with the next read
	if bytes.ContainsRune(start, '\r') && !bytes.ContainsRune(start, '\n') {
		return errors.New("its lines end in a bare carriage return; save it as plain CSV, not as Macintosh CSV")
	}
	file := csv.NewReader(text)
	file.FieldsPerRecord, file.ReuseRecord = -1, true
	if at := bytes.IndexAny(start, ",;\t"); at >= 0 { // no column's name holds a separator
		file.Comma = rune(start[at])
	}
	file.TrimLeadingSpace = file.Comma != '\t'
	row := &Row{commaAllowed: file.Comma != ','}
	for {
		cells, err := file.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if _, malformed := errors.AsType[*csv.ParseError](err); malformed && row.places == nil {
			return row.readHeader(nil, needed)
		}
		if err != nil {
			return err
		}
		row.Line, _ = file.FieldPos(0)
		switch {
		case blank(cells):
		case row.places == nil:
			err = row.readHeader(cells, needed)
		case len(cells) < row.width || !blank(cells[row.width:]):
			err = fmt.Errorf("the header names %d columns and this row has %d; mend or remove it",
				row.width, len(cells))
		default:
			row.cells = cells
			err = use(row)
		}
		if err = cmp.Or(row.err, err); err != nil {
			return fmt.Errorf("line %d: %w", row.Line, err)
		}
	}
}

// ReadFile is [Read] for a file, which its errors name.
func ReadFile(path string, needed []string, use func(*Row) error) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := Read(bytes.NewReader(text), needed, use); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func blank(cells []string) bool {
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			return false
		}
	}
	return true
}

func (r *Row) readHeader(header, needed []string) error {
	r.places = map[string]int{}
	for i, cell := range header {
		// A name may have been retyped, as "Val loss" or "val-loss".
		name := strings.Join(strings.Fields(strings.ReplaceAll(strings.ToLower(cell), "-", " ")), "_")
		if r.Has(name) {
			return fmt.Errorf("two columns are named %q; remove one", name)
		}
		if name != "" {
			r.places[name], r.width = i, i+1
		}
	}
	for _, name := range needed {
		if !r.Has(name) {
			return fmt.Errorf("no column is named %s: the first line must name the columns %s, "+
				"as sgdtui run writes them", name, strings.Join(needed, ", "))
		}
	}
	return nil
}

// Has reports whether the file has the column.
func (r *Row) Has(name string) bool {
	_, found := r.places[name]
	return found
}

// Cell is empty where there is no such column.
func (r *Row) Cell(name string) string {
	if at, found := r.places[name]; found {
		return strings.TrimSpace(r.cells[at])
	}
	return ""
}

// Refuse notes a fault in a cell, unless there is an earlier one.
func (r *Row) Refuse(name, why string) {
	if r.err == nil {
		r.err = fmt.Errorf("%s is %.40q, %s", name, r.Cell(name), why)
	}
}

// Number reads a cell that must hold a number.
func (r *Row) Number(name string) float64 {
	cell := r.Cell(name)
	// With both marks in one file, one of them groups thousands, and 1,234 could be either.
	if at := strings.IndexAny(cell, ".,"); at >= 0 && r.commaAllowed {
		r.decimalMark = cmp.Or(r.decimalMark, cell[at])
		if cell[at] != r.decimalMark {
			r.Refuse(name, fmt.Sprintf("but earlier numbers have the mark %q; "+
				"save numbers with one decimal mark and no thousands separator", r.decimalMark))
		}
		cell = strings.Replace(cell, ",", ".", 1)
	}
	x, err := strconv.ParseFloat(cell, 64)
	if err != nil {
		r.Refuse(name, "which is not a plain number; save numbers with no unit or thousands separator")
	}
	return x
}

// Whole reads a cell that must hold a whole number.
func (r *Row) Whole(name string) int64 {
	if n, err := strconv.ParseInt(r.Cell(name), 10, 64); err == nil {
		return n
	}
	x := r.Number(name)
	if x != math.Trunc(x) || math.Abs(x) > 1<<53 {
		r.Refuse(name, "which is not a whole number")
	}
	return int64(x)
}
