package data

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestTypesAndTheirReasons(t *testing.T) {
	for cells, want := range map[string]verdict{
		"1.5 2 NA":      allNumbers,
		"0 1":           allNumbers,
		"05 3.5 007.25": allNumbers,
		"01062 20074 -": codes,
		"True False":    truths,
		"TRUE 0 true 1": truths,
		"yes no":        allWords,
		"1 2 3+":        mixedWords,
	} {
		got := mustLoad(t, piped(cycling(60, strings.Fields(cells)...), Options{})).Report.Columns[0]
		equal(t, cells, verdict{got.Type, got.Reason}, want)
	}
	late := generated("c,y", 3000, func(i int) string { return fmt.Sprintf("%02d,%d", 12-i/2999*5, i%2) })
	equal(t, "a code far down", mustLoad(t, piped(late, Options{})).Report.FeatureNames, []string{"c=07", "c=12"})
}

func TestOptionsOverruleGuesses(t *testing.T) {
	text := generated("id,zip,ward,note,blank,y", 30, func(i int) string {
		return fmt.Sprintf("%d,0%d,%s,n%d,,%d", i, 1+i%2, []string{"9", "10", "9.0"}[i%3], i, i%2)
	})
	s := mustLoad(t, piped(text, Options{Numeric: []string{"id", "zip", "blank"}, Categorical: []string{"WARD", "4"}}))
	equal(t, "names", s.Report.FeatureNames[:5], []string{"id", "zip", "ward=9", "ward=10", "note=n0"})
	equal(t, "row", matrix(s.Train)[2][:5], []float64{2, 1, 1, 0, 0})
	equal(t, "no declared column is left out", s.Train.Features, 35)
	equal(t, "a numeric target", mustLoad(t, piped(text, Options{Numeric: []string{"y"}})).Report.Task, Regress)
	equal(t, "both", refused(t, piped(text, Options{Numeric: []string{"id"}, Categorical: []string{"1"}}), "id is in both"), true)
	refused(t, piped(text, Options{Numeric: []string{"note"}}), `line 2: "n0" in note`)
	refused(t, piped(respelled("40", "forty"), Options{}), "Options.Categorical mass makes the column a category")
	refused(t, piped(text, Options{Types: []Type{TypeNumber}}), "1 entries")
	refused(t, piped(text, Options{Types: []Type{"date"}}), `cannot hold "date"`)
	strays := cycling(40, append(strings.Fields(strings.Repeat("yes no ", 10)), "Yes")...)
	equal(t, "declared strays", mustLoad(t, piped(strays, Options{Categorical: []string{"c"}})).Train.Features, 4)
}

func TestYearsAreQuantities(t *testing.T) {
	for header, c := range map[string]struct{ first, features int }{"t": {1980, 2}, "Year": {1, 2}, "n": {1001, 1}, "id": {1980, 1}} {
		text := generated(header+",x,y", 30, func(i int) string { return fmt.Sprintf("%d,%d.5,%d", c.first+i, i%7, i%2) })
		equal(t, header, mustLoad(t, piped(text, Options{})).Train.Features, c.features)
		equal(t, header+" in revision 2", mustLoad(t, piped(text, Options{Revision: 2})).Train.Features, 1)
	}
}

func TestPercentages(t *testing.T) {
	const text = "c,x,y\n24%,0.5,a\n12.3 %,1.5,b\n0,2.5,a\n"
	equal(t, "shares", matrix(mustLoad(t, piped(text, Options{})).Train), [][]float64{{0.24, 0.5}, {0.123, 1.5}, {0, 2.5}})
	points := mustLoad(t, piped(text, Options{PercentPoints: true}))
	got, _ := readNew(t, points, text)
	equal(t, "points", []float64{points.Train.Dense[0], got[0][0]}, []float64{24, 24})
	wantLine(t, mustLoad(t, piped(text, Options{})).Report.Notices, "Options.PercentPoints reads 24% as 24")
	equal(t, "the advice, once it is taken", strings.Contains(fmt.Sprint(points.Report.Notices), "PercentPoints"), false)
	refused(t, piped(cycling(9, "24%", "31"), Options{}), `line 3: "31" in c lacks the percent sign`)
}

