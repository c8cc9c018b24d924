package look

import (
	"testing"

	"sgdtui/themes"
)

func TestOnlyCellsWithoutWashesLackTints(t *testing.T) {
	plain, washed := &themes.Theme{}, &themes.Theme{Washes: true}
	for l, want := range map[*Look]bool{
		{Theme: plain}: true, {Theme: washed, InCells: true}: true, {Theme: plain, InCells: true}: false,
	} {
		if l.Tints() != want {
			t.Errorf("in cells %v, with washes %v: want %v", l.InCells, l.Theme.Washes, want)
		}
	}
}
