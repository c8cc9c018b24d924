package cli

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/lesson"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/output"
	"sgdtui/internal/race/sheet"
)

func checkCommand(std streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check LESSON.toml|NAME FILE|FOLDER...",
		Short: "Mark hand-ins against an assignment, and write the marks as CSV",
		Long: `Put each file, or each .star file below a folder, in the place of the assignment's
submission, and run the stages that have conditions. The CSV has a row for each file
and stage. The exit status is 0 only if all pass.`,
		Example: `  sgdtui check homework-svrg my-svrg.star
  sgdtui check week3.toml hand-ins --out marks.csv`,
	}
	out := cmd.Flags().StringP("out", "o", output.Standard, "write the marks to `FILE`, and not to standard output")
	seconds := cmd.Flags().Float64("time-limit", 10, "the `SECONDS` that a file may take over one stage")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) < 2 {
			return config.Wrongf("name the assignment and what to mark, as in: sgdtui check homework-svrg my-svrg.star")
		}
		if !(*seconds > 0 && *seconds <= 1e6) {
			return config.Wrongf("--time-limit cannot be %v: it takes seconds above 0, up to a million", *seconds)
		}
		assignment, err := lesson.LoadAssignment(args[0])
		if err != nil {
			return err
		}
		paths, others, err := findHandIns(args[1:])
		if err != nil {
			return err
		}
		inputs := append(assignment.Inputs(), paths...)
		if err := std.checkOutputs(inputs, output.Out(*out)); err != nil {
			return err
		}
		for _, path := range others {
			std.status.say("Not marked, since its name does not end in .star: " + path)
		}
		hooks := labs.Hooks{Stdin: rereadable(std.in), Progress: std.status.show}
		limit := time.Duration(*seconds * float64(time.Second))
		marks, err := assignment.Mark(cmd.Context(), paths, limit, hooks)
		if err != nil {
			return err
		}
		marks = append(marks, marksOfEmptyFolders(args[1:], paths, marks[0])...)
		if err := std.write(*out, func(w io.Writer) error { return writeMarks(w, assignment, marks) }); err != nil {
			return err
		}
		return tally(marks, std.status)
	}
	return cmd
}

// findHandIns lists the files that are named, and the scripts below the folders, as course sites give
// each student a folder. others are the rest of the folders' files. Hidden ones are nobody's work.
func findHandIns(names []string) (paths, others []string, _ error) {
	for _, name := range names {
		info, err := os.Stat(name)
		if err != nil {
			return nil, nil, err
		}
		if !info.IsDir() {
			paths = append(paths, name)
			continue
		}
		before, root := len(paths), name+string(filepath.Separator) // which follows a link to the folder
		err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			hidden := path != root && strings.HasPrefix(entry.Name(), ".")
			switch {
			case hidden && entry.IsDir():
				return fs.SkipDir
			case hidden || err != nil || entry.IsDir():
			case lesson.IsScript(path):
				paths = append(paths, path)
			default:
				others = append(others, path)
			}
			return err
		})
		if err != nil {
			return nil, nil, err
		}
		if len(paths) == before {
			return nil, nil, config.Wrongf("%s holds no .star file", name)
		}
	}
	return paths, others, nil
}

// marksOfEmptyFolders fails each student's folder that holds no hand-in, so that nobody is missing from the sheet.
func marksOfEmptyFolders(names, paths []string, stages []lesson.Mark) (marks [][]lesson.Mark) {
	holds := map[string]bool{}
	for _, path := range paths {
		for ; path != filepath.Dir(path); path = filepath.Dir(path) {
			holds[path] = true
		}
	}
	for _, name := range names {
		entries, _ := os.ReadDir(name) // a file has none
		for _, entry := range entries {
			folder := filepath.Join(name, entry.Name())
			hidden := strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX" // which macOS adds to a zip
			if !entry.IsDir() || holds[folder] || hidden {
				continue
			}
			failed := make([]lesson.Mark, len(stages))
			for i, stage := range stages {
				failed[i] = lesson.Mark{File: folder, Stage: stage.Stage, Reason: "this folder holds no .star file"}
			}
			marks = append(marks, failed)
		}
	}
	return marks
}

func writeMarks(w io.Writer, assignment *lesson.Lesson, marks [][]lesson.Mark) error {
	header, measures := []string{"file", "stage", "passed", "reason"}, []string{}
	for _, stage := range assignment.Stages {
		for _, name := range slices.Sorted(maps.Keys(stage.Measure)) {
			if len(stage.Holds) == 0 || slices.Contains(measures, name) {
				continue
			}
			measures = append(measures, name)
			for slices.Contains(header, name) { // one of the first four
				name += "_"
			}
			header = append(header, name)
		}
	}
	rows := [][]string{header}
	for _, mark := range slices.Concat(marks...) {
		row := []string{mark.File, strconv.Itoa(mark.Stage), strconv.FormatBool(mark.Passed), mark.Reason}
		for _, name := range measures {
			cell := ""
			if value, measured := mark.Measures[name]; measured && number.IsFinite(value) {
				cell = strconv.FormatFloat(value, 'g', -1, 64)
			}
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	for _, row := range rows {
		for i, cell := range row {
			row[i] = sheet.Text(strings.TrimSpace(format.PlainText(cell)))
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// tally is an error unless every file passed every stage.
func tally(marks [][]lesson.Mark, status *progress) error {
	passed := 0
	for _, ofFile := range marks {
		if !slices.ContainsFunc(ofFile, func(m lesson.Mark) bool { return !m.Passed }) {
			passed++
		}
	}
	text := fmt.Sprintf("%d of %s passed every stage", passed, format.Counted(len(marks), "file"))
	if passed < len(marks) {
		return errors.New(text)
	}
	status.say(text + ".")
	return nil
}
