package data

import (
	"fmt"
	"math"
	"slices"

	"sgdtui/data/internal/cell"
	"sgdtui/data/internal/source"
	"sgdtui/internal/format"
)

// fewValues is the most distinct values that are taken for categories with no further evidence.
const fewValues = 20

const maxClasses = 10000

// labelled is the rows that have a usable label, with their targets.
type labelled struct {
	rows    []int32
	targets []float64
	classes []string
	own     int // how many come from the data file; the validation file's follow
}

// readTargets decides the task and the classes from the data file's labels alone.
func (j *job) readTargets(found *contents) (labelled, error) {
	labels, files := found.labels, found.files
	own := make([]float64, 0, files[0].Rows)
	for row := range files[0].Rows {
		if y := labels.at(row); !math.IsNaN(y) {
			own = append(own, y)
		}
	}
	values, counts := tally(own)
	var l labelled
	if err := j.chooseTask(found, values, counts, len(own)); err != nil {
		return l, err
	}
	if j.report.Task == Regress {
		j.Decide("regression on %s: %d different numbers from %s to %s", labels.name, len(values), labels.spell(values[0]), labels.spell(values[len(values)-1]))
		return l, l.collect(labels, nil, files, &j.Log)
	}
	if len(values) > maxClasses {
		return l, fmt.Errorf("%s: %s has %d classes, past the limit of %d; change %s or %s",
			files[0].Name, labels.name, len(values), maxClasses, j.options.name(OptionTarget), j.options.name(OptionTask))
	}
	sizes := make([]string, len(values))
	for k, y := range values {
		l.classes = append(l.classes, cell.DisplayName(labels.spell(y)))
		sizes[k] = fmt.Sprintf("%s (%d)", l.classes[k], counts[k])
	}
	j.Decide("classification by %s into %d classes: %s", labels.name, len(values), cell.Listed(sizes))
	return l, l.collect(labels, values, files, &j.Log)
}

// chooseTask is given the labels' distinct values, with their counts and the sum of those.
func (j *job) chooseTask(found *contents, values []float64, counts []int, rows int) error {
	o, labels, file := j.options, found.labels, found.files[0].Name
	target, words := o.name(OptionTarget), labels.levels != nil
	switch {
	case rows == 0:
		return fmt.Errorf("%s: no row has a value in %s; choose another with %s", file, labels.name, target)
	case len(values) == 1:
		return fmt.Errorf("%s: %s is %s in every row, a single class; add rows of another, or for a table change %s",
			file, labels.name, cell.Excerpt(labels.spell(values[0])), target)
	case o.Task == Regress && words:
		return OptionTask.errorf("%s: %s holds words such as %s, and %s regress needs numbers; classify it or change %s",
			file, labels.name, cell.Excerpt(labels.levels[0]), o.name(OptionTask), target)
	case o.Task != TaskAuto:
		j.report.Task = o.Task
		return nil
	case words && len(values) > max(fewValues, rows/2):
		return fmt.Errorf("%s: %s has %d different values in %d rows, so it is hardly a label; choose one with %s", file, labels.name, len(values), rows, target)
	}
	numbers := "whole numbers"
	if slices.ContainsFunc(values, isFraction) {
		numbers = "numbers"
	}
	task, why := Classify, fmt.Sprintf("%s holds %s different %s", labels.name, format.Count(len(values)), numbers)
	switch {
	case words:
		why = labels.name + " holds words"
	case found.classes:
		why = "the labels are single bytes"
	case !looksLikeClasses(values, counts, rows):
		task = Regress
	}
	j.report.Task = task
	j.guess(OptionTask, string(task), why)
	return nil
}

// collect skips rows with no label, and a few validation rows of a class that training lacks.
func (l *labelled) collect(labels *column, classes []float64, files source.Origins, log *source.Log) error {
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
		if row < files[0].Rows {
			l.own++
		}
	}
	if len(unlabelled) > 0 {
		log.Notice("skipped %s with no label (first: %s)", format.Counted(len(unlabelled), "row"), files.Locate(unlabelled[0]))
	}
	if len(unknown) > 0 {
		place, label := files.Locate(unknown[0]), cell.Excerpt(labels.spell(labels.at(unknown[0])))
		if len(unknown) > files[1].Rows/10 {
			return fmt.Errorf("%s: the label %s is not among the training classes (%s); label both files alike", place, label, cell.Listed(l.classes))
		}
		log.Notice("skipped %s of a class that training lacks (first: %s, %s)", format.Counted(len(unknown), "validation row"), place, label)
	}
	if len(files) > 1 && l.own == len(l.rows) {
		return fmt.Errorf("%s: no row has a label, so it cannot validate", files[1].Name)
	}
	return nil
}

func (c *column) spell(value float64) string {
	if c.levels != nil {
		return c.levels[int(value)]
	}
	return cell.FormatNumber(value)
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
