package data

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// throughJSON gives an encoding as a model file would hand it back.
func throughJSON(tb testing.TB, e *Encoding) *Encoding {
	tb.Helper()
	text, err := json.Marshal(e)
	check(tb, err)
	var back *Encoding
	check(tb, json.Unmarshal(text, &back))
	return back
}

func readNew(tb testing.TB, s *Split, text string) ([][]float64, []string) {
	tb.Helper()
	rows, notices, err := throughJSON(tb, s.Encoding).Read(tb.Context(), piped(text, Options{}))
	check(tb, err)
	checkSet(tb, rows)
	return matrix(rows), notices
}

func TestTheTrainingFileReadsAsItTrained(t *testing.T) {
	_, towns, indexed := storedThreeWays(600, 300)
	_, _, narrow := storedThreeWays(50, 3)
	files := savedForms(t)
	files["towns"], files["indexed"], files["narrow"], files["hashed"] = towns, indexed, narrow, "1 7:1 60000000:2\n0 7:3 900:4\n"
	files["kernel"], files["workbook"] = "1 0:1 1:4 2:6 3:1\n2 0:2 1:6 2:18\n1 0:3 1:1 3:1\n", workbook(t, petRows()[:9])
	// These have rows with no label, which training skips.
	delete(files, "blank rows")
	delete(files, "totals")
	delete(files, "index and blank units")
	for name, text := range files {
		for _, scale := range []Scaling{ScaleAuto, MaxAbs} {
			t.Run(name, func(t *testing.T) {
				s := mustLoad(t, piped(text, Options{Scale: scale}))
				got, _ := readNew(t, s, text)
				equal(t, "rows", got, matrix(s.Train))
			})
		}
	}
}

func TestNewRowsOfATable(t *testing.T) {
	s := mustLoad(t, piped("id,kind,mass,site,tame\n1,cat,4,Oslo,true\n2,dog,30,Rome,false\n3,cat,5,,true\n4,dog,9,Oslo,true\n", Options{Target: "kind"}))
	oslo, rome := []float64{3, 1, 0, 0, 1}, []float64{8, 0, 1, 0, 0}
	for text, want := range map[string][][]float64{
		"tame,Site,extra,mass\ntrue,Oslo,x,3\nFALSE,ROME,y,8\n":    {oslo, rome},
		"mass;site;tame;kind\n3,0;Oslo;true;bird\n8;Rome;false;\n": {oslo, rome},
		"mass,site,tame\n3,Oslo,true\n":                            {oslo},
		",,\n3,Oslo,true\n":                                        {{7, 0, 0, 1, 0}, oslo},
		"7,cat,3,Oslo,true\n":                                      {oslo},
		"7,3,Oslo,true\n8,8,Rome,false\n":                          {oslo, rome},
		"3,Oslo,true\n8,Rome,false\n":                              {oslo, rome},
		"mass,site,tame\n,,\nNA,Paris,true\n\n3,7,\n":              {{7, 0, 0, 1, 0}, {7, 0, 0, 0, 1}, {3, 0, 0, 0, 0}},
	} {
		got, _ := readNew(t, s, text)
		equal(t, text, got, want)
	}
	_, notices := readNew(t, s, "mass,site,tame\n,Paris,false\n")
	equal(t, "notices", notices, []string{
		"mass: filled 1 missing cell with the training rows' median, 7",
		`site: all zeros for 1 cell whose value training lacked (first: standard input, line 2, "Paris")`,
	})
	_, notices = readNew(t, s, "mass,site,tame\n3,Oslo,true\n,,\n")
	wantLine(t, notices, "every cell is empty (first: standard input, line 3)")
	for text, want := range map[string]string{
		"mass,tame\n3,true\n4,true\n":         `lacks the column "site"`,
		"3,Oslo\n4,Rome\n":                    "has 2 columns and the training data had 5",
		"mass,site,tame\nheavy,Oslo,true\n":   `line 2: "heavy" in mass`,
		"mass,site,tame\n":                    "no rows",
		"mass,site,tame\n3,Oslo,true\n4,Rome": "line 3",
		"1 1:3 2:1\n":                         "in libsvm form",
	} {
		_, _, err := s.Encoding.Read(t.Context(), piped(text, Options{}))
		wantLine(t, []string{fmt.Sprint(err)}, want)
	}
}

