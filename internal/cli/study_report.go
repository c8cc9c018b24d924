package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/pflag"

	"sgdtui/internal/format"
	"sgdtui/internal/picture"
	"sgdtui/internal/race/output"
	"sgdtui/internal/study"
	"sgdtui/themes"
)

// mostRowsShown is the problems that a terminal gets rows for. With more it gets only the summary.
const mostRowsShown = 60

// drawStudy writes a finished study's figures as plot would. One that cannot be drawn costs only a note, but
// one that cannot be written is an error.
func drawStudy(std streams, folder string) (notes []string, err error) {
	for _, figure := range [][2]string{{study.CurvesFile, curvesView}, {study.ProfileFile, profileView}} {
		f := addPlotFlags(pflag.NewFlagSet("plot", pflag.ContinueOnError))
		f.out, f.view = filepath.Join(folder, figure[0]), figure[1]
		if err := f.resolve([]string{folder}); err != nil {
			return notes, err
		}
		var drawn bytes.Buffer
		if why := f.plotFolders(std, []string{folder}, &drawn); why != nil {
			notes = append(notes, fmt.Sprintf("%s was not drawn, and sgdtui plot can try again: %v", figure[0], why))
			_ = os.Remove(f.out) // any that is there shows other results
		} else {
			err = errors.Join(err, output.WriteBytes(f.out, drawn.Bytes()))
		}
	}
	return notes, err
}

// reportStudy prints the tables and the profile. A method file that failed is an error, once the others have
// been reported.
func reportStudy(out io.Writer, r *study.Study, folder string, notes []string) error {
	paragraph := func(sentences ...string) {
		if text := strings.TrimSpace(strings.Join(sentences, " ")); text != "" {
			fmt.Fprintln(out, ansi.Wordwrap(text, chartWidth(out), ""))
		}
	}
	size := format.Counted(len(r.Methods), "method") + " on " + format.Counted(len(r.Problems), "problem") + "."
	paragraph(append([]string{size}, r.Protocol()...)...)
	for _, table := range []study.Table{r.Test(), r.Seconds(), r.Epochs()} {
		if table.Rows != nil {
			fmt.Fprintln(out)
			printStudyTable(out, r, table)
			paragraph(table.Legend)
		}
	}
	paragraph("* marks the least, and † any that the seeds do not separate from it.", r.Verdict())
	faults, failed := r.Faults()
	notes = append(r.Cautions(), notes...)
	if !failed {
		notes = append(notes, faults...)
	}
	for _, note := range notes {
		fmt.Fprintln(out, "note:", format.PlainText(note))
	}
	fmt.Fprintf(out, "\n%s\n", chartText(out, func(theme *themes.Theme) *picture.Panel {
		return study.ProfilePanel(r.Profiles(), theme)
	}))
	_, err := fmt.Fprintf(out, "\n%s, %s, %s and the rest are in %s.\n",
		study.TableFile, study.CurvesFile, study.ProfileFile, format.PlainText(folder))
	if err == nil && failed {
		return errors.New(strings.Join(faults, "\n"))
	}
	return err
}

// printStudyTable lines its numbers up on the right, with a star after the best.
func printStudyTable(out io.Writer, r *study.Study, t study.Table) {
	rows := [][]string{{t.Title, t.Aside}}
	for _, m := range r.Methods {
		rows[0] = append(rows[0], m.Name+" ")
	}
	if len(t.Rows) > mostRowsShown {
		t.Rows = nil
	}
	for _, row := range slices.Concat(t.Rows, t.Summary) {
		line := []string{row.Name, row.Aside}
		for _, cell := range row.Cells {
			line = append(line, cell.Text+markOf(cell))
		}
		rows = append(rows, line)
	}
	for column := 2; column < len(rows[0]); column++ {
		widest := 0
		for _, row := range rows {
			widest = max(widest, ansi.StringWidth(row[column]))
		}
		for _, row := range rows {
			row[column] = strings.Repeat(" ", widest-ansi.StringWidth(row[column])) + row[column]
		}
	}
	_ = printRows(out, rows) // the last write reports any failure
}

func markOf(cell study.Cell) string {
	switch {
	case cell.Best:
		return "*"
	case cell.Tied:
		return "†"
	}
	return " "
}
