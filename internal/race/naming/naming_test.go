package naming

import "testing"

func TestASettingRoundsFractionsAndKeepsWholeNumbers(t *testing.T) {
	if step, batch := Setting("step", "0.123456"), Setting("batch", "12345"); step != "α=0.123" || batch != "b=12345" {
		t.Errorf("got %q and %q", step, batch)
	}
}
