package cli

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

// typedCell is one value as a script writes it in CSV, as another does in TSV, and as a workbook holds it.
type typedCell struct {
	csv, tsv string
	held     any
	format   string // the workbook's number format
}

// columnKinds make a cell of each kind from a draw between 0 and 999.
var columnKinds = []func(draw int) typedCell{
	func(draw int) typedCell {
		x := float64(draw-500) / 8
		return typedCell{fmt.Sprint(x), fmt.Sprintf("%.18e", x), x, ""}
	},
	func(draw int) typedCell {
		share, _ := strconv.ParseFloat(fmt.Sprintf("0.%03d", draw), 64)
		return typedCell{fmt.Sprintf("%d.%d%%", draw/10, draw%10), fmt.Sprint(share), share, "0.0%"}
	},
	func(draw int) typedCell {
		return typedCell{[]string{"False", "True"}[draw%2], strconv.FormatBool(draw%2 == 1), draw%2 == 1, ""}
	},
	func(draw int) typedCell {
		zip := []int{1062, 2134, 20074}[draw%3]
		return typedCell{fmt.Sprintf("%05d", zip), fmt.Sprintf("%05d", zip), zip, "00000"}
	},
	func(draw int) typedCell {
		if draw%3 == 2 {
			return typedCell{"2+", "2+", "2+", ""}
		}
		return typedCell{fmt.Sprint(draw % 3), fmt.Sprint(draw%3, ".0"), draw % 3, ""}
	},
	func(draw int) typedCell {
		word := []string{"clay", "New York", "loam, wet"}[draw%3]
		return typedCell{word, word, word, ""}
	},
}

func randomTypedTable(random *rand.Rand) [][]typedCell {
	table := make([][]typedCell, 61)
	for c := range 3 + random.IntN(4) {
		kind, gaps := columnKinds[random.IntN(len(columnKinds))], random.IntN(3) == 0
		name := fmt.Sprint("c", c)
		table[0] = append(table[0], typedCell{name, name, name, ""})
		for r := 1; r < len(table); r++ {
			cell := kind(random.IntN(1000))
			if gaps && random.IntN(8) == 0 {
				cell = typedCell{}
			}
			table[r] = append(table[r], cell)
		}
	}
	for r := range table {
		label := []string{"01", "02", "10"}[random.IntN(3)]
		if r == 0 {
			label = "label"
		}
		table[r] = append(table[r], typedCell{label, label, label, ""})
	}
	return table
}

func writeInEveryFormat(t *testing.T, table [][]typedCell) {
	var commas, tabs strings.Builder
	asCSV, asTSV, book := csv.NewWriter(&commas), csv.NewWriter(&tabs), excelize.NewFile()
	asTSV.Comma = '\t'
	var err error
	for r, cells := range table {
		var csvRow, tsvRow []string
		for c, cell := range cells {
			csvRow, tsvRow = append(csvRow, cell.csv), append(tsvRow, cell.tsv)
			name := fmt.Sprintf("%c%d", 'A'+c, r+1)
			err = errors.Join(err, book.SetCellValue("Sheet1", name, cell.held))
			if cell.format != "" {
				style, styleErr := book.NewStyle(&excelize.Style{CustomNumFmt: &cell.format})
				err = errors.Join(err, styleErr, book.SetCellStyle("Sheet1", name, name, style))
			}
		}
		err = errors.Join(err, asCSV.WriteAll([][]string{csvRow}), asTSV.WriteAll([][]string{tsvRow}))
	}
	if err := errors.Join(err, book.SaveAs("table.xlsx"), book.Close()); err != nil {
		t.Fatal(err)
	}
	write(t, "table.csv", commas.String())
	write(t, "table.tsv", tabs.String())
}

func TestEveryFormatTrainsAndPredictsAlike(t *testing.T) {
	t.Chdir(t.TempDir())
	files := []string{"table.csv", "table.tsv", "table.xlsx"}
	for seed := range uint64(15) {
		writeInEveryFormat(t, randomTypedTable(rand.New(rand.NewPCG(seed, 21))))
		want := ""
		for _, trained := range files {
			succeed(t,
				strings.Fields("run -m sgd:step=0.1 --iters 30 --no-gap --model-out model.json --data "+trained)...)
			for _, given := range files {
				got := succeed(t, "predict", "--model", "model.json", "--data", given)
				if want == "" {
					want = got
				}
				if got != want || !strings.HasPrefix(got, "prediction,probability_01,") {
					t.Fatalf("seed %d: trained on %s, %s gets\n%.300s\nwant\n%.300s\nfrom\n%.300s",
						seed, trained, given, got, want, read(t, files[0]))
				}
			}
		}
	}
}
