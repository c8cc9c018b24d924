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
func (j *job) readTargets(found *contents) (l labelled, err error) {
	labels := found.labels
	j.report.Task, err = j.chooseTask(found)
	if err != nil {
		return l, err
	}
	var classOf []int
	if j.report.Task == Classify {
		if l.classes, err = j.readClasses(labels); err != nil {
			return l, err
		}
		classOf = findAll(labels.levels, l.classes, false)
	}
	j.describeReading(labels)
	return l, l.collect(labels, classOf, &j.Log)
}

// chooseTask leaves the labels as numbers if they are to be regressed on.
func (j *job) chooseTask(found *contents) (Task, error) {
	o, labels := j.options, found.labels
	task := o.Task
	if task == TaskAuto && labels.declared != "" {
		task = map[Option]Task{OptionCategorical: Classify, OptionNumeric: Regress}[labels.declared]
	}
	if task == Classify {
		return task, nil
	}
	first := map[string]bool{}
	for _, field := range labels.cells[:min(len(labels.cells), fewValues*fewValues)] {
		first[field] = true
	}
	if len(first) <= fewValues || !labels.readPlain() { // whichever is quicker
		if err := labels.gather(j.Context); err != nil {
			return "", err
		}
	}
	labels.verdict = labels.guessType()
	switch words := labels.verdict == allWords || labels.verdict == mixedWords; {
	case words && task == Regress:
		return "", OptionTask.errorf("%s: %s holds words, and %s regress needs numbers; classify it or change %s",
			labels.files[0].Name, labels.name, o.name(OptionTask), o.name(OptionTarget))
	case words || labels.verdict == truths && task == TaskAuto:
		j.guess(OptionTask, string(Classify), labels.name+" holds words")
		return Classify, nil
	}
	if err := j.parseNumbers(labels); err != nil {
		return "", err
	}
	values, counts, rows := labels.tallyOwn()
	if err := j.checkLabels(labels, len(values), func() string { return cell.FormatNumber(values[0]) }); err != nil {
		return "", err
	}
	if task == TaskAuto {
		why := fmt.Sprintf("%s holds %s different whole numbers", labels.name, format.Count(len(values)))
		if slices.ContainsFunc(values, isFraction) {
			why = fmt.Sprintf("%s holds %s different numbers", labels.name, format.Count(len(values)))
		}
		task = Classify
		switch {
		case o.NumericTarget && len(values) > 2:
			task = Regress
		case found.classes:
			why = "the labels are single bytes"
		case looksLikeClasses(values, counts, rows):
		case labels.verdict == codes && labels.key != nil && !j.restores(labels, OptionNumeric):
			why = codes.why
		default:
			task = Regress
		}
		j.guess(OptionTask, string(task), why)
	}
	if task == Regress {
		labels.Type = TypeNumber
		labels.spread()
		j.Decide("regression on %s: %d different numbers from %s to %s",
			labels.name, len(values), cell.FormatNumber(values[0]), cell.FormatNumber(values[len(values)-1]))
	}
	return task, nil
}

// tallyOwn gives the distinct values in the data file, with their counts and the sum of those.
func (c *column) tallyOwn() (values []float64, counts []int, rows int) {
	own := make([]float64, 0, c.files[0].Rows)
	for row := 0; c.words == nil && row < c.files[0].Rows; row++ {
		own = append(own, c.at(row))
	}
	for _, w := range c.words {
		own = append(own, slices.Repeat([]float64{w.value}, w.own)...)
	}
	own = slices.DeleteFunc(own, math.IsNaN)
	values, counts = tally(own)
	return values, counts, len(own)
}

func (j *job) checkLabels(labels *column, different int, first func() string) error {
	file, target := labels.files[0].Name, j.options.name(OptionTarget)
	switch different {
	case 0:
		return fmt.Errorf("%s: no row has a value in %s; choose another with %s", file, labels.name, target)
	case 1:
		return fmt.Errorf("%s: %s is %s in every row, a single class; add rows of another, or for a table change %s",
			file, labels.name, cell.Excerpt(first()), target)
	}
	return nil
}

// readClasses makes levels of the labels, and gives those that the data file has, as they are written.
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
		counts[w.text], rows = counts[w.text]+w.own, rows+w.own
	}
	c.spread()
	var sizes []string
	for _, level := range c.levels {
		if counts[level] > 0 {
			classes = append(classes, strings.Clone(level))
			sizes = append(sizes, fmt.Sprintf("%s (%d)", level, counts[level]))
		}
	}
	o, file := j.options, c.files[0].Name
	switch guessed := o.Task == TaskAuto && c.declared == "" && c.Type == TypeCategory; {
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
		alike = alike || met && w.own > 0 && other != spelling[w.value]
	}
	if alike && c.key == nil {
		c.log.Revise(Revision, "labels that are equal as numbers but written otherwise are now different classes")
	}
	byValue := c.declared == OptionNumeric || alike && c.key != nil && j.restores(c, OptionNumeric)
	for k, w := range c.words {
		if cell.IsMissingNumber(w.text) {
			c.words[k].text = ""
		} else if byValue {
			c.words[k].text = cell.FormatNumber(w.value)
		}
	}
	return nil
}

// collect skips rows with no label, and a few validation rows of a class that training lacks.
func (l *labelled) collect(labels *column, classOf []int, log *source.Log) error {
	var unlabelled, unknown []int
	files := labels.files
	l.rows, l.targets = hugepage.Make[int32](labels.rows)[:0], hugepage.Make[float64](labels.rows)[:0]
	for row := range labels.rows {
		y := labels.at(row)
		switch {
		case math.IsNaN(y):
			unlabelled = append(unlabelled, row)
			continue
		case classOf == nil:
		case classOf[int(y)] < 0:
			unknown = append(unknown, row)
			continue
		default:
			y = float64(classOf[int(y)])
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
		place, label := files.Locate(unknown[0]), cell.Excerpt(labels.cells[unknown[0]])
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
