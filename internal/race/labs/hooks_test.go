package labs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sgdtui/internal/race/config"
)

func TestRacesThatShareTheirHooksReadAFileOnce(t *testing.T) {
	spec, hooks := config.Default(), Hooks{}.Sharing()
	spec.Source, spec.Step = filepath.Join(t.TempDir(), "rows.csv"), "0.1"
	if err := os.WriteFile(spec.Source, []byte(strings.Repeat("1,2.5\n2,4.5\n3,1.5\n", 5)), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, l2 := range []float64{0.1, 0.2} {
		spec.L2 = &l2
		lab, _, err := Prepare(t.Context(), spec, hooks)
		if err != nil {
			t.Fatal(err)
		}
		lab.Close()
		_ = os.Remove(spec.Source) // so the second cannot read it
	}
}
