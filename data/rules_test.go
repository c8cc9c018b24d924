package data

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sgdtui/data/internal/source"
	"sgdtui/internal/sample"
)

// cycling is a table whose first column goes round the given cells.
func cycling(rows int, cells ...string) string {
	return generated("c,x,y", rows, func(i int) string { return fmt.Sprintf("%s,%d.5,%d", cells[i%len(cells)], i%7, i/3%2) })
}

// labelledBy is a table with each label as often as its count says.
func labelledBy(counts map[string]int) string {
	text := "x,y\n"
	for label, count := range counts {
		text += strings.Repeat("0.5,"+label+"\n", count)
	}
	return text
}

func TestDefaultTarget(t *testing.T) {
	for header, want := range map[string]string{
		"label,a,b,c": "label", "a,Target,b,c": "Target", "y,x1,x2,x3": "y", "a,class,label,b": "label", "label,a,x,y": "label",
		"class,a,b,y": "y", "a,x,y,z": "z", "a,b,c,d": "d", "labeller,a,b,c": "c",
	} {
		text := generated(header, 12, func(i int) string { return fmt.Sprintf("%d,%d,%d,%d", i%2, i%3, i/4, i/6) })
		r, last := mustLoad(t, piped(text, Options{})).Report, header[strings.LastIndex(header, ",")+1:]
		equal(t, header, r.Guesses[0].Option, OptionTarget)
		equal(t, header, []string{r.Target, r.Guesses[0].Chosen}, []string{want, want})
		equal(t, header+" has changed", r.ChangedSince(1) != nil, want != last)
		equal(t, header+" names the other choice", strings.HasSuffix(r.Guesses[0].Why, "the last column is "+last), want != last)
		r = mustLoad(t, piped(text, Options{TargetLast: true})).Report
		equal(t, header+" by the last column", []any{r.Target, len(r.ChangedSince(1))}, []any{last, 0})
	}
}

func TestOnlyGuessesAreReportedAsSuch(t *testing.T) {
	text := generated("x,visits", 40, func(i int) string { return fmt.Sprintf("%d.5,%d", i%7, i%5) })
	equal(t, "both", mustLoad(t, piped(text, Options{})).Report.Guesses, []Guess{
		{OptionTarget, "visits", "it is the last column"}, {OptionTask, "classify", "visits holds 5 different whole numbers"},
	})
	equal(t, "neither", mustLoad(t, piped(text, Options{Target: "visits", Task: Regress})).Report.Guesses, nil)
}

func TestANameThatIsAlsoAPosition(t *testing.T) {
	text := "Shape,1,2\n" + strings.Repeat("O,3,0.5\nX,1,0.25\nO,6,0.75\n", 4)
	wantLine(t, mustLoad(t, piped(text, Options{Target: "1"})).Report.Notices, "for column 1 give its name, Shape")
	equal(t, "a shared name", mustLoad(t, piped("a,b,a\n1,5,0\n3,2,1\n7,2,1\n", Options{})).Report.TargetKey, "3")
}

func TestMessagesNameOptionsAsTheCallerDoes(t *testing.T) {
	o := piped(cleanTable, Options{Task: Regress, OptionName: func(option Option) string { return "<" + string(option) + ">" }})
	_, err := Load(t.Context(), o)
	equal(t, "error", err, error(&OptionError{OptionTask, `standard input: kind holds words, and <Task> regress needs numbers; classify it or change <Target>`}))
}

