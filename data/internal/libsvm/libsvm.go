// Package libsvm reads LIBSVM text: on each line a label, and then index:value pairs.
package libsvm

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"sgdtui/data/internal/cell"
	"sgdtui/data/internal/source"
	"sgdtui/internal/kernel/hugepage"
)

// Rows is the rows of a file, with indices as it has them and no zeros.
type Rows struct {
	source.Sparse
	source.Origin
	Labels          []string // "" where a row has none
	Lowest, Highest int32    // of the indices written, zeros included; Highest is −1 if there are none
}

var pairPattern = regexp.MustCompile(`^(-?\d+|qid):[^:,;|]*$`)

// Is says whether most words after the first of each line are index:value pairs.
func Is(head string) bool {
	pairs, others := 0, 0
	for line := range strings.Lines(head) {
		line, _, _ = strings.Cut(line, "#")
		for k, word := range strings.Fields(line) {
			if pairPattern.MatchString(word) {
				pairs++
			} else if k > 0 {
				others++
			}
		}
	}
	return pairs > others
}

// part is the rows of one chunk, written straight into the space that its colons reserve.
type part struct {
	chunk           source.Chunk
	first           int // where its space starts
	index           []int32
	value           []float64
	ends            []int // of each row in index and value
	labels          []string
	lines           []int32
	lowest, highest int32
	queries         bool
}

// Read parses a file whose lines end in LF.
func Read(j *source.Job, in *source.File) (*Rows, error) {
	var parts []part
	room := 0
	for _, c := range source.CutChunks(in.Content, 1, func(_ string, lineEnd int) int { return lineEnd }) {
		parts = append(parts, part{chunk: c, first: room, lowest: math.MaxInt32, highest: -1})
		room += strings.Count(c.Text, ":")
	}
	if err := source.CheckSize(1, float64(room)); err != nil {
		return nil, in.Errorf("%w", err)
	}
	rows := &Rows{Origin: source.Origin{Name: in.Name, Unit: "line"}, Lowest: math.MaxInt32, Highest: -1}
	rows.Index, rows.Value = hugepage.Make[int32](room), hugepage.Make[float64](room)
	err := j.InParallel(0.7, len(parts), func(k int) error {
		p := &parts[k]
		p.index, p.value = rows.Index[p.first:p.first], rows.Value[p.first:p.first]
		return p.parse(rows.Origin)
	})
	if err != nil {
		return nil, err
	}
	rows.join(parts)
	if slices.ContainsFunc(parts, func(p part) bool { return p.queries }) {
		j.Decide("qid fields ignored")
	}
	if err := source.CheckSize(float64(len(rows.Labels)), 0); err != nil {
		return nil, in.Errorf("%w", err)
	}
	return rows, nil
}

// join moves each part's values up to the end of the one before.
func (r *Rows) join(parts []part) {
	stored, rows := 0, 0
	for _, p := range parts {
		rows += len(p.ends)
	}
	r.Start, r.Labels, r.Lines = make([]int, 1, rows+1), make([]string, 0, rows), make([]int32, 0, rows)
	for _, p := range parts {
		if p.first > stored {
			copy(r.Index[stored:], p.index)
			copy(r.Value[stored:], p.value)
		}
		for _, end := range p.ends {
			r.Start = append(r.Start, stored+end)
		}
		stored += len(p.index)
		r.Labels, r.Lines = append(r.Labels, p.labels...), append(r.Lines, p.lines...)
		r.Lowest, r.Highest = min(r.Lowest, p.lowest), max(r.Highest, p.highest)
	}
	r.Index, r.Value = r.Index[:stored], r.Value[:stored]
}

func (p *part) parse(file source.Origin) error {
	number := p.chunk.FirstLine - 1
	likely := min(p.chunk.Lines, len(p.chunk.Text)/len("1 1:1\n")) // blank lines must not claim room
	p.ends, p.labels, p.lines = make([]int, 0, likely), make([]string, 0, likely), make([]int32, 0, likely)
	for line := range strings.Lines(p.chunk.Text) {
		number++
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		if err := p.parseRow(line); err != nil {
			return fmt.Errorf("%s: %w", file.At(number), err)
		}
		p.ends, p.lines = append(p.ends, len(p.index)), append(p.lines, int32(number))
	}
	return nil
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

// wordAt is the text from at up to the next blank.
func wordAt(line string, at int) string {
	end := at
	for end < len(line) && !isBlank(line[end]) {
		end++
	}
	return line[at:end]
}

func (p *part) parseRow(line string) error {
	label := wordAt(line, 0)
	if strings.Contains(label, ",") {
		return fmt.Errorf("%s is several labels, and a row may have only one", cell.Excerpt(label))
	}
	if strings.Contains(label, ":") && pairPattern.MatchString(label) {
		label = ""
	}
	p.labels = append(p.labels, label)
	first, previous, sorted := len(p.index), int32(-1), true
	for at := len(label); at < len(line); {
		if isBlank(line[at]) {
			at++
			continue
		}
		index, colon := cell.ScanDigits(line, at, 0)
		x, end := cell.ScanNumber(line, colon+1, '.')
		if colon == at || end == colon+1 || line[colon] != ':' || end < len(line) && !isBlank(line[end]) {
			word := wordAt(line, at)
			if !strings.HasPrefix(word, "qid:") {
				return fmt.Errorf("%s is not index:value, with a whole index from 0 and a finite value",
					cell.Excerpt(word))
			}
			p.queries, at = true, at+len(word)
			continue
		}
		if index > source.MaxFeatures || colon-at > 19 {
			return fmt.Errorf("the index %s passes the limit of %d features; number the features more closely",
				cell.Excerpt(line[at:colon]), source.MaxFeatures)
		}
		feature := int32(index)
		sorted, previous, at = sorted && feature > previous, feature, end
		p.index, p.value = append(p.index, feature), append(p.value, x)
	}
	if !sorted {
		if err := sortRow(p.index[first:], p.value[first:]); err != nil {
			return err
		}
	}
	if len(p.index) > first {
		p.lowest, p.highest = min(p.lowest, p.index[first]), max(p.highest, p.index[len(p.index)-1])
	}
	if slices.Contains(p.value[first:], 0) {
		p.dropZeros(first)
	}
	return nil
}

// dropZeros takes the zeros out of the last row, which starts at first.
func (p *part) dropZeros(first int) {
	kept := first
	for k := first; k < len(p.value); k++ {
		if p.value[k] != 0 {
			p.index[kept], p.value[kept] = p.index[k], p.value[k]
			kept++
		}
	}
	p.index, p.value = p.index[:kept], p.value[:kept]
}

func sortRow(index []int32, value []float64) error {
	type pair struct {
		index int32
		value float64
	}
	pairs := make([]pair, len(index))
	for k := range pairs {
		pairs[k] = pair{index[k], value[k]}
	}
	slices.SortFunc(pairs, func(a, b pair) int { return cmp.Compare(a.index, b.index) })
	for k, p := range pairs {
		if k > 0 && p.index == index[k-1] {
			return fmt.Errorf("the index %d occurs twice; keep one", p.index)
		}
		index[k], value[k] = p.index, p.value
	}
	return nil
}
