package data

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/hugepage"
)

// freeWidth is the number of features up to which unused ones are always kept.
const freeWidth = 1 << 20

// libsvmPart is the rows of one chunk, with indices as the file has them.
type libsvmPart struct {
	index           []int32
	value           []float64
	ends            []int // of each row in index and value
	labels          []string
	lines           []int32
	lowest, highest int32
	queries         bool
}

func (j *job) readLIBSVM(inputs []*input) (*contents, error) {
	var all []libsvmPart
	var files origins
	for _, in := range inputs {
		file := origin{name: in.name, unit: "line"}
		chunks := cutChunks(withLineFeeds(in.content), 1, func(_ string, lineEnd int) int { return lineEnd })
		parts := make([]libsvmPart, len(chunks))
		if err := j.inParallel(0.7, len(parts), func(k int) error { return parts[k].parse(chunks[k], file) }); err != nil {
			return nil, err
		}
		for _, p := range parts {
			file.lines = append(file.lines, p.lines...)
		}
		file.rows = len(file.lines)
		all, files = append(all, parts...), append(files, file)
	}
	set, cells, err := joinParts(all, j.report)
	if err != nil {
		return nil, inputs[0].errorf("%w", err)
	}
	labels := newColumn("the label", len(cells))
	if err := labels.interpret(j.ctx, cells, '.', files); err != nil {
		return nil, err
	}
	features := func(rows labelled, _ []int32) (*Set, Scaling, error) {
		// Values of unit size were scaled on purpose, as tf-idf weights are, and are left so.
		largest := 0.0
		for _, x := range set.Sparse.Value[:set.Sparse.Start[files[0].rows]] {
			largest = max(largest, math.Abs(x))
		}
		if largest >= 0.25 && largest <= 1 && rows.classes != nil {
			return set.keeping(rows), NoScaling, nil
		}
		return set.keeping(rows), MaxAbs, nil
	}
	return &contents{files: files, labels: labels, features: features}, nil
}

func (p *libsvmPart) parse(from chunk, file origin) error {
	pairs := strings.Count(from.text, ":")
	p.index, p.value, p.lowest, p.highest = make([]int32, 0, pairs), make([]float64, 0, pairs), math.MaxInt32, -1
	number := from.firstLine - 1
	for line := range strings.Lines(from.text) {
		number++
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if err := p.parseRow(line); err != nil {
			return fmt.Errorf("%s: %w", file.at(number), err)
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

func (p *libsvmPart) parseRow(line string) error {
	label := wordAt(line, 0)
	if strings.Contains(label, ",") {
		return fmt.Errorf("%s is several labels, and a row may have only one", excerpt(label))
	}
	if libsvmPair.MatchString(label[:min(len(label), 40)]) {
		label = ""
	}
	p.labels = append(p.labels, label)
	first, previous, sorted := len(p.index), int32(-1), true
	for at := len(label); at < len(line); {
		if isBlank(line[at]) {
			at++
			continue
		}
		index, colon := scanDigits(line, at, 0)
		x, end := scanNumber(line, colon+1, '.')
		if colon == at || end == colon+1 || line[colon] != ':' || end < len(line) && !isBlank(line[end]) {
			word := wordAt(line, at)
			if !strings.HasPrefix(word, "qid:") {
				return fmt.Errorf("%s is not index:value, with a whole index from 0 and a finite value", excerpt(word))
			}
			p.queries, at = true, at+len(word)
			continue
		}
		if index > maxFeatures || colon-at > 19 {
			return fmt.Errorf("the index %s passes the limit of %d features; number the features more closely", excerpt(line[at:colon]), maxFeatures)
		}
		feature := int32(index)
		sorted, previous, at = sorted && feature > previous, feature, end
		p.lowest, p.highest = min(p.lowest, feature), max(p.highest, feature)
		p.index, p.value = append(p.index, feature), append(p.value, x)
	}
	if sorted {
		return nil
	}
	return sortRow(p.index[first:], p.value[first:])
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

// joinParts makes one set of the non-zeros, with targets still to be filled in, and lists the labels.
func joinParts(parts []libsvmPart, r *Report) (*Set, []string, error) {
	var labels []string
	base, highest, stored, queries := int32(1), int32(-1), 0, false
	for _, p := range parts {
		base, highest, stored, queries = min(base, p.lowest), max(highest, p.highest), stored+len(p.index), queries || p.queries
		labels = append(labels, p.labels...)
	}
	if highest < 0 {
		return nil, nil, errors.New("no row has a feature")
	}
	if err := checkSize(float64(len(labels)), float64(stored)/float64(len(labels))); err != nil {
		return nil, nil, err
	}
	start, index, value := make([]int, 1, len(labels)+1), hugepage.Make[int32](stored)[:0], hugepage.Make[float64](stored)[:0]
	for _, p := range parts {
		k := 0
		for _, end := range p.ends {
			for ; k < end; k++ {
				if p.value[k] != 0 {
					index, value = append(index, p.index[k]-base), append(value, p.value[k])
				}
			}
			start = append(start, len(index))
		}
	}
	s := &Set{Features: int(highest - base + 1), Sparse: &Sparse{Start: start, Index: index, Value: value}, Targets: make([]float64, len(labels))}
	r.decide("LIBSVM text, kept sparse: %s numbered from %d, %s", format.Counted(s.Features, "feature"), base, format.Counted(len(index), "non-zero"))
	if queries {
		r.decide("qid fields ignored")
	}
	if width := s.Features; width > max(freeWidth, len(index)) {
		s.dropUnusedFeatures()
		r.notice("renumbered the features in order, since only %d of %d occur", s.Features, width)
	}
	return s, labels, nil
}

// dropUnusedFeatures keeps a model's size in proportion to the file when indices are hashes.
func (s *Set) dropUnusedFeatures() {
	used := slices.Compact(slices.Sorted(slices.Values(s.Sparse.Index)))
	for k, feature := range s.Sparse.Index {
		at, _ := slices.BinarySearch(used, feature)
		s.Sparse.Index[k] = int32(at)
	}
	s.Features = max(len(used), 1)
}