func TestWordsKeepTheirInformation(t *testing.T) {
	for _, c := range []struct {
		cells, want []string
		changed     bool
	}{
		{[]string{"AA", "Aa", "aa"}, []string{"AA", "Aa", "aa"}, true},
		{slices.Concat(slices.Repeat([]string{"AA"}, 80), slices.Repeat([]string{"Aa"}, 19), []string{"aa"}), []string{"AA", "Aa", "aa"}, true},
		{append(slices.Repeat([]string{"yes", "no"}, 49), "Yes", "no."), []string{"no", "yes"}, false},
		{append(slices.Repeat([]string{"AA"}, 97), "Aa", "Aa", "aa"), []string{"AA", "Aa", "aa"}, true},
		{append(slices.Repeat([]string{"AA"}, 97), "Aa", "", ""), []string{"AA", "Aa", ""}, true},
		{[]string{"NA", "EU", "SA"}, []string{"EU", "SA", "NA"}, true},
		{[]string{"NA", "EU", "", "?", "#N/A"}, []string{"EU", "", "NA"}, true},
		{[]string{"Na", "K"}, []string{"K", "Na"}, true},
		{[]string{"true", "false"}, []string{"true"}, false},
		{[]string{"true", "false", ""}, []string{"false", "true", ""}, true},
	} {
		s := mustLoad(t, piped(cycling(100, c.cells...), Options{}))
		equal(t, "categories", s.Encoding.Columns[0].Categories, c.want)
		equal(t, fmt.Sprint(c.want, " has changed"), s.Report.ChangedSince(1) != nil, c.changed)
		equal(t, "changes since this revision", s.Report.ChangedSince(Revision), nil)
	}
}

func TestLabelsKeepTheirInformation(t *testing.T) {
	for _, c := range []struct {
		counts map[string]int
		want   []string
		rows   int
	}{
		{map[string]int{"A": 30, "a": 20, "b": 25}, []string{"A", "a", "b"}, 75},
		{map[string]int{"Yes": 60, "yes": 3, "No": 50}, []string{"No", "Yes"}, 113},
		{map[string]int{"AA": 285, "Aa": 9}, []string{"AA", "Aa"}, 294},
		{map[string]int{"Bb": 2000, "bb": 90, "O": 50}, []string{"Bb", "O", "bb"}, 2140},
		{map[string]int{"Yes": 2000, "yes": 25, "No": 50}, []string{"No", "Yes"}, 2075},
		{map[string]int{"EU": 70, "APAC": 60, "NA": 20, "": 5}, []string{"APAC", "EU", "NA"}, 150},
		{map[string]int{"male": 70, "female": 60, "NA": 5}, []string{"female", "male"}, 130},
		{map[string]int{"0": 9, "1": 9, "NA": 30}, []string{"0", "1"}, 18},
	} {
		s := mustLoad(t, piped(labelledBy(c.counts), Options{})).Train
		equal(t, "classes and rows", []any{s.Classes, s.Rows()}, []any{c.want, c.rows})
	}
	val := writeFile(t, t.TempDir(), "val", labelledBy(map[string]int{"low.": 20, "high.": 20}))
	s := mustLoad(t, piped(labelledBy(map[string]int{"low": 30, "high": 30}), Options{ValSource: val}))
	equal(t, "a validation file's own spelling", []any{s.Val.Classes, s.Val.Rows()}, []any{[]string{"high", "low"}, 40})
}

func TestCountersAreNoFeatures(t *testing.T) {
	for name, c := range map[string]struct {
		cell    func(i int) any
		dropped bool
	}{
		"from 1001":    {func(i int) any { return 1001 + i }, true},
		"from below 0": {func(i int) any { return i - 20 }, true},
		"with gaps":    {func(i int) any { return 500 + i + i/5*3 }, true},
		"downwards":    {func(i int) any { return 900 - i }, true},
		"a row twice":  {func(i int) any { return 700 + i - min(i/31, 1) }, true},
		"a row moved":  {func(i int) any { return 700 + (i+2)%60 }, true},
		"hours":        {func(i int) any { return i % 24 }, false},
		"a walk":       {func(i int) any { return max(i-30, 30-i) }, false},
		"sorted ages":  {func(i int) any { return 20 + i/2 }, false},
		"sorted sizes": {func(i int) any { return 20 + i*i }, false},
		"halves":       {func(i int) any { return 0.5 + float64(i) }, false},
	} {
		table := generated("x,n,y", 60, func(i int) string { return fmt.Sprintf("%d.5,%v,%d", i%7, c.cell(i), i/30) })
		indexed := generated("", 60, func(i int) string { return fmt.Sprintf("%d 1:%d.5 2:%v", i/30, i%7, c.cell(i)) })
		s := mustLoad(t, piped(table, Options{}))
		equal(t, name, []bool{s.Train.Features == 1, s.Report.ChangedSince(1) != nil}, []bool{c.dropped, c.dropped})
		equal(t, name+", first feature", matrix(s.Train)[3][0], 3.5)
		s = mustLoad(t, piped(indexed, Options{}))
		equal(t, name+" in LIBSVM text", []any{s.Train.Features, s.Report.Warnings != nil}, []any{2, c.dropped})
	}
	curve := generated("year,y", 30, func(i int) string { return fmt.Sprintf("%d,%d.5", 1990+i, i*i) })
	equal(t, "the only feature", mustLoad(t, piped(curve, Options{})).Report.FeatureNames, []string{"year"})
	curve = generated("year,site,gap,y", 30, func(i int) string { return fmt.Sprintf("%d,Ely,,%d.5", 1990+i, i*i) })
	equal(t, "the only one that varies", mustLoad(t, piped(curve, Options{})).Report.FeatureNames, []string{"year", "site=Ely"})
	curve = generated("n,site,y", 30, func(i int) string { return fmt.Sprintf("%d,Ely,%d.5", i, i*i) })
	equal(t, "row numbers too", mustLoad(t, piped(curve, Options{})).Report.FeatureNames, []string{"n", "site=Ely"})
}

