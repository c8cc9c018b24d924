package format

import (
	"slices"
	"testing"
)

func TestShortenedNamesKeepWhatDiffers(t *testing.T) {
	for _, c := range [][2][]string{
		{{"cat", "a name that is far too long"}, {"cat", "a name that is …"}},
		{{"a very long description, a", "a very long description, b"}, {"a very long de…a", "a very long de…b"}},
		{{"Iris of the northern marsh", "Iris of the northern meadow"}, {"Iris of t…marsh", "Iris of t…meadow"}},
		{{"the same long name, twice", "the same long name, twice"}, {"the same long n…", "the same long n…"}},
		{
			{"a long shared start A and more shared 1", "a long shared start A and more shared 2", "a long shared start B and more shared 1"},
			{"a long…A and m…1", "a long…A and m…2", "a long…B and mo…"},
		},
	} {
		if got := ShortenAll(c[0], 16); !slices.Equal(got, c[1]) {
			t.Errorf("got %q, want %q", got, c[1])
		}
	}
}
