package themes

import (
	"slices"
	"testing"
)

func TestTheSuitedThemeIsFirstAndOnlyAnUnlikePaperIsPainted(t *testing.T) {
	for _, c := range []struct {
		background Background
		first      string
		painted    []string
	}{
		{Dark, "dark", []string{"light"}},
		{Light, "light", []string{"dark"}},
		{Unknown, "neutral", []string{"dark", "light"}},
	} {
		all := All(Terminal{Background: c.background})
		var painted []string
		for _, theme := range all {
			if theme.Paint {
				painted = append(painted, theme.Name)
			}
		}
		slices.Sort(painted)
		if all[0].Name != c.first || !slices.Equal(painted, c.painted) {
			t.Errorf("%s is first and %v are painted, want %s and %v", all[0].Name, painted, c.first, c.painted)
		}
	}
}
