package network

import "testing"

func TestAGrowingBatchSeldomMovesItsWorkspace(t *testing.T) {
	workspace, moves := resized([]float64(nil), 1000), 0
	for n := 1001; n <= 10_000; n++ {
		before := cap(workspace)
		if workspace = resized(workspace, n); cap(workspace) != before {
			moves++
		}
	}
	if moves != 11 { // 1.25¹⁰ < 10 < 1.25¹¹
		t.Errorf("it moved %d times", moves)
	}
}
