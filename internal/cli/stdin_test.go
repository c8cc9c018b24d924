package cli

import (
	"io"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
)

func TestEveryReaderOfStandardInputGetsAllOfIt(t *testing.T) {
	text := strings.Repeat("0123456789,a\n", 1000)
	open := rereadable(iotest.HalfReader(strings.NewReader(text)))
	_, _ = open().Read(make([]byte, 100)) // a load that gave up
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() {
			if got, err := io.ReadAll(open()); string(got) != text || err != nil {
				t.Errorf("a reader gets %d of %d bytes: %v", len(got), len(text), err)
			}
		})
	}
	readers.Wait()
}
