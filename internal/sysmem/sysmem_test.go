package sysmem

import (
	"testing"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

func TestAQuarterOfTheMemoryIsLeftOver(t *testing.T) {
	total, err := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)()
	if err != nil {
		t.Skip(err)
	}
	percent := int64(total / 100)
	if fits, tooMuch := Check("it", 74*percent), Check("it", 76*percent); fits != nil || tooMuch == nil {
		t.Errorf("74%% gives %v, and 76%% gives %v", fits, tooMuch)
	}
}
