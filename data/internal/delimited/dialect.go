package delimited

import (
	"slices"

	"sgdtui/data/internal/cell"
)

// A table's form is judged from its first records.
const (
	sampleBytes    = 64 << 10
	sampleRecords  = 500
	sampleComments = 10000
	sampleAtLeast  = 8 // records, however long they are
)

// record is a row of the sample that is not blank.
type record struct {
	cells      []string
	start, end int // in the text
	line       int
}

// filled is the number of cells up to the last one that holds something.
func (r record) filled() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1] == "" {
		n--
	}
	return n
}

// fits allows empty cells past the table's width, which spreadsheets leave.
func (r record) fits(width int) bool { return len(r.cells) >= width && r.filled() <= width }

// takeSample gives the first records. Comments are among them but do not use up the sample.
func takeSample(text string, separator byte) []record {
	var sample []record
	var cells []string
	s := scanner{text: text, separator: separator, line: 1}
	for taken, size := 0, 0; !s.done() && taken < sampleRecords && (taken < sampleAtLeast || size < sampleBytes); {
		r := s.record(cells)
		cells = r.cells
		if r.filled() == 0 {
			continue
		}
		r.cells = slices.Clone(cells)
		sample = append(sample, r)
		if !isRemark(cells[0]) || len(sample) > sampleComments {
			taken, size = taken+1, size+r.end-r.start
		}
	}
	return sample
}

// commonWidth is the number of cells, two or more, that most records have. It is 0 if none has two.
func commonWidth(sample []record) int {
	width, records := 0, map[int]int{}
	for _, r := range sample {
		if n := len(r.cells); n >= 2 && !isRemark(r.cells[0]) {
			records[n]++
			if records[n] > records[width] {
				width = n
			}
		}
	}
	return width
}

var separatorNames = map[byte]string{'\t': "tabs", ';': "semicolons", '|': "bars", ',': "commas", ' ': "spaces"}

// chooseSeparator prefers the separator that gives rows of one width, and then the one that leaves
// numbers whole. Commas and spaces also occur inside cells, so they lose a tie.
func chooseSeparator(text string, expected []string) byte {
	// A single column has no separator, and may hold commas and spaces.
	if len(expected) == 1 && namingRecord(takeSample(text, '\t'), expected) >= 0 {
		return '\t'
	}
	best, bestScore := byte(','), 0.0
	for _, separator := range []byte("\t;|, ") {
		sample := slices.DeleteFunc(takeSample(text, separator), func(r record) bool { return isRemark(r.cells[0]) })
		width := commonWidth(sample)
		regular, numbers := 0, 0
		for _, r := range sample {
			if len(r.cells) != width {
				continue
			}
			regular++
			for _, field := range r.cells {
				if cell.IsNumber(field) {
					numbers++
				}
			}
		}
		if regular == 0 {
			continue
		}
		score := float64(regular)/float64(len(sample)) + 0.5*float64(numbers)/float64(regular*width)
		if separator == ' ' {
			score *= 0.9
		}
		if score > bestScore {
			best, bestScore = separator, score
		}
	}
	return best
}

// chooseMark finds the decimal mark of the rows, or 0 if they do not show it.
func chooseMark(rows []record, separator byte) byte {
	if separator == ',' {
		return '.'
	}
	var vote cell.MarkVote
	for _, r := range rows {
		for _, field := range r.cells {
			vote.Add(field, 1)
		}
	}
	return vote.Winner()
}
