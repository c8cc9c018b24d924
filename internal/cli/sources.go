package cli

import (
	"fmt"

	"github.com/spf13/pflag"
)

// takeOnce guards the flags that name what a command works on. A flag keeps only its last value, so an
// earlier one would be lost.
func takeOnce(set *pflag.FlagSet, names ...string) {
	for _, name := range names {
		flag := set.Lookup(name)
		flag.Value = &once{flag.Value, flag}
	}
}

type once struct {
	pflag.Value
	flag *pflag.Flag
}

func (o *once) Set(text string) error {
	if o.flag.Changed && text != o.String() {
		return fmt.Errorf("it is also given as %q, and takes one value: "+
			"sgdtui study compares methods on several", o.String())
	}
	return o.Value.Set(text)
}
