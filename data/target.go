package data

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"sgdtui/data/internal/cell"
	"sgdtui/data/internal/source"
	"sgdtui/internal/format"
	"sgdtui/internal/kernel/hugepage"
	"sgdtui/internal/sample"
)

// fewValues is the most distinct values that are taken for categories with no further evidence.
const fewValues = 20

const maxClasses = 10000

// labelled is the data file's rows that have a label. The partition counts among those.
type labelled struct {
	rows    []int32
	targets []float64
	classes []string
	partition
}

// readTargets decides the task and the classes, and divides the rows. Some formats say that they hold classes.
func (j *job) readTargets(labels *column, holdsClasses bool) (l labelled, err error) {
	task, why, err := j.chooseTask(labels, holdsClasses)
	if err == nil && task == Classify {
		l.classes, err = j.readClasses(labels)
	}
	if err != nil {
		return l, err
	}
	if why != "" && labels.alike {
		why += fmt.Sprintf(", written in %d ways", len(l.classes))
	}
	if why != "" {
		j.guess(OptionTask, string(task), why)
	}
	j.report.Task, j.encoding.Target.Classes = task, l.classes
	j.describeReading(labels)
	targets := labels.targets(l.classes)
	j.describeUnlabelled(labels, targets)
	l.rows = slices.DeleteFunc(sample.Sequence(labels.rows), func(row int32) bool { return math.IsNaN(targets[row]) })
	l.targets = pickRows(targets, l.rows, 1, true)
	l.partition = j.options.partition(l.targets, len(l.classes))
	l.describe(j)
	return l, nil
}

// targets gives each row's number, or else its place among the classes, which is −1 if it has none. No label is NaN.
func (c *column) targets(classes []string) []float64 {
	targets, classOf := hugepage.Make[float64](c.rows), findAll(c.levels, classes, true)
	for k, level := range c.levels {
		if x, _ := cell.Value(level); classOf[k] < 0 && math.Abs(x) >= 1<<53 {
			classOf[k] = slices.Index(classes, cell.FormatNumber(x)) // a class that was declared a number is rounded
		}
	}
	for row := range targets {
		y := c.at(row)
		switch {
		case classes == nil || math.IsNaN(y):
		case classOf[int(y)] < 0 && cell.IsMissingNumber(c.levels[int(y)]):
			y = math.NaN()
		default:
			y = float64(classOf[int(y)])
		}
		targets[row] = y
	}
	return targets
}

func (j *job) describeUnlabelled(labels *column, targets []float64) {
	if first := slices.IndexFunc(targets, math.IsNaN); first >= 0 {
		skipped := len(targets) - len(slices.DeleteFunc(slices.Clone(targets), math.IsNaN))
		j.Notice("skipped %s with no label (first: %s)", format.Counted(skipped, "row"), labels.origin.Locate(first))
	}
}

// chooseTask gives the reason for a guess. It leaves the labels as numbers if they are to be regressed on.
func (j *job) chooseTask(labels *column, holdsClasses bool) (task Task, why string, err error) {
	o := j.options
	task = o.Task
	if task == TaskAuto && labels.declared != "" {
		task = map[Option]Task{OptionCategorical: Classify, OptionNumeric: Regress}[labels.declared]
	}
	if task == Classify {
		return task, "", nil
	}
	if !labels.readPlain() {
		if err := labels.gather(j.Context); err != nil {
			return "", "", err
		}
	}
	labels.verdict = labels.guessType()
	words := labels.verdict == allWords || labels.verdict == mixedWords
	switch {
	case words && task == Regress:
		return "", "", OptionTask.errorf("%s: %s holds words, and %s regress needs numbers; classify it or change %s",
			labels.origin.Name, labels.name, o.name(OptionTask), o.name(OptionTarget))
	case words || labels.verdict == truths && task == TaskAuto:
		return Classify, labels.name + " holds words", nil
	}
	if err := j.parseNumbers(labels); err != nil {
		return "", "", err
	}
	labels.spread()
	present := slices.DeleteFunc(labels.targets(nil), math.IsNaN)
	values, counts := tally(present)
	if err := j.checkLabels(labels, len(values), func() string { return cell.FormatNumber(values[0]) }); err != nil {
		return "", "", err
	}
	if task == TaskAuto {
		why = fmt.Sprintf("%s holds %s different whole numbers", labels.name, format.Count(len(values)))
		if slices.ContainsFunc(values, isFraction) {
			why = fmt.Sprintf("%s holds %s different numbers", labels.name, format.Count(len(values)))
		}
		switch {
		case o.NumericTarget && len(values) > 2:
		case holdsClasses:
			return Classify, "the labels are single bytes", nil
		case looksLikeClasses(values, counts, len(present)):
			return Classify, why, nil
		case labels.verdict == codes && labels.key != nil && !j.restores(labels, OptionNumeric):
			return Classify, codes.why, nil
		}
	}
	labels.Type = TypeNumber
	j.Decide("regression on %s: %d different numbers from %s to %s",
		labels.name, len(values), cell.FormatNumber(values[0]), cell.FormatNumber(values[len(values)-1]))
	return Regress, why, nil
}

