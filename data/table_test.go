package data

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"sgdtui/data/internal/source"

	"golang.org/x/text/encoding/unicode"
)

const (
	cleanHeader = "mass,ratio,site,kind\n"
	cleanRows   = "1250.5,0.25,New York,cat\n-3,?,Oslo,dog\n40,0.5,Oslo,cat\n7.25,1,New York,dog\n12,0.125,Oslo,cat\n9,2,Oslo,dog\n"
	cleanTable  = cleanHeader + cleanRows
)

func respelled(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanTable) }

func savedForms(tb testing.TB) map[string]string {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(respelled(",", "\t"))
	check(tb, err)
	return map[string]string{
		"no header":             cleanRows,
		"tabs":                  respelled(",", "\t"),
		"bars":                  respelled(",", " | "),
		"aligned by blanks":     respelled(",", " \t  ", "New York", `"New York"`, "\n", " \n  "),
		"decimal commas":        respelled(",", ";", ".", ","),
		"those with no header":  strings.NewReplacer(",", ";", ".", ",").Replace(cleanRows),
		"thousands points":      respelled("1250.5", "1.250,5", ",", ";", ".", ","),
		"thousands spaces":      respelled("1250.5", "1\u00a0250,5", ",", ";", ".", ","),
		"thousands commas":      respelled("1250.5", `"$1,250.50"`, "-3", "($3)"),
		"quoted decimal comma":  respelled("0.25", `"0,25"`, ",0.5", `,"0,5"`, "0.125", `"0,125"`),
		"typographic":           respelled("-3", "−3", "40", "４０", "Oslo,dog", "Oslo,ｄｏｇ"),
		"byte-order mark":       "\ufeff" + cleanTable,
		"UTF-16":                utf16,
		"gzip":                  gzipped(tb, "\ufeff"+cleanTable),
		"CRLF":                  respelled("\n", "\r\n"),
		"CR":                    respelled("\n", "\r"),
		"no last line end":      strings.TrimSpace(cleanTable),
		"all quoted":            `"` + strings.TrimSuffix(respelled(",", `","`, "\n", "\"\n\""), `"`),
		"line break in a cell":  respelled("New York", "\"New\nYork\""),
		"blank rows":            "\n" + respelled("dog\n", "dog\n\n  \n,,,\n"),
		"spaces round cells":    respelled(",", " , ", "New York", ` "New  York" `),
		"trailing separator":    respelled("\n", ",\n"),
		"that with no header":   strings.ReplaceAll(cleanRows, "\n", ",\n"),
		"that in rows only":     cleanHeader + strings.ReplaceAll(cleanRows, "\n", ",\n"),
		"title":                 "Pets, by site\n\n" + cleanTable,
		"padded title":          "Pets,,,\nExported,2024,,\n,,,\n" + cleanTable,
		"title and no header":   "Pets,,,\n" + cleanRows,
		"separator line":        "sep=;\n" + respelled(",", ";"),
		"group headings":        "size,size,about,about\n" + cleanTable,
		"units":                 cleanHeader + "kg,m/s,,\n" + cleanRows,
		"units of text":         cleanHeader + "kg,m/s,name,name\n" + cleanRows,
		"totals":                cleanTable + "1315.75,3.875,Total,\n",
		"comments":              "# made by a script\n# " + cleanHeader + "# part one\n" + cleanRows + "# end\n",
		"code fence":            "```csv\n" + cleanTable + "```\n",
		"label spelling":        respelled("40,0.5,Oslo,cat", "40,0.5,OSLO, Cat "),
		"empty cell":            respelled("?", ""),
		"NA":                    respelled("?", "NA"),
		"dash":                  respelled("?", "-"),
		"spreadsheet error":     respelled("?", "#DIV/0!"),
		"R's row names":         cleanHeader + numbered(cleanRows, 1),
		"index and blank units": "id," + cleanHeader + ",-,-,,\n" + numbered(cleanRows, 1),
		"pandas' index":         "," + cleanHeader + numbered(cleanRows, 0),
	}
}

func numbered(rows string, first int) string {
	var text strings.Builder
	for line := range strings.Lines(rows) {
		text.WriteString(strconv.Itoa(first) + "," + line)
		first++
	}
	return text.String()
}

func cleanSet() *Set {
	return &Set{
		Features: 4, Classes: []string{"cat", "dog"}, Targets: []float64{0, 1, 0, 1, 0, 1},
		Dense: []float64{1250.5, 0.25, 1, 0, -3, 0.5, 0, 1, 40, 0.5, 0, 1, 7.25, 1, 1, 0, 12, 0.125, 0, 1, 9, 2, 0, 1},
	}
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	for name, text := range savedForms(t) {
		t.Run(name, func(t *testing.T) { equal(t, "set", mustLoad(t, piped(text, Options{})).Train, cleanSet()) })
	}
}

