package labs

import (
	"context"
	"fmt"
	"io"
	"sync"

	"sgdtui/data"
	"sgdtui/internal/format"
)

// Hooks connect a race to its surroundings. Any may be nil.
type Hooks struct {
	// Stdin opens standard input, for the data source "-".
	Stdin func() io.Reader
	// Progress hears of long work: what is being done, and the share done or −1 if that is unknown.
	// Any goroutine may call it.
	Progress func(doing string, share float64)

	loads *sync.Map // see [Hooks.Sharing]
}

// Tell calls Progress, if there is one.
func (h Hooks) Tell(doing string, share float64) {
	if h.Progress != nil {
		h.Progress(doing, share)
	}
}

// Sharing gives hooks under which races that prepare their data alike read it once, and hold one copy.
func (h Hooks) Sharing() Hooks {
	h.loads = &sync.Map{}
	return h
}

func (h Hooks) load(ctx context.Context, options data.Options) (*data.Split, error) {
	read := func() (*data.Split, error) { return data.Load(ctx, h.Reading(options)) }
	if h.loads == nil {
		return read()
	}
	once, _ := h.loads.LoadOrStore(fmt.Sprintf("%#v", options), sync.OnceValues(read))
	return once.(func() (*data.Split, error))()
}

// Reading connects a load to the hooks, and has its messages name flags.
func (h Hooks) Reading(options data.Options) data.Options {
	doing := "loading " + format.PlainText(options.Source)
	h.Tell(doing, -1)
	options.OptionName = flagFor
	options.Progress = func(done, total int64) { h.Tell(doing, float64(done)/float64(max(total, 1))) }
	if h.Stdin != nil && (options.Source == "-" || options.ValSource == "-") {
		options.Stdin = h.Stdin()
	}
	return options
}

// flagFor is what users call one of the data's options.
func flagFor(option data.Option) string {
	return map[data.Option]string{
		data.OptionSource:        "--data",
		data.OptionValSource:     "--val-data",
		data.OptionSamples:       "--samples",
		data.OptionTarget:        "--target",
		data.OptionDrop:          "--drop",
		data.OptionTask:          "--task",
		data.OptionScale:         "--scale",
		data.OptionValidation:    "--validation",
		data.OptionCategorical:   "--categorical",
		data.OptionNumeric:       "--numeric",
		data.OptionImage:         "--image",
		data.OptionPercentPoints: "--percent-points",
		data.OptionTypes:         "column-types",
		data.OptionTest:          "--test",
		data.OptionTestSource:    "--test-data",
	}[option]
}