func TestNumbersAsNamesTakeNoRowForTheHeader(t *testing.T) {
	s := mustLoad(t, piped("0,1,2\n"+strings.Repeat("5.5,3,1\n2.5,4,0\n", 5), Options{}))
	for _, text := range []string{"4,2\n1,0\n7,7\n", "1,0\n2,4\n0,1\n7,7\n"} {
		got, _ := readNew(t, s, text)
		equal(t, text, got, [][]float64{{4, 2}, {1, 0}, {7, 7}})
	}
}

func TestNewRowsOfOneColumn(t *testing.T) {
	amounts := mustLoad(t, piped("x;y\n1,5;10\n2,5;30,5\n4;20\n", Options{}))
	towns := mustLoad(t, piped(generated("home town,y", 6, func(i int) string { return []string{"New York,0", "Oslo,1"}[i%2] }), Options{}))
	for _, c := range []struct {
		trained *Split
		text    string
		want    [][]float64
	}{
		{amounts, "x\n0,5\n\"\"\n1.250\n", [][]float64{{0.5}, {2.5}, {1250}}},
		{amounts, "x\n\n3\n\n7\n\n\n", [][]float64{{2.5}, {3}, {2.5}, {7}}},
		{amounts, "3\n7\n", [][]float64{{3}, {7}}},
		{towns, "home town\nNew York\nOslo\n", [][]float64{{1, 0}, {0, 1}}},
	} {
		got, _ := readNew(t, c.trained, c.text)
		equal(t, c.text, got, c.want)
	}
}

func TestNewRowsOfIndexedFeatures(t *testing.T) {
	s := mustLoad(t, piped("1 1:2 3:-4\n0 2:8\n", Options{Scale: MaxAbs}))
	want := [][]float64{{1, 0, 0}, {0, 0.5, 1}}
	for _, text := range []string{"1:2\n2:4 3:4 9:1\n", "x 1:2\ny 2:4 3:4\n", "2,0,0\n0,4,4\n", "label,a,b,c\n1,2,0,0\n1,0,4,4\n", idxFile(t, 0x08, []uint8{2, 0, 0, 0, 4, 4}, 2, 3)} {
		got, _ := readNew(t, s, text)
		equal(t, text, got, want)
	}
	_, _, err := s.Encoding.Read(t.Context(), piped("1 0:2 1:1\n", Options{}))
	wantLine(t, []string{fmt.Sprint(err)}, "count from 0")
	got, notices := readNew(t, mustLoad(t, Options{Source: "moons"}), "u,v\n0.5,2\n")
	wantLine(t, notices, "line 1: skipped as column names")
	equal(t, "for a built-in set", got, [][]float64{{0.5, 2}})
}

func TestTargetsComeBackInTheirOwnUnits(t *testing.T) {
	for _, scale := range []Scaling{NoScaling, Standard} {
		s := mustLoad(t, piped("x,price\n1,100.5\n5,300\n2,250\n", Options{Scale: scale}))
		near(t, "price", throughJSON(t, s.Encoding).Target.Value(s.Train.Targets[1]), 300, 1e-12)
	}
}

func TestEditedEncodingsAreRefused(t *testing.T) {
	text, err := json.Marshal(mustLoad(t, piped(cleanTable, Options{Scale: Standard})).Encoding)
	check(t, err)
	for _, c := range [][3]string{
		{`"table"`, `"sheet"`, "kind"},
		{`"features":4`, `"features":5`, "one entry for each"},
		{`"Oslo"`, `"Oslo","Rome"`, "give 5 features"},
		{`"position":2`, `"position":9`, "position 9"},
		{`"width":4`, `"width":3`, "width of 3"},
		{`"divisor":1}`, `"divisor":0}`, "not positive"},
		{`"cat",`, `"\u001b[2Jcat",`, "control character"},
		{`"cat",`, ``, "two classes"},
	} {
		var e Encoding
		check(t, json.Unmarshal([]byte(strings.Replace(string(text), c[0], c[1], 1)), &e))
		wantLine(t, []string{fmt.Sprint(e.Check())}, c[2])
	}
}
