package cli

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sgdtui/internal/race/config"
)

// sourceFlags name what a command works on. A flag keeps only its last value, so an earlier one would be lost.
var sourceFlags = []string{"data", "val-data", "test-data", "problem"}

// counted is a flag's value that remembers the different texts that it was given.
type counted struct {
	pflag.Value
	given []string
}

func (c *counted) Set(text string) error {
	if !slices.Contains(c.given, text) {
		c.given = append(c.given, text)
	}
	return c.Value.Set(text)
}

func countSources(root *cobra.Command) {
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		for _, name := range sourceFlags {
			if flag := cmd.Flags().Lookup(name); flag != nil {
				flag.Value = &counted{Value: flag.Value}
			}
		}
	}
}

func checkSources(cmd *cobra.Command) error {
	for _, name := range sourceFlags {
		flag := cmd.Flags().Lookup(name)
		if flag == nil {
			continue
		}
		if value, ok := flag.Value.(*counted); ok && len(value.given) > 1 {
			return config.Wrongf("--%s is given as both %q and %q, and %s takes one: "+
				"sgdtui study compares methods on several",
				name, value.given[0], value.given[1], cmd.CommandPath())
		}
	}
	return nil
}
