package delimited

import (
	"strings"

	"sgdtui/data/internal/cell"
	"sgdtui/data/internal/source"
)

// scanner walks the cells of delimited text whose lines end in LF. Quoting follows RFC 4180, except
// that a quote that does not enclose a whole cell is an ordinary character.
type scanner struct {
	text      string
	separator byte // a space stands for any run of spaces and tabs
	at        int
	line      int // of the next cell
	strayEnd  int // up to here no quote carries a cell past the end of its line
}

func (s *scanner) done() bool { return s.at >= len(s.text) }

// skipBlanks returns the first position from at on that holds no padding.
func (s *scanner) skipBlanks(at int) int {
	for at < len(s.text) && (s.text[at] == ' ' || s.text[at] == '\r' || s.text[at] == '\t' && s.separator != '\t') {
		at++
	}
	return at
}

// closeCell moves past the separator or line end that follows a cell ending at end, if one does.
func (s *scanner) closeCell(end int) (last, ok bool) {
	next := s.skipBlanks(end)
	switch {
	case next == len(s.text):
		s.at = next
		return true, true
	case s.text[next] == '\n':
		s.at = next + 1
		s.line++
		return true, true
	case s.text[next] == s.separator:
		s.at = next + 1
		return false, true
	case s.separator == ' ' && next > end:
		s.at = next
		return false, true
	}
	return false, false
}

// numbers fills row with as many of the next cells as are bare numbers, and says how many that was.
// It is what nearly every cell of a large file goes through.
func (s *scanner) numbers(row []float64, point byte) (filled int, last bool) {
	text, start := s.text, s.at
	for filled < len(row) && !last {
		if start < len(text) && text[start] <= ' ' {
			start = s.skipBlanks(start)
		}
		x, end := cell.ScanNumber(text, start, point)
		if end == start || x == float64(int64(x)) && hasLeadingZero(text, start) {
			break
		}
		if end < len(text) && text[end] == s.separator && s.separator != ' ' {
			start = end + 1
			s.at = start
		} else {
			var ok bool
			last, ok = s.closeCell(end)
			if !ok {
				break
			}
			start = s.at
		}
		row[filled] = x
		filled++
	}
	return filled, last
}

// hasLeadingZero tests both bytes at once, since whether a number starts with 0 is unpredictable.
func hasLeadingZero(text string, at int) bool {
	return at+1 < len(text) && (uint16(text[at])<<8|uint16(text[at+1]))-('0'<<8|'0') <= 9
}

// cell returns the next cell, trimmed and unquoted, and whether it ends its record.
func (s *scanner) cell() (field string, last bool) {
	start := s.skipBlanks(s.at)
	reach := s.text
	if start < s.strayEnd {
		if length := strings.IndexByte(reach[start:], '\n'); length >= 0 {
			reach = reach[:start+length]
		}
	}
	if end := closingQuote(reach, start); end > start {
		last, ok := s.closeCell(end + 1)
		if ok {
			field = s.text[start+1 : end]
			s.line += strings.Count(field, "\n")
			return strings.TrimSpace(strings.ReplaceAll(field, `""`, `"`)), last
		}
	}
	end := start
	for end < len(s.text) && s.text[end] != s.separator && s.text[end] != '\n' &&
		(s.separator != ' ' || s.text[end] != '\t') {
		end++
	}
	last, _ = s.closeCell(end)
	return strings.TrimSpace(s.text[start:end]), last
}

// record returns the cells of the next record, up to one past the limit on columns. It writes over room.
func (s *scanner) record(room []string) record {
	r := record{cells: room[:0], start: s.at, line: s.line}
	for last := false; !last; {
		var field string
		field, last = s.cell()
		if len(r.cells) <= source.MaxColumns {
			r.cells = append(r.cells, field)
		}
	}
	r.end = s.at
	return r
}

// closingQuote finds the quote that closes one at start. It returns start if there is no such pair.
func closingQuote(text string, start int) int {
	if start == len(text) || text[start] != '"' {
		return start
	}
	for at := start + 1; ; at += 2 {
		distance := strings.IndexByte(text[at:], '"')
		if distance < 0 {
			return start
		}
		at += distance
		if at+1 == len(text) || text[at+1] != '"' {
			return at
		}
	}
}

// recordEnd is source.CutChunks' rule for delimited text: only quotes can carry a record past a line end.
func recordEnd(separator byte) func(text string, lineEnd int) int {
	return func(text string, lineEnd int) int {
		if strings.IndexByte(text[:lineEnd], '"') < 0 {
			return lineEnd
		}
		s := scanner{text: text, separator: separator}
		for last := false; !last || s.at < lineEnd; {
			_, last = s.cell()
		}
		return s.at
	}
}

// isRemark says whether a line that does not fit the table is a comment or a Markdown code fence.
func isRemark(firstCell string) bool {
	word, _, _ := strings.Cut(firstCell, " ") // "#7" and "#ff0000" are values
	return word != "" && strings.Trim(word, "#") == "" || strings.HasPrefix(word, "```")
}
