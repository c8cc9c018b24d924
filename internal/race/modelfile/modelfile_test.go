package modelfile

import (
	"slices"
	"testing"

	"sgdtui/data"
)

func TestAnOldModelsClassesLoseOnlyTheirGuards(t *testing.T) {
	m := Model{Encoding: &data.Encoding{}}
	m.Encoding.Target.Classes = []string{"'=sum", "'tis", "plain"}
	m.migrate()
	if got := m.Encoding.Target.Classes; !slices.Equal(got, []string{"=sum", "'tis", "plain"}) {
		t.Errorf("got %q", got)
	}
}