func TestLIBSVMFeaturesAreDroppedByIndex(t *testing.T) {
	s := mustLoad(t, piped("15 0:3 1:1 2:0 3:1\n45 0:1 1:4 2:6 3:1\n25 0:2 1:6 2:18 3:0\n", Options{Drop: []string{"0"}}))
	equal(t, "rows", matrix(s.Train), [][]float64{{1, 0, 1}, {4, 6, 1}, {6, 18, 0}})
	for _, drop := range [][]string{{"x"}, {"3"}, {"1", "2"}} {
		equal(t, "a wrong call", refused(t, piped("1 1:2\n0 2:5\n", Options{Drop: drop}), "indices from 1 to 2"), true)
	}
}

func TestStrayQuotesSwallowNoRows(t *testing.T) {
	for _, separator := range []string{",", "\t", ";"} {
		for name, cells := range map[string]map[int]string{
			"far apart":      {10: `1|"long pipe|0`, 45: `1|pipe 12"|0`},
			"neighbours":     {10: `1|"long pipe|0`, 11: `1|pipe 12"|0`},
			"in the first":   {0: `1|"long pipe|0`, 45: `1|pipe 12"|0`},
			"ditto marks":    {10: `1|"|0`, 11: `1|"|0`, 12: `1|"|1`, 30: `1|"|1`},
			"before a quote": {10: `1|"long pipe|0`, 45: `1|"nut"|0`},
		} {
			text := generated("x|item|y", 60, func(i int) string {
				if row, odd := cells[i]; odd {
					return row
				}
				return fmt.Sprintf("%d.5|nut|%d", i%7, i%2)
			})
			equal(t, name, mustLoad(t, piped(strings.ReplaceAll(text, "|", separator), Options{})).Train.Rows(), 60)
		}
	}
	address := generated("x,address,y", 30, func(i int) string { return fmt.Sprintf("%d.5,\"Flat 1, Mill\nLane, Ely, UK\nRoom, 2\",%d", i%7, i%2) })
	s := mustLoad(t, piped(address, Options{}))
	equal(t, "cells that do span lines", []any{s.Train.Rows(), s.Report.ChangedSince(1)}, []any{30, []string(nil)})
	refused(t, piped(cleanTable+"1,2,\"Oslo\nnorth\"\n", Options{}), "line 8", "a quote carries it on to line 9")
}

// With no numbers to judge by, up to three lines that look like rows are one cell's.
func TestStrayQuotesAmongWords(t *testing.T) {
	for last, want := range map[int]int{11: 59, 12: 58, 13: 60} {
		text := generated("colour,item,y", 60, func(i int) string {
			item := "nut"
			switch i {
			case 10:
				item = `"long pipe`
			case last:
				item = `pipe 12"`
			}
			return []string{"red", "green", "blue"}[i%3] + "," + item + "," + []string{"no", "yes"}[i%2]
		})
		equal(t, fmt.Sprint("rows with a quote from row 10 to ", last), mustLoad(t, piped(text, Options{})).Train.Rows(), want)
	}
}

