package race

import (
	"context"
	"fmt"
	"sync"

	"sgdtui/data"
)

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
