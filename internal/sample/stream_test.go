package sample

import "testing"

func TestAShuffleGivesEveryOrderAlike(t *testing.T) {
	const seeds, orders = 6000, 6
	counts := map[[3]int32]int{}
	for seed := range uint64(seeds) {
		s := NewStream(Shuffle, nil, 3, seed)
		counts[[3]int32(s.Next(3))]++
	}
	for order, count := range counts {
		if count < 880 || count > 1120 { // four standard deviations
			t.Errorf("%v came %d times in %d", order, count, seeds)
		}
	}
	if len(counts) != orders {
		t.Errorf("the orders are %v", counts)
	}
}