func TestValuesAreFoundHoweverTheyAreWritten(t *testing.T) {
	for _, c := range []struct {
		trained, given string
		want           []float64
	}{
		{"0 1 3+", "1.0", []float64{0, 1, 0}},
		{"01 02 10", "2", []float64{0, 1, 0}},
		{"01 1 10", "1", []float64{0, 1, 0}},
		{"01 1 10", "1.0", []float64{0, 0, 0}}, // it could be either
		{"True False", "1", []float64{1}},
		{"True False", "0.0", []float64{0}},
		{"True False ?", "0", []float64{1, 0, 0}},
		{"0 1", "TRUE", []float64{1}},
		{"9007199254740992 x", "9007199254740993", []float64{0, 0}},
	} {
		s := mustLoad(t, piped(cycling(30, strings.Fields(c.trained)...), Options{}))
		got, _ := readNew(t, s, "c,x\n"+c.given+",7\n")
		equal(t, c.given+" among "+c.trained, got[0], append(c.want, 7))
	}
	val := writeFile(t, t.TempDir(), "val", labelledBy(map[string]int{"1": 3}))
	s := mustLoad(t, piped(labelledBy(map[string]int{"True": 4, "False": 4}), Options{ValSource: val}))
	equal(t, "a validation file's labels", []any{s.Val.Classes, s.Val.Targets}, []any{[]string{"False", "True"}, []float64{1, 1, 1}})
}

func TestAColumnOfMostlyUnseenValuesIsAnError(t *testing.T) {
	train := cycling(30, "clay", "sand")
	s := mustLoad(t, piped(train, Options{}))
	const want = `c: 20 of 30 cells hold values that training lacked (first: `
	_, _, err := s.Encoding.Read(t.Context(), piped(cycling(30, "clay", "Ton", "Lehm"), Options{}))
	wantLine(t, []string{fmt.Sprint(err)}, want)
	refused(t, piped(train, Options{ValSource: writeFile(t, t.TempDir(), "val", cycling(30, "clay", "Ton", "Lehm"))}), want)
	for _, text := range []string{cycling(5, "Ton"), cycling(30, "clay", "Ton"), cycling(30, "", "", "Ton"), cycling(30, "")} {
		_, notices := readNew(t, s, text)
		wantLine(t, notices, "whose value training lacked")
	}
}

func TestLabelsAreKeptAsWritten(t *testing.T) {
	long := strings.Repeat("long ", 30)
	for _, want := range [][]string{
		{"01", "1", "02", "10"}, {"1.1", "1.10", "1.2"}, {"9007199254740992", "9007199254740993"}, {long + "a", long + "b"}, {"5%", "10%"},
	} {
		text := generated("x,y", 12, func(i int) string { return "0.5," + want[i%len(want)] })
		equal(t, "classes", mustLoad(t, piped(text, Options{Task: Classify})).Train.Classes, want)
	}
	long16 := labelledBy(map[string]int{"9007199254740992": 3, "9007199254740995": 3})
	joined := Options{Task: Classify, Numeric: []string{"y"}, ValSource: writeFile(t, t.TempDir(), "val", long16)}
	equal(t, "validation rows of rounded classes", mustLoad(t, piped(long16, joined)).Val.Rows(), 6)
	totals := mustLoad(t, piped("x,y\n1.5,0.5\n2.5,1.5\n0.5,1.5\nTotal,3.5\n", Options{}))
	equal(t, "above totals", totals.Train.Classes, []string{"0.5", "1.5"})
	equal(t, "floats in full", mustLoad(t, piped("x,y\n1,1.000000000000000000e+00\n2,1.1000000000000001\n4,1.1\n", Options{})).Train.Classes, []string{"1", "1.1"})
}