func TestHeaderIsRecognised(t *testing.T) {
	numbers, classes := strings.Repeat("5.5,3,1\n2.5,4,0\n", 5), strings.Repeat("5.5,3,a\n2.5,4,b\n", 5)
	words := strings.Repeat("low,big,good\nhigh,big,bad\n", 5)
	for text, want := range map[string]string{
		"0,1,2\n" + numbers:                                          "2",
		"0,1,1\n" + numbers:                                          "column 3",
		"2019,2020,sold\n" + numbers:                                 "sold",
		"2019,2020,kind\n" + classes:                                 "kind",
		"7.5,1,rare\n" + classes:                                     "column 3",
		"price,boot,rating\n" + words:                                "rating",
		words:                                                        "column 3",
		"# a b c\n1 5 0\n2 3 1\n":                                    "c",
		"# by my hand\na b c\n1 5 0\n2 3 1\n":                        "c",
		"hue,y\n#f00,0\n#0f0,1\n#f00,1\n":                            "y",
		"c,x,y\n" + strings.Repeat("c,1,no\nd,5,yes\n", 5):           "y",
		"c,d,x,z\n" + strings.Repeat("c,d,1,0\nd,c,5,1\n", 5):        "z",
		strings.Repeat("# licence, page 1\n", 900) + "x,y\n1,0\n4,1": "y",
		"a,y\n" + strings.Repeat("0.5,y\n1.5,n\n", 5):                "y",
		"a,2019,5\n" + numbers:                                       "5",
		"3+,a\n" + strings.Repeat("1,a\n2,b\n3+,b\n", 5):             "column 2",
		"made,today\n\nx,y\n1,0\n4,1":                                "y",
		",y\n1,0\n4,1\n2,1\n":                                        "y",
	} {
		equal(t, text, mustLoad(t, piped(text, Options{})).Report.Target, want)
	}
	equal(t, "a name given settles it", mustLoad(t, piped("400,450,kind\n"+classes, Options{Target: "kind"})).Train.Rows(), 10)
}

func TestFaultyTables(t *testing.T) {
	packed := gzipped(t, cleanTable)
	for text, want := range map[string]string{
		"":                                  "the file is empty",
		" \n\r\n":                           "the file is empty",
		",,\n,,\n":                          "every cell is empty",
		cleanHeader:                         "no rows of data",
		cleanHeader + "# none yet\n":        "no rows of data",
		"y\n1\n2\n":                         "only one column",
		respelled("dog", "cat"):             "a single class",
		respelled("40,0.5,", "40,"):         "line 4: this row has 3 cells where the table has 4",
		respelled("40,", "40,1,"):           "line 4: this row has 5 cells",
		respelled("mass,", ""):              "line 2: this row has 4 cells where the table has 3",
		respelled("mass,", "mass,age,"):     "line 2: this row has 4 cells where the table has 5",
		"1,2\n1,2,0\n3,4,1\n5,6,0\n":        "line 1: this row has 2 cells",
		respelled("40", "forty"):            `line 4: "forty" in mass is not a finite number`,
		respelled("1250.5", "heavy"):        `line 2: "heavy" in mass`,
		respelled("40", "1e999"):            `line 4: "1e999"`,
		respelled("40", "-inf"):             `line 4: "-inf"`,
		respelled("40", "10²"):              `line 4: "10²"`,
		respelled("40", `"4,5"`):            "line 4: \"4,5\" in mass has another decimal mark",
		"x,y\n1,0\n2,1\n3,oops\n4,1\n":      `line 4: "oops" in y`,
		"x;y\n1,250;a\n2,500;b\n":           "line 2: \"1,250\" in x may have a decimal or a thousands comma",
		"x,y\n1,\n2,NA\n":                   "no row has a value in y",
		"x,id\n5,1\n5,2\n7,3\n":             "only numbers the rows",
		"who,y\nAl,0\nBo,1\nCy,0\n":         "who: identifiers or free text; Options.Categorical who keeps it",
		`[{"x": 1, "y": 2}]`:                "JSON",
		"\x93NUMPY\x01":                     "NumPy",
		"\x01\x02\x03\x04\x05\x06":          "not text",
		"PK\x03\x04 and no more":            "xlsx",
		packed[:len(packed)/2]:              "gzip data (unexpected EOF)",
		packed[:len(packed)-3]:              "gzip data (unexpected EOF)",
		packed[:5]:                          "gzip data (unexpected EOF)",
		packed[:len(packed)-8] + "checksum": "gzip data (gzip: invalid checksum)",
		generated("x,y", 30, func(i int) string { return fmt.Sprintf("1,name%d", i) }): "hardly a label",
	} {
		equal(t, want+" is a wrong call", refused(t, piped(text, Options{}), "standard input", want), false)
	}
}

