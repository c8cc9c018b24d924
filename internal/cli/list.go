package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sgdtui/data"
	"sgdtui/internal/format"
	"sgdtui/internal/lesson"
	"sgdtui/themes"
)

// listing is one kind of thing that list shows. Its lines have tabs between columns.
type listing struct {
	name  string
	lines func() []string
}

var listings = []listing{
	{"methods", allMethodLines}, {"problems", problemLines}, {"datasets", datasetLines}, {"lessons", lessonLines},
	{"studies", studyLines}, {"themes", themeLines},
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
			switch {
			case len(args) == 0:
				return names, cobra.ShellCompDirectiveNoFileComp
			case len(args) == 1 && args[0] == "methods":
				return methodCompletions(), cobra.ShellCompDirectiveNoFileComp
			case len(args) == 1 && args[0] == "problems":
				return problemCompletions(), cobra.ShellCompDirectiveNoFileComp
			case len(args) == 1 && args[0] == "studies":
				return studyLines(), cobra.ShellCompDirectiveNoFileComp
			}
			return nil, cobra.ShellCompDirectiveNoFileComp
		},
	}
	search := cmd.Flags().StringP("search", "s", "", "only the methods whose name, family, summary or paper has these `WORDS`")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		switch {
		case *search != "" && (len(args) == 0 || slices.Equal(args, []string{"methods"})):
			return searchMethods(std.out, *search)
		case *search != "":
			return usagef("--search is for list methods, with no name")
		case len(args) == 2 && args[0] == "methods":
			return showMethod(std.out, args[1])
		case len(args) == 2 && args[0] == "problems":
			return showProblem(std.out, args[1])
		case len(args) == 2 && args[0] == "studies":
			return showStudy(std.out, args[1])
		case len(args) > 1 || len(args) == 1 && !slices.Contains(names, args[0]):
			return usagef("cannot list %q: choose one of %s", strings.Join(args, " "), strings.Join(names, ", "))
		}
		var lines []string
		for _, l := range listings {
			if len(args) == 0 {
				lines = append(append(append(lines, strings.ToUpper(l.name), ""), l.lines()...), "")
			} else if l.name == args[0] {
				lines = l.lines()
			}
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
