package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sgdtui/data"
	"sgdtui/internal/format"
	"sgdtui/internal/lesson"
	"sgdtui/internal/race/config"
	"sgdtui/internal/study"
	"sgdtui/solvers/problems"
	"sgdtui/themes"
)

// listing is one kind of thing that list shows. Its lines have tabs between columns.
type listing struct {
	name  string
	lines func() []string

	// These are nil unless one of its things can be printed by name.
	completions func() []string
	show        func(out io.Writer, name string) error
}

var listings = []listing{
	{"methods", allMethodLines, methodCompletions, showMethod},
	{"problems", problemLines, problemCompletions, showProblem},
	{name: "datasets", lines: datasetLines},
	{name: "lessons", lines: lessonLines},
	{"studies", studyLines, studyLines, showStudy},
	{name: "themes", lines: themeLines},
}

// listingOf is the listing that the first argument names, or the zero one.
func listingOf(args []string) listing {
	for _, l := range listings {
		if len(args) > 0 && l.name == args[0] {
			return l
		}
	}
	return listing{}
}

func listCommand(std streams) *cobra.Command {
	var names []string
	for _, l := range listings {
		names = append(names, l.name)
	}
	cmd := &cobra.Command{
		Use:   "list [" + strings.Join(names, "|") + "]",
		Short: "Show what there is, with options and defaults, or the text of one method, problem or study",
		Example: `  sgdtui list methods
  sgdtui list methods --search momentum
  sgdtui list methods adam > my-adam.star
  sgdtui list problems rosenbrock > mine.star
  sgdtui list studies convex > mine.toml`,
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			var words []string
			if l := listingOf(args); len(args) == 1 && l.completions != nil {
				words = l.completions()
			} else if len(args) == 0 {
				words = names
			}
			return words, cobra.ShellCompDirectiveNoFileComp
		},
	}
	search := cmd.Flags().StringP("search", "s", "",
		"only the methods whose name, family, summary or paper has these `WORDS`")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		switch l := listingOf(args); {
		case *search != "" && (len(args) == 0 || slices.Equal(args, []string{"methods"})):
			return searchMethods(std.out, *search)
		case *search != "":
			return config.Wrongf("--search is for list methods, with no name")
		case len(args) == 2 && l.show != nil:
			return l.show(std.out, args[1])
		case len(args) == 1 && l.lines != nil:
			return printColumns(std.out, l.lines())
		case len(args) > 0:
			return config.Wrongf("cannot list %q: choose one of %s", strings.Join(args, " "), strings.Join(names, ", "))
		}
		var lines []string
		for _, l := range listings {
			lines = slices.Concat(lines, []string{strings.ToUpper(l.name), ""}, l.lines(), []string{""})
		}
		return printColumns(std.out, lines)
	}
	return cmd
}

func datasetLines() []string {
	var lines []string
	for _, set := range data.Builtins() {
		lines = append(lines, fmt.Sprintf("%s: %s; %s rows", set.Name, set.Summary, format.Count(set.Samples)))
		for _, o := range set.Options {
			lines = append(lines, fmt.Sprintf("    %s=%s\t%s", o.Name, o.Default, o.Summary))
		}
	}
	return lines
}

func lessonLines() (lines []string) {
	for _, l := range lesson.List() {
		lines = append(lines, l.Name+"\t"+l.Summary)
	}
	return lines
}

func themeLines() (lines []string) {
	for _, theme := range themes.All(themes.Terminal{}) {
		lines = append(lines, theme.Name+"\t"+theme.Summary)
	}
	return lines
}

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

// showProblem writes a built-in problem file's text.
func showProblem(out io.Writer, name string) error {
	file, err := problems.Lookup(name)
	if err != nil {
		return config.Wrong(err)
	}
	_, err = io.WriteString(out, file.Source)
	return err
}

func studyLines() (lines []string) {
	for _, suite := range study.Suites() {
		lines = append(lines, suite.Name+"\t"+suite.Summary)
	}
	return lines
}

// showStudy writes a built-in study's text.
func showStudy(out io.Writer, name string) error {
	suite, err := study.LookupSuite(name)
	if err != nil {
		return config.Wrong(err)
	}
	_, err = io.WriteString(out, suite.Text)
	return err
}
