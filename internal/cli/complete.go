package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sgdtui/data"
	"sgdtui/solvers"
	"sgdtui/solvers/problems"
)

// wordsOrFiles offers the words that start with what was typed. With none, the shell offers files.
func wordsOrFiles(words func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		differs := func(word string) bool { return !strings.HasPrefix(word, typed) }
		return slices.DeleteFunc(words(), differs), cobra.ShellCompDirectiveDefault
	}
}

// complete offers a flag's fixed values. It could fail only on a misspelt flag.
func complete(cmd *cobra.Command, flag string, words ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

func datasetCompletions() (words []string) {
	for _, set := range data.Builtins() {
		words = append(words, set.Name+"\t"+set.Summary)
	}
	return words
}

func methodCompletions() (words []string) {
	for _, m := range solvers.Methods() {
		words = append(words, m.Name+"\t"+m.Summary)
	}
	return words
}

func problemCompletions() (words []string) {
	for _, file := range problems.BuiltIn() {
		words = append(words, file.Name+"\t"+file.Summary)
	}
	return words
}
