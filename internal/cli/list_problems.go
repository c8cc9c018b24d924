package cli

import (
	"fmt"
	"io"

	"sgdtui/solvers/problems"
)

func problemLines() (lines []string) {
	for _, file := range problems.BuiltIn() {
		line := file.Name + ": " + file.Summary
		if file.TakesData {
			line += "; it takes --data"
		}
		lines = append(lines, line)
		for _, o := range file.Options {
			lines = append(lines, fmt.Sprintf("    %s=%s\t%s", o.Name, o.Default, o.Summary))
		}
	}
	return lines
}

func problemCompletions() (words []string) {
	for _, file := range problems.BuiltIn() {
		words = append(words, file.Name+"\t"+file.Summary)
	}
	return words
}

// showProblem writes a built-in problem file's text.
func showProblem(out io.Writer, name string) error {
	file, err := problems.Lookup(name)
	if err != nil {
		return usageError{err}
	}
	_, err = io.WriteString(out, file.Source)
	return err
}