func TestOneHotFeaturesAreStandardisedOnlyOnRequest(t *testing.T) {
	const text = "x,soil,y\n1,clay,0\n1,sand,1\n5,clay,1\n5,sand,0\n"
	for scale, want := range map[Scaling][]float64{ScaleAuto: {-1, 1, 0}, StandardNumbers: {-1, 1, 0}, Standard: {-1, 1, -1}} {
		for j, x := range mustLoad(t, piped(text, Options{Scale: scale})).Train.Row(0) {
			near(t, string(scale), x, want[j], 1e-15)
		}
	}
}

func TestADamagedSheetIsRefused(t *testing.T) {
	whole := workbook(t, petRows())
	for name, damage := range map[string]func(string) string{
		"cut":       func(xml string) string { return strings.Split(xml, `<row r="9"`)[0] },
		"bare sign": func(xml string) string { return strings.Replace(xml, `<row r="9"`, `& <row r="9"`, 1) },
	} {
		parts, err := zip.NewReader(strings.NewReader(whole), int64(len(whole)))
		check(t, err)
		var packed bytes.Buffer
		archive := zip.NewWriter(&packed)
		for _, part := range parts.File {
			from, errOpen := part.Open()
			to, errCreate := archive.Create(part.Name)
			check(t, errors.Join(errOpen, errCreate))
			text, err := io.ReadAll(from)
			if strings.HasSuffix(part.Name, "sheet2.xml") {
				text = []byte(damage(string(text)))
			}
			_, errWrite := to.Write(text)
			check(t, errors.Join(err, errWrite))
		}
		check(t, archive.Close())
		t.Run(name, func(t *testing.T) { refused(t, piped(packed.String(), Options{}), "the workbook is damaged") })
	}
}

func TestAWorkbooksGapsAmongTruthsWereFilledInRevision2(t *testing.T) {
	rows := [][]any{{"ok", "y"}, {true, "a"}, {false, "b"}, {true, "a"}, {nil, "b"}}
	for revision, want := range map[int][]float64{0: {0, 0, 1}, 2: {1}} {
		o := sheetOf(t, rows, func(*excelize.File) error { return nil })
		o.Revision = revision
		equal(t, "the last row", mustLoad(t, o).Train.Row(3), want)
	}
}

func TestSoundArchivesAreNotCalledDamaged(t *testing.T) {
	for _, zeros := range []int{1, 512} {
		refused(t, piped(gzipped(t, cleanTable)+strings.Repeat("\x00", zeros), Options{}), "unpack it with gzip -d")
	}
	equal(t, "two members", mustLoad(t, piped(gzipped(t, cleanHeader)+gzipped(t, cleanRows), Options{})).Train, cleanSet())
	refused(t, Options{Source: "testdata/bcj.csv.xz"}, "unpack it with xz -d")
	refused(t, Options{Source: "testdata/padded.csv.bz2"}, "unpack it with bzip2 -d")
}

func TestNewRowsInOtherUnitsArePointedOut(t *testing.T) {
	trained := mustLoad(t, piped(cycling(40, "20%", "60%", "80%"), Options{Scale: Standard}))
	_, notices := readNew(t, trained, cycling(40, "20", "60", "80"))
	wantLine(t, notices, "c is about 100 times as large in the new rows")
	_, notices = readNew(t, trained, cycling(40, "0.2", "0.9", "0.1"))
	equal(t, "notices in the same units", len(notices), 0)
}

func TestTheTasksReasonAgreesWithTheClasses(t *testing.T) {
	s := mustLoad(t, piped(labelledBy(map[string]int{"1.1": 5, "1.10": 5, "2": 5}), Options{Target: "y"}))
	equal(t, "classes", s.Train.Classes, []string{"1.1", "1.10", "2"})
	equal(t, "reason", s.Report.Guesses[0].Why, "y holds 2 different numbers, written in 3 ways")
}
