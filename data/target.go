package data

import (
	"fmt"
	"math"
	"slices"

	"sgdtui/internal/format"
)

// fewValues is the most distinct values that are taken for categories with no further evidence.
const fewValues = 20

// labelled is the rows that have a usable label, with their targets.
type labelled struct {
	rows    []int32
	targets []float64
	classes []string
	own     int // how many come from the data file; the validation file's follow
}

// readTargets decides the task and the classes from the data file's labels alone.
func readTargets(labels *column, files origins, task Task, r *Report) (labelled, error) {
	name := files[0].name
	var own []float64
	for row := range files[0].rows {
		if y := labels.at(row); !math.IsNaN(y) {
			own = append(own, y)
		}
	}
	values, counts := tally(own)
	switch {
	case len(own) == 0:
		return labelled{}, fmt.Errorf("%s: no row has a value in %s; choose another with --target", name, labels.name)
	case len(values) == 1:
		return labelled{}, fmt.Errorf("%s: %s is %s in every row, a single class; add rows of another, or for a table change --target",
			name, labels.name, excerpt(labels.spell(values[0])))
	case task == Regress && labels.levels != nil:
		return labelled{}, optionErrorf("%s: %s holds words such as %s, and --task regress needs numbers; classify it or change --target",
			name, labels.name, excerpt(labels.levels[0]))
	case task == TaskAuto && (labels.levels != nil || looksLikeClasses(values, counts, len(own))):
		if labels.levels != nil && len(values) > max(fewValues, len(own)/2) {
			return labelled{}, fmt.Errorf("%s: %s has %d different values in %d rows, so it is hardly a label; choose one with --target",
				name, labels.name, len(values), len(own))
		}
		task = Classify
	case task == TaskAuto:
		task = Regress
	}
	r.Task = task
	var l labelled
	if task == Regress {
		r.decide("regression on %s: %d different numbers from %s to %s", labels.name, len(values), formatNumber(values[0]), formatNumber(values[len(values)-1]))
		return l, l.collect(labels, nil, files, r)
	}
	if len(values) > maxClasses {
		return l, fmt.Errorf("%s: %s has %d classes, past the limit of %d; change --target or --task", name, labels.name, len(values), maxClasses)
	}
	sizes := make([]string, len(values))
	for k, y := range values {
		l.classes = append(l.classes, displayName(labels.spell(y)))
		sizes[k] = fmt.Sprintf("%s (%d)", l.classes[k], counts[k])
	}
	r.decide("classification by %s into %d classes: %s", labels.name, len(values), listed(sizes))
	return l, l.collect(labels, values, files, r)
}

// collect skips rows with no label, and a few validation rows of a class that training lacks.
func (l *labelled) collect(labels *column, classes []float64, files origins, r *Report) error {
	var unlabelled, unknown []int
	l.rows, l.targets = make([]int32, 0, labels.rows), make([]float64, 0, labels.rows)
	for row := range labels.rows {
		y := labels.at(row)
		if math.IsNaN(y) {
			unlabelled = append(unlabelled, row)
			continue
		}
		if classes != nil {
			class, known := slices.BinarySearch(classes, y)
			if !known {
				unknown = append(unknown, row)
				continue
			}
			y = float64(class)
		}
		l.rows, l.targets = append(l.rows, int32(row)), append(l.targets, y)
		if row < files[0].rows {
			l.own++
		}
	}
	if len(unlabelled) > 0 {
		r.notice("skipped %s with no label (first: %s)", format.Counted(len(unlabelled), "row"), files.locate(unlabelled[0]))
	}
	if len(unknown) > 0 {
		place, label := files.locate(unknown[0]), excerpt(labels.spell(labels.at(unknown[0])))
		if len(unknown) > files[1].rows/10 {
			return fmt.Errorf("%s: the label %s is not among the training classes (%s); label both files alike", place, label, listed(l.classes))
		}
		r.notice("skipped %s of a class that training lacks (first: %s, %s)", format.Counted(len(unknown), "validation row"), place, label)
	}
	if len(files) > 1 && l.own == len(l.rows) {
		return fmt.Errorf("%s: no row has a label, so it cannot validate", files[1].name)
	}
	return nil
}

func (c *column) spell(value float64) string {
	if c.levels != nil {
		return c.levels[int(value)]
	}
	return formatNumber(value)
}

// tally sorts all, and gives its distinct values with their counts.
func tally(all []float64) (values []float64, counts []int) {
	slices.Sort(all)
	for k, x := range all {
		if k == 0 || x != all[k-1] {
			values, counts = append(values, x), append(counts, 0)
		}
		counts[len(counts)-1]++
	}
	return values, counts
}

func isFraction(x float64) bool { return x != math.Trunc(x) }

// looksLikeClasses tells class numbers from quantities. Many classes are numbered from 0 or 1 and
// are all well filled, whereas a count such as an age has rare values at its ends.
func looksLikeClasses(values []float64, counts []int, rows int) bool {
	n := len(values)
	switch {
	case n == 2 && rows > 2:
		return true
	case slices.ContainsFunc(values, isFraction):
		return false
	case n <= fewValues:
		return n <= max(3, rows/2)
	}
	numbered := (values[0] == 0 || values[0] == 1) && values[n-1]-values[0] < float64(n+n/10)
	return numbered && n <= maxClasses && slices.Min(counts) >= max(5, rows/n/4)
}