func TestEverySpreadsheetErrorIsMissing(t *testing.T) {
	for _, mark := range []string{"#SPILL!", "#CALC!", "#GETTING_DATA", "#WERT!", "#¡VALOR!", "#ЗНАЧ!", "Err:502"} {
		s := mustLoad(t, piped(respelled("?", mark), Options{}))
		equal(t, mark, s.Train, cleanSet())
	}
}

func TestColumnsThatRepeatTheLabel(t *testing.T) {
	for name, c := range map[string]struct {
		row   func(i int) (feature, label any)
		warns bool
	}{
		"as numbers":     {func(i int) (any, any) { return 2 * (i % 3), i % 3 }, true},
		"with a slip":    {func(i int) (any, any) { return (i + i/299) % 2, i % 2 }, true},
		"in other units": {func(i int) (any, any) { return fmt.Sprintf("%.1f", 32+1.8*float64(i*i%97)), float64(i*i%97) + 0.5 }, true},
		"a good feature": {func(i int) (any, any) { return (i + i%10/9) % 2, i % 2 }, false},
		"a rare class":   {func(i int) (any, any) { return i / 299, i / 297 }, false},
		"a noisy line":   {func(i int) (any, any) { return i*i%97 + i%5, float64(i*i%97) + 0.5 }, false},
	} {
		for _, form := range []struct{ header, row string }{{"x,c,y", "%[1]d.5,%[2]v,%[3]v"}, {"", "%[3]v 1:%[1]d.5 2:%[2]v"}} {
			text := generated(form.header, 300, func(i int) string {
				feature, label := c.row(i)
				return fmt.Sprintf(form.row, i%7, feature, label)
			})
			equal(t, name, len(mustLoad(t, piped(text, Options{})).Report.Warnings) == 1, c.warns)
		}
	}
}

func TestAdviceCanBeTypedAsItStands(t *testing.T) {
	for header, want := range map[string]string{"x,alive,y": "alive", `x,"alive, or not",y`: "2", "x,is alive,y": "'is alive'", "x,x,y": "2", "": "2"} {
		text := generated(header, 30, func(i int) string { return fmt.Sprintf("%d.5,%d,%[2]d", i%7, i%2) })
		wantLine(t, mustLoad(t, piped(text, Options{})).Report.Warnings, "Options.Drop "+want+" leaves")
	}
}

func TestCopiesAreToldFromCoincidences(t *testing.T) {
	rng := seeded(1)
	measured := generated("", 300, func(i int) string {
		return fmt.Sprintf("%.4f,%.4f,%.4f,%d", rng.Float64(), rng.Float64(), rng.Float64(), i%2)
	})
	coarse := generated("", 600, func(int) string {
		a, b := rng.IntN(9), rng.IntN(9)
		return fmt.Sprintf("%d,%d,%d", a, b, (a+b+rng.IntN(3))/9)
	})
	related := generated("", 600, func(int) string { // independent features would never coincide
		return strings.Repeat(fmt.Sprint(rng.IntN(400), ","), 6) + fmt.Sprint(rng.IntN(2))
	})
	warnings := func(text string) []string { return mustLoad(t, piped(text, Options{Validation: 0.2})).Report.Warnings }
	wantLine(t, warnings(measured+measured), "also occur in training")
	equal(t, "distinct rows", warnings(measured), nil)
	equal(t, "few possible rows", warnings(coarse), nil)
	equal(t, "repeats that differ in their labels", warnings(related), nil)
	val := writeFile(t, t.TempDir(), "val", measured)
	wantLine(t, mustLoad(t, piped(measured, Options{ValSource: val})).Report.Warnings, "300 of the 300 validation rows")
}

func TestMedianIsExact(t *testing.T) {
	for seed := range 200 {
		rng := seeded(seed)
		c := newLabels(make([]string, 1+rng.IntN(40)), source.Origin{})
		for row := range c.rows {
			c.set(row, float64(rng.IntN(1+seed)))
		}
		sorted := slices.Sorted(slices.Values(c.values))
		equal(t, "median", c.median(sample.Sequence(c.rows), true), (sorted[(c.rows-1)/2]+sorted[c.rows/2])/2)
	}
}
