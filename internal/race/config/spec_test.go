package config

import (
	"slices"
	"testing"
)

func TestAStartKeepsEveryDigit(t *testing.T) {
	got, err := ParseStart("(-1.2, 0.30000000000000004)")
	if err != nil || !slices.Equal(got, []float64{-1.2, 0.30000000000000004}) {
		t.Errorf("got %v, %v", got, err)
	}
}