// randomTable writes random cells with encoding/csv, and gives the set that they must load as.
func randomTable(tb testing.TB, seed, rows int) (string, *Set) {
	rng := seeded(seed)
	levels := []string{"a \"b\"", "c,d;e|f", "g\nh", "é"}
	want := &Set{Features: 1 + rng.IntN(6), Classes: []string{`a "b"`, "c,d;e|f", "g h", "é"}}
	var text strings.Builder
	w := csv.NewWriter(&text)
	w.Comma, w.UseCRLF = rune(",;\t|"[rng.IntN(4)]), rng.IntN(2) == 0
	mark := "."
	if w.Comma == ';' && rng.IntN(2) == 0 {
		mark = ","
	}
	if rng.IntN(2) == 0 {
		check(tb, w.Write(strings.Fields("a b c d e f g")[:want.Features+1]))
	}
	for i := range rows {
		var cells []string
		for range want.Features {
			cell := strconv.FormatFloat(rng.NormFloat64()*100, "efg"[rng.IntN(3)], 4+rng.IntN(14), 64)
			x, err := strconv.ParseFloat(cell, 64)
			check(tb, err)
			cells, want.Dense = append(cells, strings.Repeat(" ", rng.IntN(8)/7)+strings.Replace(cell, ".", mark, 1)), append(want.Dense, x)
		}
		check(tb, w.Write(append(cells, levels[i%4])))
		want.Targets = append(want.Targets, float64(i%4))
		if rng.IntN(20) == 0 {
			check(tb, w.Write(nil))
		}
	}
	w.Flush()
	return text.String(), want
}

func TestRandomTablesReadBack(t *testing.T) {
	for seed := range 300 {
		text, want := randomTable(t, seed, 8+seed%30)
		equal(t, text, mustLoad(t, piped(text, Options{})).Train, want)
	}
}

func TestLongTablesOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	text, want := randomTable(t, 1, 30000)
	equal(t, "several chunks", len(text) > 2*source.ChunkBytes, true)
	plain := generated("x,z,y", 100000, func(i int) string {
		return cmp.Or(map[int]string{50000: "1,late,0", 90000: "1,later,1"}[i], fmt.Sprintf("%d.5,7,%d", i%9, i%2))
	})
	for _, cores := range []int{1, 4} {
		runtime.GOMAXPROCS(cores)
		equal(t, "same set", reflect.DeepEqual(mustLoad(t, piped(text, Options{})).Train, want), true)
		refused(t, piped(text+"1\n"+text, Options{}), fmt.Sprintf("line %d:", strings.Count(text, "\n")+1))
		refused(t, piped(plain, Options{}), `line 50002: "late" in z`)
	}
}

func FuzzTable(f *testing.F) {
	for _, text := range savedForms(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { loadsOrRefuses(t, piped(text, Options{Scale: ScaleAuto})) })
}

func FuzzValidationFile(f *testing.F) {
	f.Add(cleanTable, cleanRows)
	f.Add(cleanTable, respelled(",", ";", ".", ","))
	f.Add("1 1:2\n0 3:1\n", "0 0:1 9:4\n")
	path := f.TempDir()
	f.Fuzz(func(t *testing.T, train, val string) {
		loadsOrRefuses(t, piped(train, Options{Scale: ScaleAuto, ValSource: writeFile(t, path, "val", val)}))
	})
}

// Random bytes seldom make a table, so this draws cells from the kinds that the reader tells apart.
func TestJumbledTablesLoadOrAreRefused(t *testing.T) {
	cells := strings.Split(`0|1|2|3|1.5|2,5|1,000|1e308|-1e308|5e-324||||NA|-|a|A|b|id|y|true|false|Total|#|# x|"|"a"|2024-01-02|=|1:2`, "|")
	for seed := range 4000 {
		rng := seeded(seed)
		width, separator, kinds := 1+rng.IntN(4), string(",;\t "[rng.IntN(4)]), rng.Perm(len(cells))[:2+rng.IntN(7)]
		text := generated("", rng.IntN(12), func(int) string {
			row := make([]string, width+rng.IntN(12)/11-rng.IntN(12)/11)
			for c := range row {
				row[c] = cells[kinds[rng.IntN(len(kinds))]]
			}
			return strings.Join(row, separator)
		})
		o := Options{Scale: ScaleAuto, Target: []string{"", "", "1", "y"}[rng.IntN(4)]}
		if seed%16 == 0 {
			o.ValSource = writeFile(t, t.TempDir(), "val", text[rng.IntN(len(text)):])
		}
		loadsOrRefuses(t, piped(text, o))
	}
}