func (j *job) checkLabels(labels *column, different int, first func() string) error {
	file, target := labels.origin.Name, j.options.name(OptionTarget)
	switch different {
	case 0:
		return fmt.Errorf("%s: no row has a value in %s; choose another with %s", file, labels.name, target)
	case 1:
		return fmt.Errorf("%s: %s is %s in every row, a single class; add rows of another, or for a table change %s",
			file, labels.name, cell.Excerpt(first()), target)
	}
	return nil
}

// readClasses makes levels of the labels, and gives them as they are written.
func (j *job) readClasses(c *column) (classes []string, err error) {
	if err := c.gather(j.Context); err != nil {
		return nil, err
	}
	c.verdict, c.log = c.guessType(), source.Log{}
	if c.declared == OptionNumeric || c.declared == "" && (c.verdict == allNumbers || c.verdict == codes) {
		err = j.spellNumbers(c)
	} else {
		c.blankMissingLabels()
	}
	if err != nil {
		return nil, err
	}
	j.joinSpellings(c)
	c.numberLevels()
	counts, rows := map[string]int{}, 0
	for k, w := range c.words {
		if w.text == "" {
			c.words[k].value = math.NaN()
			continue
		}
		counts[w.text], rows = counts[w.text]+w.count, rows+w.count
	}
	c.spread()
	var sizes []string
	for _, level := range c.levels {
		if counts[level] > 0 {
			classes = append(classes, strings.Clone(level))
			sizes = append(sizes, fmt.Sprintf("%s (%d)", level, counts[level]))
		}
	}
	o, file := j.options, c.origin.Name
	guessed := o.Task == TaskAuto && c.declared == "" && c.Type == TypeCategory
	switch {
	case guessed && len(classes) > max(fewValues, rows/2), len(classes) > maxClasses:
		return nil, fmt.Errorf("%s: %s has %d different values in %d rows, so it is hardly a label "+
			"(the limit is %d classes); change %s or %s",
			file, c.name, len(classes), rows, maxClasses, o.name(OptionTarget), o.name(OptionTask))
	case c.Type == TypeNumber:
		c.verdict = verdict{TypeCategory, "its numbers are classes"}
	}
	j.Decide("classification by %s into %d classes: %s", c.name, len(classes), cell.Listed(sizes))
	return classes, j.checkLabels(c, len(classes), func() string { return classes[0] })
}

// spellNumbers blanks the missing among labels that are numbers. The rest stay as they are written,
// so that 1.1 and 1.10 differ, unless the column is declared to hold numbers.
func (j *job) spellNumbers(c *column) error {
	if err := j.parseNumbers(c); err != nil {
		return err
	}
	c.log, c.percent = source.Log{}, false
	spelling, alike := map[float64]string{}, false
	for _, w := range c.words {
		other, met := spelling[w.value]
		spelling[w.value] = cell.WholeKey(w.text)
		alike = alike || met && other != spelling[w.value]
	}
	if alike && c.key == nil {
		c.log.Revise(Revision, "labels that are equal as numbers but written otherwise are now different classes")
	}
	byValue := c.declared == OptionNumeric || alike && c.key != nil && j.restores(c, OptionNumeric)
	c.alike = alike && !byValue
	for k, w := range c.words {
		if cell.IsMissingNumber(w.text) {
			c.words[k].text = ""
		} else if byValue {
			c.words[k].text = cell.FormatNumber(w.value)
		}
	}
	return nil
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
