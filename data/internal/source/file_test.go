package source

import (
	"strings"
	"testing"
)

// Saved races keep the checksum, so it may never change. e3069283 is CRC-32C's check value.
func TestChecksumIsTheCRC32CAndTheLength(t *testing.T) {
	j := &Job{Context: t.Context(), Stdin: strings.NewReader("123456789")}
	in, err := j.Read("-")
	if err != nil {
		t.Fatal(err)
	}
	if want := "crc32c:e3069283:9"; in.Checksum != want {
		t.Errorf("the checksum is %q, want %q", in.Checksum, want)
	}
}
